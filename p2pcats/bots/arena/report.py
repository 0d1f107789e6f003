"""An arena's results, and a single game, in words."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from p2pcats.bots.arena.estimate import Estimate
from p2pcats.bots.arena.plan import Plan
from p2pcats.bots.arena.play import GameResult
from p2pcats.bots.arena.standings import Standing, Standings
from p2pcats.bots.bot import MOVE_TIME
from p2pcats.games import GAMES
from p2pcats.text import clean, counted, listed

_HEADINGS = ("bot", "played", "wins", "95%", "score", "95%", "per move", "slowest", "faults")


def title(tally: Standings) -> str:
    plan = tally.plan
    games = counted(tally.games, "game")
    return f"{GAMES[plan.game].title}: {games}, {plan.seats} seats, seed {plan.seed}"


def ranked(tally: Standings) -> list[Standing]:
    """A league's best first; otherwise in the order given."""
    if not tally.plan.is_league:
        return tally.standings
    return sorted(tally.standings, key=lambda standing: -(standing.wins.mean or 0))


def results(tally: Standings) -> Iterator[str]:
    rows: list[Sequence[str]] = [_HEADINGS]
    for place, each in enumerate(ranked(tally), 1):
        name = f"{place}. " * tally.plan.is_league + clean(each.entrant.spec)
        figures = *_figure(each.wins, ".1%"), *_figure(each.score, ".1f")
        times = _time(each.pace), _time(each.slowest)
        rows.append((name, str(each.played), *figures, *times, str(each.faults)))
    yield from (title(tally), "")
    yield from _columns(rows)
    if tally.games % tally.plan.games_per_deal:
        whole = tally.plan.games_per_deal
        yield f"\nThe last deal was cut short. Use a multiple of {whole} games to even it out."
    if interval := tally.win_lead.interval:
        first, second = (clean(bot.spec) for bot in tally.plan.bots)
        yield f"\n{first} less {second}, deal by deal:"
        yield "  wins {} ({}), score {} ({})".format(
            *_figure(tally.win_lead, "+.1%"), *_figure(tally.score_lead, "+.1f")
        )
        if interval[0] <= 0 <= interval[1]:
            yield "  Too close to call. More --games may settle it."
        else:
            yield f"  {first if interval[0] > 0 else second} wins more often."


def faults(tally: Standings, rules: Path | None) -> Iterator[str]:
    for each in tally.standings:
        if each.first_fault:
            number, fault = each.first_fault
            count = counted(each.faults, "fault")
            yield f"{clean(each.entrant.spec)} had {count}. In game {number} it {fault.summary}"
            yield f"  {command_to_show(tally.plan, number, rules)}"


def command_to_show(plan: Plan, number: int, rules: Path | None = None) -> str:
    words = ["p2pcats", "arena", plan.game, *(bot.spec for bot in plan.bots)]
    for opponent in plan.against:
        words += ["--against", opponent.spec]
    words += ["--rules", str(rules)] if rules else []
    words += ["--move-time", f"{plan.move_time:g}"] if plan.move_time != MOVE_TIME else []
    words += ["--seats", str(plan.seats), "--seed", str(plan.seed), "--show", str(number)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def steps(plan: Plan, number: int, outcome: GameResult) -> Iterator[str]:
    """A scripted game, a paragraph for each move: what happened, what the bot saw, what it did."""
    game, match, told = GAMES[plan.game], plan.match(number), 0
    names = [f"{plan.entrants[bot].about.name}({n})" for n, bot in enumerate(plan.lineup(number))]

    def news() -> list[str]:
        nonlocal told
        history = match.view(None).history
        events, told = history[told:], len(history)
        return [line for event in events for line in game.narrate(event, names)]

    for count, (index, fault) in enumerate(outcome.script, 1):
        name, move = names[match.turn], match.legal_moves[index]
        # A description's last line tells a person what to type.
        seen = [f"  {line}" for line in game.describe(match.view(match.turn), names)[:-1]]
        deed = f"{name} {fault}, so greedy chooses" if fault else f"{name} chooses"
        yield "\n".join([*news(), f"\nMove {count}, as {name} sees it:", *seen, f"{deed}: {move}"])
        match.push(move)
    scores = ", ".join(f"{score} for {names[seat]}" for seat, score in enumerate(match.scores))
    winners = listed([names[seat] for seat in match.winners])
    yield "\n".join([*news(), f"\nScores: {scores}. Won by {winners}."])


def _figure(estimate: Estimate, form: str) -> tuple[str, str]:
    mean, interval = estimate.mean, estimate.interval
    spread = f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else "-"
    return "-" if mean is None else f"{mean:{form}}", spread


def _time(seconds: float | None) -> str:
    if not seconds:
        return "-"
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.2f} ms"


def _columns(rows: list[Sequence[str]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
