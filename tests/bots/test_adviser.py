import random

import psutil

from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.builtin.search import suggest
from p2pcats.bots.process.adviser import Adviser
from p2pcats.games import GAMES


def test_search_advises_from_one_process_which_is_replaced_if_it_dies(tmp_path):
    matches = (GAMES["trophy"].match(2, random.Random(seed)) for seed in range(50))
    views = (match.view(match.turn) for match in matches)
    view = next(view for view in views if suggest(view, 0) != greedy_move(view))
    before, adviser = set(psutil.Process().children()), Adviser(tmp_path / "logs" / "bots.log")

    def started():
        children = set(psutil.Process().children()) - before
        return {child for child in children if "BotServer" in " ".join(child.cmdline())}

    try:
        assert not started()
        assert adviser.suggest(view, 0) == adviser.suggest(view, 0) == suggest(view, 0)
        (first,) = started()
        first.kill()
        assert adviser.suggest(view, 0) == greedy_move(view)
        assert adviser.suggest(view, 0) == suggest(view, 0)
        (second,) = started() - {first}
    finally:
        adviser.close()
    second.wait(60)
    assert adviser.suggest(view, 0) == greedy_move(view) and not started()
