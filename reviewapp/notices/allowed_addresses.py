"""Keeping webhooks away from internal addresses."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

_NAT64 = ip_network("64:ff9b::/96")


class DestinationError(ValueError):
    """Nothing may be sent there; the message says why."""


def parse_destination(url: str, *, allow_internal: bool) -> httpx.URL:
    """Checks what can be told without a name lookup."""
    try:
        parsed = httpx.URL(url)
        parsed.host.encode("idna")
    except (httpx.InvalidURL, UnicodeError):
        raise DestinationError("That is not a valid address.") from None
    if parsed.scheme not in ("http", "https") or not parsed.host or not 0 <= (parsed.port or 0) <= 65535:
        raise DestinationError("The address must be a URL that starts with https:// or http://.")
    if parsed.userinfo:
        raise DestinationError("The address must hold no user name or password: each message is signed instead.")
    try:
        literal = ip_address("127.0.0.1" if parsed.host == "localhost" else parsed.host)
    except ValueError:
        return parsed
    if not allow_internal:
        _require_public(parsed.host, literal)
    return parsed


def resolve(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


def checked_addresses(url: httpx.URL, *, allow_internal: bool) -> list[str]:
    """The caller connects to these very addresses, so a name cannot point elsewhere between the check and the call."""
    try:
        addresses = resolve(url.raw_host.decode())
    except OSError:
        raise DestinationError(f"The name {url.host} could not be looked up.") from None
    if not allow_internal:
        for address in addresses:
            _require_public(url.host, ip_address(address))
    return addresses


def _require_public(host: str, address: IPv4Address | IPv6Address) -> None:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    if not address.is_global or address.is_multicast:
        raise DestinationError(f"{host} is an internal address. An admin can allow that in this webhook's settings.")
