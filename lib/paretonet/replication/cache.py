"""Finished runs, in one SQLite file: writes are atomic, and several notebooks can share it."""

import pickle
import sqlite3
import time

from paretonet.replication import fingerprint
from paretonet.replication.experiment import Experiment, Measured
from paretonet.replication.places import project


class Cache:
    def __init__(self) -> None:
        folder = project() / "build/cache"
        folder.mkdir(parents=True, exist_ok=True)
        self._file = sqlite3.connect(folder / "runs.sqlite", timeout=120)
        self._file.execute(
            "CREATE TABLE IF NOT EXISTS runs (code, key, seed, run, PRIMARY KEY (code, key, seed))"
        )
        self._unsaved: list[tuple[Experiment, int, Measured]] = []
        self._saved_at = 0.0

    def get(self, experiment: Experiment, seeds: range | list[int]) -> dict[int, Measured]:
        query = "SELECT seed, run FROM runs WHERE code = ? AND key = ? AND seed BETWEEN ? AND ?"
        rows = self._file.execute(query, (experiment.code, experiment.key, min(seeds), max(seeds)))
        return {seed: Measured(*pickle.loads(run)) for seed, run in rows.fetchall()}

    def has_run(self, code: str) -> bool:
        return bool(self._file.execute("SELECT 1 FROM runs WHERE code = ? LIMIT 1", (code,)).fetchall())

    def put(self, experiment: Experiment, seed: int, run: Measured) -> None:
        if experiment.cacheable:
            self._unsaved.append((experiment, seed, run))
        if time.monotonic() - self._saved_at > 0.5:  # a write costs more than the shortest runs
            self._save()

    def close(self) -> None:
        self._save()
        self._file.close()

    def _save(self) -> None:
        # After an edit, a worker may have run other code than the key says.
        sound = {each for each in {row[0] for row in self._unsaved} if not fingerprint.edited(each.source)}
        rows = [
            (e.code, e.key, seed, pickle.dumps(tuple(run))) for e, seed, run in self._unsaved if e in sound
        ]
        with self._file:
            self._file.executemany("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", rows)
        self._unsaved, self._saved_at = [], time.monotonic()
