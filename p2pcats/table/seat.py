"""One player's secrets, and the messages that they make.

All that a seat must remember is one secret: its key share, shuffles, random values and salts are
hashed from it, and its committed move is found again by trying each. So a seat that restarts
with its secret and the log says exactly what it said before.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from p2pcats import fair
from p2pcats.games import IllegalMove, Move, View
from p2pcats.games.state import State
from p2pcats.table import messages
from p2pcats.table.dealer import CryptoDealer
from p2pcats.table.messages import Body, Message, Payload
from p2pcats.table.referee import Referee
from p2pcats.table.wire import pack


def knowing(state: State, seat: int, faces: Mapping[int, int]) -> State:
    """A copy of the public state that also knows a seat's own cards."""
    state = state.copy()
    for slot in state.face_down(seat):
        state.reveal(seat, slot, faces[slot])
    return state


class Seat:
    def __init__(self, number: int, identity: fair.SigningKey, secret: bytes) -> None:
        self.number = number
        self.identity = identity
        self._secret = secret
        self._key = fair.DeckKey(secret)
        # By card and not by slot, since a drop can cancel a deal and use its slots again.
        self._seen: dict[fair.Sealed, int] = {}
        self._last_shuffle: tuple[object, messages.Mix] | None = None

    def face(self, dealer: CryptoDealer, slot: int) -> int:
        """Look at a card that was dealt to me."""
        held = dealer.slots[slot]
        if held.card not in self._seen:
            self._seen[held.card] = fair.face_of(self._key.unmask(held.card), held.shuffle.faces)
        return self._seen[held.card]

    def view(self, referee: Referee) -> View[Any]:
        state = self._state(referee.dealer)
        return referee.terms.game.view(state, self.number, self._picked(referee, state))

    def is_due(self, referee: Referee) -> bool:
        return self.number in referee.awaited() and self.number not in referee.drops

    def must_choose(self, referee: Referee) -> bool:
        return self.is_due(referee) and referee.request.body in (
            messages.PlayedMove,
            messages.Commit,
        )

    def speak(self, referee: Referee) -> Message:
        """My message for a step that leaves me no choice."""
        dealer, request, context = referee.dealer, referee.request, referee.context(self.number)
        draw = dealer.draw
        body: Body
        match request.body:
            case messages.Key:
                commitment = self._commitment(dealer, dealer.epoch, draw)
                body = messages.Key(self._key.public, self._key.prove(context), commitment)
            case messages.Mix:
                deck = request.cards[self.number]
                body = self.shuffle(context, dealer.deck_key(), deck)
            case messages.Shares:
                body = messages.Shares(*self._key.shares(context, request.cards[self.number]))
            case messages.Chance:
                value = self._value(dealer.chance_context(self.number, dealer.epoch, draw))
                body = messages.Chance(value, self._commitment(dealer, dealer.epoch, draw + 1))
            case messages.Reveal:
                move = self._picked(referee, self._state(dealer))
                assert move is not None, "a seat commits to legal moves only"
                salt = self._salt(dealer.sealed_moves[self.number][1])
                body = messages.Reveal(str(move), self._opening(referee, move), salt)
            case _:
                assert request.body is messages.Result, "a choice is made with `choose`"
                body = messages.Result(dealer.state.scores())
        return self.sign(referee, body)

    def shuffle(self, context: bytes, key: bytes, deck: Sequence[fair.Sealed]) -> messages.Mix:
        """My shuffle, unsigned. The last is remembered, so that it can be made before it is due."""
        statement = context, key, tuple(deck)
        if self._last_shuffle is None or self._last_shuffle[0] != statement:
            mix = messages.Mix(*fair.shuffle(context, key, deck, self._secret))
            self._last_shuffle = statement, mix
        return self._last_shuffle[1]

    def choose(self, referee: Referee, move: Move) -> Message:
        """My move, or my commitment to it."""
        if not self.must_choose(referee):
            raise IllegalMove("it is not your turn")
        if objection := self._state(referee.dealer).objection(self.number, move):
            raise IllegalMove(objection)
        if referee.request.body is messages.Commit:
            sealed = self._seal(referee.context(self.number), move)
            return self.sign(referee, messages.Commit(sealed))
        return self.sign(referee, messages.PlayedMove(str(move), self._opening(referee, move)))

    def drop(self, referee: Referee, leavers: tuple[int, ...]) -> Message:
        dealer = referee.dealer
        commitment = self._commitment(dealer, dealer.epoch + 1, 0)
        return self.sign(
            referee, messages.Drop(leavers, len(referee.steps), referee.heads[-1], commitment)
        )

    def sign(self, referee: Referee, body: Body) -> Message:
        step = referee.epoch_start if isinstance(body, messages.Drop) else len(referee.steps)
        place = referee.terms.id, referee.dealer.epoch, step, self.number, referee.heads[step]
        return Message.sign(self.identity, Payload(*place, body.kind, pack(body)))

    def _faces(self, dealer: CryptoDealer) -> dict[int, int]:
        return {slot: self.face(dealer, slot) for slot in dealer.state.face_down(self.number)}

    def _state(self, dealer: CryptoDealer) -> State:
        return knowing(dealer.state, self.number, self._faces(dealer))

    def _opening(self, referee: Referee, move: Move) -> messages.Opening | None:
        dealer = referee.dealer
        exposed = self._state(dealer).exposes(self.number, move)
        slots = tuple(slot for slot, face in self._faces(dealer).items() if face in exposed)
        if not slots:
            return None
        cards = [dealer.slots[slot].card for slot in slots]
        return messages.Opening(slots, *self._key.shares(referee.context(self.number), cards))

    def _picked(self, referee: Referee, state: State) -> Move | None:
        if sealed := referee.dealer.sealed_moves.get(self.number):
            commitment, context = sealed
        elif referee.request.body is messages.Commit and self.number in referee.pending:
            body = referee.pending[self.number].body(messages.Commit)
            commitment, context = body.commitment, referee.context(self.number)
        else:
            return None
        moves = state.legal_moves(self.number)
        return next((move for move in moves if self._seal(context, move) == commitment), None)

    def _seal(self, context: bytes, move: Move) -> bytes:
        return fair.commit(context, str(move).encode(), self._salt(context))

    def _salt(self, context: bytes) -> bytes:
        return fair.digest("seat/salt", self._secret, context)

    def _value(self, context: bytes) -> bytes:
        return fair.digest("seat/value", self._secret, context)

    def _commitment(self, dealer: CryptoDealer, epoch: int, draw: int) -> bytes:
        context = dealer.chance_context(self.number, epoch, draw)
        return fair.commit(context, self._value(context), b"")
