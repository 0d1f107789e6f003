"""The waiting room in plain lines."""

from collections.abc import Iterator

from p2pcats.app import Client, Member, RoomSnapshot, Session, requests
from p2pcats.bots.builtin.opponents import OPPONENTS
from p2pcats.errors import Problem
from p2pcats.games import GAMES
from p2pcats.text import clean, counted, listed, look_alike_key, typed_words
from p2pcats.ui.plain import past_games
from p2pcats.ui.plain.console import Console, Left
from p2pcats.ui.plain.part import Part, numbered, split_command

_HELP = {
    "say TEXT": "chat",
    "room": "describe the room again",
    "standings": "who has won tonight",
    "rules": "list the house rules",
    "review": "your costliest moves in the last game",
    "person NAME": "seat one more person at this laptop",
    "phones": "invite guests who have only a phone",
    "remove SEAT": "take a player out",
    "sit": "stop watching, and take a seat",
    "quit": "leave the table",
}
_OPENERS_HELP = {
    "start": "start the game; 'wait' takes that back",
    "bot": "seat your usual cat; 'bot 3' or 'bot NAME' seats another, and 'bots' lists them",
    "game GAME": "change the game",
    "rule KEY VALUE": "change a house rule, as in 'rule rounds 2'",
    "hints on": "allow hints; 'hints off' forbids them",
    "move SEAT TO": "change the order of play",
    "first SEAT": "name who starts; 'first lots' draws lots",
}


