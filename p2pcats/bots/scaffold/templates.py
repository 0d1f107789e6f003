"""The text of a new bot, its test and its package. `$name`, `$kind` and `$module` are left open."""

from collections.abc import Sequence
from dataclasses import dataclass

from p2pcats.games import Game


@dataclass(frozen=True)
class Starter:
    """A game's part of a new bot. A game that has none gets one that rates every move alike."""

    imports: tuple[str, ...] = ()
    #: The body of a function that rates `move` in `view`.
    rating: str = "    return 0\n"
    #: A test of one position.
    test: str = ""


STARTERS = {
    "trophy": Starter(
        ("Swap", "score"),
        """\
    if isinstance(move, Swap):
        hand = [card for card in view.hand if card != move.give] + [move.take]
        return score(view.hand) - score(hand)
    return 0.5  # knock, unless a swap saves a point
""",
        '''\
def test_it_takes_the_fifth_red() -> None:
    view = TrophyView.from_json("""{
        "format": 1, "game": "trophy", "players": 3, "seat": 0,
        "hand": ["r4", "r5", "r6", "r7", "y1", "y8", "b1", "b2", "p2"],
        "history": [
            {"event": "dealt", "round": 1, "starter": 0, "pool": ["r3", "g2", "b8", "o1", "t5"]}
        ]
    }""")
    assert str($kind().choose(view)) == "swap y8 r3", str(view)
''',
    ),
    "happy": Starter(
        ("Play", "Take"),
        """\
    if isinstance(move, Play):
        balls = view.rules.balls[move.number]
        return balls if view.die == "basket" else min(balls, len(view.table))
    if isinstance(move, Take):
        return sum(ball == view.colour for ball in move.balls)
    return 0  # so it plays the cat only when it has no cards
""",
        '''\
def test_it_takes_its_own_colour() -> None:
    view = HappyView.from_json("""{
        "format": 1, "game": "happy", "players": 2, "seat": 0,
        "colour": "red", "hand": [4, 12, 19, 27], "drawn": [],
        "history": [
            {"event": "dealt", "roller": 0},
            {"event": "rolled", "seat": 0, "face": "2"},
            {"event": "laidout", "balls": ["blue", "red"]},
            {"event": "revealed", "picks": ["play 38", "play 7"]}
        ]
    }""")
    assert str($kind().choose(view)) == "take red", str(view)
''',
    ),
}

_BOT = '''\
"""A bot for p2pcats."""

from p2pcats import Bot, hookimpl
from p2pcats.games import Move
{imports}

class $kind(Bot):
    """Rates each legal move, and makes the best."""

    games = {games}

    def __init__(self, noise: float = 0.1) -> None:
        """Each argument is an option: $name:noise=2"""
        self.noise = noise

    def choose(self, view: {views}) -> Move:
        return max(
            view.legal_moves,
            key=lambda move: rate(move, view) + self.noise * self.rng.random(),
        )


{ratings}

@hookimpl
def p2pcats_bots() -> dict[str, type[Bot]]:
    return {{"$name": $kind}}
'''

_TEST = '''\
"""To keep a position as a test, paste what `view.to_json()` gives into one like those below."""

from p2pcats.bots.arena import play
{imports}
from $module import $kind


def test_it_beats_random_play() -> None:
    for game in $kind.games:
        matches = [play(game, [$kind(), "random"], seed=seed) for seed in range(40)]
        assert sum(match.winners == (0,) for match in matches) > 20, game
{positions}'''

PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "p2pcats-$name"
version = "0.1.0"
requires-python = ">=3.11"
# Install this beside p2pcats. It is not on PyPI, so it is not listed here.
dependencies = []

[project.entry-points.p2pcats]
$name = "$module"

[tool.hatch.build.targets.wheel]
packages = ["$module"]
"""


def bot_text(games: Sequence[Game]) -> str:
    views = " | ".join(game.view.__name__ for game in games)
    *others, last = games
    if others:
        branches = [
            f"    if isinstance(view, {game.view.__name__}):\n"
            f"        return rate_{game.name}(move, view)\n"
            for game in others
        ]
        body = "".join(branches) + f"    return rate_{last.name}(move, view)\n"
        ratings = [_function("rate", views, body)] + [
            _function(f"rate_{game.name}", game.view.__name__, _starter(game).rating)
            for game in games
        ]
    else:
        ratings = [_function("rate", views, _starter(last).rating)]
    imports = sorted(_import(game, *_starter(game).imports) for game in games)
    return _BOT.format(
        imports="".join(imports), games=_names(games), views=views, ratings="\n\n".join(ratings)
    )


def test_text(games: Sequence[Game]) -> str:
    tested = [game for game in games if _starter(game).test]
    return _TEST.format(
        imports="".join(sorted(map(_import, tested))),
        positions="".join(f"\n\n{_starter(game).test}" for game in tested),
    )


def imported_names(games: Sequence[Game]) -> set[str]:
    """What a bot's class must not be called."""
    own = (name for game in games for name in (game.view.__name__, *_starter(game).imports))
    return {"Bot", "Move", *own}


def _starter(game: Game) -> Starter:
    return STARTERS.get(game.name, Starter())


def _function(name: str, view: str, body: str) -> str:
    return f"def {name}(move: Move, view: {view}) -> float:\n{body}"


def _import(game: Game, *names: str) -> str:
    listing = ", ".join(sorted([game.view.__name__, *names]))
    return f"from p2pcats.games.{game.name} import {listing}\n"


def _names(games: Sequence[Game]) -> str:
    return str(tuple(game.name for game in games)).replace("'", '"')
