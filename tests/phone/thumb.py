"""A guest who uses the page by touch, and knows only what it shows."""

from playwright.sync_api import TimeoutError as TimedOut

from tests.phone.chromium import new_phone

# What a guest would do next, once there is anything to do.
_NEXT = """() => {
  const has = (selector) => document.querySelector(selector);
  if (has('[data-key=result]')) return 'result';
  if (has('.dock.mine')) return 'turn';
  return has('[data-key=skip], [data-key=on]') && 'skip';
}"""


class Thumb:
    def __init__(self, browser, cleanup, **options):
        self.context = cleanup.enter_context(new_phone(browser, **options))
        self.page = self.context.new_page()
        #: Exceptions, and whatever the content security policy stopped.
        self.errors = []
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", lambda line: "Policy" in line.text and self.errors.append(line))

    def see(self, words):
        try:
            self.page.locator("#page, dialog[open]").get_by_text(words).first.wait_for()
        except TimedOut:
            raise AssertionError(f"Expected {words!r}:\n{self.page.inner_text('#page')}") from None

    def tap(self, name):
        self.page.get_by_role("button", name=name).tap()

    def sit_down(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.tap("Sit down")

    def say(self, text):
        self.tap("Chat")
        self.page.get_by_label("Message").fill(text)
        self.tap("Send")
        self.see(text)
        self.tap("Close")

    def hand(self):
        cards = self.page.locator(".hand [role=img]")
        cards.first.wait_for()
        return cards.evaluate_all("(cards) => cards.map((card) => card.ariaLabel)")

    def story(self):
        self.tap("Scores")
        lines = self.page.locator(".story li").all_inner_texts()
        self.tap("Close")
        return lines[::-1]

    def set_locked(self, locked):
        """Headless Chromium has no screen to lock, so the page is told as a phone tells it."""
        self.page.evaluate(
            """(value) => {
              Object.defineProperty(document, 'hidden', {value, configurable: true});
              document.dispatchEvent(new Event('visibilitychange'));
            }""",
            locked,
        )

    def look(self):
        """Skip whatever pause there is, and return "turn", "result" or None."""
        due = self.page.evaluate(_NEXT)
        if due == "skip":
            # By script, as the button may go by itself at any moment.
            self.page.evaluate("document.querySelector('[data-key=skip], [data-key=on]')?.click()")
            return None
        return due

    def await_turn(self):
        while not (due := self.look()):
            self.page.wait_for_function(_NEXT, polling=50)
        return due == "turn"

    def choose(self):
        """Select pieces, first from the hand, until they make a move."""
        page = self.page
        unselected = ".piece:enabled[aria-pressed=false]"
        if page.locator(f".hand {unselected}").count():
            page.locator(f".hand {unselected}").first.tap()
        while page.locator("[data-key=move][aria-disabled=true]").count():
            page.locator(f".felt {unselected}").first.tap()

    def confirm(self):
        self.page.locator("[data-key=move]").tap()

    def move(self):
        self.choose()
        self.confirm()

    def scores(self):
        self.see("Final scores")
        rows = self.page.locator("ol.rows li")
        names, points = (rows.locator(part).all_inner_texts() for part in (".name", ".points"))
        return dict(zip(names, map(int, points), strict=True))


def play_to_the_end(*thumbs):
    playing = list(thumbs)
    while playing:
        due = {thumb: thumb.look() for thumb in playing}
        playing = [thumb for thumb in playing if due[thumb] != "result"]
        for thumb in playing:
            if due[thumb] == "turn":
                thumb.move()
        if not any(due.values()):
            thumbs[0].page.wait_for_timeout(100)
    assert [error for thumb in thumbs for error in thumb.errors] == []
