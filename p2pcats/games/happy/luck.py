"""Luck in Happy Cats: the die, and the cards that each player has shown."""

from collections import Counter
from collections.abc import Iterator, Sequence

from p2pcats.games.happy.box import DIE, NUMBERS
from p2pcats.games.happy.moves import Dealt, Discarded, Play, Reshuffled, Revealed, Rolled
from p2pcats.games.happy.view import HappyView
from p2pcats.games.luck import Likelihood, LuckSection, with_caveat
from p2pcats.text import counted

_SHOWN_ONLY = (
    "A card that is never played or discarded stays secret, so it is not counted. Which cards "
    "get shown is partly each player's choice."
)


def luck(view: HappyView, names: Sequence[str]) -> list[LuckSection]:
    sections = [
        LuckSection("How the die fell", tuple(_die(view))),
        LuckSection("The cards that each player has shown", tuple(_cards(view, names))),
    ]
    return with_caveat([section for section in sections if section.lines])


def _die(view: HappyView) -> Iterator[str]:
    faces = Counter(event.face for event in view.events if isinstance(event, Rolled))
    if rolls := faces.total():
        once = Likelihood.of({1: 1, 0: len(DIE) - 1})
        each = Likelihood(rolls * once.mean, rolls * once.variance, 0, rolls)
        yield f"In {counted(rolls, 'roll')}, for each face, {each.in_words()}."
        yield from (f"{face} came up {counted(faces[face], 'time')}." for face in DIE)


def _cards(view: HappyView, names: Sequence[str]) -> Iterator[str]:
    shown = list(_shown(view))
    balls = view.rules.balls
    for seat, name in enumerate(names):
        if cards := [(number, pile) for holder, number, pile in shown if holder == seat]:
            height = Likelihood.average(Likelihood.of(Counter(pile)) for _, pile in cards)
            worth = Likelihood.average(
                Likelihood.of(Counter(balls[n] for n in pile)) for _, pile in cards
            )
            line = (
                f"{name}: {counted(len(cards), 'card')}. "
                f"Average number {sum(n for n, _ in cards) / len(cards):.1f}: {height.in_words()}."
            )
            if worth.variance:
                average = sum(balls[n] for n, _ in cards) / len(cards)
                line += f" Average balls {average:.1f}: {worth.in_words(1)}."
            yield line
    if shown:
        yield f"A higher number takes first, and more balls take more. {_SHOWN_ONLY}"


def _shown(view: HappyView) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """Each card that was played or discarded: its holder, its number, and the pile it came from."""
    piles: dict[int, tuple[int, ...]] = {}
    for event in view.events:
        match event:
            case Dealt():
                piles = dict.fromkeys(NUMBERS, NUMBERS)
            case Reshuffled(numbers):
                piles |= dict.fromkeys(numbers, numbers)
            case Discarded(seat, number):
                yield seat, number, piles[number]
            case Revealed(picks):
                for seat, pick in enumerate(picks):
                    if isinstance(pick, Play):
                        yield seat, pick.number, piles[pick.number]
