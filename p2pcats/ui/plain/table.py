"""A game in plain lines."""

from typing import Any

from p2pcats import app
from p2pcats.app import Client, GameSnapshot, Moment, Session, requests
from p2pcats.errors import Problem
from p2pcats.games import IllegalMove, View
from p2pcats.text import listed, listed_seats, look_alike_key, typed_words
from p2pcats.ui.plain import reports
from p2pcats.ui.plain.console import Console, Left
from p2pcats.ui.plain.part import Part, split_command

_HELP = {
    "hand": "your cards",
    "score": "everyone's score",
    "moves": "list the moves you can make",
    "hint": "ask a bot what it would do",
    "table": "describe the whole table, with every known card",
    "history": "tell the latest moves again",
    "rules": "how to play",
    "guide": "turn the tips for a first game on or off",
    "fair": "what has been proved so far, and how the luck has fallen",
    "say": "chat, as in 'say good move'",
    "bot": "let a bot play for you; 'back' takes your seat back",
    "phones": "invite the owner of a flat phone again, or give their seat to a bot",
    "drop": "vote to go on without whoever holds up the game; 'wait' takes that back",
    "allow": "let in someone who asks to watch; 'refuse' turns them away",
    "quit": "leave; `p2pcats resume` brings you back",
    "forfeit": "leave for good",
}
_HISTORY = 20
_HIDE = "\n" * 60


