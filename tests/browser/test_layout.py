from playwright.sync_api import expect

from reviewapp.workflow.uploads import UploadOptions

# The texts that are wider than their own box, or reach out of one that clips them.
CUT_OFF = """selector => [...document.querySelectorAll(selector)].filter((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const text = range.getBoundingClientRect();
    for (let box = element; box; box = box.parentElement) {
        const clips = box === element || getComputedStyle(box).overflowX !== "visible";
        if (clips && text.right > box.getBoundingClientRect().right + 1) return true;
    }
    return false;
}).map((element) => element.textContent)"""


def test_no_value_count_or_statement_is_cut_off_in_a_small_window_or_with_large_text(filed, open_screen):
    screen = open_screen(filed(scale_note=""))
    page = screen.page
    screen.type_value("operating_cash_flow", "-123,456,789,012,345")
    screen.press("Enter")
    screen.saved()
    screen.type_value("total_liabilities", "1")
    expect(page.get_by_role("button", name="Balance sheet")).to_be_visible()

    for width, text_size in [(1366, 16), (1280, 16), (1024, 16), (1366, 24), (1280, 32)]:
        page.set_viewport_size({"width": width, "height": 720})
        page.evaluate("size => (document.documentElement.style.fontSize = `${size}px`)", text_size)
        assert page.evaluate(CUT_OFF, ".field-value, .field-label, .panel-foot > p, #outline button") == []


def test_a_field_with_a_problem_of_its_own_stands_out_from_those_that_share_a_doubt(filed, open_screen):
    screen = open_screen(filed(scale_note="", options=UploadOptions(expected={"cash": "1"})))
    expect(screen.selected).to_have_id("field-cash")
    screen.select("period_end")

    tinted = screen.page.locator("[data-state=flagged] > .field-line").evaluate_all(
        "lines => lines.map((line) => getComputedStyle(line).backgroundColor !== 'rgba(0, 0, 0, 0)')"
    )
    assert len(tinted) > 5
    assert sum(tinted) == 1
