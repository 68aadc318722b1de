"""Keeping a report up with its corrections, without making each key wait for it."""

import logging
import threading

from edgecount.apps.studio.review.subject import Json, Subject
from edgecount.tables import printable
from edgecount_runtime import EdgecountError

log = logging.getLogger(__name__)

_RETRY = 3.0  # seconds


class Follower:
    """Writes a subject's files after each pause in the changes, and once more as it is closed."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._fault = subject, ""
        self._wanted, self._written, self._is_closing = int(subject.is_stale()), 0, False
        self._changes = threading.Condition()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> "Follower":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changes:
            self._is_closing = True
            self._changes.notify()
        self._thread.join()
        if self._is_behind():
            self._write()
        if self._fault:
            log.warning("the corrections are saved, but the report is not updated: %s", self._fault)

    def changed(self) -> None:
        with self._changes:
            self._wanted += 1
            self._changes.notify()

    def describe(self) -> Json:
        return {"behind": self._is_behind(), "fault": printable(self._fault)}

    def _is_behind(self) -> bool:
        return self._written != self._wanted

    def _run(self) -> None:
        while True:
            with self._changes:
                self._changes.wait_for(lambda: self._is_behind() or self._is_closing)
                pause = _RETRY if self._fault else self._subject.pause
                while not self._is_closing and self._changes.wait(pause):
                    pass
                if self._is_closing:
                    return
            self._write()

    def _write(self) -> None:
        wanted = self._wanted
        try:
            self._subject.write()
        except Exception as error:  # whatever it is, the page must say so, and try again
            if not isinstance(error, EdgecountError | OSError) and not self._fault:
                log.exception("the report could not be written")
            self._fault = str(error) or type(error).__name__
        else:
            self._written, self._fault = wanted, ""
