"""Which models go into the wheel, and so which licences it is under.

EDGECOUNT_MODELS names them, with commas between, or is `none`. By default they all do.
"""

import json
import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

CODE_LICENCE = "Apache-2.0"


def chosen_models(root: str) -> list[Path]:
    manifests = Path(root).glob("runtime/edgecount_runtime/models/*/manifest.json")
    folders = {path.parent.name: path.parent for path in sorted(manifests)}
    names = os.environ.get("EDGECOUNT_MODELS", "").replace(",", " ").split() or list(folders)
    if names == ["none"]:
        return []
    if unknown := [name for name in names if name not in folders]:
        raise ValueError(
            f"EDGECOUNT_MODELS names '{unknown[0]}'; give none, or some of: {', '.join(folders)}"
        )
    return [folders[name] for name in names]


class Models(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it reads the models where they lie
            return
        for folder in chosen_models(self.root):
            build_data["force_include"][str(folder)] = f"edgecount_runtime/models/{folder.name}"


class Licence(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        terms = {CODE_LICENCE}
        for folder in chosen_models(self.root):
            manifest = json.loads((folder / "manifest.json").read_bytes())
            terms.update(manifest["licence"].split(" AND "))
        metadata["license"] = " AND ".join(sorted(terms))
