"""Where the live page listens, and who may ask it."""

import ipaddress
import os
import re
from typing import NamedTuple

from edgecount_runtime.errors import EdgecountError


class Listener(NamedTuple):
    host: str
    port: int
    token: str | None


def parse_listener(address: str | int) -> Listener:
    """From `PORT` or `HOST:PORT`, and EDGECOUNT_TOKEN, which any host but loopback needs."""
    found = re.fullmatch(r"(?:\[([0-9a-fA-F:.]+)\]:|([\w.-]{1,253}):)?([0-9]{1,5})", str(address))
    if not found or int(found[3]) > 65535:
        raise EdgecountError("`serve` needs a port, or a host and a port; write it like 8080")
    host, token = found[1] or found[2] or "127.0.0.1", os.environ.get("EDGECOUNT_TOKEN", "").strip()
    if not token and not is_loopback(host):
        raise EdgecountError(
            f"others could see the cameras on {host}; set EDGECOUNT_TOKEN to a long secret, "
            f"or keep to this machine with `serve={found[3]}`"
        )
    return Listener(host, int(found[3]), token or None)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
