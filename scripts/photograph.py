"""Paints an emulated terminal's cells as a picture, as a terminal would."""

from functools import cache
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

DARK = ("#d8d8d8", "#1c1c22")
LIGHT = ("#202020", "#ffffff")

_FONTS = Path("/usr/share/fonts")
_CELL = (9, 18)
_MARGIN = 8


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    if found := next(_FONTS.rglob(name), None):
        return ImageFont.truetype(found, 15)
    raise SystemExit(f"The font {name} is not under {_FONTS}. Install DejaVu and Noto CJK.")


def photograph(screen: pyte.Screen, theme: tuple[str, str] = DARK) -> Image.Image:
    across, down = _CELL
    size = screen.columns * across + 2 * _MARGIN, screen.lines * down + 2 * _MARGIN
    picture = Image.new("RGB", size, theme[1])
    pen = ImageDraw.Draw(picture)
    glyphs = []
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            pair = zip((cell.fg, cell.bg), theme, strict=True)
            colours = [usual if colour == "default" else f"#{colour}" for colour, usual in pair]
            writing, paper = reversed(colours) if cell.reverse else colours
            x, y = _MARGIN + column * across, _MARGIN + row * down
            pen.rectangle((x, y, x + across - 1, y + down - 1), paper)
            glyphs.append((x, y, cell, writing))
    for x, y, cell, writing in glyphs:
        # Terminals draw blocks to the cell's own edges, whatever the font does.
        if block := {"▀": (0, 9), "▄": (9, 18), "█": (0, 18)}.get(cell.data):
            pen.rectangle((x, y + block[0], x + across - 1, y + block[1] - 1), writing)
        elif cell.data.strip():
            bold = cell.bold and not "─" <= cell.data <= "╿"
            name = "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
            font = _font("NotoSansCJK-Regular.ttc" if cell.data >= "⺀" else name)
            pen.text((x, y + 14), cell.data, writing, font, anchor="ls")
    return picture
