"""A tournament's results in words, and as rows of spreadsheets."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from p2pcats.bots.arena import report
from p2pcats.bots.arena.spreadsheet import STANDINGS_FILE, Cell, Rows
from p2pcats.bots.tournament.entries import Rejected
from p2pcats.bots.tournament.standings import Ranked, TournamentStandings
from p2pcats.text import clean, counted, listed

HEAD_TO_HEAD_FILE = "head-to-head.csv"

_HEADINGS = ("", "name", "rating", "95%", "could be", "played", "wins", "forfeits", "entry")
_MAX_GRID = 20


def results(standings: TournamentStandings, out: Path | None) -> Iterator[str]:
    ranking = standings.ranking()
    yield from (report.title(standings), "")
    yield from report.columns([_HEADINGS, *map(_row, ranking)], left=(1, len(_HEADINGS) - 1))
    if runs := _close_runs(ranking):
        yield f"\nToo close to call: ranks {listed(runs)}. More --games may settle it."
    else:
        yield "\nEvery rank is clear of the next, at the 95% level."
    yield from _grid(standings)
    yield from _forfeits(ranking, out)
    yield from rejections(standings.rejected)


def rejections(rejected: Sequence[Rejected]) -> Iterator[str]:
    if rejected:
        yield "\nNot playing:"
        yield from (f"  {clean(each.spec)}: {each.reason}" for each in rejected)


def sheets(standings: TournamentStandings) -> dict[str, Rows]:
    ranking, share = standings.ranking(), standings.head_to_head.share
    rows = [_cells(each) for each in ranking]
    rows += [{"spec": each.spec, "note": f"Rejected: {each.reason}"} for each in standings.rejected]
    grid = [[a.standing.name, *(share(a.bot, b.bot) for b in ranking)] for a in ranking]
    return {
        STANDINGS_FILE: [list(rows[0]), *([row.get(key) for key in rows[0]] for row in rows)],
        HEAD_TO_HEAD_FILE: [["ahead of", *(each.standing.name for each in ranking)], *grid],
    }


def _close_runs(ranking: list[Ranked]) -> list[str]:
    """Each run of ranks in which none is clear of the next: "3 to 5"."""
    runs = [[ranking[0].rank]]
    for above, below in pairwise(ranking):
        if below.bot not in above.rating.too_close:
            runs.append([])
        runs[-1].append(below.rank)
    return [f"{run[0]} to {run[-1]}" for run in runs if run[1:]]


def _row(each: Ranked) -> Sequence[str]:
    standing, (best, worst) = each.standing, each.rank_range
    return (
        f"{each.rank}.",
        standing.name,
        f"{each.rating.value:.0f}",
        "{:.0f} to {:.0f}".format(*each.rating.interval),
        f"{best} to {worst}" if best < worst else str(best),
        str(standing.played),
        report.figure(standing.wins, ".1%")[0],
        str(standing.forfeits),
        clean(standing.entrant.spec),
    )


def _cells(each: Ranked) -> dict[str, Cell]:
    shared, (low, high) = report.cells(each.standing), each.rating.interval
    del shared["faults"]  # one for each forfeit
    return {
        "rank": each.rank,
        "name": shared["name"],
        "spec": shared["spec"],
        "rating": round(each.rating.value),
        "rating_low": round(low),
        "rating_high": round(high),
        "best_rank": each.rank_range[0],
        "worst_rank": each.rank_range[1],
    } | shared


def _grid(standings: TournamentStandings) -> Iterator[str]:
    ranking = standings.ranking()
    if len(ranking) > _MAX_GRID:
        yield f"\nFor so wide a head-to-head table, use --plot, or --out for {HEAD_TO_HEAD_FILE}."
        return
    yield "\nHead to head: how often the row finished ahead of the column, in %."
    rows = [["", "", *(str(each.rank) for each in ranking)]]
    for a in ranking:
        shares = (standings.head_to_head.share(a.bot, b.bot) for b in ranking)
        cells = ("-" if share is None else f"{100 * share:.0f}" for share in shares)
        rows.append([f"{a.rank}.", a.standing.name, *cells])
    yield from report.columns(rows, left=(1,))


def _forfeits(ranking: list[Ranked], out: Path | None) -> Iterator[str]:
    faulty = [(each.standing, each.standing.first_fault) for each in ranking]
    if any(first for _, first in faulty):
        yield "\nForfeits:" if out else "\nForfeits (--out would keep these games for replay):"
    for standing, first in faulty:
        if first:
            games = counted(standing.forfeits, "game")
            yield f"  {standing.name} forfeited {games}. {report.first_fault(standing)}"
            if out:
                yield f"    {report.command_to_replay(out, first[0])}"
