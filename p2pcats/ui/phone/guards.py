"""What every request must pass, and the headers that every answer carries."""

from collections import OrderedDict

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from p2pcats.app import TokenBucket
from p2pcats.errors import Problem
from p2pcats.ui.phone.invitations import NotInvited

#: For each address. Loading the page takes about 25.
REQUESTS_PER_SECOND = 20
REQUEST_BURST = 200
_REMEMBERED_ADDRESSES = 256


def guard() -> Middleware:
    allowances: OrderedDict[str | None, TokenBucket] = OrderedDict()

    def check_rate(address: str | None) -> None:
        if address not in allowances:
            allowances[address] = TokenBucket(REQUESTS_PER_SECOND, REQUEST_BURST)
        allowances.move_to_end(address)
        if len(allowances) > _REMEMBERED_ADDRESSES:
            allowances.popitem(last=False)
        if not allowances[address].take():
            raise web.HTTPTooManyRequests(text="Too many requests. Wait a moment, and try again.")

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        check_rate(request.remote)
        _check_host_and_origin(request)
        try:
            return await handler(request)
        except NotInvited as refusal:
            raise web.HTTPForbidden(text=str(refusal)) from None
        except Problem as problem:
            raise web.HTTPConflict(text=str(problem)) from None

    return guarded


def _own_address(request: web.Request) -> str:
    host, port = request.get_extra_info("sockname") or ("", 0)
    return f"{host}:{port}"


def _check_host_and_origin(request: web.Request) -> None:
    """Another site can point a name at this laptop, or have a guest's browser call it."""
    address = _own_address(request)
    if request.headers.get("Host") != address:
        raise web.HTTPMisdirectedRequest(text=f"Use the address on the laptop: http://{address}")
    reads_a_file = request.method in ("GET", "HEAD") and "Upgrade" not in request.headers
    if not reads_a_file and request.headers.get("Origin") != f"http://{address}":
        raise web.HTTPForbidden(text="Only this laptop's own page may ask that.")


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    # Older Safari does not count ws: as 'self'.
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        f"connect-src 'self' ws://{_own_address(request)}; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    )
    response.headers.update(
        {
            "Content-Security-Policy": policy,
            "X-Content-Type-Options": "nosniff",
            # With "no-referrer", some browsers send their Origin as "null".
            "Referrer-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cache-Control": "no-store",
            "Server": "p2pcats",
        }
    )
