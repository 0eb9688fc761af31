"""Writes netlathe/_options.pyi, the types of the options, from the core's table."""

import re
from pathlib import Path

HERE = Path(__file__).parent
HEAD = """import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

Item: TypeAlias = float | str | None
Sample: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""
TYPES = {
    "Switch": "bool",
    "OffSwitch": "bool",
    "Count": "int",
    "Amount": "int | str",
    "Number": "float",
    "Word": "str | os.PathLike[str] | Mapping[str, Any]",
    "Names": "Iterable[str]",
    "Files": "Sample | Iterable[Sample]",
    "Assignments": "Mapping[str, Item | Sequence[Item]] | str",
    "Pairs": "Mapping[str, Item] | str",
}


def members_of(kind: str, name: str, fields: dict[str, str]) -> str:
    type_ = f"Literal{fields['choices'].split()}" if kind == "Word" and "choices" in fields else TYPES.get(kind, "Any")
    names = [re.sub("([A-Z])", r"_\1", each).lower() for each in (name, fields.get("offName")) if each]
    return "".join(f"    {each}: {type_} | None\n" for each in names)


def main() -> None:
    table = (HERE.parent / "options/options.def").read_text()
    members: dict[str, str] = {}
    for kind, name, rest in re.findall(r"^OPTION\((\w+), (\w+),(.*?)\)$", table, re.MULTILINE | re.DOTALL):
        fields = dict(re.findall(r'\.(\w+) = "([^"]*)"', rest))
        for command in fields.get("commands", "optimize").split():
            members[command] = members.get(command, "") + members_of(kind, name, fields)
    classes = (
        f"\nclass {command.title()}Options(TypedDict, total=False):\n{text}" for command, text in members.items()
    )
    (HERE / "netlathe/_options.pyi").write_text(HEAD + "".join(classes))


if __name__ == "__main__":
    main()
