"""The core's JSON as objects, whose fields are declared by annotations alone."""

from __future__ import annotations

import copy
import functools
import html
import json
import types
import typing
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from ._arguments import camel_case, snake_case

R = TypeVar("R", bound="Record")


@functools.cache
def declared_fields(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def typed(value: Any, hint: Any) -> Any:
    inner = typing.get_args(hint)
    if isinstance(hint, types.UnionType):
        return typed(value, inner[0])
    if isinstance(value, list) and inner:
        return [typed(item, inner[0]) for item in value]
    return hint(value) if isinstance(value, dict) and not inner and issubclass(hint, Record) else value


class Record:
    """A declared field that the JSON lacks is None. One that is not declared is given as it is in the JSON."""

    def __init__(self, fields: dict[str, Any], text: str = "") -> None:
        self._fields, self._text = fields, text

    @classmethod
    def _parse(cls: type[R], answer: Sequence[bytes]) -> R:
        """From JSON, which the command's text may follow."""
        return cls(json.loads(answer[0]), b"".join(answer[1:2]).decode(errors="replace").rstrip())

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            hints = declared_fields(type(self))
            if name.startswith("_") or (name not in hints and camel_case(name) not in self._fields):
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")
            value = typed(self._fields.get(camel_case(name)), hints.get(name, object))
            setattr(self, name, value)
            return value

    def __dir__(self) -> list[str]:
        return [*map(snake_case, self._fields), "to_dict"]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        fields = (f"{snake_case(key)}={value!r}" for key, value in self._fields.items())
        return self._text or f"{type(self).__name__}({', '.join(fields)})"

    def to_dict(self) -> dict[str, Any]:
        """What the command's --json gives."""
        return copy.deepcopy(self._fields)


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (f"{cell:,}" if isinstance(cell, int) else "" if cell is None else str(cell) for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{html.escape(text)}</{tag}>' for text in texts)}</tr>"

    return (
        f"<table><thead>{line('th', header)}</thead><tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"
    )


def html_notes(notes: Iterable[str]) -> str:
    return "".join(f"<p>{html.escape(note)}</p>" for note in notes)
