"""Cat Ass Trophy in words: moves as people type them, and the game told aloud."""

from collections.abc import Iterable, Sequence

from p2pcats.games.phrases import allowed, completed, departure, is_number, words
from p2pcats.games.state import Dropped, Event, IllegalMove, Move
from p2pcats.games.trophy.cards import COLOURS, Card, costly, is_purrfect, score
from p2pcats.games.trophy.moves import DECLARE, KNOCK, Dealt, Declare, Knock, Moved, Scored, Swap
from p2pcats.games.trophy.rules import TrophyRules
from p2pcats.games.trophy.view import TrophyView
from p2pcats.text import counted

_FILLERS = {"swap", "s", "for", "with", "and", "to", "my", "the", "a", "give", "take", "trade"}
_HOW = "type a swap such as 'swap r3 b5' (your card, then the pool's), or 'knock'"
_BOAST = '"I am the biggest baddest cat!"'
_WHY = {"knocks": "two knocks", "purrfect": "a Purrfect Hand", "turn limit": "the turn limit"}


def read_move(text: str, view: TrophyView) -> Move:
    typed = words(text, _FILLERS)
    if len(typed) == 1 and (typed[0] == "pass" or completed(typed[0], ["knock"])):
        return allowed(KNOCK, view)
    if typed == ["declare"]:
        return allowed(DECLARE, view)
    if typed[4:] not in ([], ["declare"]) or len(typed) < 4:
        raise IllegalMove(_HOW)
    give, take = _read_card(*typed[:2]), _read_card(*typed[2:4])
    if give in view.pool and take in view.hand:
        give, take = take, give
    after = [take, *(card for card in view.hand if card != give)]
    return allowed(Swap(give, take, is_purrfect(after)), view)


def _read_card(word: str, number: str) -> Card:
    if is_number(word):
        word, number = number, word
    if not is_number(number):
        raise IllegalMove(_HOW)
    colour = completed(word, COLOURS)
    if colour is None:
        raise IllegalMove(f"'{word}' is not a colour; they are {', '.join(COLOURS)}")
    try:
        return Card(colour, int(number))
    except ValueError as error:
        raise IllegalMove(str(error)) from None


def phrases(view: TrophyView) -> list[str]:
    return [str(move) for move in view.legal_moves]


def working(hand: Iterable[Card]) -> str:
    """How a hand comes to its score: "1 + 4 + 8 = 13"."""
    numbers = sorted({card.number for card in costly(hand)})
    if len(numbers) < 2:
        return str(sum(numbers))
    return f"{' + '.join(map(str, numbers))} = {sum(numbers)}"


def _spoken(cards: Iterable[Card]) -> str:
    return ", ".join(card.name for card in cards)


def narrate(event: Event, names: Sequence[str]) -> list[str]:
    match event:
        case Dealt(number, starter, _):
            return [f"Round {number} is dealt. {names[starter]} starts."]
        case Moved(seat, Knock()):
            return [f"{names[seat]} knocks."]
        case Moved(seat, Declare()):
            return [f"{names[seat]} was dealt a Purrfect Hand: {_BOAST}"]
        case Moved(seat, Swap(give, take, declare)):
            swap = f"{names[seat]} swaps {give.name} for {take.name}."
            return [swap, f"A Purrfect Hand! {names[seat]}: {_BOAST}"] if declare else [swap]
        case Scored(number, hands, _, why):
            shown = [
                f"{name} scores {working(hand)} with {_spoken(hand)}."
                for name, hand in zip(names, hands, strict=True)
                if hand
            ]
            return [f"Round {number} ends on {_WHY[why]}.", *shown]
        case Dropped():
            return [departure(event, names)]
    raise TypeError(event)


def describe(view: TrophyView, names: Sequence[str]) -> list[str]:
    known = [
        f"{names[seat]} is known to hold {_spoken(cards)}."
        for seat, cards in enumerate(view.known)
        if cards and seat != view.seat
    ]
    return [_totals(view, names), *known, *_pool(view), *_hand(view), *_prompt(view)]


def summary(view: TrophyView, names: Sequence[str]) -> list[str]:
    return [*_hand(view), *_pool(view), _totals(view, names), *_prompt(view)]


def _totals(view: TrophyView, names: Sequence[str]) -> str:
    totals = ", ".join(f"{view.scores[seat]} for {names[seat]}" for seat in view.seats)
    return f"Round {view.round} of {view.rules.rounds}. Totals: {totals}."


def _pool(view: TrophyView) -> list[str]:
    return [f"Pool: {_spoken(view.pool)}."] if view.pool else []


def _hand(view: TrophyView) -> list[str]:
    return [f"Your hand: {_spoken(view.hand)}. It scores {score(view.hand)}."] if view.hand else []


def _prompt(view: TrophyView) -> list[str]:
    if not view.legal_moves:
        return []
    last = view.turns_left <= len(view.seats)
    knocks = "This is your last turn" if last else f"{counted(view.knocks, 'knock')} so far"
    return [f"{knocks}. Type a swap, such as 'swap {view.hand[0]} {view.pool[0]}', or 'knock'."]


def rulebook(rules: TrophyRules) -> list[str]:
    rounds = counted(rules.rounds, "round") if rules.rounds else "one round for each player"
    return [
        f"Make your nine cards cost as little as you can. The lowest total after {rounds} wins "
        "the trophy, and equal totals share it.",
        "On your turn, swap one of your cards for one from the pool, or knock to pass.",
        "A hand costs the sum of its different numbers: three 7s cost just 7. Five or more cards "
        "of one colour, or of one number, cost nothing at all.",
        "The first knock of a round changes nothing. After the second, whoever makes it, everyone "
        "else has one last turn. Then all hands are shown and scored.",
        "Five of a colour and five of a number, sharing one card, are the Purrfect Hand. It costs "
        "0 and ends the round at once. The program declares it for you; if it was dealt to you, "
        "that happens on your first turn.",
        f"A round also ends after {rules.turn_limit} turns, as nobody has to knock.",
        "We assume a deck of 1 to 8 in seven colours. There is no green 1.",
    ]
