"""Whose data a model has seen, and on what terms. Derived models inherit it."""

import msgspec


class Provenance(msgspec.Struct, frozen=True):
    """`licences` are SPDX identifiers where one exists."""

    licences: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()

    def __or__(self, other: "Provenance") -> "Provenance":
        return Provenance(
            tuple(sorted({*self.licences, *other.licences})),
            tuple(dict.fromkeys(self.credits + other.credits)),
        )

    @property
    def licence(self) -> str:
        return " AND ".join(self.licences) or "unspecified"


def is_non_commercial(licence: str) -> bool:
    return "-NC" in licence.upper()
