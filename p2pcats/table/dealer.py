"""The dealer that knows no card: who must say what next, and what makes it true.

This is the cryptographic dealer. It turns each need of the rules into steps, and tells the rules
the outcome. It holds public facts only. What must stay true:

- A check changes nothing. Only a step that all its speakers have completed has an effect.
- A deck is drawn from only after every seat's shuffle of it has been checked.
- No step asks a seat for its share of a card that it is being dealt, and no pile outlives a drop.
"""

from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from p2pcats import fair
from p2pcats.fair import Sealed
from p2pcats.games import Move
from p2pcats.games.needs import FACE_UP, Draw, Need, Random, Show, Shuffle, Together, Turn, slot
from p2pcats.table import messages
from p2pcats.table.messages import Body
from p2pcats.table.terms import Terms


class Foul(Exception):
    """A message that breaks the rules. The text says how."""


@dataclass(frozen=True)
class StepRequest:
    """What one step asks for."""

    body: type[Body]
    speakers: tuple[int, ...]
    #: (seat, context, body) to what was learnt from it, or `Foul` or `BadProof`.
    check: Callable[[int, bytes, Any], Any]
    #: By speaker, the cards that it must shuffle or give its shares of.
    cards: Mapping[int, Sequence[Sealed]] = field(default_factory=dict)


@dataclass(frozen=True)
class Held:
    """A dealt card, from which only its holder's share is missing."""

    holder: int
    card: Sealed
    shuffle: Shuffle


@dataclass
class ProofCounts:
    """How much has been proved."""

    proofs: int = 0
    decks: int = 0
    shuffles: int = 0
    hidden: int = 0
    shown: int = 0
    draws: int = 0
    moves: int = 0
    committed: int = 0


@dataclass
class _Pile:
    shuffle: Shuffle
    number: int
    cards: list[Sealed]
    drawn: int = 0


T = TypeVar("T")
# Yields each call, and is sent what the checks learnt, by seat in seat order.
Steps: TypeAlias = Generator[StepRequest, dict[int, Any], T]
_Played: TypeAlias = tuple[Move, dict[int, int]]  # and the faces of the slots that it opened


