"""Which models go into the wheel, and so which licences it is under.

EDGECOUNT_MODELS names them, with commas between, or is `all` or `none`. By default it is all,
but a wheel that pip would keep in its cache holds only those that allow commercial use.
"""

import json
import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

CODE_LICENCE = "Apache-2.0"
PIP_FOLDERS = ("pip-req-build-", "pip-install-", "pip-wheel-", "pip-download-")


def licences(model: Path) -> list[str]:
    return json.loads((model / "manifest.json").read_bytes())["licence"].split(" AND ")


def is_open(model: Path) -> bool:
    return not any("-NC" in name.upper() or name == "unspecified" for name in licences(model))


def chosen_models(root: str) -> list[Path]:
    manifests = Path(root).glob("runtime/edgecount_runtime/models/*/manifest.json")
    folders = {path.parent.name: path.parent for path in sorted(manifests)}
    words = os.environ.get("EDGECOUNT_MODELS", "").replace(",", " ").split()
    # pip keeps the wheels that it builds from an address, and hands them to later installs
    # whatever the variable then says. It keeps none that it builds in a folder of the user's.
    fetched = any(part.startswith(PIP_FOLDERS) for part in Path(root).parts)
    if not words:
        return [folder for folder in folders.values() if is_open(folder) or not fetched]
    names = {("all",): list(folders), ("none",): []}.get(tuple(words), words)
    if unknown := [name for name in names if name not in folders]:
        raise ValueError(
            f"EDGECOUNT_MODELS names '{unknown[0]}'; "
            f"give all, none, or some of: {', '.join(folders)}"
        )
    if fetched and (restricted := [name for name in names if not is_open(folders[name])]):
        raise ValueError(
            f"{restricted[0]} is not for commercial use, and pip's cache could bring it back "
            "unasked; clone the repository, and run pip install . in it"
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
        terms = {CODE_LICENCE}.union(*map(licences, chosen_models(self.root)))
        metadata["license"] = " AND ".join(sorted(terms))
