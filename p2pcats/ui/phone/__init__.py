"""Seats for phones: a web server on the laptop, and the page that it serves.

Nothing listens, and neither aiohttp nor segno is imported, until phones are invited.

    phones.py     invitations and seats, for the laptop's own screens
    server.py     the routes, behind guards.py and listener.py
    seat.py       one phone's session: messages.py comes in, and state.py and boards/ go out
    static/       the page
"""

from p2pcats.ui.phone.invitations import Invitation
from p2pcats.ui.phone.phones import ADVICE_AFTER, TRUST, Phones

__all__ = ["ADVICE_AFTER", "TRUST", "Invitation", "Phones"]
