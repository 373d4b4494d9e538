"""A real Dask scheduler and two worker processes, all on 127.0.0.1."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import corpusforge
from corpusforge.dataset.package import bundled
from tests.datasets_by_hand import write_frame

pytest.importorskip("distributed")

LOCAL = ["--host", "127.0.0.1", "--protocol", "tcp", "--no-dashboard"]
LOCAL += ["--dashboard-address", "127.0.0.1:0"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and the workers' processes."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            command = [Path(sys.executable).with_name("dask"), *arguments, *LOCAL]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def pipeline(folder, **where):
    sides = [
        corpusforge.ingest(bundled("pipelines") / f"demo/{side}.xml", output=folder / side, **where)
        for side in ("complex", "simple")
    ]
    model = "sentence-transformers/all-MiniLM-L6-v2"
    pairs = corpusforge.align(*sides, encoder=model, output=folder / "pairs", **where)
    mined = corpusforge.align(*sides, encoder=model, pair_by="none", output=folder / "m", **where)
    return [*sides, pairs, mined, corpusforge.dedupe(pairs, output=folder / "distinct", **where)]


def test_a_cluster_gives_the_rows_of_a_local_run_even_if_a_worker_is_killed(cluster, tmp_path):
    address, workers = cluster
    here, there = pipeline(tmp_path / "a", workers=1), pipeline(tmp_path / "b", scheduler=address)
    assert [dataset.manifest.files for dataset in there] == [d.manifest.files for d in here]

    pairs = write_frame(tmp_path / "many shards", here[2].read(), shard_rows=2)
    expected = corpusforge.classify(pairs, output=tmp_path / "local", workers=1)
    with ThreadPoolExecutor() as threads:
        run = threads.submit(corpusforge.classify, pairs, output=tmp_path / "c", scheduler=address)
        wait_until(lambda: run.done() or len(list(tmp_path.glob(".c.partial/work/*.json"))) > 10)
        assert not run.done()
        workers[0].kill()
        assert run.result().manifest.files == expected.manifest.files
