"""Format 1's compatibility test. If it fails, mend the code: the samples never change."""

import json
import re
from pathlib import Path

import pytest

from p2pcats.table.record import read_record, write_record
from tests.protocol.agreement import agreed_verdict
from tests.table.remembered import remembered_proofs

PROTOCOL = Path(__file__).parents[2] / "protocol"
EXPECTED = {
    name: fields
    for listing in sorted(PROTOCOL.glob("samples/expected*.json"))
    for name, fields in json.loads(listing.read_bytes()).items()
}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_keeps_its_verdict_and_is_written_back_the_same(name):
    record = (PROTOCOL / "samples" / name).read_bytes()
    with remembered_proofs():
        verdict = agreed_verdict(record)
        # Later releases may add fields.
        assert {field: verdict[field] for field in EXPECTED[name]} == EXPECTED[name]
        if EXPECTED[name]["verdict"] != "damaged":
            assert write_record(read_record(record)) == record


def test_the_specification_lists_every_sample_with_its_verdict():
    page = (PROTOCOL / "record.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `(\S+\.p2pcats)` \| (\w+) \|", page, re.MULTILINE))
    assert listed == {name: fields["verdict"] for name, fields in EXPECTED.items()}
    assert set(listed) == {path.name for path in PROTOCOL.glob("samples/*.p2pcats")}