class PlainRoom(Part):
    def __init__(self, client: Client, session: Session, console: Console) -> None:
        super().__init__(client, session, console)
        self._told: dict[str, tuple[str, ...]] = {}

    def show(self) -> bool:
        room = self.session.snapshot.room
        if room is None:
            return False
        for topic, lines in self._topics(room).items():
            self.say(*(line for line in lines if line not in self._told.get(topic, ())))
            self._told[topic] = lines
        return room.awaits_start

    def _topics(self, room: RoomSnapshot) -> dict[str, tuple[str, ...]]:
        rules = "; ".join(room.house_rules) or ("none" if self._told.get("rules") else "")
        words = room.words if len(room.members) > 1 else ""
        question = (*room.changes, "Type 'yes' to play by that, or 'no' to go on waiting.")
        return {
            "standings": tuple(_standings(room)),
            "invitation": tuple(self._invitation(room)),
            "rules": (f"House rules: {rules}.",) * bool(rules),
            "hints": (f"Hints are {'on' if room.hints else 'off'}.",) * (len(room.members) > 1),
            "seats": (_seats(room),),
            "spectators": (f"Watching: {listed(room.spectators)}.",) * bool(room.spectators),
            "words": (f"Read these aloud, as every screen should show them: {words}.",)
            * bool(words),
            "warnings": room.warnings,
            "changes": question if room.changes else (),
        }

    def _invitation(self, room: RoomSnapshot) -> Iterator[str]:
        if room.is_opener and room.networked:
            code = f" --code {room.code}" if room.code else ""
            yield f"The table is open. Others type: p2pcats join{code}"
            if room.addresses:
                yield f"If they do not see it, they add: {' or '.join(room.addresses)}"
        if room.is_opener and (room.awaits_start or (self.console.live and room.networked)):
            yield "Type 'start' when everyone is here, 'bot' to add one, or 'help'."
        elif room.watching and self.console.live:
            yield "You are watching. Type 'sit' to play the next game, or 'help'."
        elif self.console.live and not room.is_opener:
            yield f"{room.opener} starts the game. Type 'say TEXT' to chat, or 'help'."

    def choices(self) -> list[str]:
        games = [f"game {name}" for name in GAMES]
        return ["start", "bot", "bots", *games, "first lots", "rules", "standings", "help", "quit"]

    async def obey(self, line: str) -> None:
        send, room = self.session.send, self.session.snapshot.room
        verb, rest = split_command(line)
        if verb in ("quit", "q", "exit"):
            raise Left
        if room is None:
            raise Problem("The table has not answered yet. Type 'quit' to leave.")
        match verb, typed_words(rest):
            case "start" | "again" | "rematch", []:
                send(requests.StartGame())
            case "yes" | "y" | "no" | "n" | "wait", []:
                send(requests.AcceptTerms(verb in ("yes", "y")))
            case "say", _:
                send(requests.Say(rest))
            case "bot", _:
                await self.session.perform(requests.AddBots((self._bot(rest),)))
            case "bots", []:
                self.say(*(f"{cat.level}: {cat.name}, {cat.description}." for cat in OPPONENTS))
                self.say(f"By name: {listed(await self.client.bot_names())}.")
            case "person", _:
                if not rest and (guests := self.client.profile.house_guests):
                    raise Problem(f"Add their name. Those who have played here: {listed(guests)}.")
                send(requests.AddPerson(rest))
            case "sit", [] | ["down"]:
                send(requests.SitDown())
            case "remove", _:
                send(requests.RemovePlayer(_member(room, rest).id))
            case "move", [*_, to] if (seat := numbered(to, room.seats)) is not None:
                who = rest.rpartition(" ")[0].removesuffix(" to")
                send(requests.MovePlayer(_member(room, who).id, seat))
            case "first", words:
                send(requests.SetStarter(None if words == ["lots"] else _member(room, rest).id))
            case "game", [name]:
                send(requests.SetGame(name))
            case "hints", ["on" | "off" as wanted]:
                send(requests.SetHints(wanted == "on"))
            case "rule" | "rules", [_, *_]:
                key, _, value = rest.partition(" ")
                send(requests.SetRules(room.rules.edited(key, value)))
            case "rule" | "rules", []:
                self.say(
                    *(f"{r.key}: {r.label}, now {r.value}. {r.how}" for r in room.rules.editable())
                )
            case "standings" | "score", []:
                self.say(*_standings(room) or ["No game has been played here yet."])
            case "review", []:
                records = [report.record for report in self.client.reports if report.record]
                if not records:
                    raise Problem("No game has been played here yet.")
                await past_games.review(self.client.options.home, self.console, records[-1])
            case "room" | "table", []:
                self._told.clear()
            case "help" | "?", []:
                commands = (_OPENERS_HELP if room.is_opener else {}) | _HELP
                self.say(*(f"{words}: {meaning}" for words, meaning in commands.items()))
            case "", []:
                pass
            case _:
                raise Problem("That was not understood. Type 'help' for what you can do.")

    def _bot(self, typed: str) -> str:
        if not typed:
            return self.client.profile.opponent(script=self.client.options.script)
        index = numbered(typed, len(OPPONENTS))
        return typed if index is None else OPPONENTS[index].spec


def _seats(room: RoomSnapshot) -> str:
    def seat(number: int, member: Member) -> str:
        notes = "bot" * member.bot, "phone" * member.phone, "starts" * (member.id == room.starter)
        # That one passes in a moment, and is said anyway if a start has to wait for it.
        note = member.note.replace("at the result", "")
        return f"{number} {member.name}" + "".join(f" ({n})" for n in (*notes, note) if n)

    seated = ", ".join(seat(*each) for each in enumerate(room.members, 1)) or "nobody yet"
    return f"{room.game.title}, {len(room.members)} of {room.seats} seats: {seated}."


def _standings(room: RoomSnapshot) -> list[str]:
    rows = [
        f"{row.name} has won {row.wins} of {row.games}"
        + f" ({counted(row.forfeits, 'forfeit')})" * bool(row.forfeits)
        for row in room.standings
    ]
    return [f"Tonight: {', '.join(rows)}."] if rows else []


def _member(room: RoomSnapshot, who: str) -> Member:
    seat = numbered(who, len(room.members))
    for number, member in enumerate(room.members):
        if number == seat or (seat is None and look_alike_key(who) == look_alike_key(member.name)):
            return member
    raise Problem(f"Nobody here is '{clean(who)}'. Give a seat's number or a name.")
