"""figures/manifest.json, which says what made each file, and the gallery that is written from it."""

import csv
import hashlib
import json
from pathlib import Path
from typing import Any

from filelock import FileLock

from paretonet.replication.notebooks import catalogue
from paretonet.replication.places import project, shown

Record = dict[str, Any]
SECTIONS = {
    "gaspar_cunha": "Gaspar-Cunha and Vieira",
    "kobayashi": "Kobayashi, Hiroyasu and Miki",
    "beyond": "Beyond the papers",
}


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read(folder: Path) -> Record:
    path = folder / "figures/manifest.json"
    if not path.exists():
        raise FileNotFoundError(f"there is no {shown(path)}; `paretonet reproduce` makes it")
    return json.loads(path.read_bytes())


def checksums(manifest: Record) -> dict[str, str]:
    records = [*manifest["items"].values(), *manifest["notebooks"].values()]
    return {path: value for record in records for path, value in record["files"].items()}


def claims(folder: Path, item: str) -> list[dict[str, str]]:
    """The rows of claims.csv that rest on one figure or table."""
    path = folder / "figures/claims.csv"
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True) if path.exists() else []
    return [row for row in csv.DictReader(lines) if row["figure"] == item]


def publish(folder: Path, notebook: str, record: Record, items: Record, files: dict[str, bytes]) -> None:
    """Replace all that one notebook made earlier, and drop what came from notebooks that are gone."""
    with FileLock(project() / "build/publish.lock"):
        old = read(folder) if (folder / "figures/manifest.json").exists() else {"items": {}, "notebooks": {}}
        kept = {name: old["notebooks"][name] for name in (catalogue().keys() & old["notebooks"]) - {notebook}}
        others = {name: item for name, item in old["items"].items() if item["notebook"] in kept}
        new = {
            "items": dict(sorted((others | items).items())),
            "notebooks": dict(sorted((kept | {notebook: record}).items())),
        }
        for path, content in files.items():
            _write(folder / path, content)
        for path in checksums(old).keys() - checksums(new).keys():
            (folder / path).unlink(missing_ok=True)
        _write(
            folder / "figures/manifest.json", json.dumps(new, indent=1, ensure_ascii=False).encode() + b"\n"
        )
        _write(folder / "figures/README.md", _gallery(folder, new["items"]).encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(content)
    unfinished.replace(path)


def _gallery(folder: Path, items: Record) -> str:
    parts = [
        "# Figures and tables",
        "`paretonet reproduce` writes this page. `paretonet cite NAME` gives provenance and BibTeX.",
    ]
    for section, title in SECTIONS.items():
        names = [name for name in items if name.startswith(f"{section}/")]
        parts += [f"## {title}"] if names else []
        for name in names:
            item, parts = items[name], [*parts, f"### {name}"]
            if f"figures/{name}.png" in item["files"]:
                parts += [f"![{name}]({name}.png)", item["caption"]]
            else:
                parts.append((folder / f"figures/{name}.md").read_text(encoding="utf-8").strip())
            rows = claims(folder, name)
            parts += ["\n".join(f"- **{row['verdict']}**: {row['claim']}" for row in rows)] if rows else []
            links = [f"[{Path(path).suffix[1:]}]({path.removeprefix('figures/')})" for path in item["files"]]
            notebook = f"notebooks/{item['notebook']}.ipynb"
            links.append(f"[{notebook}](../{notebook})" if (folder / notebook).exists() else f"`{notebook}`")
            parts.append(" · ".join(links))
    return "\n\n".join(parts) + "\n"
