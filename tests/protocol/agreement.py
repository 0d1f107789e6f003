"""Both verifiers' verdicts on a record, in one form."""

import json

from p2pcats.table.outcome import Outcome
from p2pcats.table.record import Damaged, read_record
from tests.protocol.verifier.log import verify


def as_verified(outcome):
    fields = json.loads(json.dumps(outcome.as_json()))
    fields.pop("reason", None)
    return fields


def our_verdict(record):
    try:
        return as_verified(Outcome.of(read_record(record)))
    except Damaged:
        return {"verdict": "damaged"}


def agreed_verdict(record):
    ours = our_verdict(record)
    assert verify(record) == ours
    return ours
