"""Draws a tournament's ratings beside its head-to-head results."""

from math import nan
from pathlib import Path

from p2pcats.bots.arena import plot, report
from p2pcats.bots.tournament.standings import TournamentStandings

_MAX_NUMBERED = 30


def draw(standings: TournamentStandings, path: Path) -> None:
    from matplotlib.figure import Figure

    ranking, share = standings.ranking(), standings.head_to_head.share
    rows = range(len(ranking))
    side = min(max(0.42 * len(ranking), 2.5), 30)
    figure = Figure(figsize=(side + 7, side + 1.5), layout="constrained")
    ratings, grid = figure.subplots(1, 2, sharey=True, width_ratios=(4, side))
    for row, each in enumerate(ranking):
        ratings.hlines(row, *each.rating.interval, color="C0")
        ratings.plot(each.rating.value, row, "o", color="C0")
    labels = [f"{each.rank}. {each.standing.name}" for each in ranking]
    ratings.set_yticks(rows, labels, parse_math=False)
    ratings.set_xlabel("rating (95% interval)")
    ratings.grid(axis="x", linestyle=":")

    shares = [[share(a.bot, b.bot) for b in ranking] for a in ranking]
    percent = [[nan if each is None else 100 * each for each in row] for row in shares]
    image = grid.imshow(percent, cmap="RdBu", vmin=0, vmax=100, aspect="auto")
    grid.set_xticks(rows, [str(each.rank) for each in ranking])
    grid.set_xlabel("head to head: % of meetings\nin which the row finished ahead")
    if len(ranking) > _MAX_NUMBERED:
        figure.colorbar(image)
    else:
        for row, values in enumerate(shares):
            for column, value in enumerate(values):
                if value is not None:
                    ink = "white" if abs(value - 0.5) > 0.3 else "black"
                    grid.text(
                        column, row, f"{100 * value:.0f}", ha="center", va="center", color=ink
                    )
    figure.suptitle(report.title(standings))
    plot.save(figure, path)
