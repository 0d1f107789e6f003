"""Who may watch a game, and who is asking to. Any player can answer for the whole table."""

from collections import deque
from collections.abc import Collection

from p2pcats.app.context import TableContext
from p2pcats.app.packets import MAX_KNOCKS, MAX_SPECTATORS, Greeting
from p2pcats.app.presence import GONE_AFTER
from p2pcats.text import MAX_NAME, clean

#: A knock is forgotten after this much silence.
KNOCK_LIFE = 2.0
_TOO_LATE = "That game has already started. You can still try `p2pcats watch`."


class Spectators:
    """`players` are the links with seats. Whoever was in the waiting room may watch as well."""

    def __init__(self, context: TableContext, players: Collection[bytes], *, private: bool) -> None:
        presence, policy = context.presence, context.options.spectators
        nobody_to_ask = bool(context.options.stand_in) or not context.players.people
        self._policy = "allow" if policy == "ask" and (private or nobody_to_ask) else policy
        if presence.key not in players:
            self._policy = "refuse"
        self.admitted: set[bytes] = set()
        #: What was decided here, which the other players are told.
        self.welcomed: deque[bytes] = deque(maxlen=MAX_SPECTATORS)
        self.refused: deque[bytes] = deque(maxlen=MAX_SPECTATORS)
        self._context = context
        self._presence = presence
        self._players = players
        self._turned_away: deque[bytes] = deque(maxlen=64)
        self._knocks: dict[bytes, tuple[str, float]] = {}
        if self._policy != "refuse":
            self.admitted = {link for link in presence if link not in players}

    def watching(self) -> list[bytes]:
        return sorted(link for link in self.admitted if self._presence.is_here(link))

    def at_our_door(self) -> dict[bytes, str]:
        oldest = self._context.clock.now() - KNOCK_LIFE
        self._knocks = {key: knock for key, knock in self._knocks.items() if knock[1] > oldest}
        return {key: name for key, (name, _) in self._knocks.items()}

    def knocking(self) -> dict[bytes, str]:
        """Who waits for an answer, at any player's door."""
        if self._policy == "refuse":
            return {}
        knocks = self.at_our_door()
        for link in self._players:
            if (attendance := self._presence.attendance(link)) and self._presence.is_here(link):
                knocks |= {key: clean(name, MAX_NAME) for key, name in attendance.knocking}
        answered = {*self.admitted, *self._turned_away}
        return {key: name for key, name in knocks.items() if key not in answered}

    def knocked(self, key: bytes, greeting: Greeting) -> bool | str | None:
        if key in self.admitted and key in self._presence:
            return True
        if greeting.wish == "play":
            return _TOO_LATE
        if self._policy == "refuse" or key in self._turned_away or key in self._players:
            return "The players would rather not be watched."
        if self._is_full():
            return f"There is no room: a table takes {MAX_SPECTATORS} spectators."
        name = clean(greeting.name, MAX_NAME) or "Cat"
        if self._policy == "allow":
            self._context.note(f"{name} is watching.")
            self.answer(key, welcome=True)
            return True
        if key in self._knocks or len(self.at_our_door()) < MAX_KNOCKS:
            self._knocks[key] = name, self._context.clock.now()
        return None

    def answer(self, key: bytes, *, welcome: bool) -> None:
        (self.welcomed if welcome else self.refused).append(key)
        self.hear_answers([key] if welcome else (), () if welcome else [key])

    def hear_answers(self, welcomed: Collection[bytes], refused: Collection[bytes]) -> None:
        """Take in what a player has decided."""
        for key in (*welcomed, *refused):
            self._knocks.pop(key, None)
        self._turned_away.extend(key for key in refused if key not in self._turned_away)
        for key in welcomed if self._policy != "refuse" else ():
            if key not in self.admitted and key not in self._players and not self._is_full():
                self.admitted.add(key)
                self._presence.admit(key)

    def _is_full(self) -> bool:
        """Those who have left or gone quiet take no place, although they may come back."""
        here = (self._presence.is_here(link, 2 * GONE_AFTER) for link in self.admitted)
        return sum(here) >= MAX_SPECTATORS
