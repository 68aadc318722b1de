"""The models that come inside the wheel."""

import os
from pathlib import Path

CHECKPOINT_NAME = "checkpoint.safetensors"
_FOLDER = Path(__file__).parents[1] / "models"


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in _FOLDER.glob("*/manifest.json"))


def shipped_folder(model: str | os.PathLike[str]) -> Path | None:
    """A shipped model's bundle. Only a bare name means one: `./vehicles` is the user's own."""
    return _FOLDER / model if isinstance(model, str) and model in shipped_names() else None


def _default_model() -> str:
    """An installation may hold only some of the models."""
    names = shipped_names()
    return names[0] if names and "vehicles-open" not in names else "vehicles-open"


DEFAULT_MODEL = _default_model()
