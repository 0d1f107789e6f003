"""Any game, in the plain mode's sentences."""

from collections.abc import Sequence
from typing import Any

from p2pcats.games import Game, View
from p2pcats.ui.phone.boards.choices import Json, MoveButton, choosing


def board(game: Game, view: View[Any], names: Sequence[str]) -> Json:
    phrases = game.phrases(view)
    choices = [
        MoveButton((f"move:{place}",), move, phrase.capitalize(), "")
        for place, (move, phrase) in enumerate(zip(view.legal_moves, phrases, strict=True))
    ]
    return {
        "drawing": "words",
        "heading": "",
        "pause": 1.0,
        "lines": game.describe(view, names),
        "moves": phrases,
        "choosing": choosing(view, "Choose a move.", {"move": 1}, choices),
        "sheet": {
            "caption": "Scores",
            "columns": ["Score"],
            "rows": [{"name": names[seat], "cells": [view.scores[seat]]} for seat in view.seats],
            "notes": [],
        },
    }
