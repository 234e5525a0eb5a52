#!/usr/bin/env python3
"""Checks that the library still offers all that a released commit did.

Usage: check_api.py COMMIT

It has rustdoc describe both, and lists each path, signature, field, variant or trait
implementation that is gone or changed, and each addition that breaks a match, a struct
literal or a user's implementation of a trait.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "api"
# No program can name these on stable Rust.
UNSTABLE_TRAITS = {"Freeze", "UnsafeUnpin", "StructuralPartialEq", "TrivialClone"}

Item = dict[str, Any]


def shape(node: Any) -> str:
    """A type or signature, without what differs between two builds of the same one."""
    if isinstance(node, list):
        return ", ".join(filter(None, map(shape, node)))
    if not isinstance(node, dict):
        return str(node or "")
    if "path" in node:
        return f"{node['path'].split('::')[-1]}<{shape(node['args'])}>".removesuffix("<>")
    parts = ((key, shape(value)) for key, value in node.items())
    return " ".join(f"{key}({text})" for key, text in parts if text)


class Library:
    """The public face of the library in a folder, as a set of promises."""

    def __init__(self, folder: Path) -> None:
        output = WORK / "doc" / "tabiya.json"
        output.unlink(missing_ok=True)
        flags = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": "-Zunstable-options --output-format=json"}
        command = ["cargo", "doc", "-q", "--locked", "--lib", "--no-deps", "--no-default-features"]
        command += ["--target-dir", str(WORK)]
        subprocess.run(command, cwd=folder, env=os.environ | flags, check=True)
        crate = json.loads(output.read_text(encoding="utf-8"))
        self.index: dict[str, Item] = crate["index"]
        self.promises = set(self.of_item("tabiya", self.index[str(crate["root"])]))

    def items(self, ids: list[int | None]) -> list[Item]:
        return [self.index[str(number)] for number in ids if str(number) in self.index]

    def of_items(self, path: str, ids: list[int | None]) -> Iterator[str]:
        for item in self.items(ids):
            name = item["name"]
            while "use" in item["inner"]:
                name = name or item["inner"]["use"]["name"]
                item = self.index[str(item["inner"]["use"]["id"])]
            yield from self.of_item(f"{path}::{name}", item)

    def of_item(self, path: str, item: Item) -> Iterator[str]:
        ((kind, inner),) = item["inner"].items()
        is_exhaustive = "non_exhaustive" not in item["attrs"]
        yield f"{path} is a {kind}"
        if kind == "function":
            inputs = [type_ for _, type_ in inner["sig"]["inputs"]]
            yield f"{path} takes {shape(inputs)} and gives {shape(inner['sig']['output'])}"
            yield f"{path} is generic over {shape(inner['generics'])}"
            yield from [f"{path} is const"] * inner["header"]["is_const"]
        elif kind in ("constant", "assoc_const", "type_alias", "struct_field"):
            yield f"{path} has the type {shape(inner.get('type', inner))}"
        elif kind == "module":
            yield from self.of_items(path, inner["items"])
        elif kind == "trait":
            yield from self.of_trait(path, inner)
        elif kind in ("enum", "struct", "variant"):
            parts, has_hidden = parts_of(inner)
            yield from self.of_items(path, parts)
            if is_exhaustive and not has_hidden:
                yield f"{path} has only {sorted(part['name'] for part in self.items(parts))}"
            for block in self.items(inner.get("impls", [])):
                yield from self.of_impl(path, block["inner"]["impl"])

    def of_trait(self, path: str, trait: Item) -> Iterator[str]:
        yield from self.of_items(path, trait["items"])
        yield f"{path} extends {shape(trait['bounds'])}"
        yield from [f"{path} is dyn compatible"] * trait["is_dyn_compatible"]
        if "Sealed" not in shape(trait["bounds"]):
            items = self.items(trait["items"])
            required = [it for it in items if not it["inner"].get("function", {}).get("has_body")]
            yield f"{path} requires only {sorted(item['name'] for item in required)}"

    def of_impl(self, path: str, block: Item) -> Iterator[str]:
        trait = shape(block["trait"])
        if not trait:
            yield from self.of_items(path, block["items"])
        elif not (block["is_negative"] or block["blanket_impl"] or trait in UNSTABLE_TRAITS):
            members = (item["inner"] for item in self.items(block["items"]))
            types = [member["assoc_type"]["type"] for member in members if "assoc_type" in member]
            yield f"{path}: {shape(block['for'])} implements {trait} {shape(types)}"


def parts_of(inner: Item) -> tuple[list[int | None], bool]:
    """The variants or fields of a type, and whether some are private."""
    if "variants" in inner:
        return inner["variants"], inner["has_stripped_variants"]
    if isinstance(inner["kind"], str):
        return [], False
    (fields,) = inner["kind"].values()
    if isinstance(fields, list):
        return fields, None in fields
    return fields["fields"], fields["has_stripped_fields"]


def main(commit: str) -> bool:
    folder = WORK / commit
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", str(folder)], input=archive, check=True)
    released = Library(folder).promises
    broken = sorted(released - Library(ROOT).promises)
    for promise in broken:
        print(f"no longer true: {promise}")
    print(f"{len(released) - len(broken)} of the {len(released)} promises of {commit} are kept")
    return not broken


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(0 if main(sys.argv[1]) else 1)
