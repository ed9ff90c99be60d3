"""Looks each host up once, so that the address that was judged is the one that is connected to."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any, NamedTuple

_PRIVATE = [
    ip_network(network)
    for network in (
        *("0.0.0.0/8", "127.0.0.0/8", "::/127"),  # this machine
        *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", "fec0::/10"),  # private
        *("100.64.0.0/10", "192.0.0.0/24", "64:ff9b:1::/48"),  # inside a provider's network
        *("169.254.0.0/16", "fe80::/10"),  # link-local
        *("224.0.0.0/3", "ff00::/8"),  # multicast and reserved
    )
]
# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, compatible and NAT64.
_CARRY_IPV4 = [ip_network(network) for network in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]


class Addresses(NamedTuple):
    #: The results of `getaddrinfo`; none for a name that only a proxy can look up.
    found: list[tuple[Any, ...]]
    any_private: bool
    all_private: bool


class HostResolver:
    def __init__(self) -> None:
        self._known: dict[tuple[str, int], Addresses] = {}

    def look_up(self, host: str, port: int, *, must_exist: bool = True) -> Addresses:
        host = host.strip("[]")
        if known := self._known.get((host, port)):
            return known
        try:
            found = socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)
        except (socket.gaierror, UnicodeError):
            if must_exist:
                raise
            is_local = ("." + host).rstrip(".").endswith(".localhost")
            addresses = Addresses([], is_local, is_local)
        else:
            private = [is_private(str(entry[4][0])) for entry in found]
            addresses = Addresses(list(found), any(private), all(private))
        return self._known.setdefault((host, port), addresses)


def is_private(text: str) -> bool:
    """Whether the address is loopback, private or link-local, however it is wrapped."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRY_IPV4):
            address = IPv4Address(address.packed[-4:])
        else:
            address = address.sixtofour or address
    return any(address in network for network in _PRIVATE)
