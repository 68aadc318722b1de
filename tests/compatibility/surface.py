"""Describes the Python names and the command line of whichever edgecount is on the path."""

import ast
import dataclasses
import functools
import importlib
import inspect
import textwrap
import typing

PACKAGES = ("edgecount", "edgecount_runtime", "edgecount_export", "edgecount_calibration")
# Its arguments are the runtime's insides, and its manual says that `load` makes it.
MADE_BY_THE_LIBRARY = {"edgecount_runtime:Counter"}


def find(name):
    module, attribute = name.split(":")
    return getattr(importlib.import_module(module), attribute)


def describe(name):
    """Each fact about `module:attribute`, under a label of its own."""
    thing, facts = find(name), {name: None}
    if inspect.isclass(thing):
        facts[name] = None if name in MADE_BY_THE_LIBRARY else parameters(thing)
        facts[f"{name} bases"] = {base.__name__: None for base in thing.__mro__[1:] if held(base)}
        facts |= members(name, thing)
    elif inspect.isroutine(thing):
        facts[name] = parameters(thing)
        facts |= results(f"{name}()", hints(thing).get("return"))
    elif isinstance(thing, dict | tuple | set | frozenset):
        facts[name] = dict.fromkeys(sorted(map(str, thing)))
    return facts


def parameters(function):
    """As they would be written: `name`, `name=default`, and `*name` for one given by keyword."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # a class that keeps a built-in constructor
        return None
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "*..."}
    return [
        marks.get(p.kind.name, "") + p.name + default(p.default)
        for p in found
        if not p.name.startswith("_")
    ]


def default(value):
    if value is inspect.Parameter.empty:
        return ""
    return f"={value!r}" if isinstance(value, str | int | float | None) else "=?"


def members(label, cls):
    facts = {}
    for owner in filter(ours, reversed(cls.__mro__)):
        names = {*vars(owner), *inspect.get_annotations(owner), *assigned(owner)}
        for name in sorted(name for name in names if not name.startswith("_")):
            member = getattr(cls, name, None)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            facts[f"{label}.{name}"] = parameters(member) if is_method else None
        facts |= {f"{label}.{n}": None for n in ("__enter__", "__iter__") if n in vars(owner)}
    if issubclass(cls, tuple):  # callers unpack it, so not even a last field may be added
        facts[f"{label} unpacks to"] = ", ".join(cls._fields)
    return facts


def results(label, annotation, depth=3):
    """The fields of the records that a function returns, and of the records inside those."""
    facts = {}
    for inner in typing.get_args(annotation):
        facts |= results(label, inner, depth)
    if depth and is_record(annotation):
        # The release did not export these types, so their methods are held by name alone.
        found = members(label, annotation)
        facts |= {key: fact if isinstance(fact, str) else None for key, fact in found.items()}
        for name, hint in hints(annotation).items():
            if not name.startswith("_"):
                facts |= results(f"{label}.{name}", hint, depth - 1)
    return facts


def is_record(cls):
    fields = hasattr(cls, "_fields") or hasattr(cls, "__struct_fields__")
    return inspect.isclass(cls) and ours(cls) and (fields or dataclasses.is_dataclass(cls))


def hints(thing):
    """Annotations, but for those that name what is imported only for type checking."""
    names = vars(inspect.getmodule(thing))
    found = {}
    for name, hint in inspect.get_annotations(thing).items():
        try:
            found[name] = eval(hint, names) if isinstance(hint, str) else hint
        except (NameError, TypeError):
            continue
    return found


@functools.cache
def assigned(cls):
    tree = ast.parse(textwrap.dedent(inspect.getsource(cls)))
    return {
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and getattr(node.value, "id", "") == "self"
    }


def ours(cls):
    return cls.__module__.split(".")[0] in PACKAGES


def held(base):
    return issubclass(base, BaseException) or base.__name__ in ("Module", "tuple")


def commands():
    """Each command's arguments in order, and each flag's default, choices and arity."""
    import typer.main

    from edgecount.cli import app

    facts = {}
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        facts[name] = [f"argument{i}" + "=?" * (not p.required) for i, p in enumerate(arguments)]
        for option in (p for p in command.params if p.param_type_name == "option"):
            facts[name] += [f"*{option.opts[0]}"] * option.required
            traits = [f"takes {0 if option.is_flag else option.nargs}"]
            traits += ["repeats"] * option.multiple
            hint = command.callback.__annotations__[option.name]
            traits += [f"choice {choice}" for choice in choices(hint)]
            if option.default is not None and not option.required:
                traits.append(f"default {option.default}")
            facts |= {f"{name} {flag}": dict.fromkeys(traits) for flag in option.opts}
        facts |= {f"{name} ${p.envvar}": None for p in command.params if p.envvar}
    return facts


def choices(hint):
    if typing.get_origin(hint) is typing.Literal:
        return list(typing.get_args(hint))
    return [choice for inner in typing.get_args(hint) for choice in choices(inner)]
