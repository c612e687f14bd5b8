"""Telling the public internet from private networks, where a stranger must not send us."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult

PRIVATE = "a private address"

_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or inner or address
        if isinstance(address, IPv6Address) and (address.is_site_local or address.is_reserved):
            return False
    return address.is_global and not address.is_multicast


def is_not_private(host: str) -> bool:
    """By its spelling alone."""
    try:
        return is_public(ip_address(host))
    except ValueError:
        return "." in host.rstrip(".") and not host.rstrip(".").endswith(".localhost")


async def seems_public(host: str) -> bool:
    if not is_not_private(host):
        return False
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return True  # only a proxy can know it
    return all(is_public(ip_address(each[4][0])) for each in found)


class PublicResolver(ThreadedResolver):
    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if not all(is_public(ip_address(each["host"])) for each in found):
            raise OSError(PRIVATE)
        return found
