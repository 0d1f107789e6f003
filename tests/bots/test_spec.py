from pathlib import Path

import pytest

from p2pcats import Bot
from p2pcats.bots.plugins.spec import arguments, split
from p2pcats.errors import Problem


class Tuned(Bot):
    def __init__(
        self,
        depth: int = 1,
        time: float | None = 0.5,
        label: str = "",
        model: Path | None = None,
        bold=False,
        weight=1,
        anything=None,
    ):
        pass


class Needy(Bot):
    def __init__(self, model, **rest):
        pass


@pytest.mark.parametrize(
    ("spec", "target", "options"),
    [
        ("greedy", "greedy", {}),
        ("search:time=0.5:max-depth=2", "search", {"time": "0.5", "max_depth": "2"}),
        (r"C:\x\bot.py:depth=2", r"C:\x\bot.py", {"depth": "2"}),
        (r"mine:model=D:\a=b.py", "mine", {"model": r"D:\a=b.py"}),
    ],
)
def test_a_spec_splits_only_before_an_option(spec, target, options):
    assert split(spec) == (target, options)


@pytest.mark.parametrize("spec", ["", ":a=1", "search:0.5", "search:time", "a:b=1:b=2"])
def test_a_garbled_spec_is_refused(spec):
    with pytest.raises(Problem, match=r"NAME:key=value|twice"):
        split(spec)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("depth", "3", 3),
        ("time", "2", 2.0),
        ("time", "none", None),
        ("label", "007", "007"),
        ("model", "a.npy", Path("a.npy")),
        ("bold", "No", False),
        ("weight", "0.5", 0.5),
        ("anything", "1", 1),
        ("anything", "true", True),
        ("anything", "x", "x"),
    ],
)
def test_an_option_takes_the_type_of_its_annotation_or_default(key, text, value):
    converted = arguments("tuned", Tuned, {key: text})[key]
    assert (converted, type(converted)) == (value, type(value))


@pytest.mark.parametrize(
    ("bot", "options", "complaint"),
    [
        (Tuned, {"depth": "1.5"}, "depth must be a whole number, not '1.5'"),
        (Tuned, {"bold": "maybe"}, "bold must be true or false"),
        (Tuned, {"dept": "1"}, "no option 'dept'; it takes depth, time"),
        (Bot, {"depth": "1"}, "it takes none"),
        (Needy, {"other": "1"}, "needs the option model"),
    ],
)
def test_a_bad_option_is_named(bot, options, complaint):
    with pytest.raises(Problem, match=complaint):
        arguments("it", bot, options)
