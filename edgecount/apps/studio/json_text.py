"""Changing the values in a JSON file, and leaving all its other characters as they are."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


class _Item(NamedTuple):
    """An element of an array, or a member of an object, by its places in the text."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def rewritten(content: bytes, value: Any) -> bytes:
    """JSON for `value`, with the encoding, layout and spelling of `content` wherever they agree."""
    encoding = json.detect_encoding(content)
    text = content.decode(encoding)
    body = text.strip()
    return text.replace(body, _text(body, json.loads(body), value), 1).encode(encoding)


def _text(text: str, old: Any, new: Any) -> str:
    if old == new:
        return text
    if old == [] and isinstance(new, list):
        return "[\n" + ",\n".join(map(_dumped, new)) + "\n]"
    if not (old and new and type(old) is type(new) and isinstance(old, list | dict)):
        return _dumped(new)
    items = list(_items(text))

    def changed(item: _Item, value: Any) -> str:
        own = _text(text[item.value_start : item.end], item.value, value)
        return text[item.start : item.value_start] + own

    if isinstance(new, dict):
        known = {item.key: item for item in items}
        parts = [
            changed(known[key], value) if key in known else _dumped({key: value})[1:-1]
            for key, value in new.items()
        ]
    elif len(new) == len(old):
        parts = list(map(changed, items, new))
    else:
        spelt = {_dumped(item.value): text[item.start : item.end] for item in items}
        parts = [spelt.get(plain, plain) for plain in map(_dumped, new)]
    gaps = [text[one.end : other.start] for one, other in pairwise(items)]
    gaps += [gaps[-1] if gaps else "," + (text[1 : items[0].start] or " ")] * len(parts)
    inner = "".join(gap + part for gap, part in zip(["", *gaps], parts, strict=False))
    return text[: items[0].start] + inner + text[items[-1].end :]


def _items(text: str) -> Iterator[_Item]:
    def past_gap(place: int) -> int:
        return gap.end() if (gap := _GAP.match(text, place)) else place

    end = 1
    while (start := past_gap(end)) < len(text) - 1:
        key, value_start = None, start
        if text[0] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value_start = past_gap(key_end)
        value, end = _DECODER.raw_decode(text, value_start)
        yield _Item(key, value, start, value_start, end)


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
