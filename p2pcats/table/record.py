"""The record: a game's log in a file. It holds no secrets."""

import hashlib
from collections.abc import Callable

from p2pcats.errors import Problem
from p2pcats.progress import OnProgress, ignore_progress
from p2pcats.table.messages import SIGNATURE, Message
from p2pcats.table.referee import Referee
from p2pcats.table.terms import BadTerms, Terms
from p2pcats.table.wire import Malformed, framed, unframed

MAGIC = b"p2pcats record\n"
FORMAT = 1
MAX_RECORD = 64 * 2**20
_HEADER = len(MAGIC) + 2
_CHECKSUM = 32


class Damaged(Problem):
    """A file that is not a record as some player's program wrote it. Nobody is to blame."""


def write_record(referee: Referee) -> bytes:
    entries = [referee.terms.raw, *(message.signed.raw for message in referee.since(0))]
    return sealed(MAGIC + FORMAT.to_bytes(2, "big") + framed(entries))


def sealed(content: bytes) -> bytes:
    return content + hashlib.sha256(content).digest()


def read_record(
    data: bytes,
    on_step: Callable[[Referee], None] = lambda _: None,
    on_progress: OnProgress = ignore_progress,
) -> Referee:
    """Check the checksum, then every signature, then the game. Return its referee."""
    terms, log = _signed_log(data, on_progress)
    # Progress is in bytes checked, which follow the cost far better than messages do.
    done = len(data) - sum(len(message.signed.payload) for message in log)
    referee = Referee(terms)
    for number, message in enumerate(log, 1):
        head = referee.heads[-1]
        if not referee.receive(message, vouched=True):
            raise Damaged(f"message {number} does not follow from those before it")
        if referee.heads[-1] != head:
            on_step(referee)
        done += len(message.signed.payload)
        on_progress(done, len(data))
    return referee


def _signed_log(data: bytes, on_progress: OnProgress) -> tuple[Terms, list[Message]]:
    if len(data) > MAX_RECORD:
        raise Damaged(f"it is larger than {MAX_RECORD // 2**20} MiB, the limit for a record")
    if not data.startswith(MAGIC):
        raise Damaged("it does not begin as a p2pcats record does")
    content = data[:-_CHECKSUM]
    if len(content) < _HEADER or sealed(content) != data:
        raise Damaged("its checksum is wrong, so it was changed or cut short")
    version = int.from_bytes(content[len(MAGIC) : _HEADER], "big")
    if version > FORMAT:
        raise Problem(f"This record has format {version}. Upgrade p2pcats to read it.")
    if version < FORMAT:
        raise Damaged(f"there has never been a format {version}")
    log: list[Message] = []
    try:
        entries = unframed(content[_HEADER:])
        terms = Terms(next(entries, b""))
        for raw in entries:
            message = Message.read(raw)
            if message.table != terms.id:
                raise Damaged(f"message {len(log) + 1} was not signed for these terms")
            if message.seat >= len(terms.players) or not message.is_from(
                terms.players[message.seat].key
            ):
                raise Damaged(f"message {len(log) + 1} has a bad signature")
            log.append(message)
            on_progress(len(log) * SIGNATURE, len(data))
    except BadTerms as problem:
        raise Damaged(str(problem)) from None
    except Malformed:
        raise Damaged(f"message {len(log) + 1} cannot be read") from None
    return terms, log
