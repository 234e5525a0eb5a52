#!/usr/bin/env python3
"""Builds one target, and packs it with its licences into an archive in target/dist.

WebAssembly also gives npm's package. The folder's SHA256SUMS then lists all that is there.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WASM = "wasm32-unknown-unknown"
LICENCES = [ROOT / "LICENSE-MIT", ROOT / "LICENSE-APACHE"]
NOTICE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
GPL_NOTE = """\
This program links shakmaty and shakmaty-syzygy, so as a whole it is under the GNU General Public
License, version 3 or later: see LICENSE-GPL. Its source, with the Cargo.lock that names every
crate, is the archive tabiya-{version}-source.tar.gz that comes with this one.

"""

Package = dict[str, Any]


def output_of(*command: str) -> str:
    done = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return done.stdout


def build(target: str, built: Path, is_dev: bool) -> list[Path]:
    """The files that make up the program."""
    if target == WASM:
        output_of("cargo", "wasm", "--profile", "dev" if is_dev else "wasm")
        engine = built / ("debug" if is_dev else "wasm") / "tabiya.wasm"
        networks = [it for it in (ROOT / "assets/variants").iterdir() if it.stem != "start"]
        return [engine, *(ROOT / "assets/wasm").iterdir(), *networks]
    output_of("cargo", "build", "--locked", "--release", "--target", target)
    return [built / "release" / ("tabiya.exe" if "windows" in target else "tabiya")]


def linked_crates(target: str, packages: list[Package], is_wheel: bool) -> list[Package]:
    features = ["--no-default-features"] if is_wheel or target == WASM else []
    features += ["--features", "python"] if is_wheel else []
    flags = ["--locked", "--edges", "normal,no-proc-macro", "--prefix", "none", *features]
    tree = output_of("cargo", "tree", "--target", target, *flags)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    return [it for it in packages if (it["name"], f"v{it['version']}") in linked]


def notices(crates: list[Package]) -> str:
    """Each crate with its licence, then each licence text once with the crates that carry it."""
    texts: dict[str, list[str]] = {}
    lines = ["The Rust standard library: MIT OR Apache-2.0, by the Rust Project Developers"]
    for crate in crates:
        name, authors = f"{crate['name']} {crate['version']}", ", ".join(crate["authors"])
        lines.append(f"{name}: {crate['license']}" + (f", by {authors}" if authors else ""))
        # A crate that wraps C has that library's licence a folder down.
        folder = Path(crate["manifest_path"]).parent
        for file in sorted([*folder.iterdir(), *folder.glob("*/LICENSE")]):
            if file.is_file() and NOTICE_FILE.match(file.name):
                texts.setdefault(file.read_text("utf-8", "replace").strip(), []).append(name)
    lines += (f"\n==== {', '.join(names)} ====\n\n{text}" for text, names in texts.items())
    return "\n".join(lines) + "\n"


def gather(files: list[Path], folder: Path) -> None:
    for file in files:
        place = folder / "networks" if file.suffix == ".nnue" else folder
        place.mkdir(exist_ok=True)
        shutil.copy(file, place)


def pack(target: str, version: str, files: list[Path], crates: list[Package], dist: Path) -> str:
    name, note = f"tabiya-{version}-{target}", ""
    files = [*files, ROOT / "README.md", ROOT / "CHANGELOG.md", *LICENCES]
    if any("GPL" in crate["license"] for crate in crates):
        files.append(ROOT / "assets/LICENSE-GPL")
        note = GPL_NOTE.format(version=version)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        shutil.copytree(ROOT / "docs", folder / "docs")
        gather(files, folder)
        (folder / "NOTICES.txt").write_text(note + notices(crates), "utf-8")
        kind = "zip" if "windows" in target or target == WASM else "gztar"
        archive = shutil.make_archive(str(folder), kind, scratch, name)
        return str(shutil.move(archive, dist / Path(archive).name))


def write_checksums(dist: Path) -> None:
    archives = sorted(dist.glob("tabiya-*"))
    lines = (f"{hashlib.sha256(it.read_bytes()).hexdigest()}  {it.name}\n" for it in archives)
    (dist / "SHA256SUMS").write_text("".join(lines), newline="\n")


def pack_npm(version: str, files: list[Path], crates: list[Package], dist: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gather([*files, *LICENCES], folder)
        shutil.copy(ROOT / "docs/javascript.md", folder / "README.md")
        (folder / "NOTICES.txt").write_text(notices(crates), "utf-8")
        manifest = json.loads((folder / "package.json").read_text()) | {"version": version}
        (folder / "package.json").write_text(json.dumps(manifest, indent=2))
        npm = shutil.which("npm") or "npm"
        name = output_of(npm, "pack", "--silent", "--pack-destination", str(dist), scratch)
        return str(dist / name.strip())


def pack_wheel(crates: list[Package], dist: Path, flags: list[str]) -> None:
    listed = ROOT / "assets/python/tabiya/NOTICES.txt"
    listed.write_text(notices(crates), "utf-8")
    try:
        output_of("maturin", "build", "--release", "--out", str(dist), *flags)
    finally:
        listed.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", help="a Rust target [default: this machine's]")
    parser.add_argument(
        "--wheel",
        nargs=argparse.REMAINDER,
        help="build Python's wheel, with these flags of maturin",
    )
    parser.add_argument("--dev", action="store_true", help="for tests: an unoptimised npm package")
    args = parser.parse_args()
    target = args.target or output_of("rustc", "--print", "host-tuple").strip()
    if args.dev and target != WASM:
        parser.error(f"--dev is for {WASM}")
    flags = ["--locked", "--all-features", "--filter-platform", target, "--format-version", "1"]
    metadata = json.loads(output_of("cargo", "metadata", *flags))
    version = next(it["version"] for it in metadata["packages"] if it["name"] == "tabiya")
    dist = ROOT / ("target/dev-dist" if args.dev else "target/dist")
    dist.mkdir(parents=True, exist_ok=True)
    crates = linked_crates(target, metadata["packages"], args.wheel is not None)
    if args.wheel is not None:
        pack_wheel(crates, dist, [*(["--target", target] if args.target else []), *args.wheel])
    else:
        files = build(target, Path(metadata["target_directory"], target), args.dev)
        if target == WASM:
            print(pack_npm(version, files, crates, dist))
        if args.dev:
            return
        print(pack(target, version, files, crates, dist))
        source = f"tabiya-{version}-source"
        output_of("git", "archive", f"--prefix={source}/", f"-o{dist / source}.tar.gz", "HEAD")
    write_checksums(dist)


if __name__ == "__main__":
    main()
