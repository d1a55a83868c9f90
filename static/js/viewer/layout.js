// Where each page stands in the scrolling column. Boxes are [left, top, right, bottom], as fractions of a page.

const GAP = 12;
const WIDEST_PIXELS_PER_POINT = 1.9;

/** Each page fits the width by itself, so one landscape page does not shrink the others. */
export function arrange(sizes, rotations, available, zoom) {
  let top = GAP;
  const frames = sizes.map(([across, down], index) => {
    const rotation = rotations[index];
    const [width, height] = rotation % 180 ? [down, across] : [across, down];
    const scale = zoom * Math.min((available - 2 * GAP) / width, WIDEST_PIXELS_PER_POINT);
    const frame = { top, rotation, scale, width: Math.round(width * scale), height: Math.round(height * scale) };
    top += frame.height + GAP;
    return frame;
  });
  const width = frames.reduce((widest, frame) => Math.max(widest, frame.width + 2 * GAP), available);
  for (const frame of frames) frame.left = Math.round((width - frame.width) / 2);
  return { frames, width, height: top };
}

/** The number of the page at a height in the column. */
export function pageAt(frames, y) {
  return Math.max(1, frames.findLastIndex((frame) => frame.top - GAP <= y) + 1);
}

/** A box's pixels in the column, once its page is turned. */
export function inColumn(frame, box) {
  let [left, top, right, bottom] = box;
  for (let turned = 0; turned < frame.rotation; turned += 90)
    [left, top, right, bottom] = [1 - bottom, left, 1 - top, right];
  return {
    left: frame.left + left * frame.width,
    right: frame.left + right * frame.width,
    top: frame.top + top * frame.height,
    bottom: frame.top + bottom * frame.height,
  };
}

/** The first range, widened to take in each of the others that still leaves it within `room`. */
export function span([first, ...others], room) {
  return others.reduce(([start, end], other) => {
    const wider = [Math.min(start, other[0]), Math.max(end, other[1])];
    return wider[1] - wider[0] < room ? wider : [start, end];
  }, first);
}
