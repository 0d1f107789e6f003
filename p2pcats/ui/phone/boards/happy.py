"""Happy Cats for the page."""

from collections.abc import Sequence

from p2pcats.games import Dropped, Event, Move, happy
from p2pcats.games.happy import Cat, Discard, HappyView, Play, Take, Tile
from p2pcats.games.happy.box import MOUSE_POINTS
from p2pcats.text import counted, listed
from p2pcats.ui.phone.boards.choices import Json, MoveButton, choosing

_GIFTS = {
    "ball": "One ball, blind from the bag.",
    "card": "One more card for your hand.",
    "key": f"The mouse: {MOUSE_POINTS} points, until somebody takes it from you.",
}


def board(view: HappyView, names: Sequence[str]) -> Json:
    events = _this_round(view)
    die = next((event.face for event in events if isinstance(event, happy.Rolled)), None)
    picks = next((event.picks for event in events if isinstance(event, happy.Revealed)), None)
    colours = next((event.colours for event in events if isinstance(event, happy.Ended)), None)
    left = sum(view.bag.values()) + len(view.table)
    return {
        "drawing": "happy",
        "heading": f"{counted(left, 'ball')} to go" if left else "No balls left",
        "pause": _pause(events, len(view.seats)),
        "seats": [
            {
                "balls": view.balls[seat],
                "points": view.points if seat == view.seat else view.scores[seat],
                "secret": seat != view.seat and not view.over,
                "cards": view.hand_sizes[seat],
                "mouse": view.mouse == seat,
                "pick": _card(view, picks[seat] if picks else None),
                "did": _deed(events, seat),
            }
            for seat in range(view.players)
        ],
        "roll": len(view.events) - len(events),
        "die": die,
        "balls": view.table,
        "tiles": view.tiles,
        "drawn": [_card(view, Play(number)) for number in view.drawn],
        "colour": view.colour,
        "hand": [_card(view, card) for card in _hand(view)],
        "picked": _card(view, view.picked),
        "showdown": colours
        and [
            {
                "name": names[seat],
                "colour": colour,
                "balls": view.balls[seat],
                "working": _working(view, seat, colour),
            }
            for seat, colour in enumerate(colours)
            if colour
        ],
        "choosing": _choosing(view),
        "sheet": _sheet(view, names, colours),
    }


def _this_round(view: HappyView) -> Sequence[Event]:
    """The view forgets a round as soon as it ends, but the page shows it until the next roll."""
    history = view.events
    starts = (
        place
        for place in reversed(range(len(history)))
        if isinstance(history[place], happy.Rolled | Dropped)
    )
    return history[next(starts, 0) :]


def _pause(events: Sequence[Event], players: int) -> float:
    match events[-1:]:
        case [happy.Revealed()]:
            return 1.2 + 0.4 * players
        case [happy.Took() | happy.TookTile()]:
            return 1.3
    return 0.8


def _hand(view: HappyView) -> list[Move]:
    cards: list[Move] = [*map(Play, view.hand), Cat()]
    return [card for card in cards if card != view.picked] if view.colour else []


def _card(view: HappyView, card: Move | None) -> Json | None:
    if isinstance(card, Play):
        balls = view.rules.balls[card.number]
        return {
            "id": card.number,
            "balls": balls,
            "name": f"{card.number}, {counted(balls, 'ball')}",
        }
    return {"id": "cat", "name": "the cat"} if card else None


def _deed(events: Sequence[Event], seat: int) -> Json | None:
    """The last thing that a seat did in this round."""
    for event in reversed(events):
        match event:
            case happy.Took(who, balls) if who == seat:
                return {"text": "took", "balls": balls}
            case happy.TookTile(who, kind) if who == seat:
                return {"text": f"{kind} tile", "balls": ()}
            case happy.Drew(who, count) if who == seat:
                return {"text": f"drew {count}", "balls": ()}
            case happy.Discarded(who, number) if who == seat:
                return {"text": f"discarded {number}", "balls": ()}
    return None


def _choosing(view: HappyView) -> Json | None:
    match view.legal_moves[:1]:
        case [Discard()]:
            prompt, limits = "Your cat brought two cards. Keep one.", {"drawn": 1}
        case [Take(balls)]:
            prompt, limits = f"Take {counted(len(balls), 'ball')}.", {"ball": len(balls)}
        case [Tile()]:
            prompt, limits = "Take a tile.", {"tile": 1}
        case [_] if view.die == "basket":
            prompt, limits = "Pick a card. It is the basket: only the highest wins.", {"hand": 1}
        case [_]:
            prompt, limits = "Pick a card. The highest takes its balls first.", {"hand": 1}
        case _:
            return None
    return choosing(view, prompt, limits, [_choice(view, move) for move in view.legal_moves])


def _choice(view: HappyView, move: Move) -> MoveButton:
    match move:
        case Discard(number):
            kept = sum(view.drawn) - number
            preview = f"You keep {kept} in secret, and everyone sees {number} discarded."
            return MoveButton((f"drawn:{kept}",), move, f"Keep {kept}", preview)
        case Take(balls):
            points = len(balls) + balls.count(view.colour)
            pieces = tuple(f"ball:{ball}" for ball in balls)
            preview = f"{listed(balls).capitalize()}: {counted(points, 'point')} for you."
            return MoveButton(pieces, move, f"Take {counted(len(balls), 'ball')}", preview)
        case Tile(kind):
            return MoveButton((f"tile:{kind}",), move, f"Take the {kind} tile", _GIFTS[kind])
        case Play(number):
            prize = counted(view.rules.balls[number], "ball")
            when = (
                "from the bag, if it is the highest" if view.die == "basket" else "if any are left"
            )
            return MoveButton((f"hand:{number}",), move, f"Play {number}", f"Wins {prize} {when}.")
    return MoveButton(
        ("hand:cat",), move, "Play the cat", "No balls, but the cat brings a new card."
    )


def _working(view: HappyView, seat: int, colour: str | None) -> str:
    count, mouse = sum(view.balls[seat].values()), MOUSE_POINTS * (view.mouse == seat)
    start = counted(count, "ball") + f" + {mouse} for the mouse" * bool(mouse)
    if colour is None:
        return f"{start} + ? for a secret colour"
    bonus = view.balls[seat][colour]
    return f"{start} + {bonus} for {colour} = {count + mouse + bonus}"


def _sheet(view: HappyView, names: Sequence[str], colours: Sequence[str | None] | None) -> Json:
    def working(seat: int) -> str:
        mine = view.colour if seat == view.seat else None
        return _working(view, seat, colours[seat] if colours else mine)

    bag = listed([f"{count} {colour}" for colour, count in view.bag.items() if count])
    return {
        "caption": "The most points wins",
        "columns": ["Points"],
        "rows": [{"name": names[seat], "cells": [working(seat)]} for seat in view.seats],
        "notes": [
            f"A ball is 1 point, one of your colour 1 more, and the mouse {MOUSE_POINTS}.",
            f"In the bag: {bag or 'nothing'}.",
            f"Cards left to draw: {view.pile}.",
            f"Discards: {', '.join(map(str, sorted(view.discards))) or 'none'}.",
        ],
    }
