"""Options that several commands share."""

import functools
import inspect
import math
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer
from typer.core import TyperCommand

from edgecount.cli.output import with_flags
from edgecount_runtime import EdgecountError, LoadOptions, load
from edgecount_runtime.bundle import DEFAULT_MODEL
from edgecount_runtime.system import parse_size

if TYPE_CHECKING:
    from edgecount_runtime import Counter

Value = TypeVar("Value")


def checked(check: Callable[[Any], object]) -> Callable[[Value], Value]:
    """Turn a check's error into a usage error, which exits with status 2."""

    def callback(value: Value) -> Value:
        try:
            if value is not None:
                check(value)
        except EdgecountError as error:
            raise typer.BadParameter(with_flags(str(error))) from error
        return value

    return callback


def positive(value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and value > 0):
        raise typer.BadParameter(f"give a number above zero, not {value:g}")
    return value


Scale = Annotated[
    float | None,
    typer.Option(metavar="F", callback=positive, help="Resize images by this factor first."),
]
Gsd = Annotated[
    float | None,
    typer.Option(metavar="METRES", callback=positive, help="The images' metres per pixel."),
]
FocalLength = Annotated[
    float | None,
    typer.Option(metavar="MM", callback=positive, help="The camera's lens, as a 35 mm equivalent."),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write the result.")]
Readout = Annotated[
    Literal["sum", "peaks"] | None,
    typer.Option(help="How maps become a count. By default as the model says, or else sum."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
PerImage = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write each image's counts as CSV.")
]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Let --points replace files that a person may have made."),
]
Classes = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="Names or numbers of the label classes to count."),
]
MissingLabels = Annotated[
    Literal["error", "empty", "skip"],
    typer.Option(help="An image with no labels: an error, empty of objects, or one to skip."),
]


def check_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise typer.BadParameter("give --json or --csv, not both")


def check_one_scale(scale: float | None, gsd: float | None) -> None:
    if scale is not None and gsd is not None:
        raise typer.BadParameter("give --scale or --gsd, not both")


def percentage(text: str | None) -> float | None:
    if text is not None and not re.fullmatch(r"\d*\.?\d+ ?%", text):
        raise typer.BadParameter(f"--max-drift needs its percent sign, as in 1%, not '{text}'")
    return None if text is None else float(text[:-1]) / 100


def class_list(classes: str | None) -> list[str] | None:
    return None if classes is None else [name.strip() for name in classes.split(",")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"edgecount {metadata.version('edgecount')}")
        raise typer.Exit


def common_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """What may stand before a command."""


@dataclass(frozen=True)
class EngineOptions:
    """`edgecount_runtime.LoadOptions`, as flags."""

    backend: Annotated[
        Literal["onnxruntime", "openvino", "tensorrt"] | None,
        typer.Option(help="By default the best one here; verify and bench try each."),
    ] = None
    precision: Annotated[
        Literal["fp32", "fp16", "int8"] | None,
        typer.Option(help="By default the fastest that passed the drift gate, or each."),
    ] = None
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="The back end's device, such as GPU.")
    ] = None
    max_memory: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            callback=checked(parse_size),
            help="Peak resident memory; M is MiB. By default 512M, or 2G with TensorRT.",
        ),
    ] = None
    tile: Annotated[
        int | None,
        typer.Option(min=1, metavar="PX", help="Tile side, halo included. By default, what fits."),
    ] = None
    threads: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="By default, one per physical core.")
    ] = None
    scale: Scale = None
    cache_dir: Annotated[
        str | None, typer.Option(metavar="DIR", help="Where to keep compiled models.")
    ] = None

    def load_options(self) -> LoadOptions:
        return LoadOptions(**asdict(self))


@dataclass(frozen=True)
class _ModelOption:
    model: Annotated[
        str,
        typer.Option("--model", "-m", metavar="MODEL", help="A bundle, or a shipped model's name."),
    ] = DEFAULT_MODEL


@dataclass(frozen=True)
class CounterOptions(EngineOptions, _ModelOption):
    """The arguments of `edgecount_runtime.load`, as flags. The model's is shown first."""

    gsd: Gsd = None
    nadir: Annotated[
        bool,
        typer.Option("--nadir", help="Drone photos look straight down, unless they say otherwise."),
    ] = False
    zones: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Count only in these zones: GeoJSON, KML or a mask."),
    ] = None
    zones_size: Annotated[
        str | None,
        typer.Option(metavar="WxH", help="The size of the image that the zones were drawn on."),
    ] = None
    min_score: Annotated[
        float | None,
        typer.Option(
            metavar="S",
            callback=checked(lambda score: LoadOptions(min_score=score)),
            help="Leave out weaker objects, from 0 to 1. It changes no crossing.",
        ),
    ] = None

    @property
    def drawn_on(self) -> tuple[int, int] | None:
        return None if self.zones_size is None else _width_and_height(self.zones_size)

    def load(self) -> "Counter":
        check_one_scale(self.scale, self.gsd)
        given: dict[str, Any] = asdict(self) | {"zones_size": self.drawn_on}
        return load(**given, whole_process=True)


def _width_and_height(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*([1-9]\d*)\s*[xX×,]\s*([1-9]\d*)\s*", text)):
        raise typer.BadParameter(f"write --zones-size like 1920x1080, not '{text}'")
    return int(match[1]), int(match[2])


class Command(TyperCommand):
    """Typer leaves a hidden argument in the usage line, as empty brackets."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [piece for piece in super().collect_usage_pieces(ctx) if piece != "[]..."]


def with_counter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `options` parameter, one of the classes above, to Typer as its flags."""
    own = dict(inspect.signature(command).parameters)
    group = own.pop("options").annotation
    shared = inspect.signature(group).parameters
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*shared.values(), *own.values())]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        options = group(**{name: arguments.pop(name) for name in shared})
        command(options=options, **arguments)

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
