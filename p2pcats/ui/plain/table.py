"""A game in plain lines."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import Any

from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.snapshots import Outcome, proved
from p2pcats.games import IllegalMove, View
from p2pcats.text import clean, listed
from p2pcats.ui.plain.console import Console, InputWaiter, Left

_HELP = {
    "moves": "list the moves you can make",
    "hint": "ask a bot what it would do",
    "table": "describe the table again",
    "history": "tell the latest moves again",
    "rules": "how to play",
    "fair": "what has been proved so far",
    "say": "chat, as in 'say good move'",
    "drop": "vote to go on without whoever holds up the game; 'wait' takes that back",
    "allow": "let in someone who asks to watch; 'refuse' turns them away",
    "quit": "leave; `p2pcats resume` brings you back",
}
_HISTORY = 20
_HIDE = "\n" * 60


class PlainTable:
    def __init__(self, sitting: LiveGame, console: Console) -> None:
        self._sitting = sitting
        self._console = console
        self._input = InputWaiter(console)
        self._views: Mapping[int | None, View[Any]] = {}
        self._remarks = 0
        self._told: dict[str, object] = {}
        self._away: tuple[int, ...] = ()
        self._asked: object = None
        #: Whose hand may be shown. With several people here, the laptop is passed first.
        self._holder = sitting.people[0] if len(sitting.people) == 1 else None
        self._leaving = False

    async def run(self) -> Outcome:
        """Play to the end, or raise `Left`."""
        sitting, say = self._sitting, self._console.say
        sitting.on_change = self._input.alert
        self._console.choices = self._choices
        game = asyncio.ensure_future(sitting.run())
        game.add_done_callback(self._input.alert)
        say(f"{sitting.game.title}: {listed(sitting.names)}.")
        if changes := sitting.rules.changes(len(sitting.names)):
            say(f"House rules: {'; '.join(changes)}.")
        if sitting.company:
            say(f"Table words, the same on every screen: {sitting.words}.")
        if sitting.people:
            say("Type 'help' at any time.")
        try:
            while True:
                self._catch_up()
                if game.done():
                    return game.result()
                line = await self._input.wait(asking=self._ask())
                if line is not None:
                    self._catch_up()
                    await self._obey(line)
        finally:
            game.cancel()
            await self._input.close()

    # Telling.

    def _catch_up(self) -> None:
        sitting, say = self._sitting, self._console.say
        while moment := sitting.next_moment():
            self._views = moment.views
            for event in moment.events:
                say(*sitting.game.narrate(event, sitting.names))
        for remark in sitting.remarks_after(self._remarks):
            speaker = "" if remark.seat is None else f"{sitting.names[remark.seat]} says: "
            say(speaker + remark.text)
        self._remarks = sitting.remarked
        if sitting.progress.outcome:
            return

        def once(topic: str, line: str) -> None:
            if line and self._told.get(topic) != line:
                say(line)
            self._told[topic] = line

        late = self._named(sitting.late)
        once("late", late and f"Waiting for {late}.")
        away = sitting.away
        if back := [s for s in self._away if s not in away and s in sitting.progress.seats]:
            say(f"Back at the table: {self._named(back)}.")
        self._away = away
        may_drop = " Type 'drop' to go on without them." * bool(
            sitting.people and sitting.droppable
        )
        once("away", f"Nothing is heard from {self._named(away)}.{may_drop}" if away else "")
        for seat, name in enumerate(sitting.names):
            leavers = self._named(sitting.progress.votes.get(seat, ()))
            once(f"vote {seat}", leavers and f"{name} votes to go on without {leavers}.")
        knocker = next(iter(sitting.knocking.values()), "")
        once("knock", knocker and f"{knocker} asks to watch. Type 'allow' or 'refuse'.")

    def _ask(self) -> bool:
        """Show whoever must move what they need to know, once. Return whether anyone must."""
        sitting = self._sitting
        seat = self._mover()
        if seat is None:
            return False
        if not self._console.live:
            self._holder = seat
        if self._asked != (asked := (sitting.progress.head, seat, self._holder)):
            self._asked = asked
            if self._holder == seat:
                bell = "\a" * self._console.live
                self._console.say("", f"Your turn, {sitting.names[seat]}.{bell}")
                self._console.say(*sitting.game.describe(self._views[seat], sitting.names))
            else:
                self._console.say(f"Pass the laptop to {sitting.names[seat]}, then press Enter.")
        return True

    def _mover(self) -> int | None:
        choosing = () if self._sitting.backlog else self._sitting.choosing
        return self._holder if self._holder in choosing else next(iter(choosing), None)

    def _named(self, seats: Iterable[int]) -> str:
        return listed([self._sitting.names[seat] for seat in seats])

    def _choices(self) -> list[str]:
        moving = self._holder is not None and self._holder == self._mover()
        return [*(self._sitting.game.phrases(self._views[self._holder]) if moving else ()), *_HELP]

    # Listening.

    async def _obey(self, line: str) -> None:
        sitting, say = self._sitting, self._console.say
        verb, _, rest = line.strip().partition(" ")
        leaving, self._leaving = self._leaving, False
        match verb.lower():
            case "quit" | "q" | "exit" | "y" | "yes" if leaving:
                raise Left
            case "quit" | "q" | "exit":
                if not (self._console.live and sitting.here):
                    raise Left
                self._leaving = True
                say("Leave the game? It is saved, but the others must wait for you. (yes or no)")
            case _ if leaving:
                say("Staying.")
            case "help" | "?":
                say(*(f"{word}: {meaning}" for word, meaning in _HELP.items()))
            case "rules":
                say(*sitting.game.rulebook(sitting.rules))
            case "fair":
                say(*proved(sitting.progress.tally) or ["Nothing has been dealt yet."])
            case "table" if self._views:
                say(*sitting.game.describe(self._views[self._holder], sitting.names))
            case "history" if self._views:
                for event in self._views[None].history[-_HISTORY:]:
                    say(*sitting.game.narrate(event, sitting.names))
            case "say" if sitting.people:
                sitting.say(rest, self._holder)
            case "drop":
                self._vote(rest)
            case "wait":
                sitting.vote(())
            case "allow" | "refuse" if sitting.knocking:
                sitting.let_in(next(iter(sitting.knocking)), verb.lower() == "allow")
            case _:
                await self._move(line)

    def _vote(self, who: str) -> None:
        sitting = self._sitting
        names = {name.casefold(): seat for seat, name in enumerate(sitting.names)}
        wanted = [clean(name).casefold() for name in who.split(",") if name.strip()]
        leavers = tuple(sorted({names.get(name, -1) for name in wanted})) or sitting.droppable
        if sitting.may_drop(leavers):
            sitting.vote(leavers)
        else:
            self._console.say(
                "That vote is not possible now. Those who stay must be at least two, and more "
                "than half of the table. Type 'drop' alone, or with names between commas."
            )

    async def _move(self, line: str) -> None:
        sitting, say = self._sitting, self._console.say
        seat = self._mover()
        if seat is None:
            if line.strip():
                say("It is not your turn. Type 'help' for what you can do.")
            return
        if seat != self._holder:
            self._holder = seat
            return
        view = self._views[seat]
        phrases = sitting.game.phrases(view)
        match line.strip().lower():
            case "moves":
                say(", ".join(phrases))
            case "hint":
                say(f"Hint: {phrases[view.legal_moves.index(await sitting.hint(view))]}")
            case "":
                pass
            case _:
                try:
                    sitting.play(seat, sitting.game.read_move(line, view))
                except IllegalMove as refusal:
                    say(f"Not that: {refusal}.")
                    return
                if len(sitting.people) > 1 and self._console.live:
                    self._holder = None
                    say(_HIDE)
