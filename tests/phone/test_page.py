"""Every state of the page is accessible, and fits the screen."""

import pytest

from tests.phone.chromium import new_phone, serious_faults
from tests.phone.scenes import staged

# Whatever can be tapped during a turn must be in sight, and not under the buttons at the bottom.
COVERED = """[...document.querySelectorAll('.game .piece, .dock button')].filter((each) => {
  const {x, y, width, height} = each.getBoundingClientRect();
  return !each.contains(document.elementFromPoint(x + width / 2, y + height * 0.7));
}).map((each) => each.outerHTML)"""
TOO_WIDE = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
#: The most crowded are tried in every size and in the dark as well.
CROWDED = ("trophy-swap", "trophy-showdown", "happy-pick")


@pytest.mark.timeout(600)
def test_axe_finds_no_serious_fault_and_nothing_is_out_of_reach(browser):
    with new_phone(browser) as context:
        for name, page in staged(context):
            assert serious_faults(page) == [], name
            if page.evaluate("document.querySelector('dialog').open"):
                continue
            assert (page.evaluate(TOO_WIDE), page.evaluate(COVERED)) == (False, []), name
            if name in CROWDED:
                page.emulate_media(color_scheme="dark")
                assert serious_faults(page, only="color-contrast") == [], name
                for width, height in [(640, 360), (1280, 720), (360, 640)]:
                    page.set_viewport_size({"width": width, "height": height})
                    assert not page.evaluate(TOO_WIDE), (name, width)
                    assert page.evaluate(COVERED) == [], (name, width)
                page.emulate_media(color_scheme="light")
        page.evaluate("document.querySelector('main').append(document.createElement('button'))")
        assert [fault[0] for fault in serious_faults(page, only="button-name")] == ["button-name"]


def test_a_move_can_be_made_by_keyboard_and_is_told_to_a_screen_reader(browser):
    with new_phone(browser, is_mobile=False, has_touch=False) as context:
        page = next(page for name, page in staged(context) if name == "trophy-tip")
        for target in ("yellow 3", "purple 8", "Swap"):
            while target not in page.locator(":focus, body:not(:has(:focus)) h1").aria_snapshot():
                page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        page.get_by_text("Sending your move").wait_for()
        told = page.get_by_role("log").text_content()
        assert "Your turn." in told
        assert "Purple 8 for yellow 3: you would pay 3+5+6+7 = 21." in told
