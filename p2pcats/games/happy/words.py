"""Happy Cats in words: moves as people type them, and the game told aloud."""

from collections.abc import Sequence

from p2pcats.games.happy import moves
from p2pcats.games.happy.box import COLOURS, TILES
from p2pcats.games.happy.moves import CAT, Discard, Play, Take, Tile
from p2pcats.games.happy.rules import HappyRules
from p2pcats.games.happy.view import HappyView
from p2pcats.games.phrases import allowed, completed, departure, is_number, words
from p2pcats.games.state import Dropped, Event, IllegalMove, Move
from p2pcats.text import counted, listed

_FILLERS = {"play", "pick", "take", "tile", "the", "my", "and", "a"}
_TAKE_FILLERS = {"ball", "balls", "x", "times", "of"}
_ROLLS = {"basket": "the basket: the highest card alone wins", "?": "the question mark"}
_TILE_DEEDS = {"ball": "a ball tile", "card": "a card tile", "key": "the key to the mouse"}


def read_move(text: str, view: HappyView) -> Move:
    if not view.legal_moves:
        raise IllegalMove("it is not your turn")
    typed = words(text, _FILLERS)
    if view.drawn:
        move = _read_keep([word for word in typed if word != "card"], view.drawn)
    elif view.tiles:
        kind = completed(typed[0], (*TILES, "mouse")) if len(typed) == 1 else None
        move = Tile("key" if kind == "mouse" else kind) if kind else None
    elif view.picks:
        move = _read_take([word for word in typed if word not in _TAKE_FILLERS], view.table)
    else:
        move = _read_pick([word for word in typed if word != "card"])
    if move is None:
        raise IllegalMove(_how(view))
    return allowed(move, view)


def _read_pick(typed: list[str]) -> Move | None:
    if len(typed) != 1:
        return None
    if is_number(typed[0]):
        return Play(int(typed[0]))
    return CAT if completed(typed[0], ["cat"]) else None


def _read_keep(typed: list[str], drawn: tuple[int, ...]) -> Move | None:
    if not 1 <= len(typed) <= 2 or not is_number(typed[-1]):
        return None
    verb = completed(typed[0], ["keep", "discard"]) if typed[1:] else "keep"
    number = int(typed[-1])
    if verb == "keep" and number in drawn:
        return Discard(sum(drawn) - number)
    return Discard(number) if verb else None


def _read_take(typed: list[str], table: tuple[str, ...]) -> Move | None:
    if typed == ["all"]:
        return Take(table)
    # Counts come before their colours ("2 red") unless the line ends with one ("red 2").
    if typed and is_number(typed[-1]):
        typed = typed[::-1]
    balls: list[str] = []
    count = None
    for word in typed:
        if is_number(word):
            if count is not None:
                return None
            count = min(int(word), len(table) + 1)
            continue
        whole = completed(word.removesuffix("s") or word, COLOURS)
        colours = [whole] if whole else [completed(initial, COLOURS) for initial in word]
        if None in colours:
            return None
        balls += [colour for colour in colours if colour] * (1 if count is None else count)
        count = None
    return Take(tuple(sorted(balls))) if balls and count is None else None


def phrases(view: HappyView) -> list[str]:
    return [
        f"keep {sum(view.drawn) - move.number}" if isinstance(move, Discard) else str(move)
        for move in view.legal_moves
    ]


def _how(view: HappyView) -> str:
    first = view.legal_moves[0]
    if view.drawn:
        return "type " + " or ".join(f"'keep {number}'" for number in view.drawn)
    if isinstance(first, Tile):
        return "type " + " or ".join(f"'{kind}'" for kind in TILES if kind in view.tiles)
    if isinstance(first, Take):
        return f"take {counted(len(first.balls), 'ball')}, such as '{first}'"
    return "type one of your numbers, or 'cat'" if view.hand else "type 'cat'"


def _pick(move: Move) -> str:
    return str(move.number) if isinstance(move, Play) else "the cat"