class CryptoDealer:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.state = terms.start()
        self.epoch = 0
        #: The number of the next random draw, counted from 0 in each epoch.
        self.draw = 0
        self.tally = ProofCounts()
        self.slots: dict[int, Held] = {}
        #: Every slot that has been turned face up, with its face, in that order.
        self.shown: list[tuple[int, int]] = []
        #: By seat, the commitment to the move that is about to be revealed, and its context.
        self.sealed_moves: dict[int, tuple[bytes, bytes]] = {}
        self._keys: dict[int, bytes] = {}
        self._commitments: dict[int, bytes] = {}
        self._piles: dict[str, _Pile] = {}

    def from_the_start(self) -> Steps[None]:
        def check(seat: int, context: bytes, body: messages.Key) -> messages.Key:
            fair.check_deck_key(context, body.public, body.proof)
            return body

        said = yield StepRequest(messages.Key, self.state.seats, check)
        self._keys = {seat: body.public for seat, body in said.items()}
        self._commitments = {seat: body.commitment for seat, body in said.items()}
        self.tally.proofs += len(said)
        yield from self._play()

    def without(self, leavers: Collection[int], commitments: dict[int, bytes]) -> Steps[None]:
        self.epoch += 1
        self.draw = 0
        self._commitments = commitments
        self.sealed_moves = {}
        # Some seats may have given shares for a deal that is now cancelled.
        self._piles = {}
        self.state.drop(leavers)
        yield from self._play()

    def deck_key(self) -> bytes:
        return fair.joint_key(self._keys[seat] for seat in self.state.seats)

    def chance_context(self, seat: int, epoch: int, draw: int) -> bytes:
        return fair.digest("chance", self.terms.id, epoch, seat, draw)

    def pick(
        self, epoch: int, draw: int, values: Sequence[bytes], bounds: Sequence[int]
    ) -> tuple[int, ...]:
        return fair.pick(fair.digest("outcome", self.terms.id, epoch, draw), values, bounds)

    def _play(self) -> Steps[None]:
        while (need := self.state.need) is not None:
            self.state.tell((yield from self._answer(need)))

        def check(seat: int, context: bytes, body: messages.Result) -> None:
            if body.scores != self.state.scores():
                raise Foul("it gives scores that the game did not produce")

        yield StepRequest(messages.Result, self.state.seats, check)

    def _answer(self, need: Need) -> Steps[object]:
        match need:
            case Shuffle():
                return self._shuffle(need)
            case Draw():
                return self._draw(need)
            case Show():
                return self._show(need)
            case Random():
                return self._random(need)
            case Turn():
                return self._turn(need)
            case Together():
                return self._together(need)

    # Cards.

    def _shuffle(self, need: Shuffle) -> Steps[None]:
        deck = fair.fresh_deck(need.faces)

        def check(seat: int, context: bytes, body: messages.Mix) -> list[Sealed]:
            return fair.check_shuffle(context, self.deck_key(), deck, body.deck, body.proof)

        for seat in self.state.seats:
            deck = (yield StepRequest(messages.Mix, (seat,), check, {seat: deck}))[seat]
            self.tally.shuffles += 1
            self.tally.proofs += 1
        self._piles[need.deck] = _Pile(need, self.tally.decks, deck)
        self.tally.decks += 1

    def _draw(self, need: Draw) -> Steps[list[int]]:
        pile = self._piles[need.deck]
        holders = dict(enumerate(need.to, pile.drawn))
        cards = {slot(pile.number, place): pile.cards[place] for place in holders}
        due = {
            seat: [slot(pile.number, place) for place, to in holders.items() if to != seat]
            for seat in self.state.seats
        }
        yield from self._unmask(cards, due)
        pile.drawn += len(cards)
        drawn = []
        for (name, card), holder in zip(cards.items(), need.to, strict=True):
            if holder == FACE_UP:
                drawn.append(self._turned(name, fair.face_of(card, pile.shuffle.faces)))
            else:
                drawn.append(name)
                self.slots[name] = Held(holder, card, pile.shuffle)
                self.tally.hidden += 1
        return drawn

    def _show(self, need: Show) -> Steps[None]:
        due = {
            seat: sorted(
                (s for s in self.state.face_down(seat) if self.slots[s].shuffle.deck == need.deck),
                reverse=True,
            )
            for seat in self.state.seats
        }
        cards = {name: self.slots[name].card for names in due.values() for name in names}
        yield from self._unmask(cards, due)
        for name, card in cards.items():
            held = self.slots[name]
            face = fair.face_of(card, held.shuffle.faces)
            self.state.reveal(held.holder, name, self._turned(name, face))

    def _turned(self, name: int, face: int) -> int:
        self.shown.append((name, face))
        self.tally.shown += 1
        return face

    def _unmask(self, cards: dict[int, Sealed], due: dict[int, list[int]]) -> Steps[None]:
        """Take each seat's shares off the cards that it is due to give them for."""
        asked = {seat: [cards[name] for name in names] for seat, names in due.items() if names}
        if not asked:
            return

        def check(seat: int, context: bytes, body: messages.Shares) -> list[bytes]:
            key = self._keys[seat]
            return fair.check_shares(context, key, asked[seat], body.shares, body.proof)

        said = yield StepRequest(messages.Shares, tuple(asked), check, asked)
        for seat, shares in said.items():
            for name, share in zip(due[seat], shares, strict=True):
                cards[name] = fair.unmasked(cards[name], share)
        self.tally.proofs += len(said)

    # Chance.

    def _random(self, need: Random) -> Steps[tuple[int, ...]]:
        draw = self.draw

        def check(seat: int, context: bytes, body: messages.Chance) -> messages.Chance:
            promised = fair.commit(self.chance_context(seat, self.epoch, draw), body.value, b"")
            if promised != self._commitments[seat]:
                raise Foul("its random value is not the one committed to")
            return body

        said = yield StepRequest(messages.Chance, self.state.seats, check)
        self._commitments = {seat: body.commitment for seat, body in said.items()}
        self.draw += 1
        self.tally.draws += 1
        self.tally.proofs += len(said)
        return self.pick(self.epoch, draw, [body.value for body in said.values()], need.bounds)

    # Moves.

    def _turn(self, need: Turn) -> Steps[Move]:
        said = yield StepRequest(messages.PlayedMove, (need.seat,), self._check_move)
        return self._turn_over(said)[need.seat]

    def _together(self, need: Together) -> Steps[dict[int, Move]]:
        def note(seat: int, context: bytes, body: messages.Commit) -> tuple[bytes, bytes]:
            return body.commitment, context

        def check(seat: int, context: bytes, body: messages.Reveal) -> _Played:
            commitment, made_in = self.sealed_moves[seat]
            if fair.commit(made_in, body.move.encode(), body.salt) != commitment:
                raise Foul("its move is not the one committed to")
            return self._check_move(seat, context, body)

        self.sealed_moves = yield StepRequest(messages.Commit, need.seats, note)
        said = yield StepRequest(messages.Reveal, need.seats, check)
        self.sealed_moves = {}
        self.tally.committed += len(said)
        self.tally.proofs += len(said)
        return self._turn_over(said)

    def _check_move(
        self, seat: int, context: bytes, body: messages.PlayedMove | messages.Reveal
    ) -> _Played:
        move = self.terms.game.moves_by_text.get(body.move)
        if move is None:
            raise Foul("its move is not one of this game")
        faces = self._check_opening(seat, context, body.opening) if body.opening else {}
        trial = self.state.copy()
        for name, face in faces.items():
            trial.reveal(seat, name, face)
        if objection := trial.objection(seat, move):
            raise Foul(f"'{move}' is not allowed: {objection}")
        if not set(faces.values()) <= set(trial.exposes(seat, move)):
            raise Foul("it shows a card that its move does not call for")
        return move, faces

    def _check_opening(
        self, seat: int, context: bytes, opening: messages.Opening
    ) -> dict[int, int]:
        names = opening.slots
        if not names or len(names) != len(set(names) & set(self.state.face_down(seat))):
            raise Foul("it opens a card that the seat does not hold")
        held = [self.slots[name] for name in names]
        cards = [each.card for each in held]
        shares = fair.check_shares(context, self._keys[seat], cards, opening.shares, opening.proof)
        return {
            name: fair.face_of(fair.unmasked(each.card, share), each.shuffle.faces)
            for name, each, share in zip(names, held, shares, strict=True)
        }

    def _turn_over(self, said: dict[int, _Played]) -> dict[int, Move]:
        for seat, (_, faces) in said.items():
            for name, face in faces.items():
                self.state.reveal(seat, name, self._turned(name, face))
            self.tally.proofs += bool(faces)
        self.tally.moves += len(said)
        return {seat: move for seat, (move, _) in said.items()}
