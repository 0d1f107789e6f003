"""How a game stands or ended, as scripts and people are told."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from p2pcats.games.needs import Draw, Need, Random, Show, Shuffle
from p2pcats.table import messages
from p2pcats.table.dealer import ProofCounts
from p2pcats.table.messages import Body
from p2pcats.table.referee import Referee, Step
from p2pcats.text import counted, listed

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
        case messages.Play, _:
            return "a turn"
    return "the signing of the result"


def departure(number: int, step: Step, names: tuple[str, ...]) -> str:
    leavers = listed([names[seat] for seat in step.leavers])
    stayers = listed([names[message.seat] for message in step.messages])
    if step.asked is messages.Result:
        return (
            f"{stayers} closed the finished game without {leavers}'s signature. Its scores stand."
        )
    seen = step.asked in (messages.Chance, messages.Shares, messages.Reveal)
    return (
        f"{stayers} dropped {leavers} at step {number}, which is not cheating. That cancelled "
        f"{subject(step.asked, step.need)}{f', whose result {leavers} may have seen,' * seen} "
        "and the rest of that round."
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
    culprit: str | None = None
    #: For a cheat, where and how. For an unfinished game, what it lacks.
    reason: str | None = None

    @classmethod
    def of(cls, referee: Referee) -> Self:
        state, names = referee.dealer.state, referee.terms.names
        outcome = cls(
            "fair",
            referee.terms.game.name,
            referee.terms.game.title,
            names,
            state.scores(),
            tuple(names[seat] for seat in state.winners()),
            tuple(name for seat, name in enumerate(names) if seat not in state.seats),
            referee.digest.hex(),
            replace(referee.dealer.tally),
            tuple(
                departure(n, step, names) for n, step in enumerate(referee.steps) if step.leavers
            ),
        )
        now = subject(referee.request.body, state.need)
        if blame := referee.blame:
            for step in referee.steps[blame.step : blame.step + 1]:
                now = subject(step.asked, step.need)
            culprit = names[blame.seat]
            reason = f"{culprit} {blame.reason}."
            # A drop carries the number of its epoch's first step, whenever it was signed.
            if not (blame.evidence and blame.evidence.kind == messages.Drop.kind):
                reason = f"At step {blame.step}, {now}, {reason}"
            return replace(outcome, verdict="cheated", winners=(), culprit=culprit, reason=reason)
        if not referee.finished:
            missing = listed([names[seat] for seat in referee.awaited()])
            reason = (
                f"It stops at step {len(referee.steps)}, {now}, with no signature from {missing}."
            )
            return replace(outcome, verdict="unfinished", reason=reason)
        return outcome

    def as_json(self) -> dict[str, Any]:
        fields = ["game", "players", "scores", "winners", "dropped", "digest", "verdict"]
        return {name: getattr(self, name) for name in fields} | {
            name: value for name in ("culprit", "reason") if (value := getattr(self, name))
        }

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
        (tally.shuffles, "shuffle", "every player shuffled every deck, and no card changed"),
        (tally.hidden, "hidden draw", "the next card each time, for its holder's eyes only"),
        (tally.shown, "shown card", "each was the very card that had been dealt"),
        (tally.draws, "random draw", "nobody could steer a lot, roll, ball or tile"),
        (tally.committed, "committed play", "none was changed after another was seen"),
        (tally.moves, "move", "each was legal and in turn, and the scores follow from them"),
    ]
    return [f"{counted(count, noun)}: {claim}." for count, noun, claim in claims if count]
