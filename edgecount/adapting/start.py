"""The model that a run starts from, and where a run keeps its own for the next."""

from pathlib import Path

from edgecount.checkpoint import Checkpoint, load_checkpoint
from edgecount.training.mix import PathLike
from edgecount_runtime.bundle import CHECKPOINT_NAME, shipped_folder

DEFAULT_INIT = "vehicles-open"


def work_folder(output: PathLike) -> Path:
    path = Path(output) if Path(output).name not in ("", "..") else Path(output).resolve()
    return path.with_name(f"{path.name}.work")


def load_start(init: PathLike) -> Checkpoint:
    """A checkpoint, a shipped model, or the checkpoint that `adapt` left beside a bundle."""
    if isinstance(init, str | Path) and not shipped_folder(init) and Path(init).is_dir():
        places = (folder / CHECKPOINT_NAME for folder in (Path(init), work_folder(init)))
        init = next(filter(Path.is_file, places), init)
    return load_checkpoint(init)
