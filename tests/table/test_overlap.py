import pytest

from p2pcats import fair
from p2pcats.fair import parallel
from p2pcats.table import messages
from p2pcats.table.messages import Message
from p2pcats.table.overlap import next_shuffle
from p2pcats.table.seat import Seat
from tests.cheats.dishonest import paused, resigned, seat_of, shuffled, tell
from tests.fair import hostile


@pytest.fixture
def table():
    """Seat 0 is about to shuffle the four colour cards, and seat 1 is next."""
    return paused("happy", messages.Mix)


@pytest.fixture
def shuffles(monkeypatch):
    """The context of each shuffle made. Work that could overlap always does, and ends first."""
    contexts, shuffle = [], fair.shuffle

    def counted(context, *rest):
        contexts.append(context)
        return shuffle(context, *rest)

    def alongside(work, optional):
        if optional:
            optional()
        return work()

    monkeypatch.setattr(fair, "shuffle", counted)
    monkeypatch.setattr(fair, "alongside", alongside)
    return contexts


def test_the_next_shuffle_is_made_during_the_check_and_is_the_same(table, shuffles):
    node, seat = table.nodes[1], seat_of(table, 1)
    tell(table, 1, seat_of(table, 0).speak(table.referee), sender=0)
    assert shuffles[1:] == [node.referee.context(1)]
    early = seat.speak(node.referee)
    assert len(shuffles) == 2
    assert early == Seat(1, seat.identity, seat._secret).speak(node.referee)


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize(
    "tamper",
    [
        lambda deck: hostile.point_moved(deck, 0),
        lambda deck: hostile.point_moved(deck, 0, hostile.ORDER_2),
        lambda deck: deck[:-1],
    ],
    ids=["changed", "outside the group", "short"],
)
def test_nothing_is_signed_on_top_of_a_false_shuffle(table, monkeypatch, cores, tamper):
    monkeypatch.setattr(parallel, "CORES", cores)
    cheat, node = seat_of(table, 0), table.nodes[1]
    true = shuffled(cheat, table.referee)
    false = cheat.sign(table.referee, messages.Mix(tamper(true.deck), true.proof))
    saved = len(table.disks[1])
    tell(table, 1, false, sender=0)
    assert not node.advance()
    node.flush()
    assert node.referee.blame.seat == 0
    assert table.disks[1][saved:] == [b"m" + false.signed.raw]


def test_only_the_awaited_shuffle_starts_any_work(table):
    referee, first = table.nodes[1].referee, seat_of(table, 0)
    true = first.speak(referee)
    assert next_shuffle(referee, true, table.nodes[1].seats)
    assert not next_shuffle(referee, true, table.nodes[2].seats)
    for message in [
        Message.read(bytes(64) + true.signed.payload),
        resigned(first, true, table=bytes(32)),
        resigned(first, true, parent=bytes(32)),
        resigned(first, true, epoch=1),
        resigned(first, true, step=true.step + 1),
        resigned(first, true, kind="move"),
        resigned(seat_of(table, 1), true, seat=1),
    ]:
        assert not next_shuffle(referee, message, table.nodes[1].seats | table.nodes[2].seats)
