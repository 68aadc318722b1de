"""Telling which tool saved a file."""

import json
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.zones.annotation_tools import cvat, label_studio, labelme, via, via3
from edgecount_runtime.zones.annotation_tools.figures import Page, naming

_JSON_TOOLS = {"LabelMe": labelme, "Label Studio": label_studio, "VIA": via, "VIA 3": via3}


class Export(NamedTuple):
    tool: str
    pages: list[Page]
    classes: list[str]  # where the file lists them


def read_json(path: Path, remedy: str = "save it again as JSON in UTF-8") -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise EdgecountError(f"{path}: not JSON ({one_line(error, 100)}); {remedy}") from error


def read_xml(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(path.read_bytes().lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # or an unknown encoding
        raise EdgecountError(f"{path}: not valid XML ({error}); correct it") from error


def parse_export(document: Any, origin: str) -> Export | None:
    """What a parsed JSON or XML file holds; None if no known tool wrote it."""
    with naming(origin):
        if isinstance(document, ElementTree.Element):
            if not cvat.recognises(document):
                return None
            return Export("CVAT", cvat.pages(document), cvat.class_names(document))
        for name, tool in _JSON_TOOLS.items():
            if tool.recognises(document):
                return Export(name, tool.pages(document), [])
    return None
