"""How a game stands or ended, as scripts and people are told."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from p2pcats.games.needs import Draw, Need, Random, Show, Shuffle
from p2pcats.table import messages
from p2pcats.table.conflict import Conflict
from p2pcats.table.dealer import ProofCounts
from p2pcats.table.messages import Body
from p2pcats.table.referee import Referee, Step
from p2pcats.table.terms import Terms, fingerprint
from p2pcats.text import counted, listed, listed_seats

_CHANCES = {
    "first player": "the lots for who starts",
    "die": "a roll of the die",
    "bag": "a draw from the bag",
    "tiles": "the shuffle of the tiles",
}


def subject(asked: type[Body], need: Need | None) -> str:
    """What a step is about, in a player's words."""
    match asked, need:
        case messages.Key, _:
            return "the agreement to the terms"
        case _, Shuffle(deck):
            return f"a shuffle of the {deck}"
        case _, Draw(deck):
            return f"a deal from the {deck}"
        case _, Show(deck):
            return f"the showing of the {deck}"
        case _, Random(purpose):
            return _CHANCES.get(purpose, purpose)
        case messages.Commit, _:
            return "the secret choice of cards"
        case messages.Reveal, _:
            return "the turning over of the chosen cards"
        case messages.PlayedMove, _:
            return "a turn"
    return "the signing of the result"


def departure(number: int, step: Step, terms: Terms) -> str:
    leavers = listed_seats(terms.names, step.leavers)
    stayers = listed([terms.names[message.seat] for message in step.messages])
    if step.asked is messages.Result:
        return (
            f"{stayers} closed the finished game without {leavers}'s signature. Its scores stand."
        )
    # Whoever speaks last in such a step learns its result first. The log forgets who had spoken.
    seen = step.asked in (messages.Chance, messages.Shares, messages.Reveal)
    alone = len({terms.players[message.seat].link for message in step.messages}) == 1
    return (
        f"{stayers} dropped {leavers} at step {number}, which is not cheating. That cancelled "
        f"{subject(step.asked, step.need)}{', whose result any player may have seen,' * seen} "
        "and any round in progress."
        + " Those who stayed were all on one laptop, so that laptop decided it alone."
        * alone
    )


def accusation(referee: Referee, seat: int, deed: str) -> str:
    """Until step 0 is complete, the names are only the opener's word, and may be anybody's."""
    if referee.steps:
        return f"{referee.terms.identify(seat)} {deed}."
    key = fingerprint(referee.terms.players[seat].key)
    return f"Seat {seat + 1} (key {key}) {deed}. Not all had signed yet, so names prove nothing."


def two_stories(terms: Terms, conflict: Conflict) -> str:
    """What to tell people of a conflict that the referee could no longer act on."""
    return (
        f"{terms.identify(conflict.seat)} cheated: that key {conflict.reason}. Another laptop may "
        "hold a different game from this one. `p2pcats verify` on both records checks that."
    )


@dataclass(frozen=True)
class Outcome:
    verdict: Literal["fair", "cheated", "unfinished"]
    game: str
    title: str
    players: tuple[str, ...]
    scores: tuple[int | None, ...]
    winners: tuple[str, ...]
    dropped: tuple[str, ...]
    digest: str
    tally: ProofCounts
    #: A sentence for each drop.
    departures: tuple[str, ...]
    #: For a cheat: the name, the seat and the key's fingerprint.
    culprit: str | None = None
    culprit_seat: int | None = None
    culprit_key: str | None = None
    #: What a headline may call the cheat: the name, but only if everyone had agreed to the names.
    accused: str | None = None
    #: For a cheat, who (by seat and key), where and how. For an unfinished game, what it lacks.
    reason: str | None = None

    @classmethod
    def of(cls, referee: Referee) -> Self:
        state, terms, names = referee.dealer.state, referee.terms, referee.terms.names
        outcome = cls(
            "fair",
            terms.game.name,
            terms.game.title,
            names,
            state.scores(),
            tuple(names[seat] for seat in state.winners()),
            tuple(name for seat, name in enumerate(names) if seat not in state.seats),
            referee.digest.hex(),
            replace(referee.dealer.tally),
            tuple(
                departure(n, step, terms) for n, step in enumerate(referee.steps) if step.leavers
            ),
        )
        now = subject(referee.request.body, state.need)
        if blame := referee.blame:
            for step in referee.steps[blame.step : blame.step + 1]:
                now = subject(step.asked, step.need)
            reason = accusation(referee, blame.seat, blame.reason)
            # A drop carries the number of its epoch's first step, whenever it was signed.
            if not (blame.evidence and blame.evidence.kind == messages.Drop.kind):
                reason = f"At step {blame.step}, {now}, {reason}"
            return outcome.blaming(referee, blame.seat, reason)
        if not referee.finished:
            missing = listed_seats(names, referee.awaited())
            reason = (
                f"It stops at step {len(referee.steps)}, {now}, with no signature from {missing}."
            )
            return replace(outcome, verdict="unfinished", reason=reason)
        return outcome

    def blaming(self, referee: Referee, seat: int, reason: str) -> Self:
        terms = referee.terms
        return replace(
            self,
            verdict="cheated",
            winners=(),
            culprit=terms.names[seat],
            culprit_seat=seat,
            culprit_key=fingerprint(terms.players[seat].key),
            accused=terms.names[seat] if referee.steps else f"The key in seat {seat + 1}",
            reason=reason,
        )

    def as_json(self) -> dict[str, Any]:
        fields = ["game", "players", "scores", "winners", "dropped", "digest", "verdict"]
        fields += ["culprit", "culprit_seat", "culprit_key", "reason"]
        return {name: value for name in fields if (value := getattr(self, name)) is not None}

    def standings(self) -> list[str]:
        """The scores and the winners, in sentences."""
        scores = [
            f"{name} was dropped" if score is None else f"{score} for {name}"
            for name, score in zip(self.players, self.scores, strict=True)
        ]
        lines = [f"{'Scores' if self.winners else 'Scores so far'}: {', '.join(scores)}."]
        if self.winners:
            lines.append(
                f"{listed(self.winners)} {'share the win' if self.winners[1:] else 'wins'}!"
            )
        return lines


def proved(tally: ProofCounts) -> list[str]:
    """What the log proves, in sentences."""
    claims = [
        (
            tally.shuffles,
            "shuffle",
            "every player shuffled each deck they used, and no card changed",
        ),
        (
            tally.hidden,
            "hidden draw",
            "the next card each time, for its holder's laptop alone",
        ),
        (tally.shown, "shown card", "each was the very card that had been dealt"),
        (
            tally.draws,
            "random draw",
            "pure chance, if even one laptop was honest",
        ),
        (tally.committed, "committed play", "none was changed after another was seen"),
        (tally.moves, "move", "each was checked against the rules, and the scores follow"),
    ]
    return [f"{counted(count, noun)}: {claim}." for count, noun, claim in claims if count]
