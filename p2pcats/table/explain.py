"""A checked log, told step by step for `verify --explain`."""

from collections.abc import Iterator, Sequence

from p2pcats.games.needs import FACE_UP, MAX_DECK, Draw, Random, Shuffle, shuffle_of, slot
from p2pcats.table import messages
from p2pcats.table.messages import Body, Message
from p2pcats.table.outcome import accusation, departure, subject
from p2pcats.table.referee import Referee, Step
from p2pcats.table.terms import fingerprint
from p2pcats.text import counted, listed, listed_seats

_HOW_TO_READ = (
    "Every line below that names a speaker is a message whose signature holds, and which",
    "carries the hash of all earlier steps. Checks that passed are in [brackets], and what",
    "followed in the game comes after =>. Hashes are cut to 8 digits.",
)


def explain(referee: Referee) -> Iterator[str]:
    terms, explainer = referee.terms, _StepExplainer(referee)
    yield f"Table {_short(terms.id)}: {terms.game.title}"
    for name, player in zip(terms.names, terms.players, strict=True):
        yield f"  {name} signs with the key {fingerprint(player.key)}."
    yield from _HOW_TO_READ

    history, shown = referee.dealer.state.history, referee.dealer.shown
    ends = [(step.events, step.shown) for step in referee.steps[1:]] + [(len(history), len(shown))]
    for number, (step, (events, cards)) in enumerate(zip(referee.steps, ends, strict=False)):
        yield f"Step {number}: {'a drop' if step.leavers else subject(step.asked, step.need)}"
        yield from (f"  {line}" for line in explainer.tell(number, step, shown[step.shown : cards]))
        for event in history[step.events : events]:
            yield from (f"  => {line}" for line in terms.game.narrate(event, terms.names))
    yield from explainer.ending()


class _StepExplainer:
    """Remembers where each promise was made, to point back at it when it is kept."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._names = referee.terms.names
        self._chances: dict[int, str] = {}
        self._picks: dict[int, str] = {}
        self._playing = len(self._names)
        self._draw = 0
        self._shufflers: list[str] = []
        self._decks = 0
        self._piles: dict[str, tuple[int, int]] = {}  # its number, and how many are drawn
        self._dealt_at: dict[int, int] = {}  # by slot, the step

    def tell(self, number: int, step: Step, shown: Sequence[tuple[int, int]]) -> Iterator[str]:
        if step.leavers:
            self._playing, self._draw, self._shufflers = len(step.messages), 0, []
            yield departure(number, step, self._referee.terms)
        for message in step.messages:
            yield self._line(message, messages.Drop if step.leavers else step.asked, number)
        if step.leavers or step.asked is messages.Key:
            return
        match step.need:
            case Shuffle() as need:
                yield from self._shuffled(step, need)
            case Draw() as need:
                yield from self._dealt(number, need)
            case Random(_, bounds):
                values = [message.body(messages.Chance).value for message in step.messages]
                numbers = self._referee.dealer.pick(step.epoch, self._draw, values, bounds)
                self._draw += 1
                picks = [f"{n + 1} of {bound}" for n, bound in zip(numbers, bounds, strict=True)]
                yield f"The hash of all these values picks number {listed(picks)}."
        yield from (self._turned(*card) for card in shown)

    def ending(self) -> Iterator[str]:
        """What the log holds past its last whole step."""
        referee, names = self._referee, self._names
        number, blame = len(referee.steps), referee.blame
        charge = blame and accusation(referee, blame.seat, blame.reason)
        if blame and not blame.evidence:
            yield f"  FAILED: these cards prove that {charge}"
        elif not referee.finished:
            asked = referee.request.body
            yield f"Step {number}, never completed: {subject(asked, referee.dealer.state.need)}"
            yield from (f"  {self._line(said, asked, number)}" for said in referee.pending.values())
            for seat, (_, drop) in referee.drops.items():
                leavers = listed_seats(names, drop.leavers)
                yield f"  {names[seat]} signs a drop of {leavers}, which never took effect."
            if blame and blame.evidence:
                yield f"  FAILED: {charge}"
                name = _short(blame.evidence.id)
                yield f"  It is the record's last message, {name}, signed for step {blame.step}."
            else:
                silent = listed_seats(names, referee.awaited())
                yield f"  Nothing from {silent} is here. Silence proves nothing."

    def _shuffled(self, step: Step, need: Shuffle) -> Iterator[str]:
        self._shufflers.append(self._names[step.messages[0].seat])
        if len(self._shufflers) == self._playing:
            self._piles[need.deck] = self._decks, 0
            self._decks += 1
            yield f"This is now deck {self._decks}, shuffled by {listed(self._shufflers)}."
            self._shufflers = []

    def _dealt(self, number: int, need: Draw) -> Iterator[str]:
        deck, top = self._piles[need.deck]
        self._piles[need.deck] = deck, top + len(need.to)
        for to in dict.fromkeys(need.to):
            places = [place for place, each in enumerate(need.to, top) if each == to]
            if to != FACE_UP:
                self._dealt_at.update({slot(deck, place): number for place in places})
                first, last = places[0] + 1, places[-1] + 1
                cards = f"Card {first}" if first == last else f"Cards {first} to {last}"
                yield (
                    f"{cards} of deck {deck + 1} to {self._names[to]}, "
                    "whose own share is not given: no other laptop can look."
                )

    def _turned(self, name: int, face: int) -> str:
        card = f"Card {(-1 - name) % MAX_DECK + 1} of deck {shuffle_of(name) + 1}"
        if name in self._dealt_at:
            holder = self._names[self._referee.dealer.slots[name].holder]
            card += f", dealt to {holder} at step {self._dealt_at[name]},"
        return f"{card} has all its shares off: it is {self._referee.terms.game.card_name(face)}."

    def _line(self, message: Message, kind: type[Body], number: int) -> str:
        return f"{self._names[message.seat]} {self._said(number, message.seat, message.body(kind))}"

    def _said(self, number: int, seat: int, body: Body) -> str:
        def promise(made: dict[int, str], commitment: bytes) -> str:
            made[seat] = f"matches {_short(commitment)} of step {number}"
            return _short(commitment)

        match body:
            case messages.Key(public, _, commitment):
                return (
                    f"adds deck key {_short(public)} [knows its secret], "
                    f"and commits to a random value as {promise(self._chances, commitment)}."
                )
            case messages.Drop(commitment=commitment):
                anew = promise(self._chances, commitment)
                return f"signs the drop, and commits to a new random value as {anew}."
            case messages.Mix(deck):
                cards = counted(len(deck) // 64, "card")
                return f"reorders and re-encrypts {cards} [proved to be the same cards]."
            case messages.Shares(shares):
                return f"gives {_shares(shares)}."
            case messages.Chance(value, commitment):
                kept = f"opens {_short(value)} [{self._chances[seat]}]"
                return f"{kept}, and commits to the next as {promise(self._chances, commitment)}."
            case messages.Commit(commitment):
                return f"commits to a move as {promise(self._picks, commitment)}."
            case messages.Reveal(move, opening):
                return f"opens '{move}' [{self._picks[seat]}; legal]{_opened(opening)}."
            case messages.PlayedMove(move, opening):
                return f"plays '{move}' [in turn; legal]{_opened(opening)}."
        return "signs the scores [they follow from the moves]."


def _opened(opening: messages.Opening | None) -> str:
    return f", with {_shares(opening.shares)}" if opening else ""


def _shares(shares: bytes) -> str:
    return f"{counted(len(shares) // 32, 'decryption share')} [proved true]"


def _short(value: bytes) -> str:
    return value[:4].hex()
