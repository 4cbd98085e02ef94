"""What a notebook calls: to check its parameters, to run, and to save what it made."""

import copy
import io
import lzma
import re
from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import Image, Markdown, display

from paretonet.methods.search import Method
from paretonet.replication import fingerprint, formats, manifest, samples, style
from paretonet.replication.experiment import Measure
from paretonet.replication.manifest import Record
from paretonet.replication.notebooks import CONTROLS, catalogue, check_names
from paretonet.replication.places import output_folder, project, shown, source_of
from paretonet.replication.recorded import record_of
from paretonet.replication.runs import Grid, Problems

CLAIM_COLUMNS = "id paper where claim published ours low high runs verdict figure".split()  # noqa: SIM905
REBUILT = "Rebuilt from the paper's text, not copied from the original."


class Study:
    """One run of one notebook. Nothing reaches the output folder before `finish`."""

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        """Check the parameters in a notebook's `globals()`, and write back the values to use."""
        notebooks = catalogue()
        check_names([name], notebooks, "notebooks/catalogue.toml has no")
        self.notebook = notebook = notebooks[name]
        names = [*notebook.full, *CONTROLS]
        self._history: list[str] = namespace.get("In", [])  # the cells that IPython has run
        self._cells_before = len(self._history)
        typed, injected = _assigned_names(self._history)
        check_names(typed | injected, names, f"{name} has no parameter")
        if missing := [each for each in names if each not in namespace]:
            raise ValueError(f"the parameters cell of {name} must set {', '.join(missing)}")
        values = notebook.checked({each: namespace[each] for each in names})
        self.profile, self.jobs, out, self.fresh, self.scheduler = (values[each] for each in CONTROLS)
        full, defaults = notebook.defaults("full"), notebook.defaults(self.profile)
        chosen = {each: values[each] for each in full if values[each] != full[each] or each in injected}
        self.parameters = defaults | chosen
        self.folder = output_folder(out, self.profile, self.parameters != defaults)
        namespace.update(values | copy.deepcopy(self.parameters))
        self._files: dict[str, bytes] = {}
        self._items: dict[str, Record] = {}
        self._grids: list[Grid] = []
        self._end_runs: list[pd.DataFrame] = []
        self._samples: dict[str, list[Record]] = {}
        self._inputs: dict[str, str] = {}
        style.apply()
        citable = "" if self.folder == project() else ", and leaves the citable output alone"
        self.say(f"This run writes to {self._where()}{citable}.")

    def run(
        self,
        problems: Problems,
        methods: Mapping[Any, Method],
        seeds: Iterable[int],
        measure: Measure,
        budget: int | None = None,
    ) -> pd.DataFrame:
        """`run_many`, with the notebook's jobs, scheduler and fresh, and a record in the manifest."""
        grid = Grid(problems, methods, seeds, measure, budget)
        table = grid.table(self.jobs, self.scheduler, self.fresh)
        self._grids.append(grid)
        self._end_runs.append(table[table["seed"].isin(samples.end_seeds(grid.seeds))].copy())
        return table

    def figure(self, name: str, figure: Any, caption: str, data: pd.DataFrame | None = None) -> None:
        """Show and keep a matplotlib figure or a seaborn grid, with the plotted numbers if it has any."""
        caption = _caption(name, caption)
        files = formats.picture(figure.figure) | ({} if data is None else {"csv": formats.csv(data)})
        plt.close(figure.figure)
        self._keep(name, caption, files)
        display(Image(files["png"], alt=name), Markdown(f"**{name}.** {caption}"))

    def table(self, name: str, frame: pd.DataFrame, caption: str) -> None:
        """Show and keep a table. Its index is kept too, unless that only counts the rows."""
        caption = _caption(name, caption)
        text, latex = formats.markdown(frame, caption), formats.latex(frame, caption, name)
        self._keep(name, caption, {"csv": formats.csv(frame), "md": text.encode(), "tex": latex.encode()})
        self.say(formats.markdown(frame, f"**{name}.** {caption}"))

    def claims(self, frame: pd.DataFrame) -> None:
        check_names(CLAIM_COLUMNS, list(frame.columns), "the claims lack the column")
        self._files["figures/claims.csv"] = formats.csv(frame[CLAIM_COLUMNS])

    def results(self, name: str, frame: pd.DataFrame) -> None:
        """Keep per-seed results, and note two of their experiments for `paretonet verify` to rerun."""
        check_names([name], self.notebook.results, f"the catalogue's `results` of {self.notebook.name} lack")
        path = f"data/results/{name}.csv.xz"
        self._files[path] = lzma.compress(formats.csv(frame), preset=3)
        self._samples[path] = samples.choose(frame, self._grids, self._end_runs)

    def load(self, name: str) -> pd.DataFrame:
        """Results from this run's output folder, or else the citable ones."""
        makers = {result: each.name for each in catalogue().values() for result in each.results}
        check_names([name], makers, "no notebook in the catalogue has the results")
        relative = f"data/results/{name}.csv.xz"
        if relative in self._files:
            return samples.read(io.BytesIO(lzma.decompress(self._files[relative])))
        check_names([name], self.notebook.reads, f"the catalogue's `reads` of {self.notebook.name} lack")
        path = self.folder / relative
        if not path.exists():
            path = source_of(relative)
            if not path.exists():
                raise FileNotFoundError(f"there is no {relative}; run `paretonet reproduce {makers[name]}`")
            self.say(f"This run's folder has no `{name}` results, so it reads the citable `{relative}`.")
        self._inputs[relative] = manifest.checksum(path.read_bytes())
        return samples.read(path)

    def published(self, name: str) -> pd.DataFrame:
        """Numbers typed from the papers: data/published/NAME.csv."""
        return pd.read_csv(source_of(f"data/published/{name}.csv"))

    def peers(self, name: str) -> pd.DataFrame:
        """Other tools' measured curves: data/peers/NAME.csv, unless the name has an ending of its own."""
        return pd.read_csv(source_of(f"data/peers/{name if '.csv' in name else name + '.csv'}"))

    def say(self, markdown: str) -> None:
        display(Markdown(markdown))

    def finish(self) -> None:
        """Write the files, the manifest and the gallery."""
        if _assigned_names(["", *self._history[self._cells_before :]])[0]:
            raise RuntimeError("the parameters cell ran again after they were checked; run all cells")
        runs = [record_of(grid) for grid in self._grids]
        provenance = {
            "notebook": self.notebook.name,
            "parameters": {"profile": self.profile} | self.parameters,
            "seeds": sorted({run["seeds"] for run in runs}),
            "versions": fingerprint.versions(("paretonet", "matplotlib", "seaborn", *fingerprint.NUMERICAL)),
        }
        sums = {path: manifest.checksum(content) for path, content in self._files.items()}
        items = {
            name: item | {"files": {path: sums.pop(path) for path in item["files"]}} | provenance
            for name, item in self._items.items()
        }
        record: Record = {
            "files": sums,
            "inputs": self._inputs,
            "parameters": provenance["parameters"],
            "platforms": sorted({each for grid in self._grids for each in grid.platforms}),
            "source": fingerprint.source(m for g in self._grids for _, e in g.experiments for m in e.source),
            "runs": runs,
            "samples": self._samples,
        }
        files = {path: self._files[path] for each in (record, *items.values()) for path in each["files"]}
        manifest.publish(self.folder, self.notebook.name, record, items, files)
        count = f"{len(files)} file{'s' * (len(files) != 1)}"
        self.say(f"Wrote {count} to {self._where()}." if files else "Wrote no files.")

    def _keep(self, name: str, caption: str, contents: dict[str, bytes]) -> None:
        files = {f"figures/{name}.{ending}": content for ending, content in contents.items()}
        self._files |= files
        self._items[name] = {"caption": caption, "files": list(files)}

    def _where(self) -> str:
        return f"`{shown(self.folder / 'figures')}` and `{shown(self.folder / 'data/results')}`"


def _caption(name: str, caption: str) -> str:
    if not re.fullmatch(rf"({'|'.join(manifest.SECTIONS)})/[\w-]+", name):
        raise ValueError(f"a name is like beyond/my_figure, in {', '.join(manifest.SECTIONS)}, not {name!r}")
    return " ".join([*caption.split(), *([] if name.startswith("beyond/") else [REBUILT])])


def _assigned_names(history: list[str]) -> tuple[set[str], set[str]]:
    """The names that the parameters cell set when it last ran, and those that papermill injected after it."""
    names = [set(re.findall(r"^(?!PAPERMILL_)(\w+) *=", cell, re.MULTILINE)) for cell in history]
    for i in reversed(range(1, len(history))):
        if history[i].startswith("# Parameters\n") and names[i - 1] >= CONTROLS.keys():
            return names[i - 1], names[i]
        if names[i] >= CONTROLS.keys():
            return names[i], set()
    return set(), set()
