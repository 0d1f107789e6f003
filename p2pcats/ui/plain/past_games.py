"""History, replay, review and verify, as the plain lobby and waiting room offer them."""

import asyncio
from functools import partial
from pathlib import Path

from p2pcats import app
from p2pcats.app import DataFolder
from p2pcats.errors import Problem
from p2pcats.text import counted
from p2pcats.ui.background import on_thread
from p2pcats.ui.plain import reports
from p2pcats.ui.plain.console import Console
from p2pcats.ui.plain.history import history_lines, verdict_lines
from p2pcats.ui.plain.part import numbered
from p2pcats.ui.plain.progress import ProgressLine

_LISTED = 20


async def obey(home: DataFolder, console: Console, verb: str, number: str) -> None:
    past = await asyncio.to_thread(app.GameHistory, home)
    with ProgressLine(f"Checking {counted(past.unread, 'new record')}") as progress:
        await on_thread(past.read_new, progress)
    if verb == "history":
        console.say(*history_lines(past, _LISTED))
        if past.games:
            console.say("Type 'replay NUMBER', 'review NUMBER' or 'verify NUMBER'.")
        return
    if (index := numbered(number or "1", len(past.games))) is None:
        raise Problem("There is no game with that number. Type 'history' for the list.")
    record = past.games[index].record
    if verb == "review":
        await review(home, console, record)
    elif verb == "replay":
        console.say(*reports.story(await _replay(home, record)))
    else:
        with ProgressLine("Checking the record") as progress:
            lines = await on_thread(partial(verdict_lines, home, record), progress)
        console.say(*lines)


async def review(home: DataFolder, console: Console, record: Path) -> None:
    replay = await _replay(home, record)
    if replay.seat is None:
        raise Problem("Nobody at this laptop played that game, so there is nothing to review.")
    judged = app.Review(replay)
    with ProgressLine("Reviewing") as progress:
        await judged.run(lambda: progress(judged.done, max(judged.total, 1)))
    if not judged.marks:
        console.say(f"No costly move was found. Well played, {replay.names[replay.seat]}!")
    for number, mark in enumerate(judged.marks, 1):
        # The last line is the prompt for a move.
        seen = replay.game.brief(replay[mark.step].views[replay.seat], replay.names)[:-1]
        console.say(f"{number}: {mark.sentence}", *(f"    {line}" for line in seen))


async def _replay(home: DataFolder, record: Path) -> "app.Replay":
    with ProgressLine("Checking the record") as progress:
        return await on_thread(partial(app.Replay, home, record, None), progress)
