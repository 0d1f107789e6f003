"""Finds one of the saved games, or one bot's games with its worst loss first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from p2pcats.bots.arena.saved import SavedGame, read_games
from p2pcats.errors import Problem
from p2pcats.text import clean, counted, listed, look_alike_key

# The order in which one bot's games are listed. A forfeited game's score is partly greedy's.
_RESULTS = ("lost", "forfeited", "tied", "won")


@dataclass(frozen=True)
class GameSummary:
    number: int
    players: list[str]
    scores: list[int]
    places: list[int | None]
    faults: int
    #: For the bot that was asked about: one of `_RESULTS`, and its points behind the winner.
    result: str | None = None
    lost_by: int | None = None


def holds_saved_games(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".jsonl"


def game_numbered(path: Path, number: int) -> SavedGame:
    count = 0
    for saved in read_games(path):
        if saved.number == number:
            return saved
        count += 1
    raise Problem(f"{path} has no game {number}. It holds {counted(count, 'game')}.")


def player_named(games: Iterable[SavedGame], typed: str) -> str:
    """The player with this name, or else the one whose file or folder this is."""
    specs = {
        name: spec for saved in games for name, spec in zip(saved.players, saved.specs, strict=True)
    }
    wanted = look_alike_key(typed)
    found = [name for name in specs if look_alike_key(name) == wanted] or [
        name
        for name, spec in specs.items()
        if Path(spec) == Path(typed)
        or wanted in map(look_alike_key, (Path(spec).name, Path(spec).stem))
    ]
    if len(found) != 1:
        choices = listed([f"'{clean(name)}'" for name in found or specs])
        fault = "means several players:" if found else "is not a player here. The players are"
        raise Problem(f"'{clean(typed)}' {fault} {choices or 'none'}.")
    return found[0]


def summaries(path: Path, player: str | None) -> Iterator[GameSummary]:
    """Every game, or every game of this player, in the order played."""
    for saved in read_games(path):
        facts = saved.number, saved.players, saved.scores, saved.places, len(saved.faults)
        if player is None:
            yield GameSummary(*facts)
        elif seats := [seat for seat, name in enumerate(saved.players) if name == player]:
            # A bot that fills several seats is judged by its best.
            yield max(
                (GameSummary(*facts, *_result(saved, seat)) for seat in seats), key=worst_first
            )


def worst_first(game: GameSummary) -> tuple[int, int]:
    return _RESULTS.index(game.result or "won"), -(game.lost_by or 0)


def worst_loss(path: Path, player: str) -> SavedGame:
    worst = min(summaries(path, player), key=worst_first)
    if worst.result not in ("lost", "forfeited"):
        raise Problem(f"{clean(player)} lost none of these games.")
    return game_numbered(path, worst.number)


def _result(saved: SavedGame, seat: int) -> tuple[str, int | None]:
    if saved.places[seat] is None:
        return "forfeited", None
    if saved.places[seat] == 1:
        return "won" if saved.wins[seat] == 1 else "tied", None
    return "lost", abs(saved.scores[seat] - saved.scores[saved.places.index(1)])
