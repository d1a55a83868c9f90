"""RapidOCR's two models: one finds lines of text, the other reads one."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import cv2
import numpy as np
import rapidocr
from numpy.typing import NDArray
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.ch_ppocr_rec import TextRecognizer

from extraction.pdf.child.ocr.ink import Pixels, Rect

_LINE_HEIGHT = 48
_DETECTION_SIDE = 2240
_FAINTEST_INK = 40
_CROWDED, _STRETCH = 0.62, 1.35
_FIRST_IDEOGRAPH = "\u2e80"


@dataclass(frozen=True, slots=True)
class Character:
    """`x` is a pixel somewhere within the character, counted from the left of the line's picture."""

    text: str
    x: float
    confidence: float


def mean_confidence(characters: list[Character]) -> float:
    return fmean(character.confidence for character in characters) if characters else 0.0


class Engine:
    """Each model uses one thread: two readers on two pages get more done than two threads on one."""

    def __init__(self) -> None:
        self._detector = TextDetector(
            _settings("Det", limit_type="max", limit_side_len=_DETECTION_SIDE, max_candidates=3000)
        )
        recogniser = TextRecognizer(_settings("Rec"))
        # RapidOCR pads every line to 320 pixels and reports one confidence for all of it. A figure is a third
        # that wide, and one doubtful digit matters, so the model's output is decoded here.
        self._recognise = recogniser.session
        self._alphabet: list[str] = recogniser.postprocess_op.character
        self._is_letter = np.array([text.isalpha() for text in self._alphabet])
        self._western = np.array([index for index, text in enumerate(self._alphabet) if text < _FIRST_IDEOGRAPH])

    def find_lines(self, page: Pixels, shrink: float) -> list[Rect]:
        """Lines can be found on a smaller picture than they can be read from."""
        small = cv2.resize(page, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        corners = self._detector(cv2.cvtColor(small, cv2.COLOR_GRAY2BGR)).boxes
        if corners is None:
            return []
        return [Rect(*(round(side / shrink) for side in (*each.min(axis=0), *each.max(axis=0)))) for each in corners]

    def read(self, line: Pixels, *, squeeze: float = 1.0) -> list[Character]:
        """`squeeze` scales the line's width. Time is proportional to it, and a narrower line reads nearly as well."""
        height, width = line.shape
        resized_width = max(16, round(width * squeeze * _LINE_HEIGHT / height))
        resized = cv2.resize(line, (resized_width, _LINE_HEIGHT), interpolation=cv2.INTER_CUBIC)
        darkest, lightest = int(resized.min()), int(resized.max())
        stretched = (resized.astype(np.float32) - darkest) * 2 / max(_FAINTEST_INK, lightest - darkest) - 1
        batch = np.repeat(stretched[None, None], 3, axis=1)
        chances: NDArray[np.float32] = self._recognise(batch)[0]
        # Prefer a letter to a weak "no character": a speck splits the letter's chance among its accented forms.
        chances[(chances[:, 0] < 0.5) & self._is_letter[chances[:, 1:].argmax(axis=1) + 1], 0] = 0
        characters = self._decoded(chances, chances.argmax(axis=1), width)
        if squeeze < _STRETCH and len(characters) > max(8, _CROWDED * len(chances)):
            return self.read(line, squeeze=_STRETCH)  # Narrow type: the model had too few steps for every letter.
        # Decode again without Chinese if only a few such characters appear: the model sees them in dashes and smudges.
        if 0 < sum(character.text >= _FIRST_IDEOGRAPH for character in characters) <= max(1, len(characters) / 4):
            return self._decoded(chances, self._western[chances[:, self._western].argmax(axis=1)], width)
        return characters

    def _decoded(self, chances: NDArray[np.float32], best: NDArray[np.intp], width: int) -> list[Character]:
        """Each step of the output names a character or, with 0, none. One character may last several steps."""
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        return [
            Character(
                self._alphabet[best[start]],
                float((start + stop) / 2 * width / len(best)),
                float(chances[start:stop, best[start]].max()),
            )
            for start, stop in zip(starts, [*starts[1:], len(best)], strict=True)
            if best[start]
        ]


@cache
def engine() -> Engine:
    return Engine()


def _settings(part: str, **options: object) -> Any:
    """Naming the file in RapidOCR's wheel keeps it from ever downloading one."""
    model = min((Path(rapidocr.__file__).parent / "models").glob(f"*_{part.lower()}_*.onnx"))
    parameters = {
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        f"{part}.model_path": str(model),
    }
    whole = rapidocr.RapidOCR(params=parameters | {f"{part}.{name}": value for name, value in options.items()}).cfg
    whole[part].engine_cfg = whole.EngineConfig.onnxruntime
    return whole[part]
