"""Draws an arena's results."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from p2pcats.bots.arena import report
from p2pcats.bots.arena.standings import Standings
from p2pcats.errors import Problem
from p2pcats.text import clean

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check(path: Path, out: Path | None) -> None:
    """Raise a `Problem` now for whatever would stop `draw`. The folder `out` will be made."""
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise Problem("--plot needs Matplotlib: install p2pcats with its [plot] extra") from None
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise Problem(f"cannot plot to {path}: its name must end in .png, .svg or .pdf")
    if path.parent != out and not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise Problem(f"cannot plot to {path}: {path.parent} is not a folder that can be written")


def draw(standings: Standings, path: Path) -> None:
    from matplotlib.figure import Figure

    ranked = standings.ranked()[::-1]
    figure = Figure(figsize=(9, 1.6 + 0.45 * len(ranked)), layout="constrained")
    wins, scores = figure.subplots(1, 2, sharey=True)
    for row, standing in enumerate(ranked):
        for axes, estimate, scale in ((wins, standing.wins, 100), (scores, standing.score, 1)):
            if estimate.interval:
                axes.hlines(row, *(end * scale for end in estimate.interval), color="C0")
            if estimate.mean is not None:
                axes.plot(estimate.mean * scale, row, "o", color="C0", clip_on=False)
    labels = [clean(standing.entrant.spec, 60) for standing in ranked]
    wins.set_yticks(range(len(ranked)), labels, parse_math=False)
    wins.axvline(100 / standings.plan.seats, color="grey", linestyle=":")
    wins.set(xlim=(0, 100), ylim=(-0.6, len(ranked) - 0.4), xlabel="wins, % (95% interval)")
    scores.set_xlabel("mean score (95% interval)")
    figure.suptitle(report.title(standings))
    save(figure, path)


def save(figure: "Figure", path: Path) -> None:
    try:
        figure.savefig(path)
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}") from None
