"""Scrolling a long filing in the review screen, in Chromium without a graphics card.

    python -m benchmarks.viewer [PDF] [--pages 500]

With no file, it generates one. It scrolls twice: at reading speed, and from end to end in ten seconds.
"""

import argparse
import shutil
import statistics
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.filings import Sheet, write_filing
from tests.instances import Instance, wait_for

FRAMES = 600
READING_PIXELS_A_FRAME = 40
SCROLL = """async ([frames, pixels]) => {
    const scroller = document.getElementById("pages");
    const step = pixels ?? scroller.scrollHeight / frames;
    const gaps = [];
    let pages = 0;
    scroller.scrollTop = 0;
    for (let last = await new Promise(requestAnimationFrame); gaps.length < frames; ) {
        scroller.scrollTop += step;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
        pages = Math.max(pages, scroller.querySelectorAll(".page-view").length);
    }
    return { gaps, pages };
}"""


def generated(path: Path, pages: int) -> Path:
    rows = [(f"Item {row}", f"{1000 + 37 * row:,}", f"{900 + 41 * row:,}") for row in range(45)]
    return write_filing(path, extra_pages=[Sheet(f"Note {note}", ["2024", "2023"], rows) for note in range(pages - 4)])


def uploaded(instance: Instance, path: Path) -> str:
    api = instance.api()
    address = f"/documents/{api.post('/documents', files={'file': path.read_bytes()}).json()['id']}"
    wait_for(lambda: api.get(address).json()["status"] == "in_review", "the file to be read", seconds=600)
    return address


def measure(page: Page, name: str, pixels: int | None) -> None:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    result = page.evaluate(SCROLL, [FRAMES, pixels])
    metrics = {metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]}
    devtools.detach()
    gaps = result["gaps"]
    print(
        f"{name}: a frame every {statistics.median(gaps):.1f} ms (p95 {statistics.quantiles(gaps, n=20)[-1]:.1f}), "
        f"{1000 * metrics['TaskDuration'] / FRAMES:.1f} ms of the page's CPU a frame, "
        f"at most {result['pages']} pages loaded"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdf", nargs="?", type=Path)
    parser.add_argument("--pages", type=int, default=500)
    options = parser.parse_args()
    with Instance() as instance, sync_playwright() as playwright:
        instance.serve()
        address = uploaded(instance, options.pdf or generated(instance.folder / "long.pdf", options.pages))
        password = instance.run("adduser", "reader", "--role", "reviewer").stdout.split()[-1]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(instance.url + address)
        page.get_by_label("Username").fill("reader")
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        page.wait_for_selector(".page-view[data-state=loaded]")
        measure(page, "At reading speed", READING_PIXELS_A_FRAME)
        measure(page, "End to end", None)


if __name__ == "__main__":
    main()
