"""How the page turns taps into a move without knowing any rules.

Whatever can be tapped is a piece, named "group:value". A board says how many pieces of each group
can be selected at once, and lists the selections that make a move.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from p2pcats.games import Move, View

Json = dict[str, Any]


@dataclass(frozen=True)
class MoveButton:
    pieces: tuple[str, ...]
    move: Move
    #: The label of the button that makes the move.
    button: str
    #: What the move would do.
    preview: str
    #: The score after it, and whether that is better (1), the same (0) or worse (-1).
    score: int | None = None
    gain: int = 0


def choosing(
    view: View[Any], prompt: str, limits: Mapping[str, int], choices: Iterable[MoveButton]
) -> Json:
    """A choice that is not legal now has no `move`, so that it can be previewed but not made."""
    legal = set(view.legal_moves)
    return {
        "prompt": prompt,
        "limits": limits,
        "choices": {
            " ".join(sorted(choice.pieces)): {
                "move": str(choice.move) if choice.move in legal else None,
                "button": choice.button,
                "preview": choice.preview,
                "score": choice.score,
                "gain": choice.gain,
            }
            for choice in choices
        },
    }
