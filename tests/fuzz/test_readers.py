"""The fuzzer's targets, under a seeded and short Hypothesis run."""

import msgpack
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.fuzz.targets import TARGETS, moments

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.integers(-2, 6)
    | st.floats()
    | st.text(max_size=25)
    | st.sampled_from([b"", bytes(32), bytes(64), b"\1" + bytes(31)]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)
# How many bytes come before the MessagePack, in the targets that read it.
OFFSETS = {"signed-payload": 1, "signed-body": 1, "packet": 0, "notice": 2, "terms": 0}
quickly = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(scope="module")
def seeds():
    return {name: target.seeds() for name, target in TARGETS.items()}


@pytest.mark.parametrize("name", TARGETS)
@quickly
@given(data=st.data())
def test_edited_bytes_cause_only_our_own_errors(name, seeds, data):
    edited = data.draw(st.sampled_from(seeds[name]))
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(edited)))
        patch = data.draw(st.binary(max_size=4))
        length = data.draw(st.sampled_from([len(patch), len(patch), 0, 1, len(edited)]))
        edited = edited[:start] + patch + edited[start + length :]
    TARGETS[name].read(edited)


@pytest.mark.parametrize("name", OFFSETS)
@quickly
@given(data=st.data())
def test_a_field_of_any_other_type_or_value_causes_only_our_own_errors(name, seeds, data):
    def changed(value):
        if not isinstance(value, list | dict) or not value or not data.draw(st.integers(0, 5)):
            return data.draw(VALUES)
        key = data.draw(st.sampled_from([*value] if isinstance(value, dict) else range(len(value))))
        value[key] = changed(value[key])
        return value

    seed, offset = data.draw(st.sampled_from(seeds[name])), OFFSETS[name]
    TARGETS[name].read(seed[:offset] + msgpack.packb(changed(msgpack.unpackb(seed[offset:]))))


def test_the_seeds_reach_every_kind_of_message():
    kinds = {moment.payload.kind for moment in moments()}
    assert kinds == {
        "key",
        "shuffle",
        "shares",
        "random",
        "move",
        "commit",
        "reveal",
        "result",
        "drop",
    }
