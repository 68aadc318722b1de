"""Filling in Jinja templates. Every value is escaped, so a user's names stay text."""

from functools import cache
from pathlib import Path

import jinja2

from edgecount_runtime.system.files import replacing


def write_page(path: Path, template: Path, /, **values: object) -> None:
    """Write a page as a whole or not at all, without holding all of it in memory.

    Args:
        path: The file to write.
        template: It extends "page.html", and fills the blocks `title`, `style` and `body`. Its
            filter `show(".1f")` formats a number, and gives a dash for None.
        values: The names that the template uses.
    """
    with replacing(path) as scratch:
        load_template(template).stream(values).dump(str(scratch), "utf-8", "replace")


@cache
def load_template(template: Path) -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["show"] = lambda value, form: "–" if value is None else format(value, form)
    return templates.get_template(template.name)
