"""The command line. It only parses, calls and prints, and imports what a command needs."""

import atexit
import gc
import importlib
import io
import os
import signal
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import typer

# Each has a tuple of COMMANDS. They are imported in this order, until the one that is asked for.
_MODULES = (
    "counting",
    "evaluating",
    "watching",
    "reporting",
    "surveying",
    "studio",
    "adapting",
    "training",
    "building",
    "studying",
    "device",
)
_EXIT_INTERRUPTED = 130
# PyTorch makes a million objects as it loads, and none of them is garbage.
_OBJECTS_PER_COLLECTION = 200_000


def main() -> None:
    interrupts = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        problem = _run(sys.argv[1:])
    except BaseException:
        # A library that is interrupted while it loads may raise an error of its own instead.
        if not interrupts:
            raise
    if interrupts:
        raise SystemExit(_EXIT_INTERRUPTED)
    if problem:
        from edgecount.cli.output import fail

        fail(problem)


def _run(arguments: list[str]) -> str | None:
    """Returns what went wrong, if a user can act on it."""
    command = arguments[0] if arguments else None
    # Nothing that counts needs BLAS, whose idle threads would take memory and start-up time.
    if command in ("count", "watch", "survey", "evaluate"):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if command in ("export", "calibrate"):
        from edgecount_runtime.system import keep_freed_memory

        keep_freed_memory()
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        atexit.register(gc.freeze)  # or Python would look through them all again as it ends
    if any("://" in argument for argument in arguments):  # few commands need video's modules
        from edgecount_runtime.video import hide_addresses

        hide_addresses()
    from edgecount.cli.output import start_logging
    from edgecount_runtime import EdgecountError

    start_logging()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may hold what the locale cannot show
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app(command)(_split_triples(arguments), prog_name="edgecount")
    except EdgecountError as error:
        return str(error)
    except OSError as error:
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return None


def build_app(wanted: str | None = None) -> "typer.Typer":
    """With every command, or with as many as it takes to have the `wanted` one."""
    import typer

    from edgecount.cli.options import Command, common_options

    app = typer.Typer(
        help="Train, prune and quantize counting networks, and count with them on small devices.",
        callback=common_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in _MODULES:
        commands = importlib.import_module(f"{__name__}.{module}").COMMANDS
        names = [command.__name__.rstrip("_") for command in commands]
        for name, command in zip(names, commands, strict=True):
            app.command(name, cls=Command)(command)
        if wanted in names:
            break
    return app


def _split_triples(arguments: list[str]) -> list[str]:
    """People write a mean as `0.5,0.5,0.5` as often as with spaces."""
    return [
        part
        for before, argument in zip(["", *arguments], arguments, strict=False)
        for part in (argument.split(",") if before in ("--mean", "--std") else [argument])
    ]
