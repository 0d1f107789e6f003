"""Results as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Sequence
from typing import TypeAlias

from p2pcats.text import clean

STANDINGS_FILE = "standings.csv"

Cell: TypeAlias = str | float | None
Rows: TypeAlias = Sequence[Sequence[Cell]]

_MAX_CELL = 1000
# Where a formula could begin. In many countries a spreadsheet splits cells at semicolons.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[=+\-@＝＋－＠])')


def as_csv(rows: Rows) -> bytes:
    """Text that would run as a formula gets a `'`. The byte order mark tells Excel it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_safe(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _safe(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return _FORMULA.sub(r"\1'", clean(cell, _MAX_CELL))
    return None if cell is None else round(cell, 4)
