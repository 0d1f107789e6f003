"""The first screen of all."""

from p2pcats.text import MAX_NAME
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.dialogs import InputDialog


class Welcome(InputDialog):
    def __init__(self, usual_name: str) -> None:
        super().__init__(
            "p2pcats",
            [(theme.BOLD, "Hello! What is your name?")],
            "The other players will see it.",
            f"Or just press Enter to be {usual_name}.",
            limit=MAX_NAME,
        )
