"""The specification's verifier follows games that p2pcats plays, wherever a drop falls."""

import ast
import random
from pathlib import Path

import pytest

from p2pcats.games.happy import Reshuffled
from p2pcats.games.needs import Draw, Show, Shuffle
from p2pcats.games.trophy import Knock
from p2pcats.table import messages
from p2pcats.table.record import sealed, write_record
from p2pcats.table.wire import framed
from tests.protocol.agreement import agreed_verdict
from tests.table.remembered import remembered_proofs
from tests.tables import Table

# With this seed, the game of Happy Cats passes through each of these moments.
SEED = 1
DROPS = {
    "happy": {
        "at the lots": lambda state, body: body is messages.Chance,
        "at the colour cards": lambda state, body: isinstance(state.need, Draw),
        "with balls on the table": lambda state, body: body is messages.Reveal and state.table,
        "while a cat chooses": lambda state, body: state.drawn and state.takers,
        "with the mouse": lambda state, body: state.mouse == 2,
        "at a reshuffle": lambda state, body: isinstance(state.need, Shuffle) and state.discards,
        "at the showing": lambda state, body: isinstance(state.need, Show),
        "at the result": lambda state, body: body is messages.Result,
    },
    "trophy": {"at the showing": lambda state, body: isinstance(state.need, Show)},
}


def dropped(table, moment, leavers):
    referee, node = table.referee, table.nodes[0]
    table.run(until=lambda: moment(referee.dealer.state, referee.request.body))
    assert not referee.over
    drops = [s.drop(referee, leavers) for n, s in node.seats.items() if n not in leavers]
    for drop in drops:
        referee.receive(drop)
    assert referee.steps[-1].leavers == leavers
    return table.run()


@pytest.mark.parametrize(("game", "when"), [(g, when) for g in DROPS for when in DROPS[g]])
def test_both_verifiers_go_on_alike_after_a_drop(game, when):
    rng = random.Random(0)

    def choose(view):
        """Cats are listed last, and use up the pile."""
        if any(isinstance(event, Reshuffled) for event in view.history) or rng.random() < 0.4:
            return rng.choice(view.legal_moves)
        return view.legal_moves[-1]

    with remembered_proofs():
        table = dropped(Table.together(game, 3, SEED, choose), DROPS[game][when], (2,))
        assert agreed_verdict(write_record(table.referee))["verdict"] == "fair"


def test_both_verifiers_forget_a_move_that_no_stayer_had_seen_on_signing():
    with remembered_proofs():
        table = Table.together("trophy", 3, SEED, starter=2)
        referee, seats = table.referee, table.nodes[0].seats
        table.run(until=lambda: referee.request.body is messages.PlayedMove)
        late = [seats[2].choose(referee, Knock()), *(seats[n].drop(referee, (2,)) for n in (0, 1))]
        as_it_came = sealed(write_record(referee)[:-32] + framed(m.signed.raw for m in late))
        assert all(referee.receive(message) for message in late)
        assert late[0] not in referee.since(0)
        assert agreed_verdict(as_it_came) == agreed_verdict(write_record(referee))
        assert agreed_verdict(as_it_came)["dropped"] == ["Cy"]


def test_the_second_verifier_imports_nothing_of_ours():
    imported = {
        (getattr(node, "module", None) or alias.name).partition(".")[0]
        for path in Path(__file__).with_name("verifier").glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    assert "nacl" in imported
    assert not imported & {"p2pcats", "tests"}
