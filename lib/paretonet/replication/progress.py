"""One line of progress: in a terminal, in a notebook's page, or passed from a kernel to the command line."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tqdm import tqdm

PROGRESS_FILE = "PARETONET_PROGRESS_FILE"  # set by the command line for the kernels that it starts


class _KernelLine:
    """A stream that keeps only its last line, so that nothing piles up in a notebook."""

    encoding = "utf-8"
    _output: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        line = text.strip()
        if PROGRESS_FILE in os.environ:
            Path(os.environ[PROGRESS_FILE]).write_text(line, encoding="utf-8")
        elif self._output is None:
            self._output = display({"text/plain": line}, raw=True, display_id=True) if line else None
        else:
            self._output.update({"text/plain": line}, raw=True)

    def flush(self) -> None:
        pass


def progress_bar(runs: Iterable[Any], total: int) -> Iterable[Any]:
    where = {"file": _KernelLine(), "ncols": 70} if "ipykernel" in sys.modules else {"disable": None}
    return tqdm(runs, total=total, unit="run", delay=1, mininterval=0.5, miniters=1, leave=False, **where)
