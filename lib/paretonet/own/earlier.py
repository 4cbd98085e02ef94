"""Reading past runs from a DataFrame, a CSV file or a workbook, as people save them."""

import csv
import io
import os
import re
import warnings
from collections.abc import Iterable
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import BadZipFile

import charset_normalizer
import pandas as pd

from paretonet.own.problem import MOST_RUNS, Problem, Row
from paretonet.parts.arrays import PENALTY
from paretonet.parts.checks import check_number

Source: TypeAlias = pd.DataFrame | str | os.PathLike[str]
Lines = list[tuple[str, list[Any]]]  # where each row is, and its cells

MOST_MEGABYTES = 20
HEADER_WITHIN = 100  # lines from the top
# For each decimal mark: plain digits with perhaps an exponent, or digits grouped in thousands.
NUMBER = {
    mark: re.compile(
        rf"[+-]?((\d+\{mark}?\d*|\{mark}\d+)(e[+-]?\d+)?|[1-9]\d{{0,2}}([{group}\s'’]\d{{3}})+(\{mark}\d*)?)"
    )
    for mark, group in (".,", ",.")
}


def read_earlier(source: Source | None, problem: Problem) -> tuple[list[Row], list[str]]:
    """The usable rows, and for each other where it is and why not. Those are also given as a warning."""
    if source is None:
        return [], []
    title = "earlier" if isinstance(source, pd.DataFrame) else str(source)
    try:
        rows, skipped = _rows(_tables(source), problem)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{title}: {error}") from None
    except BadZipFile:
        raise ValueError(f"{title} is not an xlsx workbook, whatever its name says") from None
    if skipped and not rows:
        raise ValueError("\n  ".join([f"{title}: no row can be used", *skipped[:20]]))
    if skipped or not rows:
        summary = f"{title}: used {len(rows)} of {len(rows) + len(skipped)} rows"
        warnings.warn("\n  ".join([summary, *skipped]), stacklevel=4)
    return rows, skipped


def _tables(source: Source) -> dict[str, Lines]:
    """Each table that might be meant: a workbook's sheets, or a text split at each usual separator."""
    if isinstance(source, pd.DataFrame):
        head = source.head(MOST_RUNS + 1)
        frame = head.reset_index(allow_duplicates=True) if set(head.index.names) - {None, *head} else head
        rows = zip(head.index, frame.to_numpy(object).tolist(), strict=True)
        return {
            "": [("the header", list(frame.columns)), *((f"row {label}", cells) for label, cells in rows)]
        }
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"earlier must be a DataFrame or the path of a CSV or xlsx file, not {source!r:.80}")
    path = Path(source).expanduser()
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise ValueError(f"it is larger than the limit of {MOST_MEGABYTES} MB")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        most = HEADER_WITHIN + MOST_RUNS + 1
        book = pd.read_excel(path, None, header=None, dtype=object, nrows=most, engine="openpyxl")
        return {
            f"sheet {name!r}": [(f"line {n}", cells) for n, cells in enumerate(sheet.to_numpy().tolist(), 1)]
            for name, sheet in book.items()
        }
    text = str(charset_normalizer.from_path(path).best() or "")
    return {separator: _split(text, separator) for separator in ",;\t"}


