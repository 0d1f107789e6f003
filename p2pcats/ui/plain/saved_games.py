"""Games between bots as lines of text, or as data: a list of them, or one move by move."""

import heapq
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import msgspec

from p2pcats.bots.arena import report
from p2pcats.bots.arena.lookup import GameSummary, summaries, worst_first
from p2pcats.bots.arena.story import Story
from p2pcats.errors import Problem
from p2pcats.games.view_text import secrets_of, to_builtins
from p2pcats.text import clean, counted

_LISTED = 20


def step_through(story: Story) -> None:
    """At a terminal, wait for a key after each move."""
    stepping = sys.stdin.isatty() and sys.stdout.isatty()
    if stepping:
        click.echo("Any key shows the next move, and 'a' all the rest.")
    for number, paragraph in enumerate(story.paragraphs()):
        stepping = stepping and (not number or click.getchar() != "a")
        click.echo(paragraph)


def story_as_json(story: Story, seat: int | None) -> str:
    """The saved game's own fields, and `moments` as in the replay of a record."""
    seats = range(len(story.names))
    moments = [
        {
            "events": msgspec.to_builtins(at.events, enc_hook=str),
            "hand": None if seat is None else to_builtins(at.views[seat].hand),
            "hands": [to_builtins(at.views[each].hand) for each in seats],
            "secrets": [to_builtins(secrets_of(at.views[each])) for each in seats],
            "turn": at.seat,
            "move": to_builtins(at.move),
        }
        for at in story.positions()
    ]
    saved = story.saved
    winners = [name for name, win in zip(saved.players, saved.wins, strict=True) if win]
    extra = {"winners": winners, "seat": seat, "moments": moments}
    return json.dumps(msgspec.to_builtins(saved) | extra)


def listing(path: Path, player: str | None) -> Iterator[str]:
    """The first games, or a player's worst, and the command that shows one."""
    count = 0

    def counting() -> Iterator[GameSummary]:
        nonlocal count
        for count, game in enumerate(summaries(path, player), 1):  # noqa: B007
            yield game

    shown = heapq.nsmallest(_LISTED, counting(), key=worst_first)
    if not shown:
        raise Problem(f"{path} holds no games yet.")
    whose = f"{clean(player)} played {counted(count, 'game')}" if player else counted(count, "game")
    cut = f" Here are {len(shown)}; --json lists them all." * (count > len(shown))
    yield from (f"{whose}{', worst loss first' * bool(player)}.{cut}", "")
    rows = [("game", "result" * bool(player), "scores"), *map(_row, shown)]
    yield from report.columns(rows, left=(1, 2))
    yield f"\nTo watch one: {report.command_to_replay(path, shown[0].number)}"
    if not player:
        yield "To list one bot's games, worst loss first, add --name NAME."


def listing_as_json(path: Path, player: str | None) -> str:
    games = sorted(summaries(path, player), key=worst_first)
    return json.dumps({"name": player, "games": msgspec.to_builtins(games)})


def _row(game: GameSummary) -> tuple[str, str, str]:
    seats = zip(game.players, game.scores, game.places, strict=True)
    scores = ", ".join(
        f"{clean(name)} {'forfeited' if place is None else score}" for name, score, place in seats
    )
    result = f"lost by {game.lost_by}" if game.lost_by else game.result or ""
    return (
        str(game.number),
        result,
        scores + f"; {counted(game.faults, 'fault')}" * bool(game.faults),
    )
