"""Finds a visitor's own address behind a reverse proxy, for throttling and the audit log."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

Networks = Sequence[IPv4Network | IPv6Network]


def behind(proxies: Networks, app: WSGIApplication) -> WSGIApplication:
    def forwarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        hops = [*environ.get("HTTP_X_FORWARDED_FOR", "").split(","), environ["REMOTE_ADDR"]]
        environ["REMOTE_ADDR"] = _visitor_among(hops, proxies)
        return app(environ, start_response)

    return forwarded


def _visitor_among(hops: list[str], proxies: Networks) -> str:
    """Each proxy appends who called it. What comes before the last stranger may be invented."""
    visitor = hops[-1]
    for hop in reversed(hops):
        try:
            address = ip_address(hop.strip().removeprefix("::ffff:"))
        except ValueError:
            break
        visitor = str(address)
        if not any(address in network for network in proxies):
            break
    return visitor
