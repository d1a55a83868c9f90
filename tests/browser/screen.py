"""The review screen, driven as a reviewer drives it."""

from playwright.sync_api import expect

# A save this soon after a conflict was reported counts as half of a double press.
DOUBLE_PRESS_MS = 500


class Screen:
    def __init__(self, page):
        self.page = page
        self.preview = page.locator("#preview")
        self.selected = page.locator(".field-card.selected")

    def open(self, document):
        self.page.goto(f"/documents/{document.pk}")
        return self.wait()

    def wait(self):
        self.page.wait_for_selector("#review-screen[data-ready]:not([data-arriving])")
        return self

    def card(self, name):
        return self.page.locator(f"#field-{name}")

    def value(self, name):
        return self.card(name).locator(".field-value")

    def select(self, name):
        self.card(name).locator(".field-line").click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type_value(self, name, text):
        self.select(name)
        self.press("F2")
        self.page.keyboard.type(text)

    def save_over_the_conflict(self):
        expect(self.page.locator("#editor-error")).to_contain_text("Save it again")
        self.page.wait_for_timeout(DOUBLE_PRESS_MS + 100)
        self.press("Enter")

    def approve(self):
        self.press("Control+Enter")

    def saved(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")

    def point(self, page_number, x, y):
        """Where a fraction of an upright page is on screen."""
        frame = self.page.locator(f".page-view[data-page='{page_number}']").bounding_box()
        return frame["x"] + x * frame["width"], frame["y"] + y * frame["height"]

    def click(self, page_number, box, *, shift=False, count=1):
        if shift:
            self.page.keyboard.down("Shift")
        self.page.mouse.click(*self.point(page_number, *box.centre), click_count=count)
        self.page.keyboard.up("Shift")

    def drag(self, page_number, box):
        self.page.mouse.move(*self.point(page_number, box.left - 0.004, box.top - 0.002))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(page_number, box.right + 0.004, box.bottom + 0.002), steps=3)
        self.page.mouse.up()
