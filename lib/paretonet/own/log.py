"""The log of runs on disk: a CSV table that is whole after a crash at any moment."""

import csv
import io
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from paretonet.own.problem import BOOKKEEPING, STATE, Problem, Row
from paretonet.parts.arrays import PENALTY
from paretonet.parts.checks import check_choice, check_number

FORMAT = 1
STATUSES = ("ok", "failed", "timeout", "asked")


class Log:
    def __init__(self, path: str | os.PathLike[str], problem: Problem) -> None:
        self.path, self.problem = Path(path).expanduser().resolve(), problem
        if self.path.is_dir() or self.path.suffix.lower() in (".xlsx", ".xls"):
            raise ValueError(f"log must name a CSV file, such as 'runs.csv', not {self.path}")
        self._header = columns(problem, [])
        self._size: int | None = None  # of the file as we left it

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system releases this lock when the process ends, however it ends."""
        lock = FileLock(f"{self.path}.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise RuntimeError(f"another process is writing {self.path}; wait, or name another log") from None
        try:
            if self.path.exists() and not os.access(self.path, os.W_OK):
                raise PermissionError(f"the log {self.path} is read-only")
            yield
        finally:
            lock.release()

    def read(self) -> list[Row]:
        text = self.path.read_text("utf-8-sig", "surrogateescape") if self.path.exists() else ""
        if ",".join(self._header).startswith(text):
            return []
        lines = text.split("\n")
        header = [str(_value(cell)) for cell in next(csv.reader(lines))]
        if "log_format" not in header:
            raise ValueError(f"{self.path} is not a log as paretonet saves it; pass past runs as earlier=")
        parsed = []
        for number, line in enumerate(lines[1:], 2):
            cells = next(csv.reader([line]))
            row = {name: _value(cell) for name, cell in zip(header, cells, strict=False) if cell}
            # The format is a row's last cell, so a last line without one was cut off in mid-write.
            if row and (number < len(lines) or "log_format" in row):
                parsed.append((number, row, len(cells) - len(header)))
        # Another problem would explain every other fault, so its row comes first, even in a sorted log.
        for number, row, surplus in sorted(parsed, key=lambda item: "log_problem" not in item[1]):
            try:
                self._check(row, surplus)
            except (TypeError, ValueError) as error:
                raise ValueError(f"{self.path}, line {number}: {error}. The log is untouched.") from None
        return [row for _, row, _ in parsed]

    def _check(self, row: Row, surplus: int) -> None:
        """Also gives the row's cells the types that they had when they were written."""
        if surplus or "log_format" not in row:
            raise ValueError("its cells do not match the header; mend or delete the line")
        if (version := row.pop("log_format")) != FORMAT:
            raise ValueError(f"it is in format {version}, and this release reads {FORMAT}; upgrade paretonet")
        if "log_problem" in row and (differences := self._differences(json.loads(row.pop("log_problem")))):
            raise ValueError(
                f"it was made for another problem ({'; '.join(differences)}). "
                "To build on its runs, pass it as earlier= and name a new log"
            )
        check_choice("status", row.get("status"), STATUSES)
        row.setdefault("generation", 0)
        for name in (*self.problem.outputs, "generation", "log_seed"):
            output = name in self.problem.outputs
            if name in row or (output and row["status"] == "ok"):
                check_number(name, row.get(name), -PENALTY if output else 0, PENALTY)
                row[name] = float(row[name]) if output else int(row[name])
        row.update(self.problem.point(row))

    def _differences(self, logged: dict[str, dict[str, str]]) -> list[str]:
        return [
            f"{kind[:-1]} {name!r} was {logged[kind].get(name, 'absent')}, is {ours.get(name, 'absent')}"
            for kind, ours in self.problem.declaration().items()
            for name in logged[kind] | ours
            if logged[kind].get(name) != ours.get(name)
        ]

    def append(self, rows: list[Row]) -> None:
        """Save the last of `rows`, or all if it has a new column or the file is not as we left it."""
        size = self.path.stat().st_size if self.path.exists() else 0
        if size != self._size or not rows[-1].keys() <= set(self._header):
            self.rewrite(rows)
        else:
            self._size = _write(self.path, "a", self._lines(rows[-1:]))

    def rewrite(self, rows: list[Row]) -> None:
        """Replace the file in one step, so that it is always either the old one or the new."""
        self._size, self._header = None, columns(self.problem, rows)
        declaration = {"log_problem": json.dumps(self.problem.declaration(), ensure_ascii=False)}
        heading = {name: name for name in self._header}
        draft = Path(f"{self.path}.part")
        # The byte-order mark tells Excel that this is UTF-8.
        size = _write(draft, "w", "\ufeff" + self._lines([heading, rows[0] | declaration, *rows[1:]]))
        with suppress(OSError):
            shutil.copymode(self.path, draft)
        draft.replace(self.path)
        with suppress(OSError):  # Windows cannot open a folder, and has no need to
            folder = os.open(self.path.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
        self._size = size

    def _lines(self, rows: list[Row]) -> str:
        text = io.StringIO()
        stamped = ({"log_format": FORMAT} | row for row in rows)
        cells = ([_cell(row.get(name)) for name in self._header] for row in stamped)
        csv.writer(text, lineterminator="\n").writerows(cells)
        return text.getvalue()


def columns(problem: Problem, rows: list[Row]) -> list[str]:
    names = dict.fromkeys([*problem.columns, *STATE, *(name for row in rows for name in row)])
    return [*(name for name in names if name not in BOOKKEEPING), *BOOKKEEPING]


def _write(path: Path, mode: str, text: str) -> int:
    with path.open(mode + "b") as file:
        file.write(text.encode(errors="surrogateescape"))
        file.flush()
        os.fsync(file.fileno())
        return file.tell()


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date."""
    if not isinstance(value, str) or (re.match(r"[^\W\d]|[{\[]", value) and _value(value) == value):
        return value
    return f"'{value}"


def _value(cell: str) -> Any:
    if cell.startswith("'"):
        return cell[1:]
    for kind in (int, float):
        with suppress(ValueError):
            return kind(cell)
    return {"true": True, "false": False}.get(cell.lower(), cell)
