"""Cameras' addresses, which often hold a password."""

import re

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
# Up to the last @, since people do not escape the @, / or # in a password.
_LOGIN = re.compile(r"^([A-Za-z][\w+.-]*:/+)?.*@", re.DOTALL)
_PARAMETER = re.compile(r"(pass|pwd|pw|psw|token|key|secret|auth|sig|credential)(\w*)=[^&]*", re.I)


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def without_secrets(address: str) -> str:
    # Parameters first: an @ in one of them would otherwise hide its name and leave its tail.
    address = _PARAMETER.sub(lambda match: f"{match[1]}{match[2]}=***{_at(match[0])}", address)
    return _LOGIN.sub(r"\1***@", address)


def _at(removed: str) -> str:
    """What looked like a parameter may have been part of a login, which must still be found."""
    return "@" if "@" in removed else ""
