"""The errors that a user can act on, and imports that name their extra."""

import importlib
import re
from types import ModuleType

_CONTROLS = r"[\x00-\x1f\x7f-\x9f\u2028\u2029]"


class EdgecountError(Exception):
    """Bad input or a failed run. The message is one line: the cause, then the remedy."""

    def __str__(self) -> str:
        """A name out of a user's file may hold line breaks, or a terminal's escapes."""
        return re.sub(_CONTROLS, lambda found: ascii(found[0])[1:-1], super().__str__())


class ImageError(EdgecountError):
    """One image cannot be counted. The rest of a batch can go on."""


class BundleError(EdgecountError):
    """A bundle is missing, damaged or too new."""


class BudgetError(EdgecountError):
    """The work does not fit in the memory budget."""


class ImageTooLargeError(BudgetError, ImageError):
    """One image does not fit in the budget, though a smaller one would."""


def require(module: str, extra: str = "") -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        target = f'".[{extra}]"' if extra else "."
        raise EdgecountError(
            f"{module} cannot be imported ({one_line(error)}); "
            f"in the edgecount folder, run: pip install {target}"
        ) from error


def one_line(error: BaseException | str, limit: int = 300) -> str:
    """Flatten a library's message so that it fits inside one of ours."""
    text = " ".join(str(error).split())
    if not isinstance(error, EdgecountError | str):  # in ours, backticks mark an argument
        text = text.replace("`", "'")
    return text if len(text) <= limit else text[: limit - 3] + "..."
