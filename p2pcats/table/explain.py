"""A checked log, told step by step for `verify --explain`."""

from collections.abc import Iterator

from p2pcats.games.needs import FACE_UP, MAX_DECK, Draw, Random, Shuffle, shuffle_of
from p2pcats.table import messages
from p2pcats.table.outcome import departure, subject
from p2pcats.table.referee import Referee, Step
from p2pcats.text import counted, listed


def explain(referee: Referee) -> Iterator[str]:
    teller = _Teller(referee.terms.names)
    history = referee.course.state.history
    ends = [step.events for step in referee.steps[1:]] + [len(history)]
    for number, (step, end) in enumerate(zip(referee.steps, ends, strict=False)):
        yield f"Step {number}: {'a drop' if step.leavers else subject(step.asked, step.need)}"
        yield from (f"  {line}" for line in teller.tell(number, step))
        for event in history[step.events : end]:
            yield from (f"  => {line}" for line in referee.terms.game.narrate(event, teller.names))


class _Teller:
    """Remembers where each promise was made, to point back at it when it is kept."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._chances: dict[int, str] = {}
        self._picks: dict[int, str] = {}

    def tell(self, number: int, step: Step) -> Iterator[str]:
        if step.leavers:
            yield departure(number, step, self.names)
        elif isinstance(step.need, Draw):
            yield self._dealt(step.need)
        for message in step.messages:
            body = message.body(messages.Drop if step.leavers else step.asked)
            yield f"{self.names[message.seat]} {self._said(number, step, message.seat, body)}"
        if isinstance(step.need, Random) and step.asked is messages.Chance and not step.leavers:
            bounds = listed([str(bound) for bound in step.need.bounds])
            yield f"The hash of all these values picks evenly among {bounds} possibilities."

    def _dealt(self, need: Draw) -> str:
        parts = [
            f"{need.to.count(to)} {'face up' if to == FACE_UP else f'to {self.names[to]}'}"
            for to in dict.fromkeys(need.to)
        ]
        return f"From the top: {listed(parts)}. Nobody gives a share of their own cards."

    def _said(self, number: int, step: Step, seat: int, body: messages.Body) -> str:
        def promise(made: dict[int, str], commitment: bytes) -> str:
            made[seat] = f"commitment {_short(commitment)} of step {number}"
            return _short(commitment)

        match body:
            case messages.Key(public, _, commitment):
                return (
                    f"adds key share {_short(public)} (proof of knowledge holds) "
                    f"and commits to a random value as {promise(self._chances, commitment)}."
                )
            case messages.Drop(_, steps, _, commitment):
                anew = promise(self._chances, commitment)
                return f"signs at step {steps}, and commits to a new random value as {anew}."
            case messages.Mix() if isinstance(step.need, Shuffle):
                cards = counted(len(step.need.faces), "card")
                return f"reorders and re-encrypts {cards} (shuffle proof holds)."
            case messages.Shares(shares):
                return (
                    f"gives {counted(len(shares) // 32, 'decryption share')} (share proof holds)."
                )
            case messages.Chance(value, commitment):
                kept = f"opens {_short(value)} (matches {self._chances[seat]})"
                return f"{kept} and commits to the next as {promise(self._chances, commitment)}."
            case messages.Commit(commitment):
                return f"commits to a move as {promise(self._picks, commitment)}."
            case messages.Reveal(move, opening):
                return f"opens '{move}' (matches {self._picks[seat]}; legal){_opened(opening)}."
            case messages.Play(move, opening):
                return f"plays '{move}' (legal){_opened(opening)}."
        return "signs the scores (they match the game)."


def _opened(opening: messages.Opening | None) -> str:
    if opening is None:
        return ""
    cards = [f"card {(-1 - s) % MAX_DECK + 1} of deck {shuffle_of(s) + 1}" for s in opening.slots]
    return f", showing {listed(cards)} (share proof holds)"


def _short(value: bytes) -> str:
    return value[:4].hex()
