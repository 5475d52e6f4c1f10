"""Copies into the facade's rustdoc JSON the items that it re-exports from the other crates.

cargo-semver-checks reads one crate at a time, so it would take an item that has moved for one that
is gone.
"""

import json
import sys
from pathlib import Path
from typing import Any

# The fields of rustdoc's JSON that hold an item's id, or a list of them.
ID_FIELDS = {"id", "items", "impls", "fields", "variants", "implementations", "tuple"}
IDS_PER_CRATE = 1_000_000


def shifted(value: Any, offset: int, is_id: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: shifted(inner, offset, key in ID_FIELDS) for key, inner in value.items()}
    if isinstance(value, list):
        return [shifted(inner, offset, is_id) for inner in value]
    return value + offset if is_id and isinstance(value, int) else value


def graft(facade: Any, crate: Any, offset: int) -> dict[tuple[str, ...], int]:
    """Adds the crate's items to the facade, and gives their new ids by path."""
    for item in crate["index"].values():
        facade["index"][str(item["id"] + offset)] = shifted(item, offset) | {"links": {}}
    for number, summary in crate["paths"].items():
        facade["paths"][str(int(number) + offset)] = summary
    own = {int(number): it for number, it in crate["paths"].items() if it["crate_id"] == 0}
    return {tuple(it["path"]): number + offset for number, it in own.items()}


def main(folder: Path) -> None:
    facade = json.loads((folder / "reenact.json").read_text())
    exports = [item["inner"]["use"] for item in facade["index"].values() if "use" in item["inner"]]
    grafted: dict[str, dict[tuple[str, ...], int]] = {}
    for export in exports:
        path = tuple(facade["paths"].get(str(export["id"]), {}).get("path", ()))
        if not path or not path[0].startswith("reenact_"):
            continue
        if path[0] not in grafted:
            crate = json.loads((folder / f"{path[0]}.json").read_text())
            grafted[path[0]] = graft(facade, crate, (len(grafted) + 1) * IDS_PER_CRATE)
        export["id"] = grafted[path[0]][path]
    (folder / "reenact.json").write_text(json.dumps(facade))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
