"""Changing the house rules in a waiting room, one rule at a time."""

from collections.abc import Callable
from functools import partial

from p2pcats.games.rules import MAX_TYPED_RULE, HouseRule, Rules
from p2pcats.ui.tui.widgets import theme
from p2pcats.ui.tui.widgets.canvas import Canvas
from p2pcats.ui.tui.widgets.dialogs import Dialog, InputDialog, draw_choice
from p2pcats.ui.tui.widgets.keys import KeyBinding, up_down
from p2pcats.ui.tui.widgets.spans import padded, wrapped

_LABEL = 20
_VALUE = 37
_MOST_LINES = 8


class RulesEditor(Dialog[None]):
    """`apply` is given each change at once, and may refuse it with a `Problem`."""

    def __init__(self, rules: Rules, apply: Callable[[Rules], None]) -> None:
        super().__init__(
            "House rules", "Everyone sees these, and they are remembered for next time."
        )
        self._rules = rules
        self._apply = apply
        self._at = 0

    def keys(self) -> list[KeyBinding]:
        rule = self._rules.editable()[self._at]
        return [
            *up_down("choose", self._step),
            KeyBinding("enter", "change", partial(self._ask, self._at)),
            KeyBinding("s", "standard", partial(self._change, rule, "standard")),
            KeyBinding("escape q", "done", partial(self.finish, None)),
        ]

    def _step(self, by: int) -> None:
        self._at = (self._at + by) % len(self._rules.editable())

    async def _ask(self, number: int) -> None:
        self._at, rule = number, self._rules.editable()[number]
        await self.terminal.show(_RuleInput(rule, partial(self._change, rule)))

    def _change(self, rule: HouseRule, typed: str) -> None:
        edited = self._rules.edited(rule.key, typed)
        self._apply(edited)
        self._rules = edited

    def draw(self, canvas: Canvas) -> None:
        lines = [
            (number, f"{padded('' if row else rule.label, _LABEL)} {value}", not row)
            for number, rule in enumerate(self._rules.editable())
            for row, value in enumerate(wrapped(rule.value, _VALUE)[:_MOST_LINES])
        ]
        room = self._open(canvas, len(lines))
        for y, (number, text, first) in enumerate(lines):
            row = room.part(0, y, rows=1)
            row.on_click(partial(self._ask, number))
            draw_choice(row, text, chosen=first and number == self._at)


class _RuleInput(InputDialog):
    """Stays open when what was typed is refused, so that it can be corrected."""

    def __init__(self, rule: HouseRule, change: Callable[[str], None]) -> None:
        now = [(theme.BOLD, f"Now: {rule.value}")]
        super().__init__(rule.label, now, "", rule.how, "", limit=MAX_TYPED_RULE)
        self._change = change

    def finish(self, answer: str | None) -> None:
        if answer:
            self._change(answer)
        super().finish(answer)
