"""The five cats that people play against. The first screen reads this, so it imports nothing."""

from collections.abc import Mapping

from msgspec import Struct


class Opponent(Struct, frozen=True):
    level: int
    name: str
    #: One line of ASCII, seven characters wide.
    face: str
    description: str

    @property
    def spec(self) -> str:
        """The BOT that seats this cat."""
        return f"search:level={self.level}"


OPPONENTS = (
    Opponent(1, "Pip", "(=o.o=)", "a kitten, still learning"),
    Opponent(2, "Biscuit", "(=^.^=)", "playful, and easily distracted"),
    Opponent(3, "Marmalade", "(=-.o=)", "clever, when awake"),
    Opponent(4, "Duchess", "(=u.u=)", "rarely puts a paw wrong"),
    Opponent(5, "Shadow", "(=>.<=)", "thinks ahead, and shows no mercy"),
)


def opponent_for(bot: str, options: Mapping[str, str]) -> Opponent | None:
    """The cat that a bot's name and options ask for, if any."""
    level = options.get("level", "").strip().lstrip("+0") if bot == "search" else None
    return next((cat for cat in OPPONENTS if str(cat.level) == level), None)
