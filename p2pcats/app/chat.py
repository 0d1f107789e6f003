"""Chat, in a game and in the waiting room. A line is signed, and passed on once by each laptop."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Mapping

from p2pcats.app.clock import Clock
from p2pcats.app.lobby.plan import RoomPlan
from p2pcats.app.lobby.seating import LocalPlayer
from p2pcats.app.packets import Chat, RoomChat, RoomSaying, Saying
from p2pcats.app.presence import Presence
from p2pcats.errors import Problem
from p2pcats.fair import SigningKey
from p2pcats.net.rate_limit import TokenBucket
from p2pcats.table.messages import Signed
from p2pcats.table.terms import Terms
from p2pcats.table.wire import Malformed, unpack
from p2pcats.text import clean

CHATS_PER_SECOND = 2
CHAT_BURST = 10
_REMEMBERED = 4096
_MAX_BUCKETS = 256


class TableChat:
    def __init__(self, presence: Presence, clock: Clock, show: Callable[[str, str], None]) -> None:
        #: The latest game and whom its chat is for, and the waiting room unless a game is on.
        self.terms: Terms | None = None
        self.audience: Callable[[], Iterable[bytes]] = tuple
        self.plan: Callable[[], RoomPlan | None] = lambda: None
        self._presence = presence
        self._clock = clock
        self._show = show
        self._said: deque[bytes] = deque(maxlen=_REMEMBERED)
        self._buckets: dict[tuple[str, bytes], TokenBucket] = {}

    def say(self, player: LocalPlayer, text: str) -> None:
        if not (text := clean(text)):
            return
        key, identity, nonce = (
            player.offer.key,
            SigningKey(player.identity),
            secrets.token_bytes(32),
        )
        plan, terms = self.plan(), self.terms
        in_game = self._game_names()
        name = (self._room_names() if plan else {}).get(key) or in_game.get(key)
        if name is None:
            raise Problem("Only somebody with a seat can chat.")
        if not self._accept(key, name, nonce, text):
            raise Problem("That was not sent: too much chat at once.")
        if plan:
            saying = RoomSaying(plan.id, key, nonce, text)
            self._send(self._presence, RoomChat(Signed.by(identity, "room chat", saying).raw))
        # Also after the game, for whoever is still at its end or runs the first release.
        if terms and key in in_game:
            line = Saying(terms.id, list(in_game).index(key), nonce, text)
            self._send(self.audience(), Chat(Signed.by(identity, "chat", line).raw))

    def hear(self, sender: bytes, packet: Chat | RoomChat) -> None:
        if not self._take(("link", sender), 10 * CHATS_PER_SECOND, 5 * CHAT_BURST):
            return
        signed, plan, terms = Signed(packet.signed), self.plan(), self.terms
        try:
            said = unpack(signed.payload, Saying if isinstance(packet, Chat) else RoomSaying)
        except Malformed:
            return
        audience: Iterable[bytes]
        if isinstance(said, Saying) and terms and said.table == terms.id:
            names, purpose, audience = self._game_names(), "chat", self.audience()
            key = next(iter(list(names)[said.seat :]), b"")
        elif isinstance(said, RoomSaying) and plan and said.room == plan.id:
            names, purpose, audience, key = (
                self._room_names(),
                "room chat",
                self._presence,
                said.key,
            )
        else:
            return
        fresh = key in names and said.nonce not in self._said and signed.is_from(key, purpose)
        if fresh and self._accept(key, names[key], said.nonce, clean(said.text)):
            self._send(audience, packet)

    def _game_names(self) -> Mapping[bytes, str]:
        terms = self.terms
        return {p.key: terms.names[s] for s, p in enumerate(terms.players)} if terms else {}

    def _room_names(self) -> Mapping[bytes, str]:
        plan = self.plan()
        return dict(zip((p.key for p in plan.players), plan.names, strict=True)) if plan else {}

    def _accept(self, key: bytes, name: str, nonce: bytes, text: str) -> bool:
        if allowed := self._take(("seat", key), CHATS_PER_SECOND, CHAT_BURST):
            self._said.append(nonce)
            self._show(name, text)
        return allowed

    def _take(self, who: tuple[str, bytes], rate: float, burst: float) -> bool:
        if who not in self._buckets:
            if len(self._buckets) >= _MAX_BUCKETS:
                del self._buckets[next(iter(self._buckets))]
            self._buckets[who] = TokenBucket(rate, burst, self._clock.now)
        return self._buckets[who].take()

    def _send(self, links: Iterable[bytes], packet: Chat | RoomChat) -> None:
        for link in links:
            self._presence.send(link, packet)
