"""Progress on stderr: a bar on a terminal, and a line every tenth of the way in a log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import Progress, TextColumn

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_bar(title: str, log_lines: bool = True) -> Iterator[Callable[[float, str], None]]:
    """Yield a function that takes the share done and a remark."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), TextColumn("{task.fields[remark]}", markup=False))
    tenths = 0
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, total=1.0, remark="")

        def show(done: float, remark: str) -> None:
            nonlocal tenths
            bar.update(task, completed=done, remark=remark)
            if log_lines and not console.is_terminal and int(done * 10) > tenths:
                tenths = int(done * 10)
                log.info("%s: %d%%, %s", title, tenths * 10, remark)

        yield show


@contextmanager
def step_bars(
    instead: Callable[[str, float], None] | None = None,
) -> Iterator[Callable[[str, float], None]]:
    """Yield a function that takes a step's title and its share done, for steps that take turns.

    Each step has its own bar. In a log, a long one gets a line now and then, with the time left.
    """
    with ExitStack() as bars:
        yield instead or _Steps(bars)


class _Steps:
    def __init__(self, bars: ExitStack) -> None:
        self._bars, self._is_log = bars, not Console(stderr=True).is_terminal
        self._last_line = monotonic()

    def __call__(self, title: str, done: float) -> None:
        now = monotonic()
        if done == 0:
            self._bars.close()
            self._show = self._bars.enter_context(progress_bar(title, log_lines=False))
            self._start = now
        self._show(done, "")
        if self._is_log and 0 < done < 1 and now - self._last_line > _SECONDS_BETWEEN_LINES:
            left, self._last_line = (now - self._start) * (1 - done) / done, now
            log.info("%s: %d%%, about %.0f s left", title, 100 * done, left)
