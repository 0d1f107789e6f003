"""The parts of the outside world that a client uses. A simulation gives it others."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from p2pcats.app.game.bots import BotPool
from p2pcats.net.discovery import Discovery

if TYPE_CHECKING:
    from p2pcats.net.endpoint import Endpoint


@dataclass(frozen=True)
class System:
    discovery: type[Discovery] = Discovery
    #: None is the real one, which is not imported until it is needed.
    endpoint: "type[Endpoint] | None" = None
    bot_pool: type[BotPool] = BotPool
