"""Who has the end of a game. Whoever signs last could otherwise leave the rest unable to finish."""

from collections.abc import Collection, Iterable, Mapping

from p2pcats.app.presence import Presence


class Parting:
    def __init__(self, presence: Presence, table: bytes, players: Collection[bytes]) -> None:
        #: The players' links that have the end, by their own word or another player's.
        self.finished: set[bytes] = set()
        self._presence = presence
        self._table = table
        self._players = players
        self._done: Mapping[bytes, bool] = {}
        self._reassured: set[bytes] = set()  # those who know that we have finished

    def note(self, done: Mapping[bytes, bool]) -> bool:
        """Take in whether each peer's game is over. Say whether `finished` grew."""
        self._done = done
        return self._finish(link for link, over in done.items() if over)

    def hear(self, sender: bytes, finished: Collection[bytes]) -> bool:
        """Take in a player's heartbeat. Say whether `finished` grew."""
        if self._presence.key in finished:
            self._reassured.add(sender)
        return self._finish(finished)

    def lacking(self, links: Iterable[bytes]) -> set[bytes]:
        """Which of these players may be unable to finish without our copy.

        Going on to another game does not show that one has saved this: its disk may be full.
        """
        others = set(links) - {self._presence.key} - self.finished
        return {link for link in others if not self._gave_up(link)}

    def needed(self, links: Collection[bytes]) -> bool:
        """Whether to stay: for those players, or for anyone who is listening now.

        A player who is listening also needs to hear that we have finished, or it would stay for us.
        """
        presence = self._presence
        listening = {k for k in self._done if presence.is_here(k) and not self._has_moved_on(k)}
        behind = {link for link in listening if not self._done[link]} - self.finished
        waiting = {link for link in self.lacking(links) if not self._has_moved_on(link)}
        return bool(waiting or behind or listening.intersection(links) - self._reassured)

    def _has_moved_on(self, link: bytes) -> bool:
        attendance = self._presence.attendance(link)
        return bool(attendance and attendance.table != self._table) or self._gave_up(link)

    def _gave_up(self, link: bytes) -> bool:
        attendance = self._presence.attendance(link)
        return any(
            gone.table == self._table for gone in (attendance.departures if attendance else ())
        )

    def _finish(self, links: Iterable[bytes]) -> bool:
        news = {link for link in links if link in self._players} - self.finished
        self.finished |= news
        return bool(news)
