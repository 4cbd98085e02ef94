"""Where notebooks, data and output are, in a checkout and after a wheel's install."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
IN_CHECKOUT = not (PACKAGE / "shipped").is_dir()
SHIPPED = PACKAGE.parents[1] if IN_CHECKOUT else PACKAGE / "shipped"


def project() -> Path:
    """The nearest folder upward with notebooks of its own; else the checkout; else the working directory."""
    here = Path.cwd()
    found = (folder for folder in (here, *here.parents) if (folder / "notebooks/catalogue.toml").exists())
    return next(found, SHIPPED if IN_CHECKOUT else here)


def source_of(relative: str) -> Path:
    """The project's own copy of a file, or else the one that came with the package."""
    own = project() / relative
    return own if own.exists() else SHIPPED / relative


def shown(path: Path) -> str:
    """A path as messages give it: relative to the project, if inside it."""
    return (path.relative_to(project()) if path.is_relative_to(project()) else path).as_posix()


def output_folder(out: str, profile: str, changed: bool) -> Path:
    """The folder that gets figures/ and data/results/. Only an unchanged full run may have the project's."""
    draft = "build/changed" if changed else "build/quick" if profile == "quick" else ""
    folder = Path(out).expanduser().resolve() if out else project() / draft
    if draft and folder == project():
        raise ValueError("out names the citable folder, which a quick or changed run may not overwrite")
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise ValueError(f"out must be a folder, and {out!r} is a file or lies under one")
    return folder
