"""Holds the libraries' public API to that of the last release, with cargo-semver-checks.

That tool does not follow a re-export into another crate, so an item that has moved would count as
missing, and a later change to it would go unseen. It is therefore given each side as one crate:
the rustdoc JSON of all the libraries, joined, with a module for each.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

RELEASE = "533138f"
ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
# The fields of rustdoc's JSON that hold the ids of items.
ID_FIELDS = {"id", "items", "impls", "implementations", "fields", "variants", "tuple"}

Json = dict[str, Any]


def document(workspace: Path, target: Path) -> list[Json]:
    """The rustdoc JSON of each library in a workspace."""
    cargo = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    packages = json.loads(subprocess.check_output(cargo, cwd=workspace))["packages"]
    names = [t["name"] for p in packages for t in p["targets"] if t["kind"] == ["lib"]]
    subprocess.run(
        ["cargo", "doc", "--quiet", "--locked", "--workspace", "--lib", "--no-deps"],
        cwd=workspace,
        env=os.environ | {"CARGO_TARGET_DIR": str(target), "RUSTDOC": str(ROOT / ".ci/rustdoc")},
        check=True,
    )
    return [json.loads((target / "doc" / f"{name}.json").read_bytes()) for name in names]


def renumbered(node: Any, ids: dict[int, int], field: str = "") -> Any:
    """`node` with each id replaced."""
    if isinstance(node, dict):
        return {key: renumbered(value, ids, key) for key, value in node.items()}
    if isinstance(node, list):
        return [renumbered(value, ids, field) for value in node]
    return ids[node] if field in ID_FIELDS and isinstance(node, int) else node


class Ids(dict[int, int]):
    """The ids of one crate in the joined one, where they start at `first`."""

    def __init__(self, first: int) -> None:
        self.first = first

    def __missing__(self, old: int) -> int:
        return self.first + old


def joined(crates: list[Json]) -> Json:
    """One crate with a module for each of `crates`, in which their re-exports lead somewhere."""
    numberings = [Ids((place + 1) << 20) for place in range(len(crates))]
    homes = {
        (entry["kind"], *entry["path"]): ids[int(old)]
        for crate, ids in zip(crates, numberings, strict=True)
        for old, entry in crate["paths"].items()
        if entry["crate_id"] == 0
    }
    index: Json = {}
    paths: Json = {}
    externals: dict[str, int] = {}
    for crate, ids in zip(crates, numberings, strict=True):
        numbers = {0: 0} | {
            int(old): externals.setdefault(external["name"], len(externals) + 1)
            for old, external in crate["external_crates"].items()
        }
        for old, entry in crate["paths"].items():
            home = homes.get((entry["kind"], *entry["path"]))
            if entry["crate_id"] != 0 and home is not None:
                ids[int(old)] = home
            else:
                paths[str(ids[int(old)])] = entry | {"crate_id": numbers[entry["crate_id"]]}
        for old, item in crate["index"].items():
            # A crate also holds copies of some items of others.
            if int(old) not in ids:
                changes = {"crate_id": numbers[item["crate_id"]], "links": {}}
                index[str(ids[int(old)])] = renumbered(item, ids) | changes

    modules = [ids[crate["root"]] for crate, ids in zip(crates, numberings, strict=True)]
    for module in modules:
        index[str(module)]["inner"]["module"]["is_crate"] = False
    top = {"module": {"is_crate": True, "items": modules, "is_stripped": False}}
    index["0"] = index[str(modules[0])] | {"id": 0, "name": "api", "inner": top}
    paths["0"] = {"crate_id": 0, "path": ["api"], "kind": "module"}
    external_crates = {
        str(externals[external["name"]]): external
        for crate in crates
        for external in crate["external_crates"].values()
    }
    parts = {"root": 0, "index": index, "paths": paths, "external_crates": external_crates}
    return crates[0] | parts


def main() -> int:
    folder = TARGET / "semver"
    released, current = folder / f"{RELEASE}.json", folder / "current.json"
    if not released.exists():
        # With a target folder of its own: cargo would take the two workspaces for one.
        source = folder / RELEASE
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
        released.write_text(json.dumps(joined(document(source, source / "target"))))
        shutil.rmtree(source)
    current.write_text(json.dumps(joined(document(ROOT, TARGET))))
    sides = [f"--baseline-rustdoc={released}", f"--current-rustdoc={current}"]
    return subprocess.call(["cargo", "semver-checks", "--release-type=minor", *sides])


if __name__ == "__main__":
    sys.exit(main())
