"""The `paretonet` command. Each command imports what it needs, so that the light ones start at once."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from paretonet.replication.notebooks import CONTROLS, catalogue
from paretonet.replication.places import project, source_of

app = typer.Typer(
    help="Replicate two papers on neural networks in multi-objective evolutionary optimisation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Jobs = Annotated[int, Option(min=0, help="Processes to use; 0 means one a core.")]
Folder = Annotated[Path | None, Option(help="The folder that holds figures/, if not the project.")]


@contextmanager
def _refusals() -> Iterator[None]:
    """Bad input gets one line and no traceback."""
    try:
        yield
    except (ValueError, TypeError, OSError, ImportError) as error:
        typer.secho(f"Error: {error}", fg="red", err=True)
        raise typer.Exit(2) from None


@app.command()
def reproduce(
    notebooks: Annotated[list[str] | None, Argument(help="Names, numbers or parts of names.")] = None,
    everything: Annotated[bool, Option("--all", help="Also the calibration, controls and peers.")] = False,
    profile: Annotated[str, Option(help="full (citable) or quick (a draft).")] = "full",
    parameters: Annotated[
        list[tuple[str, str]] | None,
        Option("--parameter", "-p", metavar="NAME VALUE", help="Set it in each notebook that has it."),
    ] = None,
    jobs: Jobs = 0,
    out: Annotated[str, Option(metavar="DIR", help="Write DIR/figures and DIR/data/results.")] = "",
    fresh: Annotated[bool, Option("--fresh", help="Recompute the runs that the cache holds.")] = False,
    scheduler: Annotated[str, Option(metavar="ADDRESS", help="Send the runs to a Dask cluster.")] = "",
) -> None:
    """Run the notebooks behind the papers' figures, tables and verdicts."""
    from paretonet.cli.reproduce import Job

    controls = {"profile": profile, "jobs": jobs, "out": out, "fresh": fresh, "scheduler": scheduler}
    with _refusals():
        job = Job(notebooks or [], everything, controls | dict(parameters or []))
    raise typer.Exit(0 if job.run() else 1)


@app.command("list")
def list_notebooks() -> None:
    """Show each notebook, what it makes, and its parameters with their defaults."""
    for name, notebook in catalogue().items():
        typer.echo(f"{typer.style(name, bold=True)} ({notebook.group}): {notebook.makes}")
        for parameter, value in notebook.full.items():
            quick = f"  (quick: {notebook.quick[parameter]!r})" if parameter in notebook.quick else ""
            typer.echo(f"    {parameter} = {value!r}{quick}")
    typer.echo(
        "Every notebook also has " + ", ".join(f"{key} = {value!r}" for key, value in CONTROLS.items())
    )


@app.command()
def verify(out: Folder = None, jobs: Jobs = 0) -> None:
    """Check the manifest's checksums and source, then rerun sample seeds and compare with data/results."""
    from paretonet.cli.verify import faults

    with _refusals():
        found = list(faults(out or project(), jobs))
    typer.secho(
        "\n".join(f"FAILED: {fault}" for fault in found) or "Verified.", fg="red" if found else "green"
    )
    raise typer.Exit(1 if found else 0)


@app.command()
def cite(item: Annotated[str, Argument(help="Such as gaspar_cunha/fig10.")], out: Folder = None) -> None:
    """Print the caption, provenance and BibTeX of one figure or table."""
    from paretonet.cli.cite import citation

    with _refusals():
        typer.echo(citation(out or project(), item))


@app.command("notebooks")
def copy_notebooks(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Copy the notebooks to DIR/notebooks for editing. Commands run inside DIR then use the copies."""
    target = folder / "notebooks"
    with _refusals():
        if target.exists():
            raise FileExistsError(f"{target} exists, and may hold your edits; name another folder")
        shutil.copytree(
            source_of("notebooks/catalogue.toml").parent, target, ignore=shutil.ignore_patterns(".*")
        )
    typer.echo(f"Copied the notebooks to {target}. In {folder}, run `jupyter lab` or `paretonet reproduce`.")
