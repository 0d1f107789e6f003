"""Sentences and rankings that more than one front end shows."""

from typing import TYPE_CHECKING

from p2pcats.text import counted, listed

if TYPE_CHECKING:
    from p2pcats.app import Outcome, ProofCounts

BOAST = "I am the biggest baddest cat!"
WHY_FAIR = (
    "There is no dealer to trust. Every laptop shuffles the cards in secret, one after another, "
    "so no one laptop knows the order. Only the laptop that is dealt a card can unlock it.",
    "Every laptop adds a secret number to each roll or draw. Cards picked at the same time are "
    "sealed before any is opened.",
    "Every step is signed, and your laptop checks it and its proof. A false one stops the game "
    "and names the cheat, even if all the others are in on it.",
    "No program can stop players showing each other their cards, quitting, or voting somebody out.",
)


def proof_status(tally: "ProofCounts", players: int) -> str:
    shuffled = f"✓ shuffled by {'both' if players == 2 else f'all {players}'} · "
    return f"{shuffled * bool(tally.decks)}{counted(tally.proofs, 'proof')} checked"


def headline(outcome: "Outcome", me: str | None) -> str:
    """How a game ended, told to the player called `me`."""
    if outcome.verdict != "fair":
        return f"{outcome.accused} cheated." if outcome.culprit else "This game was not finished."
    winners = ["You" if name == me else name for name in outcome.winners]
    won = "share the win" if winners[1:] else "win" if outcome.winners == (me,) else "wins"
    return f"{listed(winners)} {won}!"


def places(outcome: "Outcome") -> list[tuple[int | None, str, int | None]]:
    """(place from 0, name, score), the best first. Equal scores share a place."""
    scores = dict(zip(outcome.players, outcome.scores, strict=True))
    best = scores[outcome.winners[0]] or 0
    behind = {name: abs(score - best) for name, score in scores.items() if score is not None}
    order = sorted(behind, key=behind.__getitem__)
    gaps = [behind[name] for name in order]
    stayed = [(gaps.index(behind[name]), name, scores[name]) for name in order]
    return [*stayed, *((None, name, None) for name in scores if name not in behind)]
