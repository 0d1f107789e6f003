"""A phone's snapshots and moments as plain JSON: all that the page shows."""

from collections.abc import Sequence

from p2pcats.app import (
    GameReport,
    GameSnapshot,
    Moment,
    Person,
    RoomSnapshot,
    Snapshot,
    Standing,
    proved,
)
from p2pcats.games import Game
from p2pcats.games.rules import Rules
from p2pcats.text import MAX_CHAT, listed
from p2pcats.ui import wording
from p2pcats.ui.phone.boards import board
from p2pcats.ui.phone.boards.choices import Json
from p2pcats.ui.phone.phones import TRUST

_CHAT_LINES = 100
_RETOLD_EVENTS = 60


def state(snapshot: Snapshot, me: Person) -> Json | None:
    """None while there is neither a waiting room nor a game to show."""
    room, game = snapshot.room, snapshot.game
    if game and game.people:
        particular = _game(game, me)
    elif room:
        particular = _room(room, me, snapshot)
    else:
        return None
    return {
        "me": me.name,
        "bot_plays": me.bot_plays,
        "standings": _standings(room.standings) if room and room.standings else None,
        "longest_chat": MAX_CHAT,
        # Lines with no speaker are the laptop's own notes, which may name its files.
        "chat": [
            {"number": n.number, "name": n.speaker, "text": n.text, "mine": n.speaker == me.name}
            for n in snapshot.log[-_CHAT_LINES:]
            if n.speaker
        ],
        **particular,
    }


def moment_json(game: GameSnapshot, moment: Moment, *, retell: bool) -> Json:
    """With `retell`, it is the first that a connection is sent, and brings the story so far."""
    view = moment.views[game.people[0]]
    events = view.events[-_RETOLD_EVENTS:] if retell else moment.events
    return {
        "board": board(game.game, view, game.names),
        "lines": [line for event in events for line in game.game.narrate(event, game.names)],
        "lesson": game.game.lesson(view, moment.events or view.events[-1:]),
        "paced": bool(moment.events) and not retell,
    }


def _about(game: Game, rules: Rules, players: int) -> Json:
    changes = rules.changes(players)
    return {
        "name": game.name,
        "title": game.title,
        "goal": game.goal,
        "house_rules": f"House rules: {'; '.join(changes)}." if changes else None,
        "rulebook": game.rulebook(rules),
    }


def _room(room: RoomSnapshot, me: Person, snapshot: Snapshot) -> Json:
    starting = snapshot.phase == "starting"
    return {
        "phase": "room",
        "game": _about(room.game, room.rules, max(len(room.members), room.game.players[0])),
        "game_id": None,
        "seats": room.seats,
        "players": [
            {
                "name": member.name,
                "kind": "bot" if member.bot else "phone" if member.phone else "person",
                "note": "you" if member.id == me.id else member.note,
            }
            for member in room.members
        ],
        "message": "The game is starting…" if starting else "The game starts from the laptop.",
        "words": room.words or None,
        "notices": [],
        "turn": None,
        "hints": False,
        "fairness": {"sound": True, "status": "Nothing has been dealt yet.", "checked": []},
        "why_fair": [TRUST, *wording.WHY_FAIR],
        "result": None,
    }


def _game(game: GameSnapshot, me: Person) -> Json:
    progress, report = game.progress, game.report
    cheated = report is not None and report.outcome.culprit is not None
    return {
        "phase": "result" if report else "game",
        "game": _about(game.game, game.rules, len(game.names)),
        "game_id": game.id.hex(),
        "seats": len(game.names),
        "players": [
            {
                "name": name,
                "note": _note(game, seat),
                "away": seat in game.away and seat not in (*game.people, *game.bot_plays),
                "picked": seat in progress.picked,
            }
            for seat, name in enumerate(game.names)
        ],
        "message": "A bot is playing for you." if me.bot_plays else _waiting_for(game),
        "words": game.words or None,
        "notices": [] if report else game.alerts[:2],
        "turn": game.turn.hex() if game.my_turn else None,
        "hints": game.hints,
        "fairness": {
            "sound": not cheated,
            "status": wording.headline(report.outcome, None)
            if report and cheated
            else wording.proof_status(progress.tally, len(progress.seats)),
            "checked": proved(progress.tally),
        },
        "why_fair": [TRUST, *wording.WHY_FAIR],
        "result": report and _result(report, me),
    }


def _note(game: GameSnapshot, seat: int) -> str | None:
    notes = {"left": game.left, "bot": game.bot_plays, "you": game.people, "away": game.away}
    return next((note for note, seats in notes.items() if seat in seats), None)


def _waiting_for(game: GameSnapshot) -> str:
    progress = game.progress
    if progress.dealing:
        return "Shuffling and dealing…"
    others = [game.names[seat] for seat in progress.awaited if seat not in game.people]
    return f"Waiting for {listed(others)}." if others else "One moment…"


def _result(report: GameReport, me: Person) -> Json:
    outcome = report.outcome
    fair, won = outcome.verdict == "fair", me.name in outcome.winners
    lines = [f"“{wording.BOAST}”" if won else None, report.forfeit or outcome.reason]
    return {
        "headline": wording.headline(outcome, me.name),
        "lines": [*filter(None, lines), *outcome.departures],
        "fair": fair,
        "won": won,
        "ranking": [
            {
                "place": None if place is None else place + 1,
                "name": name,
                "score": score,
                "you": name == me.name,
            }
            for place, name, score in (wording.places(outcome) if fair else ())
        ],
        "record": report.record and report.record.name,
    }


def _standings(standings: Sequence[Standing]) -> Json:
    return {
        "caption": "Tonight",
        "columns": ["Wins", "Games"],
        "rows": [{"name": each.name, "cells": [each.wins, each.games]} for each in standings],
    }
