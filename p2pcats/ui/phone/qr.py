"""A QR code as rows of terminal cells."""

from itertools import zip_longest


def cell_rows(text: str) -> list[list[tuple[bool, bool]]]:
    """Each cell is two modules tall, which makes them square: (top is dark, bottom is dark).

    The light border that scanners need is included. An invitation comes to 37 by 19 cells.
    """
    import segno

    rows = [*segno.make_qr(text, error="L").matrix_iter()]
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
    return [[(bool(a), bool(b)) for a, b in zip(*pair, strict=True)] for pair in pairs]
