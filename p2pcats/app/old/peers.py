"""The other laptops during a game: who is there, who may watch, and what is said."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable

from p2pcats.app.old.snapshots import LogLine
from p2pcats.app.old.transport import Transport
from p2pcats.app.old.worker import NodeWorker
from p2pcats.app.packets import (
    MAX_SPECTATORS,
    Chat,
    Greeting,
    Heartbeat,
    Join,
    Notice,
    Packet,
    Saying,
    Seating,
    Start,
)
from p2pcats.app.storage.journal import JournalHeader
from p2pcats.fair import SigningKey
from p2pcats.net.rate_limit import TokenBucket
from p2pcats.table.messages import Signed
from p2pcats.table.repair import Sync
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed, unpack
from p2pcats.text import MAX_NAME, clean

AWAY_AFTER = 2.4
# A spectator keeps its place through this much silence, and a knock is forgotten after this much.
SPECTATOR_LIFE = 60.0
KNOCK_LIFE = 2.0
MAX_KNOCKS = 4
CHATS_PER_SECOND = 2
CHAT_BURST = 10
_REMEMBERED = 4096


class Peers:
    def __init__(
        self,
        line: Transport,
        terms: Terms,
        setup: JournalHeader,
        engine: NodeWorker,
        policy: str,
        remark: Callable[[LogLine], None],
        wake: Callable[[], None],
    ) -> None:
        self.line = line
        #: The links that have opened a waiting room for a rematch.
        self.offers: set[bytes] = set()
        self.over = False
        self.links = [player.link for player in terms.players]
        self.others = set(self.links) - {line.key}
        self._terms = terms
        self._setup = setup
        self._engine = engine
        self._policy = policy
        self._remark = remark
        self._wake = wake
        self._alive = dict.fromkeys(self.others, time.monotonic())
        self._done: dict[bytes, bool] = {}  # for each peer that has said what it holds
        self._finished: set[bytes] = set()  # by their own word, or another player's
        self._reassured: set[bytes] = set()  # those who know that we have finished
        self._spectators: dict[bytes, float] = {}  # and when each was let in
        self._knocks: dict[bytes, tuple[str, float]] = {}
        self._refused: deque[bytes] = deque(maxlen=64)
        self._said: deque[bytes] = deque(maxlen=_REMEMBERED)
        self._chatter = {
            key: TokenBucket(10 * CHATS_PER_SECOND, 5 * CHAT_BURST) for key in self.others
        }
        self._voices = [TokenBucket(CHATS_PER_SECOND, CHAT_BURST) for _ in self.links]

        line.listener = self
        for seat, key in enumerate(self.links):
            if key != line.key:
                line.endpoint.keep(key, setup.addresses.get(seat))
                engine.meet(key)
        if setup.places:
            notice = terms.game.name, terms.names, setup.opener, len(self.links), bool(setup.code)
            line.announce(Notice(*notice, terms.id))
            for key in self.others:
                self._invite(key)

    def tick(self) -> None:
        """Once a second."""
        now = time.monotonic()
        for key, since in list(self._spectators.items()):
            if min(now - since, self.line.endpoint.silence(key)) > SPECTATOR_LIFE:
                self._expel(key)
        known = self._setup.addresses
        addresses = {
            s: a for s, key in enumerate(self.links) if (a := self.line.endpoint.address(key))
        }
        if moved := {seat: new for seat, new in addresses.items() if known.get(seat) != new}:
            known |= moved
            self._engine.remember(moved)
        for key in {*self.others, *self._spectators} - self._done.keys():
            self._invite(key)
        self._gossip()

    def note(self, over: bool, done: dict[bytes, bool]) -> None:
        """Take in whether our game is over, and whose else is."""
        self.over, self._done = over, done
        self._finish(key for key, finished in done.items() if finished)

    def silence(self, key: bytes) -> float:
        """Seconds since any player heard from a seat's link."""
        if key == self.line.key:
            return 0.0
        return min(self.line.endpoint.silence(key), time.monotonic() - self._alive[key])

    def away(self) -> set[int]:
        return {seat for seat, key in enumerate(self.links) if self.silence(key) > AWAY_AFTER}

    def hear(self, sender: bytes, packet: Packet, size: int) -> None:
        if sender not in self.others and sender not in self._spectators:
            return
        match packet:
            case Sync() if self._engine.deliver(sender, packet, size):
                self._wake()
            case Join() if not self.over:
                self._invite(sender)
            case Heartbeat() if sender in self.others:
                if self.line.key in packet.finished:
                    self._reassured.add(sender)
                self._heard(packet)
            case Chat() if sender in self.others and self._chatter[sender].take():
                self._chat(packet)
            case Seating() if self.over and sender in self.others and sender not in self.offers:
                self.offers.add(sender)
                self._wake()

    def _invite(self, key: bytes) -> None:
        if self._setup.places:
            addresses = tuple(self.line.endpoint.address(link) for link in self.links)
            self.line.send(key, Start(self._terms.raw, addresses))

    def _tell_everyone(self, packet: Packet) -> None:
        for key in (*self.others, *self._spectators) if self._setup.places else ():
            self.line.send(key, packet)

    def _gossip(self) -> None:
        silences = tuple(int(min(self.silence(key), 3600) * 1000) for key in self.links)
        self._tell_everyone(Heartbeat(silences, tuple(self._finished), tuple(self.watching())))

    def _finish(self, keys: Iterable[bytes]) -> None:
        if news := self.others.intersection(keys) - self._finished:
            self._finished |= news
            # At once, since we may be about to leave.
            self._gossip()

    def _heard(self, heard: Heartbeat) -> None:
        self._finish(heard.finished)
        now = time.monotonic()
        for key, milliseconds in zip(self.links, heard.silences, strict=False):
            if key in self._alive:
                self._alive[key] = max(self._alive[key], now - milliseconds / 1000)
        if self._policy != "refuse" and self._setup.places:
            for key in heard.spectators:
                self._admit(key)

    # Spectators.

    def watching(self) -> list[bytes]:
        return [key for key in self._spectators if self.line.endpoint.silence(key) < AWAY_AFTER]

    def knocking(self) -> dict[bytes, str]:
        """Who is at the door asking to watch, by key."""
        oldest = time.monotonic() - KNOCK_LIFE
        self._knocks = {key: knock for key, knock in self._knocks.items() if knock[1] > oldest}
        return {key: name for key, (name, _) in self._knocks.items()}

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        if key in self._spectators:
            return True
        if greeting.wish == "play":
            return "That game has already started. You can still try `p2pcats watch`."
        if self._policy == "refuse" or key in self._refused or key in self.links:
            return "The players would rather not be watched."
        if not self._setup.places or len(self._spectators) >= MAX_SPECTATORS:
            return f"There is no room: a table takes {MAX_SPECTATORS} spectators."
        name = clean(greeting.name, MAX_NAME)
        if self._policy == "allow":
            self._remark(LogLine(None, f"{name} is watching."))
            self._admit(key)
            return True
        if key in self._knocks or len(self.knocking()) < MAX_KNOCKS:
            self._knocks[key] = name, time.monotonic()
        return None

    def answer(self, key: bytes, welcome: bool) -> None:
        self._knocks.pop(key, None)
        if welcome:
            self._admit(key)
        else:
            self._refused.append(key)

    def _admit(self, key: bytes) -> None:
        known = key in self._spectators or key in self.links
        if not known and len(self._spectators) < MAX_SPECTATORS:
            self._spectators[key] = time.monotonic()
            self.line.endpoint.admit(key)
            self._engine.meet(key)
            self._invite(key)

    def _expel(self, key: bytes) -> None:
        del self._spectators[key]
        self.line.endpoint.expel(key)
        self._engine.forget(key)

    def disband(self, staying: set[bytes]) -> None:
        """Free the line for a rematch."""
        self.line.listener = None
        self.line.announce(None)
        for key in {*self.others, *self._spectators} - staying:
            self.line.endpoint.expel(key)

    # Chat.

    def say(self, seat: int, identity: SigningKey, text: str) -> None:
        saying = Saying(self._terms.id, seat, secrets.token_bytes(32), text)
        if not self._chat(Chat(Signed.by(identity, "chat", saying).raw)):
            self._remark(LogLine(None, "That was not sent: too much chat at once."))

    def _chat(self, chat: Chat) -> bool:
        signed = Signed(chat.signed)
        try:
            saying: Saying = unpack(signed.payload, Saying)
        except Malformed:
            return False
        if not (
            saying.table == self._terms.id
            and saying.seat < len(self.links)
            and saying.nonce not in self._said
            and signed.is_from(self._terms.players[saying.seat].key, "chat")
            and self._voices[saying.seat].take()
        ):
            return False
        self._said.append(saying.nonce)
        self._remark(LogLine(saying.seat, clean(saying.text)))
        self._tell_everyone(chat)
        return True

    # Parting.

    def needed(self, seats: tuple[int, ...]) -> bool:
        """Whether anyone may still need our copy of the last messages.

        That is one of `seats` that we have been in touch with, or anyone who is listening now.
        A player who is listening also needs to hear that we have finished, or it would stay for us.
        """
        playing = {self.links[seat] for seat in seats}
        listening = {key for key in self._done if self.line.endpoint.silence(key) < AWAY_AFTER}
        behind = {key for key, done in self._done.items() if not done} - self._finished
        return bool(behind & (playing | listening) or (playing & listening) - self._reassured)
