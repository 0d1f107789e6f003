import subprocess
import sys
from contextlib import closing

import pytest

from p2pcats.bots.builtin.opponents import OPPONENTS
from p2pcats.bots.process.table_bot import TableBot
from p2pcats.text import clean


def test_the_cats_fit_any_screen():
    assert [cat.level for cat in OPPONENTS] == [1, 2, 3, 4, 5]
    assert len({cat.name for cat in OPPONENTS}) == len({cat.face for cat in OPPONENTS}) == 5
    for cat in OPPONENTS:
        assert cat.face.isascii() and len(cat.face) == 7 and clean(cat.name) == cat.name


@pytest.mark.parametrize(("spec", "name"), [(OPPONENTS[1].spec, "Biscuit"), ("search", "search")])
def test_a_level_takes_its_cats_name_at_a_table(tmp_path, spec, name):
    places = {"plugins": tmp_path, "log": tmp_path / "log"}
    with closing(TableBot(spec, game="happy", players=2, move_time=5, **places)) as bot:
        bot.start()
        assert bot.name == name


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("opponents", "p2pcats.games"), ("plugin", "numpy"), ("review", "numpy")],
)
def test_imports_stay_light(module, unwanted):
    code = f"import sys, p2pcats.bots.builtin.{module}; assert {unwanted!r} not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
