"""The one rule for setting images aside, which training, export and studies all follow."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")

# Groups small enough for this many to fit are held out first: no one scene should set the error.
_WANTED_GROUPS = 10


def hold_out(items: Sequence[Item], share: float) -> tuple[list[Item], list[Item]]:
    """The items to fit on, and about `share` of them to measure on. None is in both.

    Neighbouring frames are alike, so whole scenes are held out where items name theirs in a
    `group` attribute, and otherwise one block from the end.
    """
    target = max(1, round(share * len(items)))
    # A Path has a `group` too, which is a method.
    groups = [name if isinstance(name := getattr(item, "group", ""), str) else "" for item in items]
    held = _choose_groups(Counter(groups), target)
    if not held:
        return list(items[:-target]), list(items[-target:])
    return (
        [item for item, group in zip(items, groups, strict=True) if group not in held],
        [item for item, group in zip(items, groups, strict=True) if group in held],
    )


def _choose_groups(sizes: Counter[str], target: int) -> set[str]:
    """Groups that hold about `target` images in all; none if whole groups cannot come close."""
    if "" in sizes or len(sizes) < 2:
        return set()

    def preference(group: str) -> tuple[bool, bytes]:
        # A hash scatters the choice, and gives the same one on every machine.
        return sizes[group] * _WANTED_GROUPS > target, hashlib.sha256(group.encode()).digest()

    chosen, held = set(), 0
    for group in sorted(sizes, key=preference):
        if held + sizes[group] <= target:
            chosen.add(group)
            held += sizes[group]
    if 2 * held >= target:
        return chosen
    # An unseen scene is worth a larger share, up to a third of the images.
    smallest = min(sorted(sizes.keys() - chosen), key=sizes.__getitem__)
    return chosen | {smallest} if 3 * (held + sizes[smallest]) <= sizes.total() else set()
