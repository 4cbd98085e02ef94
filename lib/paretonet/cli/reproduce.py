"""Running notebooks through papermill, each after those whose results it reads."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import nbformat
import yaml
from rich.console import Console
from rich.text import Text

from paretonet.cli import site
from paretonet.replication.notebooks import CONTROLS, Notebook, catalogue, check_names, pick
from paretonet.replication.places import output_folder, project, shown
from paretonet.replication.progress import PROGRESS_FILE

MOST_AT_ONCE = 4  # kernels take about 400 MB each
console = Console(markup=False, highlight=False, soft_wrap=True)


class Job:
    """Notebooks and their parameters, all checked before the first one starts."""

    def __init__(self, fragments: list[str], everything: bool, given: dict[str, Any]) -> None:
        known = catalogue()
        names = {pick(fragment, known, "notebook") for fragment in fragments}
        groups = ["figures", "studies"] if everything else [] if names else ["figures"]
        self.notebooks = [each for each in known.values() if each.name in names or each.group in groups]
        valid = [*CONTROLS, *(name for each in self.notebooks for name in each.full)]
        check_names(given, valid, "none of these notebooks has a parameter")
        controls = Notebook("reproduce", "", "").checked({name: given[name] for name in CONTROLS})
        self.own = {
            each.name: each.checked({name: given[name] for name in given if name in each.full})
            for each in self.notebooks
        }
        changed = any(
            value != each.defaults(controls["profile"])[name]
            for each in self.notebooks
            for name, value in self.own[each.name].items()
        )
        # All share one folder, so that a notebook without the changed parameter reads the changed results.
        folder = output_folder(controls["out"], controls["profile"], changed)
        self.build = folder if folder.is_relative_to(project() / "build") else folder / "build"
        out = os.path.relpath(folder) if folder.is_relative_to(project()) else str(folder)
        self.controls = controls | {"out": "" if folder == project() else out}
        self.at_once = 1
        if controls["profile"] == "quick":  # such notebooks spend their time on starting and drawing
            self.at_once = min(controls["jobs"] or os.cpu_count() or 1, MOST_AT_ONCE, len(self.notebooks))
            self.controls["jobs"] = 1 if self.at_once > 1 else controls["jobs"]
        if controls["scheduler"]:
            from paretonet.replication.workers import connect

            connect(controls["scheduler"]).close()
        (self.build / "executed").mkdir(parents=True, exist_ok=True)

    def run(self) -> bool:
        """Whether all ran. A failure holds back only the notebooks that read its results."""
        waiting, failed = list(self.notebooks), list[Notebook]()
        running: dict[Future[bool], Notebook] = {}
        with (
            tempfile.TemporaryDirectory() as lines,
            ThreadPoolExecutor(self.at_once) as pool,
            console.status("") as status,
        ):
            while True:
                for each in list(waiting):
                    others = (other for other in (*waiting, *running.values(), *failed) if other is not each)
                    if len(running) < self.at_once and not any({*each.reads} & {*o.results} for o in others):
                        waiting.remove(each)
                        Path(lines, each.name).touch()
                        running[pool.submit(self._execute, each, Path(lines, each.name))] = each
                if not running:
                    break
                news = (
                    f"{each.name} {Path(lines, each.name).read_text('utf-8', 'ignore')}"
                    for each in running.values()
                )
                status.update(Text("\n".join(news)))
                for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    ended = running.pop(future)
                    failed += [] if future.result() else [ended]
        console.print(f"The executed notebooks can be read at {shown(site.write_index(self.build))}")
        for word, some in {"Failed": failed, "Not run, for lack of their results": waiting}.items():
            if some:
                console.print(f"{word}: {', '.join(each.name for each in some)}", style="red")
        return not failed and not waiting

    def _execute(self, notebook: Notebook, progress: Path) -> bool:
        start, executed = time.monotonic(), self.build / f"executed/{notebook.name}.ipynb"
        executed.unlink(missing_ok=True)
        # papermill reads braces in a path as a template.
        paths = [str(path).replace("{", "{{").replace("}", "}}") for path in (notebook.path, executed)]
        parameters = yaml.safe_dump(self.own[notebook.name] | self.controls)
        process = subprocess.run(
            [
                sys.executable,
                "-m",
                "papermill",
                *paths,
                "-k",
                "python3",
                "-y",
                parameters,
                "--no-progress-bar",
            ],
            env=os.environ | {PROGRESS_FILE: str(progress), "JUPYTER_PREFER_ENV_PATH": "1"},
            capture_output=True,
            text=True,
        )
        outputs = []
        if executed.exists():
            document = nbformat.read(executed, as_version=4)
            outputs = [output for cell in document.cells for output in cell.get("outputs", [])]
            site.write_page(self.build, notebook.name, document)
        if any(output.get("ename") == "KeyboardInterrupt" for output in outputs):
            console.print(
                f"✗ {notebook.name} was interrupted. The same command goes on from its finished runs."
            )
            return False
        if process.returncode:
            tracebacks = ["\n".join(output.traceback) for output in outputs if output.output_type == "error"]
            console.print(Text.from_ansi(tracebacks[0] if tracebacks else process.stderr[-2000:]))
            console.print(f"✗ {notebook.name} failed; see {shown(executed)}", style="red")
            return False
        said = [output.get("data", {}).get("text/markdown", "") for output in outputs]
        wrote = next((text for text in reversed(said) if text.startswith("Wrote ")), "").replace("`", "")
        console.print(f"✓ {notebook.name} ({time.monotonic() - start:.0f} s). {wrote}")
        return True