def narrate(event: Event, names: Sequence[str]) -> list[str]:
    match event:
        case moves.Dealt(roller):
            return [f"The cards are dealt. {names[roller]} has the die."]
        case moves.Rolled(seat, face):
            return [f"{names[seat]} rolls {_ROLLS.get(face, face)}."]
        case moves.LaidOut(balls):
            return [f"Out of the bag: {listed(balls)}."]
        case moves.Revealed(picks):
            played = [f"{_pick(card)} from {names[s]}" for s, card in enumerate(picks) if card]
            return [f"Cards up: {', '.join(played)}."]
        case moves.Drew(seat, count):
            return [f"{names[seat]} draws {counted(count, 'card') if count else 'nothing'}."]
        case moves.Discarded(seat, number):
            return [f"{names[seat]} keeps one and discards {number}."]
        case moves.Took(seat, balls, blind):
            return [f"{names[seat]} takes {listed(balls)}{' from the bag' * blind}."]
        case moves.TilesTurned(tiles):
            return [f"Tiles up: {listed(tiles)}."]
        case moves.TookTile(seat, kind):
            return [f"{names[seat]} takes {_TILE_DEEDS[kind]}."]
        case moves.Reshuffled(numbers):
            return [f"The discards become a new pile of {counted(len(numbers), 'card')}."]
        case moves.Ended(colours, points):
            shown = [
                f"{name} was collecting {colour}, and scores {score}."
                for name, colour, score in zip(names, colours, points, strict=True)
                if colour
            ]
            return ["That was the last ball!", *shown]
        case Dropped():
            return [departure(event, names)]
    raise TypeError(event)


def _heap(balls: dict[str, int]) -> str:
    return listed([f"{count} {colour}" for colour, count in balls.items() if count]) or "no balls"


def describe(view: HappyView, names: Sequence[str]) -> list[str]:
    seats = [
        f"{names[seat]}: {_heap(view.balls[seat])}; {counted(view.hand_sizes[seat], 'card')}"
        f"{'; the mouse' * (view.mouse == seat)}."
        for seat in view.seats
    ]
    discards = ", ".join(map(str, sorted(view.discards))) or "none"
    piles = f"Bag: {_heap(view.bag)}. Pile: {view.pile}. Discards: {discards}."
    return [*seats, piles, *_laid_out(view), *_hand(view), *_prompt(view)]


def summary(view: HappyView, names: Sequence[str]) -> list[str]:
    return [*_hand(view), *_laid_out(view), *_prompt(view)]


def _laid_out(view: HappyView) -> list[str]:
    table = [f"On the table: {listed(view.table)}."] if view.table else []
    return table + ([f"Tiles: {listed(view.tiles)}."] if view.tiles else [])


def _hand(view: HappyView) -> list[str]:
    def cards(numbers: tuple[int, ...]) -> list[str]:
        return [f"{number} ({counted(view.rules.balls[number], 'ball')})" for number in numbers]

    hand = f"Your colour is {view.colour}. Your hand: {listed([*cards(view.hand), 'the cat'])}."
    drawn = [f"Your cat drew {listed(cards(view.drawn))}."] if view.drawn else []
    return [hand] * bool(view.colour) + drawn


def _prompt(view: HappyView) -> list[str]:
    return [f"{_how(view).capitalize()}."] if view.legal_moves else []


def rulebook(rules: HappyRules) -> list[str]:
    return [
        "Collect balls. One of your secret colour scores 2, any other 1, and the mouse 3. The game "
        "ends with the last ball. The highest score wins, and equal scores share the win.",
        "Roll 2, 3, 4 or 5: that many balls come out of the bag. Everyone picks a card in secret. "
        "From the highest number down, each takes as many balls as their card shows, while there "
        "are any. You choose the colours. A played card is gone, even if it won nothing.",
        "Roll the basket: pick a card as before, but only the highest wins. It draws its balls "
        "blind from the bag.",
        "The cat wins no balls, but it always comes back, and brings two new cards. Keep one and "
        "discard the other face up. Cats go first. Hands are not refilled in any other way.",
        "Roll the question mark: one tile each, starting with the roller. A ball tile gives a ball "
        "from the bag, a card tile gives a card, and the key takes the mouse from whoever has it.",
        "When the pile runs out, the discards are shuffled into a new one.",
        "We assume two colour cards of each colour and the die's six faces. This table has "
        f"{rules.tiles_in_words()}, and {rules.balls_in_words()}.",
    ]
