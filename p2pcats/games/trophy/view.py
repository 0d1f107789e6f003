"""Cat Ass Trophy as one seat sees it."""

from p2pcats.games.trophy.cards import Card
from p2pcats.games.trophy.rules import TrophyRules
from p2pcats.games.trophy.state import TrophyState
from p2pcats.games.view import View


class TrophyView(View[TrophyState]):
    game = "trophy"

    @property
    def rules(self) -> TrophyRules:
        """`rounds` and `turn_limit`."""
        return TrophyRules(self._state.rounds, self._state.turn_limit)

    @property
    def hand(self) -> tuple[Card, ...]:
        """My cards, sorted. Empty between deals, and for a spectator."""
        return () if self.seat is None else tuple(self._state.hands[self.seat])

    @property
    def pool(self) -> tuple[Card, ...]:
        """The face-up cards. A card that is given takes the place of the one taken."""
        return tuple(self._state.pool)

    @property
    def known(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards that everyone saw it take and that it still holds."""
        seen = self._state.seen
        return tuple(
            tuple(card for card in hand if card > 0 and seen >> card & 1)
            for hand in self._state.hands
        )

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards I have not seen this round: in other hands, or sitting out."""
        return tuple(self._state.unseen())

    @property
    def round(self) -> int:
        """The round being played, from 1."""
        return min(len(self._state.sheet) + 1, self._state.rounds)

    @property
    def starter(self) -> int | None:
        """Who starts this round; None until lots are drawn."""
        return self._state.starter

    @property
    def knocks(self) -> int:
        return self._state.knocks

    @property
    def turns_left(self) -> int:
        """Turns until the round is scored at the latest, counting every seat's and this one."""
        return self._state.last_turn - self._state.turns

    @property
    def sheet(self) -> tuple[tuple[int | None, ...], ...]:
        """Points by finished round, then by seat."""
        return self._state.sheet
