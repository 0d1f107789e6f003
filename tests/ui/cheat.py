"""`p2pcats`, except that its seats sign a false shuffle."""

from msgspec.structs import replace

from p2pcats.app.game import worker
from p2pcats.cli import main
from p2pcats.table import messages
from tests.cheats.dishonest import forger


def forge(seat, referee, mix):
    first, second, rest = mix.deck[:64], mix.deck[64:128], mix.deck[128:]
    return replace(mix, deck=second + first + rest)


if __name__ == "__main__":
    worker.Seat = forger(messages.Mix, forge)
    main()
