"""What the benchmarks share: the public data, a scratch folder, and one way to measure."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("FORGE_DATA") or Path(__file__).parents[2] / "shared" / "data")


@dataclass
class Cost:
    """Seconds, and for a program the peak memory of its largest process in megabytes."""

    wall: float = 0.0
    cpu: float = 0.0
    peak_mb: float = 0.0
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


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
