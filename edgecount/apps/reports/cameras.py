"""Records as a report and a comparison take them: corrected, in the survey's classes."""

from dataclasses import dataclass
from pathlib import Path

from edgecount.apps.reports.corrections import Reviewed, apply_corrections
from edgecount.apps.reports.history import History
from edgecount.apps.reports.movements import Junction
from edgecount.apps.reports.scheme import Scheme, read_scheme
from edgecount.apps.reports.sources import Sources
from edgecount_runtime.system import PathName


@dataclass
class Camera:
    history: History
    junction: Junction
    reviewed: Reviewed
    scheme: Scheme


def revised_cameras(sources: Sources, scheme_file: PathName | None) -> list[Camera]:
    scheme = read_scheme(Path(scheme_file)) if scheme_file else Scheme()
    reviews = apply_corrections(sources.paths, sources.histories, sources.warnings)
    for history in sources.histories:
        scheme.apply(history)
    if unlisted := scheme.unlisted():
        names = ", ".join(unlisted)
        sources.warnings.append(f"classes that the scheme lacks keep their own names: {names}")
    return [
        Camera(history, Junction(history), reviewed, scheme)
        for history, reviewed in zip(sources.histories, reviews, strict=True)
    ]
