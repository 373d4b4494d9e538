"""What the benchmarks share: the public data, a scratch folder, and one way to measure."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

DATA = Path(os.environ.get("FORGE_DATA") or Path(__file__).parents[2] / "shared" / "data")


@dataclass
class Cost:
    """Seconds, and for a program the peak megabytes of its largest process and of all together."""

    wall: float = 0.0
    cpu: float = 0.0
    peak_mb: float = 0.0
    total_mb: float = 0.0
    stdout: str = ""


@contextmanager
def measured() -> Iterator[Cost]:
    """Time a block, with the CPU time of any child processes that end inside it."""
    cost, wall, cpu = Cost(), time.perf_counter(), _cpu_seconds()
    yield cost
    cost.wall, cost.cpu = time.perf_counter() - wall, _cpu_seconds() - cpu


def run(*arguments: object, cwd: Path | None = None) -> Cost:
    """Time a program, which must succeed."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        with measured() as cost:
            process = subprocess.Popen(list(map(str, arguments)), stdout=out, stderr=err, cwd=cwd)
            threading.Thread(target=_watch_memory, args=(process.pid, cost), daemon=True).start()
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            err.seek(0)
            sys.exit(f"{arguments} failed:\n{err.read().decode(errors='replace')}")
        out.seek(0)
        cost.stdout = out.read(2**24).decode(errors="replace")
    cost.peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return cost


def forge(*arguments: object, cwd: Path | None = None) -> Cost:
    return run(sys.executable, "-m", "corpusforge", *arguments, cwd=cwd)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="forge-benchmark-") as folder:
        yield Path(folder)


def _watch_memory(pid: int, cost: Cost) -> None:
    """Pages that processes share count once for each, so this errs high."""
    while not cost.wall:
        with suppress(psutil.Error):
            family = [root := psutil.Process(pid), *root.children(recursive=True)]
            resident = sum(process.memory_info().rss for process in family)
            cost.total_mb = max(cost.total_mb, resident / 2**20)
        time.sleep(0.25)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
