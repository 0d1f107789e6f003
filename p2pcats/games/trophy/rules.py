"""The house rules of Cat Ass Trophy."""

from dataclasses import dataclass
from typing import Any, Self

from p2pcats.games.rules import HouseRule, Rules, section, typed_number, whole_number
from p2pcats.text import counted

_MOST = {"rounds": 100, "turn_limit": 1000}


@dataclass(frozen=True)
class TrophyRules(Rules):
    rounds: int | None = None  # one per player
    turn_limit: int = 200

    @classmethod
    def read(cls, written: object, /) -> Self:
        table = section(written, "trophy", _MOST)
        return cls(**{k: whole_number(v, f"trophy.{k}", 1, _MOST[k]) for k, v in table.items()})

    def spelled(self, players: int) -> dict[str, Any]:
        return {"rounds": self.rounds or players, "turn_limit": self.turn_limit}

    def changes(self, players: int) -> list[str]:
        changes = [counted(self.rounds, "round")] if self.rounds and self.rounds != players else []
        if self.turn_limit != TrophyRules.turn_limit:
            changes.append(f"at most {counted(self.turn_limit, 'turn')} a round")
        return changes

    def check(self, players: int) -> None:
        """Any number can play by any of these rules."""

    def written(self) -> dict[str, Any]:
        return {"turn_limit": self.turn_limit} | ({"rounds": self.rounds} if self.rounds else {})

    def editable(self) -> list[HouseRule]:
        rounds = f"Type how many rounds to play, from 1 to {_MOST['rounds']}."
        turns = f"Type how many turns a round may last, from 1 to {_MOST['turn_limit']}."
        return [
            HouseRule("rounds", "Rounds", str(self.rounds or "one for each player"), rounds),
            HouseRule("turn_limit", "Turn limit", f"{self.turn_limit} a round", turns),
        ]

    def _typed(self, key: str, typed: str) -> int:
        return typed_number(typed, f"The {key.replace('_', ' ')}", 1, _MOST[key])
