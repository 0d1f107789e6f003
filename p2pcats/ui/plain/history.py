"""Past games and who usually wins, as lines of text or as data."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from p2pcats.app import GameHistory, win_counts
from p2pcats.games import GAMES
from p2pcats.text import clean, counted

NO_GAMES = "There is no past game yet. Each game that you play is listed here."
_LONGEST = 4096


def history_lines(history: GameHistory, most: int | None = None) -> Iterator[str]:
    """Every game with its file, or the `most` latest with numbers. Then who usually wins."""
    games = history.games
    if not games:
        yield NO_GAMES
    for number, game in enumerate(games[:most], 1):
        line = f"{game.when}, {game.title}. {game.ending}: {game.scoreline}."
        yield f"{number}: {line}" if most else f"{line} {clean(str(game.record), _LONGEST)}"
    if older := len(games) - len(games[:most]):
        yield f"And {counted(older, 'older game')}."
    for name, counts in win_counts(games).items():
        wins = ", ".join(f"{count.name} {count}" for count in counts[:most])
        yield f"Wins at {GAMES[name].title}: {wins}."
    for file in history.unreadable:
        yield f"Left out: {clean(file.record.name)}. {clean(file.reason, _LONGEST)}"


def history_as_json(history: GameHistory) -> dict[str, Any]:
    games = history.games
    return {
        "games": [game.as_json() for game in games],
        "wins": {game: list(map(asdict, counts)) for game, counts in win_counts(games).items()},
        "unreadable": [{"record": str(f.record), "reason": f.reason} for f in history.unreadable],
    }
