"""The bot pages, as the tests read them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def text(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)
