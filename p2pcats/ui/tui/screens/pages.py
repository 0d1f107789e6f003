"""Things to read at a table: the rules, why the game is fair, and how somebody cheated."""

from collections.abc import Sequence
from pathlib import Path

from p2pcats.app.old.snapshots import Outcome, ProofCounts, proved
from p2pcats.games import Game
from p2pcats.games.rules import Rules
from p2pcats.text import counted
from p2pcats.ui.tui.terminal import Terminal
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Action
from p2pcats.ui.tui.widgets.dialogs import Page, Pager
from p2pcats.ui.tui.widgets.keys import KeyBinding
from p2pcats.ui.tui.widgets.spans import Text

_WHY_FAIR = (
    "There is no dealer to trust. Every laptop shuffles the cards in secret, one after another, "
    "so nobody knows the order. Each card is locked, and only its owner can unlock it.",
    "Every laptop adds a secret number to each roll or draw. Cards picked at the same time are "
    "sealed before any is opened.",
    "Each step comes with a proof, which this laptop checks. A false one stops the game and "
    "names the cheat, even if all the others are in on it.",
)


def keys(
    terminal: Terminal, *, rules: Page, points: Page, log: Page, fairness: Page
) -> list[KeyBinding]:
    def reading(title: str, page: Page) -> Action:
        return lambda: terminal.show(Pager(title, page, from_the_end=page is log))

    return [
        KeyBinding("?", "rules", reading("How to play", rules)),
        KeyBinding("p", "points", reading("Score sheet", points)),
        KeyBinding("l", "log", reading("History", log)),
        KeyBinding("f", "fairness", reading("Why nobody can cheat", fairness)),
    ]


def _spaced(paragraphs: Sequence[Text]) -> list[Text]:
    return [line for paragraph in paragraphs for line in (paragraph, "")]


def rules(game: Game, house: Rules, players: int) -> list[Text]:
    changes = house.changes(players)
    extra: list[Text] = [[(theme.BOLD, f"House rules: {'; '.join(changes)}.")]] if changes else []
    keys = (
        "The keys that work now are always at the bottom of the screen. You can click them too. "
        "Click a card to choose it, and again to play it. The b key turns the bell off and on."
    )
    return [*_spaced([*extra, *game.rulebook(house)]), [(theme.QUIET, keys)]]


def status(tally: ProofCounts, players: int) -> str:
    shuffled = f"✓ shuffled by {'both' if players == 2 else f'all {players}'} · " * bool(
        tally.decks
    )
    return f"{shuffled}{counted(tally.proofs, 'proof')} checked"


def fairness(tally: ProofCounts, words: str | None) -> list[Text]:
    checked = [f"✓ {line}" for line in proved(tally)] or ["Nothing has been dealt yet."]
    page = [*_spaced(_WHY_FAIR), [(theme.ACCENT, "Checked in this game")], *checked]
    if words:
        why = "If every screen shows the same words, no stranger is sitting in between."
        page += ["", [(theme.ACCENT, f"Table words: {words}")], why]
    return page


def cheating(outcome: Outcome, record: Path | None) -> list[Text]:
    evidence = (
        "They signed it with their own key, so this is not bad luck or bad Wi-Fi. "
        "Nobody wins this game."
    )
    kept = f"The proof is in {record}. Anyone can check it with `p2pcats verify`." if record else ""
    headline = [(theme.ALERT, f" {outcome.culprit} cheated, so the game stops here. "), ("", "")]
    return _spaced([headline, outcome.reason or "", evidence, kept])
