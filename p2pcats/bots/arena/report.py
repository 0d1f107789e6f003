"""An arena's results in words, and as rows of a spreadsheet."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from wcwidth import wcswidth

from p2pcats.bots.arena.estimate import Estimate
from p2pcats.bots.arena.plan import Plan
from p2pcats.bots.arena.spreadsheet import STANDINGS_FILE, Cell, Rows
from p2pcats.bots.arena.standings import BotStanding, Standings
from p2pcats.bots.bot import MOVE_TIME
from p2pcats.games import GAMES
from p2pcats.text import clean, counted

_HEADINGS = ("bot", "played", "wins", "95%", "score", "95%", "per move", "slowest", "faults")


def title(standings: Standings) -> str:
    plan = standings.plan
    games = counted(standings.games, "game")
    return f"{GAMES[plan.game].title}: {games}, {plan.seats} seats, seed {plan.seed}"


def results(standings: Standings) -> Iterator[str]:
    plan = standings.plan
    rows: list[Sequence[str]] = [_HEADINGS]
    for place, each in enumerate(standings.ranked(), 1):
        name = f"{place}. " * plan.is_league + clean(each.entrant.spec)
        figures = *figure(each.wins, ".1%"), *figure(each.score, ".1f")
        times = duration(each.timing.mean), duration(each.timing.slowest)
        rows.append((name, str(each.played), *figures, *times, str(each.faults)))
    yield from (title(standings), "")
    yield from columns(rows)
    if standings.games % (whole := plan.games_per_deal):
        yield f"\nThe last deal was cut short. Use a multiple of {whole} games to even it out."
    if any(each.faults for each in standings.standings):
        yield (
            "\nIn a league, a fault forfeits that game."
            if plan.is_league
            else "\nThese figures include the moves that greedy made after each fault."
        )
    if interval := standings.win_lead.interval:
        first, second = (clean(bot.spec) for bot in plan.bots)
        yield f"\n{first} less {second}, deal by deal:"
        yield "  wins {} ({}), score {} ({})".format(
            *figure(standings.win_lead, "+.1%"), *figure(standings.score_lead, "+.1f")
        )
        if interval[0] <= 0 <= interval[1]:
            yield "  Too close to call. More --games may settle it."
        else:
            yield f"  {first if interval[0] > 0 else second} wins more often."


def sheets(standings: Standings) -> dict[str, Rows]:
    ranked = enumerate(standings.ranked(), 1)
    rows = [{"rank": rank if standings.plan.is_league else None} | cells(s) for rank, s in ranked]
    return {STANDINGS_FILE: [list(rows[0]), *(list(row.values()) for row in rows)]}


def cells(each: BotStanding) -> dict[str, Cell]:
    """The columns that the standings of an arena and of a tournament share."""
    low, high = each.wins.interval or (None, None)
    return {
        "name": each.name,
        "spec": each.entrant.spec,
        "played": each.played,
        "win_rate": each.wins.mean,
        "win_rate_low": low,
        "win_rate_high": high,
        "mean_score": each.score.mean,
        "faults": each.faults,
        "forfeits": each.forfeits,
        "note": first_fault(each),
    }


def first_fault(each: BotStanding) -> str | None:
    if not each.first_fault:
        return None
    number, fault = each.first_fault
    return f"In game {number} it {clean(fault.summary)}"


def faults(standings: Standings, rules: Path | None, out: Path | None) -> Iterator[str]:
    for each in standings.standings:
        if each.first_fault:
            number, count = each.first_fault[0], counted(each.faults, "fault")
            yield f"{clean(each.entrant.spec)} had {count}. {first_fault(each)}"
            if out:
                yield f"  {command_to_replay(out, number)}"
            else:
                yield f"  {command_to_show(standings.plan, number, rules)}"


def command_to_show(plan: Plan, number: int, rules: Path | None = None) -> str:
    words = ["arena", plan.game, *(bot.spec for bot in plan.bots)]
    for opponent in plan.against:
        words += ["--against", opponent.spec]
    words += ["--rules", str(rules)] if rules else []
    words += ["--move-time", f"{plan.move_time:g}"] if plan.move_time != MOVE_TIME else []
    return command(*words, "--seats", plan.seats, "--seed", plan.seed, "--show", number)


def command_to_replay(out: Path, number: int) -> str:
    return command("replay", out, "--game", number)


def command(*arguments: object) -> str:
    words = ["p2pcats", *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def figure(estimate: Estimate, form: str) -> tuple[str, str]:
    mean, interval = estimate.mean, estimate.interval
    spread = f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else "-"
    return "-" if mean is None else f"{mean:{form}}", spread


def duration(seconds: float | None) -> str:
    if not seconds:
        return "-"
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.2f} ms"


def columns(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> Iterator[str]:
    """Lines of a table. The columns numbered in `left` are aligned left, and the others right."""
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (c + gaps[n] if n in left else gaps[n] + c for n, c in enumerate(row))
        yield "  ".join(padded).rstrip()
