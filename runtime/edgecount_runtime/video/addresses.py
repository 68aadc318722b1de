"""Cameras' addresses, any part of which but the host may hold a password or a key."""

import hashlib
import os
import re
import sys

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/+")  # with a slip in the slashes too
_HOST = re.compile(r"(?:[\w.-]+|\[[\w:.%]+\])(?::\d{1,5})?(?=[/?#]|\Z)")
# Some recorders write user=a_password=b_channel=2, with no & between.
_CREDENTIAL = re.compile(
    r"(pas|pw|psw|token|key|secret|auth|sig|credential)\w*=((?!_channel=)[^&])*", re.IGNORECASE
)


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def without_secrets(address: str) -> str:
    """The scheme, host and port, and a digest of the rest that tells a host's streams apart.

    A file's name is left as it is, unless it may be an address that has lost its scheme.
    """
    start = _SCHEME.match(address)
    if not start and not re.search("[@?=]", address):
        return address
    scheme = start[0] if start else ""
    # Up to the last @, since people do not escape the @, / or # in a password.
    login, at, rest = address.removeprefix(scheme).rpartition("@")
    # After one of these, the @ may as well lie inside a key, whose end would pass for the host.
    host = None if re.search("[/?#]", login) else _HOST.match(rest)
    if not host:
        return f"{scheme}***"
    path = rest[host.end() :].removeprefix("/")
    # Guesses at a weak password could be checked against a digest, so it is left out of that.
    digest = hashlib.sha256(os.fsencode(_CREDENTIAL.sub("", path))).hexdigest()[:6]
    return f"{scheme}{at and '***@'}{host[0]}{path and f'/***{digest}'}"


def hide_addresses() -> None:
    """Mask the addresses on this process's command line, which every user can read."""
    words = [_masked(word) for word in sys.orig_argv]
    if words != sys.orig_argv:
        from setproctitle import setproctitle

        setproctitle(" ".join(words).encode(errors="replace").decode())


def _masked(word: str) -> str:
    found = _URL.search(word)  # it may follow a flag and its =
    return word[: found.start()] + without_secrets(word[found.start() :]) if found else word
