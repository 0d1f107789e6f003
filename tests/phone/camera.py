"""Reads a QR code from a picture of the terminal."""

import zxingcpp

from scripts.photograph import DARK, photograph
from tests.phone.chromium import missing


def scan(laptop, theme=DARK):
    laptop.see("and type the code")
    try:
        picture = photograph(laptop.screen, theme)
    except SystemExit as no_font:
        missing(str(no_font))
    (code,) = zxingcpp.read_barcodes(picture)
    return code.text
