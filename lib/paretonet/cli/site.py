"""The executed notebooks as a small HTML site."""

import os
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from paretonet.replication.notebooks import catalogue
from paretonet.replication.places import project

GROUPS = {"figures": "The papers' figures, tables and verdicts", "studies": "Further studies"}
INDEX = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>paretonet</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }}
dt {{ margin-top: .7em; font-weight: 600 }} dd {{ margin: 0; color: #444 }}
</style>
<h1>paretonet: the executed notebooks</h1>
{}
</html>
"""
BACK = '<nav style="font: 16px sans-serif; margin: 1em"><a href="index.html">← All notebooks</a></nav>'


def write_page(build: Path, name: str, document: Any) -> None:
    from nbconvert import HTMLExporter

    (build / "site").mkdir(exist_ok=True)
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    page, _ = exporter.from_notebook_node(document, {"metadata": {"name": name}})
    page = re.sub(r'href="(\w+)\.ipynb', r'href="\1.html', page)
    page = page.replace('href="../', f'href="{quote(os.path.relpath(project(), build / "site"))}/')
    (build / f"site/{name}.html").write_text(page.replace("<main>", BACK + "<main>", 1), encoding="utf-8")


def write_index(build: Path) -> Path:
    sections = []
    for group, title in GROUPS.items():
        rows = [
            f'<dt><a href="{name}.html">{name}</a><dd>{escape(notebook.makes)}'
            for name, notebook in catalogue().items()
            if notebook.group == group and (build / f"site/{name}.html").exists()
        ]
        sections += [f"<h2>{title}</h2><dl>", *rows, "</dl>"] if rows else []
    index = build / "site/index.html"
    index.parent.mkdir(exist_ok=True)
    index.write_text(INDEX.format("\n".join(sections)), encoding="utf-8")
    return index
