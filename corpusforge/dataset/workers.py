"""Where shard functions run: in this process, in local workers, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from .errors import ForgeError, require_extra

_CONNECT_SECONDS = 15


def all_cores() -> int:
    """The cores that this process may use, which a container or SLURM may have limited."""
    from loky import cpu_count

    return int(cpu_count())


@contextmanager
def local_pool(workers: int) -> Iterator[tuple[Executor, int]]:
    """Worker processes, and their number. They need no `__main__` guard in the caller's script."""
    from loky import ProcessPoolExecutor

    # Each library would otherwise start a thread per core in every worker.
    threads = str(max(1, all_cores() // workers))
    names = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
    pool = ProcessPoolExecutor(
        workers,
        initializer=_follow_parent,
        initargs=(os.getpid(),),
        # loky would take a newly loaded model for a leak, and restart the worker without it.
        env=dict.fromkeys(names, threads) | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},
    )
    try:
        yield pool, workers
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def cluster_pool(address: str) -> Iterator[tuple[Executor, int]]:
    """A Dask cluster's executor, and the number of tasks that it runs at once."""
    require_extra("distributed", "cluster")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ForgeError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "its address as tcp://HOST:PORT."
        ) from error
    with client:
        try:
            client.wait_for_workers(1)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except KilledWorker as error:
            raise worker_died() from error


def worker_died() -> ForgeError:
    return ForgeError(
        "A worker died, most often for lack of memory. Finished shards are kept: run the same "
        "command again to resume, with fewer workers if it recurs."
    )


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed outright."""

    def watch() -> None:
        while os.getppid() == first_parent:
            time.sleep(0.2)
        os._exit(1)

    # On Windows a launcher may stand between the two, so the parent is taken as found.
    first_parent = os.getppid() if os.name == "nt" else parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
