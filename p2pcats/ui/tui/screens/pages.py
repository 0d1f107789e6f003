"""Things to read at a table: the rules, why the game is fair, and how somebody cheated."""

from collections.abc import Callable, Sequence
from pathlib import Path

from p2pcats.app import Outcome, ProofCounts, proved
from p2pcats.games import Game
from p2pcats.games.luck import LuckSection
from p2pcats.games.rules import Rules
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Action
from p2pcats.ui.tui.widgets.dialogs import Page, Pager
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.spans import Text
from p2pcats.ui.wording import WHY_FAIR


def keys(
    terminal: Terminal,
    *,
    rules: Page,
    points: Page,
    log: Page,
    fairness: Callable[[], Page] | None = None,
) -> list[KeyBinding]:
    """`fairness` is called once, when its page is opened."""

    def reading(title: str, page: Page) -> Action:
        return lambda: terminal.show(Pager(title, page, from_the_end=page is log))

    bindings = [
        KeyBinding("?", "rules", reading("How to play", rules)),
        KeyBinding("p", "points", reading("Score sheet", points)),
        KeyBinding("l", "log", reading("History", log)),
    ]
    if fairness:
        title = "How you know it is fair"
        bindings.append(KeyBinding("f", "fairness", lambda: reading(title, fairness())()))
    return bindings


def _spaced(paragraphs: Sequence[Text]) -> list[Text]:
    return [line for paragraph in paragraphs for line in (paragraph, "")]


def rules(game: Game, house: Rules, players: int) -> list[Text]:
    changes = house.changes(players)
    extra: list[Text] = [[(theme.BOLD, f"House rules: {'; '.join(changes)}.")]] if changes else []
    keys = (
        "The keys that work now are always at the bottom of the screen. You can click them too. "
        "Click a card to choose it, and again to play it. The b key turns the bell off and on, "
        "and g the guide."
    )
    return [*_spaced([*extra, *game.rulebook(house)]), [(theme.QUIET, keys)]]


def fairness(tally: ProofCounts, words: str, luck: Sequence[LuckSection]) -> list[Text]:
    checked = [f"✓ {line}" for line in proved(tally)] or ["Nothing has been dealt yet."]
    page = [*_spaced(WHY_FAIR), [(theme.ACCENT, "Checked in this game")], *checked]
    if words:
        why = "If every screen shows the same words, no casual impostor is sitting in between."
        page += ["", [(theme.ACCENT, f"Table words: {words}")], why]
    for section in luck:
        page += ["", [(theme.ACCENT, section.title)], *section.lines]
    return page


def cheating(outcome: Outcome, record: Path | None) -> list[Text]:
    evidence = (
        "They signed it with their own key, so this is not bad luck or bad Wi-Fi. "
        "Nobody wins this game."
    )
    kept = f"The proof is in {record}. Anyone can check it with `p2pcats verify`." if record else ""
    headline = [(theme.ALERT, f" {outcome.accused} cheated, so the game stops here. "), ("", "")]
    return _spaced([headline, outcome.reason or "", evidence, kept])