def _split(text: str, separator: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    lines, first = [], 1
    for cells in reader:
        last = reader.line_num  # later than the first where a quoted cell holds line ends
        lines.append((f"line {first}" if first == last else f"lines {first} to {last}", cells))
        first = last + 1
    return lines


def _rows(tables: dict[str, Lines], problem: Problem) -> tuple[list[Row], list[str]]:
    kind, top, places = _find_header(tables, problem.columns)
    width = len(tables[kind][top][1])
    lines = [(where, cells) for where, cells in tables[kind][top + 1 :] if any(map(_text, cells))]
    if len(lines) > MOST_RUNS:
        raise ValueError(f"it has more than the limit of {MOST_RUNS:,} rows")
    marks = _decimal_marks((cell for _, cells in lines for i, cell in enumerate(cells) if i in places), kind)
    rows, skipped = [], []
    for where, cells in lines:
        cells = cells + [""] * (width - len(cells))
        row = {name: _number(cells[i], marks, where) for name, i in zip(problem.columns, places, strict=True)}
        try:
            if any(map(_text, cells[width:])):
                raise ValueError("it has more cells than the header")
            if where.startswith("lines") and "".join(cells).count(kind) >= width - 1:
                raise ValueError("a stray quotation mark joins these lines")
            for name, value in row.items():
                if value == "":
                    raise ValueError(f"{name} is missing")
                check_number(name, value, -PENALTY, PENALTY)
            rows.append(row | problem.point(row))
        except (TypeError, ValueError) as error:
            skipped.append(f"{where}: {error}")
    return rows, skipped


def _find_header(tables: dict[str, Lines], names: list[str]) -> tuple[str, int, list[int]]:
    """Which table and line hold all the names, and in which columns."""
    found: dict[str, tuple[int, list[list[int]]]] = {}
    fewest_missing = names
    for kind, lines in tables.items():
        for top, (_, cells) in enumerate(lines[:HEADER_WITHIN]):
            labels = [_text(cell).removeprefix("'") for cell in cells]
            places = [_places(name, labels, names) for name in names]
            missing = [name for name, matches in zip(names, places, strict=True) if not matches]
            fewest_missing = min(fewest_missing, missing, key=len)
            if not missing:
                found.setdefault(kind, (top, places))
    if not found:
        raise ValueError(
            f"no column is named {', '.join(map(repr, fewest_missing))}. "
            f"The header must be within the first {HEADER_WITHIN} lines of a CSV or xlsx file"
        )
    if len(found) > 1:
        raise ValueError(
            f"{' and '.join(found)} each hold runs; pass one, as pd.read_excel(path, sheet_name)"
        )
    [(kind, (top, places))] = found.items()
    for name, matches in zip(names, places, strict=True):
        if len(matches) > 1:
            raise ValueError(f"{len(matches)} columns are named {name!r}; rename all but one")
    return kind, top, [matches[0] for matches in places]


def _places(name: str, labels: list[str], names: list[str]) -> list[int]:
    """Case matters only where it tells two declared names apart, as t and T."""
    alike = [i for i, label in enumerate(labels) if label.casefold() == name.casefold()]
    return [i for i in alike if labels[i] == name or labels[i] not in names]


def _text(cell: Any) -> str:
    return "" if pd.isna(cell) is True else str(cell).strip()


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes a number of it."""
    text = cell.strip().lower().replace("−", "-")
    return {
        mark: float(re.sub(rf"[^\de+\-{mark}]", "", text).replace(mark, "."))
        for mark, pattern in NUMBER.items()
        if pattern.fullmatch(text)
    }


def _decimal_marks(cells: Iterable[Any], separator: str) -> set[str]:
    """The marks that the table shows it uses: 1,5 settles how to read 5,125."""
    readings = (_readings(cell) for cell in cells if isinstance(cell, str))
    shown = {mark for reading in readings if len(reading) == 1 for mark in reading}
    return shown or ({".", ","} if separator == ";" else set())


def _number(cell: Any, marks: set[str], where: str) -> Any:
    """A float, or the cell's text if it is no number."""
    if isinstance(cell, Real) and not isinstance(cell, bool) and _text(cell):
        return float(cell)
    readings = _readings(text := _text(cell))
    if len(set(readings.values())) < 2:
        return next(iter(readings.values()), text)
    if len(marks) == 1 or (not marks and "," not in text):
        return readings[next(iter(marks), ".")]
    raise ValueError(f"{where}: {text!r} may be {readings['.']:g} or {readings[',']:g}; "
                     "pass pd.read_csv(path, sep=..., decimal=..., thousands=...) to say which")  # fmt: skip