class PlainTable(Part):
    def __init__(self, client: Client, session: Session, console: Console, game: GameSnapshot):
        super().__init__(client, session, console)
        self.id = game.id
        self._last = game
        self._moment: Moment | None = None
        self._alerts: tuple[str, ...] = ()
        self._away: tuple[int, ...] = ()
        self._asked: object = None
        self._lesson = ""
        self._leaving: requests.Leave | None = None
        self.say(f"{game.game.title}: {listed(game.names)}.", game.game.goal)
        if changes := game.rules.changes(len(game.names)):
            self.say(f"House rules: {'; '.join(changes)}.")
        if game.networked:
            self.say(f"Table words, the same on every screen: {game.words}.")
        if game.people:
            self.say("Type 'help' at any time.")

    @property
    def _game(self) -> GameSnapshot:
        game = self.session.snapshot.game
        self._last = game if game and game.id == self.id else self._last
        return self._last

    def _view(self) -> View[Any]:
        if self._moment is None:
            raise Problem("Nothing has been dealt yet.")
        return self._moment.views[self._game.holder]

    # Telling.

    def show(self) -> bool:
        while moment := self.session.next_moment():
            self._moment = moment
            for event in moment.events:
                self.say(*self._game.game.narrate(event, self._game.names))
        game = self._game
        if game.report:
            return False
        back = [
            s for s in self._away if s not in (*game.away, *game.left) and s in game.progress.seats
        ]
        if back:
            self.say(f"Back at the table: {listed_seats(game.names, back)}.")
        late = listed_seats(game.names, game.late)
        alerts = (
            *[f"Waiting for {late}."] * bool(late and game.mover is None),
            *game.alerts,
            *(f"A bot plays for {game.names[seat]}." for seat in game.bot_plays),
            *["Type 'drop' to go on without them."] * (game.vote_due and self._has_people()),
            *(f"{name} asks to watch. Type 'allow' or 'refuse'." for _, name in game.knocking[:1]),
        )
        self.say(*(alert for alert in alerts if alert not in self._alerts))
        self._alerts, self._away = alerts, game.away
        return self._ask()

    def _has_people(self) -> bool:
        return bool(self._game.people) or self.console.live

    def _ask(self) -> bool:
        """Show whoever must move what they need to know, once. Return whether anyone must."""
        if self._game.passing_to is not None and not self.console.live:
            self.session.send(requests.ShowHand())
        game = self._game
        if game.mover is None:
            return False
        if self._asked != (asked := (game.turn, game.mover, game.holder)):
            self._asked, name = asked, game.names[game.mover]
            if game.my_turn:
                bell = "\a" * self.console.live
                self.say("", f"Your turn, {name}.{bell}")
                self._teach()
                self.say(*game.game.brief(self._view(), game.names))
            elif game.has_laptop == game.mover:
                self.say(f"{name}, press Enter when only you can see.")
            else:
                self.say(f"Pass the laptop to {name}, then press Enter.")
        return True

    def _teach(self) -> None:
        game = self._game
        if game.guided and self._moment:
            lesson = game.game.lesson(self._view(), self._moment.events)
            if lesson != self._lesson:
                self.say(f"Tip: {lesson}")
            self._lesson = lesson

    def choices(self) -> list[str]:
        game = self._game
        return [*(game.game.phrases(self._view()) if game.my_turn else ()), *_HELP]

    # Listening.

    async def obey(self, line: str) -> None:
        game, send = self._game, self.session.send
        verb, rest = split_command(line)
        leaving, self._leaving = self._leaving, None
        match verb:
            case "quit" | "q" | "exit" | "y" | "yes" if leaving:
                await self._leave(leaving)
            case _ if leaving:
                self.say("Staying.")
            case "quit" | "q" | "exit" | "forfeit":
                await self._ask_to_leave(requests.Leave(for_good=verb == "forfeit"))
            case "help" | "?":
                self.say(*(f"{word}: {meaning}" for word, meaning in _HELP.items()))
            case "say":
                send(requests.Say(rest))
            case "guide":
                send(requests.SetGuide(not game.guided))
                self.say(f"The tips are {'off' if game.guided else 'on'}.")
            case "bot" | "back":
                self._let_bot_play(rest, wanted=verb == "bot")
            case "drop" if not self._is_move(line):
                self._vote(rest)
            case "wait":
                send(requests.Vote(game.turn, ()))
            case "allow" | "refuse" if game.knocking:
                send(requests.AnswerSpectator(game.knocking[0][0], verb == "allow"))
            case _ if lines := self._answer(verb):
                self.say(*lines)
            case _:
                await self._move(line)

    def _answer(self, question: str) -> list[str]:
        game, title = self._game, self._game.game
        match question:
            case "rules":
                return title.rulebook(game.rules)
            case "fair":
                proved = app.proved(game.progress.tally) or ["Nothing has been dealt yet."]
                return [*proved, *reports.luck(title.luck(self._view(), game.names))]
            case "hand":
                if game.holder is None:
                    raise Problem("No hand can be shown now.")
                return title.brief(self._view(), game.names)[:1]
            case "score" | "scores":
                scores = zip(self._view().scores, game.names, strict=True)
                known = ", ".join(f"{n} for {name}" for n, name in scores if n is not None)
                return [f"Scores, as far as everyone knows them: {known}."]
            case "table":
                return title.describe(self._view(), game.names)
            case "history":
                events = self._view().events[-_HISTORY:]
                return [line for event in events for line in title.narrate(event, game.names)]
        return []

    async def _ask_to_leave(self, request: requests.Leave) -> None:
        game = self._game
        if not (self.console.live and game.unfinished):
            await self._leave(request)
        elif request.for_good:
            self.say("Leave for good? You cannot come back to this game. (yes or no)")
        else:
            others = ", but the others must wait for you" * game.networked
            self.say(f"Leave the game? It is saved{others}. 'bot' would play for you. (yes or no)")
        self._leaving = request

    async def _leave(self, request: requests.Leave) -> None:
        await self.session.perform(request)
        raise Left

    def _let_bot_play(self, who: str, *, wanted: bool) -> None:
        people = self.session.snapshot.people
        named = [person for person in people if look_alike_key(person.name) == look_alike_key(who)]
        if not named and (who or len(people) != 1):
            names = listed([person.name for person in people]) or "nobody"
            raise Problem(f"Add a name. This laptop plays for {names}.")
        self.session.send(requests.LetBotPlay(wanted, (named or people)[0].id))
        self.say("Type 'back' to take the seat back." if wanted else "Welcome back.")

    def _is_move(self, line: str) -> bool:
        """After the cat, "drop 25" discards a card."""
        game = self._game
        return (
            game.my_turn
            and any(word.isdecimal() for word in typed_words(line))
            and not self._seats(line.partition(" ")[2])
        )

    def _seats(self, names: str) -> tuple[int, ...]:
        """The seats of these names, if every one of them has a seat."""
        seats = {look_alike_key(name): seat for seat, name in enumerate(self._game.names)}
        wanted = [look_alike_key(name) for name in names.split(",") if name.strip()]
        return tuple(seats[name] for name in wanted) if set(wanted) <= seats.keys() else ()

    def _vote(self, who: str) -> None:
        game = self._game
        if who and not self._seats(who):
            raise Problem("Type 'drop' alone, or with players' names between commas.")
        likeliest = game.ballot[0] if game.ballot and (game.vote_due or game.late) else ()
        if not (leavers := self._seats(who) or likeliest):
            raise Problem(
                "There is nobody to vote on now. Those who stay must be at least two, and more "
                "than half of the table."
            )
        self.session.send(requests.Vote(game.turn, leavers))

    async def _move(self, line: str) -> None:
        game = self._game
        if game.passing_to is not None:
            self.session.send(requests.ShowHand())
            return
        if not line.strip():
            return
        if not game.my_turn:
            raise Problem("It is not your turn. Type 'help' for what you can do.")
        view = self._view()
        phrases = game.game.phrases(view)
        match typed_words(line):
            case ["moves"]:
                self.say(", ".join(phrases))
            case ["hint"]:
                self.say(f"Hint: {phrases[view.legal_moves.index(await self.session.hint())]}")
            case _:
                try:
                    self.session.send(requests.MakeMove(game.turn, game.game.read_move(line, view)))
                except IllegalMove as refusal:
                    raise Problem(f"Not that: {refusal}.") from None
                if len(game.people) > 1 and self.console.live:
                    self.say(_HIDE)
