"""A real Dask scheduler and workers, as processes on loopback."""

import json
import os
import socket
import subprocess
import sys
import time

import pandas as pd
import pytest
from distributed import Client
from tiny import edit
from typer.testing import CliRunner

import paretonet as pn
from paretonet.cli import app
from paretonet.replication import run_many
from paretonet.replication.measures import by_generation, final_archive

METHODS = {"small": pn.NSGA2(population=8, generations=5), "relocation": pn.Relocation()}


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *arguments, **environment):
        """Each process has an empty working directory of its own."""
        home = self.folder / f"node{len(self.processes)}"
        home.mkdir()
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        self.processes.append(subprocess.Popen(command, cwd=home, env=os.environ | environment))

    def add_worker(self, **environment):
        self.start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment)


@pytest.fixture
def cluster(project, tmp_path):
    cluster, file = Cluster(tmp_path), tmp_path / "scheduler.json"
    try:
        cluster.start("scheduler", "--port", "0", "--scheduler-file", str(file))
        while not (file.exists() and file.read_text().endswith("}")):
            assert cluster.processes[0].poll() is None
            time.sleep(0.1)
        cluster.address = json.loads(file.read_text())["address"]
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def test_results_equal_the_local_ones_even_if_a_worker_is_killed(cluster):
    cluster.add_worker()
    cluster.add_worker()
    with Client(cluster.address) as client:
        client.wait_for_workers(2, timeout=120)
    remote = run_many(["zdt1"], METHODS, range(6), final_archive, scheduler=cluster.address)
    local = run_many(["zdt1"], METHODS, range(6), final_archive, jobs=1, fresh=True)
    pd.testing.assert_frame_equal(remote, local, check_exact=True)
    assert not list(cluster.folder.glob("node*/*"))

    victim = cluster.processes[1]
    pid = victim.pid

    def fatal_to_one_worker(result):
        if os.getpid() == pid:
            os.kill(pid, 9)
        return final_archive(result)

    survived = run_many(["zdt1"], METHODS, range(6), fatal_to_one_worker, scheduler=cluster.address)
    assert victim.wait(timeout=60) != 0
    pd.testing.assert_frame_equal(survived, local, check_exact=True)


def test_a_worker_with_other_source_is_refused(cluster, package):
    edit(package / "driver/loop.py", "default_rng(seed)", "default_rng(seed + 1)")
    cluster.add_worker(PYTHONPATH=str(package.parent))
    with pytest.raises(RuntimeError, match="a worker has another version"):
        run_many(["zdt1"], METHODS, [0], by_generation, scheduler=cluster.address)


def test_an_unreachable_scheduler_gets_a_clear_error(project):
    with socket.socket() as silent:  # holds a port on which nothing listens
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = CliRunner().invoke(app, ["reproduce", "--scheduler", address])
    assert done.exit_code == 2
    assert f"no Dask scheduler answers at {address}" in done.output
