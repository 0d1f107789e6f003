"""The web server.

GET  /, /FILE      the page, which holds nothing of any table
POST /invitation   a link's token or a code, answered with what it is an invitation to
POST /seat         a link's token and a name, answered with the seat's own token
GET  /socket       a WebSocket, whose first message must hold a seat's token
"""

import asyncio
import contextlib
import logging
from collections.abc import Iterable
from importlib import resources
from pathlib import PurePath
from typing import TYPE_CHECKING, TypeVar

import msgspec
from aiohttp import WSMsgType, web
from aiohttp.http_exceptions import HttpProcessingError

from p2pcats.app import TokenBucket
from p2pcats.errors import Problem
from p2pcats.ui.phone import guards, messages
from p2pcats.ui.phone.boards.choices import Json
from p2pcats.ui.phone.invitations import NotInvited
from p2pcats.ui.phone.listener import Listener
from p2pcats.ui.phone.messages import CloseCode
from p2pcats.ui.phone.seat import PhoneConnection, PhoneSeat

if TYPE_CHECKING:
    from p2pcats.ui.phone.phones import Phones

T = TypeVar("T")

#: The page sends something every two seconds.
SILENCE_SECONDS = 7.0
MESSAGES_PER_SECOND = 20
MESSAGE_BURST = 60
_CLOSING_SECONDS = 1.0
# Not `mimetypes`, which on Windows reads a registry that often calls JavaScript plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

logger = logging.getLogger(__name__)
# aiohttp answers a malformed request itself, and would log the stranger's bytes as well.
logger.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


class PhoneServer:
    listener: Listener

    def __init__(self, phones: "Phones") -> None:
        self._phones = phones
        folder = resources.files(__package__) / "static"
        self._files = {file.name: file.read_bytes() for file in folder.iterdir()}
        app = web.Application(middlewares=[guards.guard()], client_max_size=messages.MAX_BYTES)
        app.on_response_prepare.append(guards.add_headers)
        app.router.add_post("/invitation", self._invitation)
        app.router.add_post("/seat", self._seat)
        app.router.add_get("/socket", self._socket, allow_head=False)
        app.router.add_get("/{name:[a-z.]*}", self._file)
        self._runner = web.AppRunner(
            app,
            logger=logger,
            access_log=None,
            # Shorter than the listener's deadline, so that it seldom cuts a request off.
            keepalive_timeout=1,
            auto_decompress=False,
            shutdown_timeout=_CLOSING_SECONDS,
        )

    async def open(self, interface: str | None, ports: Iterable[int]) -> None:
        await self._runner.setup()
        assert self._runner.server
        self.listener = Listener(self._runner.server)
        await self.listener.open(interface, ports)

    async def close(self) -> None:
        """Sockets that have been told to end get a moment to say why."""
        try:
            await self._runner.cleanup()
        finally:
            self.listener.close()

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        kind = _TYPES.get(PurePath(name).suffix)
        if name not in self._files or not kind:
            raise web.HTTPNotFound(text="There is no such page. Scan the code on the laptop.")
        return web.Response(body=self._files[name], content_type=kind, charset="utf-8")

    async def _invitation(self, request: web.Request) -> web.Response:
        asked = await _body(request, messages.AskInvitation)
        return web.json_response(self._phones.describe(asked.link, asked.code))

    async def _seat(self, request: web.Request) -> web.Response:
        asked = await _body(request, messages.AskSeat)
        return web.json_response({"token": self._phones.admit(asked.link, asked.name)})

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=_CLOSING_SECONDS,
            receive_timeout=SILENCE_SECONDS,
            max_msg_size=messages.MAX_BYTES,
            compress=False,
            autoping=False,
        )
        await socket.prepare(request)
        code, reason = CloseCode.TRY_AGAIN, ""
        try:
            seat = self._phones.seat_with(
                messages.decode(await _receive(socket), messages.Hello).token
            )
            self.listener.keep(request.transport)
            code, reason = await _serve(seat, socket)
        except NotInvited as refusal:
            code, reason = CloseCode.NO_SEAT, str(refusal)
        except messages.BadMessage:
            code, reason = CloseCode.BAD_MESSAGE, "The first message must hold a seat's token."
        except (ConnectionError, TimeoutError):
            pass
        await socket.close(code=code, message=reason.encode(), drain=False)
        return socket


async def _body(request: web.Request, kind: type[T]) -> T:
    try:
        return messages.decode(await request.read(), kind)
    except (messages.BadMessage, ConnectionError) as error:
        raise web.HTTPBadRequest(text=str(error)) from None


async def _receive(socket: web.WebSocketResponse) -> str:
    message = await socket.receive()
    if message.type is not WSMsgType.TEXT:
        raise ConnectionError("closed, or not text")
    return str(message.data)


async def _send(socket: web.WebSocketResponse, message: Json | bytes) -> None:
    """This waits for a phone that does not read, and so never queues much, but not for ever."""
    async with asyncio.timeout(SILENCE_SECONDS):
        if isinstance(message, bytes):
            await socket.send_bytes(message)
        else:
            await socket.send_frame(msgspec.json.encode(message), WSMsgType.TEXT)


async def _serve(seat: PhoneSeat, socket: web.WebSocketResponse) -> tuple[CloseCode, str]:
    async with seat.connect() as connection, asyncio.TaskGroup() as tasks:
        reader = tasks.create_task(_read(seat, socket, connection))
        with contextlib.suppress(ConnectionError, TimeoutError):
            async for update in seat.updates(connection):
                await _send(socket, update)
        reader.cancel()
    return connection.ending or (CloseCode.TRY_AGAIN, "")


async def _read(
    seat: PhoneSeat, socket: web.WebSocketResponse, connection: PhoneConnection
) -> None:
    allowance = TokenBucket(MESSAGES_PER_SECOND, MESSAGE_BURST)
    try:
        while allowance.take():
            text = await _receive(socket)
            if connection.ending:  # its token may have been withdrawn since this was sent
                return
            if answer := await _answer(seat, text):
                await _send(socket, answer)
        connection.end(CloseCode.BAD_MESSAGE, "Too many messages.")
    except (ConnectionError, TimeoutError):
        connection.end(CloseCode.TRY_AGAIN, "")


async def _answer(seat: PhoneSeat, text: str) -> Json | None:
    try:
        # mypy does not take a union for a `type`.
        return await seat.handle(messages.decode(text, messages.SeatMessage))  # type: ignore[arg-type]
    except Problem as problem:
        reason = str(problem)
    return {"type": "refused", "reason": reason[:1].upper() + reason[1:]}
