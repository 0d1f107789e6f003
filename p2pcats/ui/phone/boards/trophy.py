"""Cat Ass Trophy for the page."""

from collections.abc import Iterator, Sequence

from p2pcats.games.trophy import Card, Dealt, Knock, Moved, Scored, Swap, TrophyView, score
from p2pcats.games.trophy.cards import costly, is_purrfect
from p2pcats.games.trophy.moves import KNOCK
from p2pcats.games.trophy.words import working
from p2pcats.ui.phone.boards.choices import Json, MoveButton, choosing

_ENDINGS = {"knocks": "two knocks", "purrfect": "a Purrfect Hand", "turn limit": "out of turns"}
_KNOCKS = (
    "You pass. The first knock changes nothing.",
    "The second knock! Everyone else gets one last turn, and then hands are scored.",
    "You keep this hand for scoring.",
)


def board(view: TrophyView, names: Sequence[str]) -> Json:
    last = view.events[-1] if view.events else None
    rounds = (event for event in reversed(view.events) if isinstance(event, Scored))
    scored = next(rounds, None)
    showdown = _round(last, view, names) if isinstance(last, Scored) else None
    given = last.move.give if isinstance(last, Moved) and isinstance(last.move, Swap) else None
    last_turns = view.turns_left <= len(view.seats)
    prompt = "Your last turn! Swap a card, or knock." if last_turns else "Swap a card, or knock."
    return {
        "drawing": "trophy",
        "heading": f"Round {last.round if isinstance(last, Scored) else view.round} "
        f"of {view.rules.rounds}",
        "pause": 0.6 if isinstance(last, Dealt) else 1.2,
        "seats": [
            {"total": total, "known": [_card(card) for card in known], "did": did}
            for total, known, did in zip(view.scores, view.known, _last_moves(view), strict=True)
        ],
        "knocks": view.knocks,
        "pool": [_card(card) | {"new": card == given} for card in view.pool],
        "hand": _hand(view.hand),
        "cost": _sum(view.hand),
        "showdown": showdown,
        "choosing": choosing(view, prompt, {"hand": 1, "pool": 1}, _choices(view))
        if view.hand and not showdown
        else None,
        "sheet": {
            "caption": "Round by round. The lowest total wins.",
            "columns": [*(n + 1 for n in range(len(view.sheet))), "Total"],
            "rows": [
                {"name": name, "cells": [*(row[seat] for row in view.sheet), view.scores[seat]]}
                for seat, name in enumerate(names)
            ],
            "notes": ["Each number costs once. Five of a colour, or five of a number, are free."],
            "last_round": _round(scored, view, names) if scored else None,
        },
    }


def _card(card: Card) -> Json:
    return {"id": str(card), "colour": card.colour, "number": card.number, "name": card.name}


def _sum(hand: Sequence[Card]) -> str:
    return working(hand).replace(" + ", "+")


def _hand(hand: Sequence[Card]) -> list[Json]:
    paid = costly(hand)
    return [_card(card) | {"free": card not in paid} for card in hand]


def _last_moves(view: TrophyView) -> list[str]:
    """By seat, its latest move of this round."""
    did = [""] * view.players
    for event in reversed(view.events[-view.players :]):
        if not isinstance(event, Moved):
            break
        if not did[event.seat]:
            did[event.seat] = "knocked" if isinstance(event.move, Knock) else "swapped"
    return did


def _choices(view: TrophyView) -> Iterator[MoveButton]:
    yield MoveButton(("knock:knock",), KNOCK, "Knock", _KNOCKS[min(view.knocks, 2)])
    now = score(view.hand)
    for give in view.hand:
        for take in view.pool:
            after = [take if card == give else card for card in view.hand]
            cost, purrfect = score(after), is_purrfect(after)
            yield MoveButton(
                (f"hand:{give}", f"pool:{take}"),
                Swap(give, take, purrfect),
                "Swap",
                f"{give.name.capitalize()} for {take.name}: "
                + ("a Purrfect Hand!" if purrfect else f"you would pay {_sum(after)}."),
                score=cost,
                gain=(cost < now) - (cost > now),
            )


def _round(scored: Scored, view: TrophyView, names: Sequence[str]) -> Json:
    return {
        "title": f"Round {scored.round}: {_ENDINGS[scored.why]}",
        "rows": [
            {
                "name": names[seat],
                "hand": sorted(_hand(hand), key=lambda card: (card["free"], card["number"])),
                "working": "Purrfect! 0" if is_purrfect(hand) else _sum(hand),
                "total": view.scores[seat],
            }
            for seat, hand in enumerate(scored.hands)
            if hand
        ],
    }
