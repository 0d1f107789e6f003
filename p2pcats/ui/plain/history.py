"""Past games and who usually wins, as lines of text or as data."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from p2pcats import app
from p2pcats.app import DataFolder, GameHistory, win_counts
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.progress import OnProgress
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
        if game.result.verdict == "cheated":
            line += f" {game.result.reason}"
        yield f"{number}: {line}" if most else f"{line} {clean(str(game.record), _LONGEST)}"
    if older := len(games) - len(games[:most]):
        yield f"And {counted(older, 'older game')}."
    for name, counts in win_counts(games).items():
        wins = ", ".join(f"{count.name} {count}" for count in counts[:most])
        yield f"Wins at {GAMES[name].title}: {wins}."
    yield from (f"Left out: {line}" for line in left_out(history))


def left_out(history: GameHistory) -> list[str]:
    return [clean(f"{file.record.name}. {file.reason}", _LONGEST) for file in history.unreadable]


def verdict_lines(home: DataFolder, record: Path, on_progress: OnProgress) -> list[str]:
    """Verify a record afresh, whatever the history remembers of it."""
    from p2pcats.ui.plain import reports  # which loads the cryptography

    try:
        verified = app.Verified(home, record, on_progress)
    except app.Damaged as damage:
        raise Problem(f"{record} is damaged: {damage}.") from None
    return list(reports.verdict(verified, verified.outcome))


def history_as_json(history: GameHistory) -> dict[str, Any]:
    games = history.games
    return {
        "games": [game.as_json() for game in games],
        "wins": {game: list(map(asdict, counts)) for game, counts in win_counts(games).items()},
        "unreadable": [{"record": str(f.record), "reason": f.reason} for f in history.unreadable],
    }
