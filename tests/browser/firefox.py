"""A stock Firefox, driven through Mozilla's Marionette with real key and mouse events.

Playwright's channel for it sends commands that Firefox ESR lacks.
"""

from marionette_driver import Wait

# The text or value of the first element that matches, if it is shown.
_SHOWN = """const element = document.querySelector(arguments[0]);
return element?.checkVisibility() ? (element.value || element.textContent) : null;"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def shows(self, selector, text=""):
        def is_shown(driver):
            shown = driver.execute_script(_SHOWN, [selector])
            return shown is not None and text in shown

        Wait(self.driver, timeout=20).until(is_shown, message=f"{selector} does not show “{text}”")

    def press(self, keys, *, holding=None):
        actions = self.driver.actions.sequence("key", "keyboard")
        if holding:
            actions.key_down(holding)
        actions.send_keys(keys).perform()
        self.driver.actions.release()

    def click(self, page_number, box):
        self._mouse().pointer_move(*self._point(page_number, *box.centre)).click().perform()

    def drag(self, page_number, box):
        start = self._point(page_number, box.left - 0.004, box.top - 0.002)
        end = self._point(page_number, box.right + 0.004, box.bottom + 0.002)
        self._mouse().pointer_move(*start).pointer_down().pointer_move(*end, duration=50).pointer_up().perform()

    def _mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})

    def _point(self, page_number, x, y):
        frame = self.driver.find_element("css selector", f".page-view[data-page='{page_number}']").rect
        return round(frame["x"] + x * frame["width"]), round(frame["y"] + y * frame["height"])
