"""Arguments that state their own constraints, so that a caller's mistake is our error, by name.

Annotate a parameter with one of the types here, or with that or None. Then mark its function
`checked`, or declare it as a field of `Options`.
"""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta

from edgecount_runtime.errors import EdgecountError, one_line

_Parameters = ParamSpec("_Parameters")
_Value = TypeVar("_Value")
_Path = str | os.PathLike[str]

Positive = Annotated[float, Meta(gt=0, le=sys.float_info.max, description="a number above zero")]
NotNegative = Annotated[float, Meta(ge=0, description="a number of zero or more")]
Share = Annotated[float, Meta(ge=0, le=1, description="a number from 0 to 1")]
Count = Annotated[int, Meta(ge=1, description="a whole number of 1 or more")]
Whole = Annotated[int, Meta(ge=0, description="a whole number of zero or more")]
Text = Annotated[str, Meta(description="text")]
PathName = Annotated[_Path, Meta(description="a path")]
# `Path` would drop a last slash, and a file would get the name that was meant for a folder.
FileName = Annotated[_Path, Meta(pattern=r"[^/]$", description="a path that names a file")]


class Options(msgspec.Struct, frozen=True):
    """Settings that are checked as they are made."""

    def __post_init__(self) -> None:
        _check(type(self), msgspec.structs.asdict(self))


def checked(function: Callable[_Parameters, _Value]) -> Callable[_Parameters, _Value]:
    """Check the arguments of each call against their annotations."""
    names = list(inspect.signature(function).parameters)

    @functools.wraps(function)
    def call(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> _Value:
        _check(function, dict(zip(names, arguments, strict=False)) | keywords)
        return function(*arguments, **keywords)

    return call


def taking(options: type[Options]) -> Callable[[_Value], _Value]:
    """For a function that hands its starred parameters to `options`: let `help` list them."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        starred = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
        parameters = [own for own in signature.parameters.values() if own.kind not in starred]
        parameters += inspect.signature(options).parameters.values()
        function.__signature__ = signature.replace(
            parameters=sorted(parameters, key=lambda parameter: parameter.kind)
        )
        function.__doc__ = f"{inspect.getdoc(function)}\n\n{inspect.getdoc(options)}"
        return function

    return decorate


def as_paths(name: str, value: Any) -> list[Path]:
    """One path or several. Text is one, and not a list of letters."""
    several = isinstance(value, Iterable) and not isinstance(value, str)
    items = list(value) if several else [] if value is None else [value]
    for item in items:
        _check_value(name, PathName, item)
    return [Path(item) for item in items]


def wrong_argument(name: str, wanted: str, value: object) -> EdgecountError:
    """The error for an argument whose constraint no annotation can state."""
    return EdgecountError(f"`{name}` must be {wanted}, not {one_line(repr(value), 60)}")


def _check(owner: Callable[..., object], values: Mapping[str, object]) -> None:
    for name, kind, optional in _constraints(owner):
        if name in values and not (optional and values[name] is None):
            _check_value(name, kind, values[name])


@functools.cache
def _constraints(owner: Callable[..., object]) -> list[tuple[str, Any, bool]]:
    """Each constrained parameter's name and type, and whether it may be None."""
    found = []
    for name, parameter in inspect.signature(owner).parameters.items():
        kind, members = parameter.annotation, get_args(parameter.annotation)
        optional = members[1:] == (type(None),)
        kind = members[0] if optional else kind
        if get_origin(kind) is Annotated:
            found.append((name, kind, optional))
    return found


def _check_value(name: str, kind: Any, value: object) -> None:
    base, meta = get_args(kind)
    plain = value
    if base == _Path:
        kind = Annotated[str, meta]
        plain = os.fspath(value) if isinstance(value, os.PathLike) else value
    elif isinstance(value, Real) and not isinstance(value, bool):  # numpy's numbers too
        plain = int(value) if isinstance(value, Integral) else float(value)
    try:
        msgspec.convert(plain, kind)
    except msgspec.ValidationError:
        raise wrong_argument(name, meta.description, value) from None
