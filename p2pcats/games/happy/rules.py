"""The house rules of Happy Cats."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

from p2pcats.games.happy.box import BAG, NUMBERS, TILES
from p2pcats.games.rules import (
    BadRules,
    HouseRule,
    Rules,
    entries,
    section,
    typed_number,
    whole_number,
)
from p2pcats.text import counted, listed

_MOST_TILES = 20


@dataclass(frozen=True)
class HappyRules(Rules):
    #: Every tile in the box, sorted.
    tiles: tuple[str, ...] = ("ball", "ball", "card", "card", "key")
    #: How many balls each card shows: `balls[37]`. There is no card 0.
    balls: tuple[int, ...] = (0, *(4 - (number - 1) // 10 for number in NUMBERS))

    @classmethod
    def read(cls, written: object, /) -> Self:
        table = section(written, "happy", ("tiles", "balls"))
        balls = _read_balls(table["balls"]) if "balls" in table else cls.balls
        return cls(_read_tiles(table.get("tiles", {})), balls)

    def spelled(self, players: int) -> dict[str, Any]:
        return self.written()

    def written(self) -> dict[str, Any]:
        return {
            "tiles": {kind: self.tiles.count(kind) for kind in TILES},
            "balls": {str(number): self.balls[number] for number in NUMBERS},
        }

    def changes(self, players: int) -> list[str]:
        tiles = [self.tiles_in_words()] if self.tiles != HappyRules.tiles else []
        return tiles + ([self.balls_in_words()] if self.balls != HappyRules.balls else [])

    def check(self, players: int) -> None:
        if len(self.tiles) < players:
            tiles = counted(len(self.tiles), "tile")
            raise BadRules(f"happy.tiles has {tiles}, too few for {players} players")

    def editable(self) -> list[HouseRule]:
        balls = "Type cards and the balls that they show, such as 1-8: 4, 17: 2."
        tiles = "Type how many there are of a kind, such as 3 ball, 1 key."
        counts = ", ".join(f"{self.tiles.count(kind)} {kind}" for kind in TILES)
        rest = "What you leave out stays as it is."
        return [
            HouseRule("balls", "Balls on the cards", self._ball_runs(), f"{balls} {rest}"),
            HouseRule("tiles", "Tiles", counts, f"{tiles} {rest}"),
        ]

    def _typed(self, key: str, typed: str) -> dict[str, int]:
        changes = _typed_balls(typed) if key == "balls" else _typed_tiles(typed)
        return {**self.written()[key], **changes}

    def tiles_in_words(self) -> str:
        return listed([counted(self.tiles.count(kind), f"{kind} tile") for kind in TILES])

    def balls_in_words(self) -> str:
        return f"balls on cards {self._ball_runs()}"

    def _ball_runs(self) -> str:
        runs = [list(run) for _, run in groupby(NUMBERS, self.balls.__getitem__)]
        return ", ".join(
            f"{run[0]}{f'-{run[-1]}' if run[1:] else ''}: {self.balls[run[0]]}" for run in runs
        )


def _typed_balls(typed: str) -> dict[str, int]:
    run = r"([0-9]+)(?: ?(?:[-–]|to) ?([0-9]+))?(?: ?[:=] ?| )([0-9]+)"
    if not re.search(run, typed) or re.sub(rf"{run}|cards?|balls?|and|[ ,;.]", "", typed):
        raise BadRules("Give a card or a range, and then its balls, such as 1-8: 4, 17: 2.")
    balls: dict[str, int] = {}
    for first, last, count in re.findall(run, typed):
        low, high = sorted(
            typed_number(n, "A card", 1, NUMBERS[-1]) for n in (first, last or first)
        )
        shown = typed_number(count, "The balls on a card", 1, len(BAG))
        balls |= {str(number): shown for number in range(low, high + 1)}
    return balls


def _typed_tiles(typed: str) -> dict[str, int]:
    kinds, counts = re.findall("|".join(TILES), typed), re.findall("[0-9]+", typed)
    rest = re.sub(rf"({'|'.join(TILES)}|tile)s?|and|[0-9 ,;.:=x]", "", typed)
    if rest or not kinds or len(kinds) != len(counts):
        raise BadRules(
            f"Give a number with each kind, such as 3 ball. The kinds are {listed(TILES)}."
        )
    return {
        kind: typed_number(count, f"The {kind} tiles", int(kind == "ball"), _MOST_TILES)
        for kind, count in zip(kinds, counts, strict=True)
    }


def _read_tiles(written: object) -> tuple[str, ...]:
    table = section(written, "happy.tiles", TILES)
    tiles: list[str] = []
    for kind in TILES:
        count = table.get(kind, HappyRules.tiles.count(kind))
        tiles += [kind] * whole_number(count, f"happy.tiles.{kind}", 0, _MOST_TILES)
    if "ball" not in tiles:
        raise BadRules("happy.tiles.ball must be at least 1, or a table of cats would never finish")
    return tuple(tiles)


def _read_balls(written: object) -> tuple[int, ...]:
    shown: dict[int, int] = {}
    for key, value in entries(written, "happy.balls").items():
        path = f'happy.balls."{key}"'
        ends = re.fullmatch(r"([0-9]+)(?: ?[-–] ?([0-9]+))?", key)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= NUMBERS[-1]:
            raise BadRules(f'{path} is not a card from 1 to 40, or a range such as "1-10"')
        for number in range(int(ends[1]), int(ends[2] or ends[1]) + 1):
            if number in shown:
                raise BadRules(f"{path} gives card {number} a second ball count")
            shown[number] = whole_number(value, path, 1, len(BAG))
    for number in NUMBERS:
        if number not in shown:
            raise BadRules(f"happy.balls gives no ball count for card {number}")
    return (0, *(shown[number] for number in NUMBERS))
