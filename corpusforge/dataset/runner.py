"""The shard runner: maps a function over shards, in parallel, and never does one twice."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from .call import Call
from .digests import digest
from .errors import ForgeError
from .progress import log, progress_bar
from .shards import Batch, Part, Stage
from .staging import write_atomically
from .workers import all_cores, cluster_pool, local_pool, worker_died

T = TypeVar("T")

# Enough tasks in hand to keep a worker busy, and few enough that a stream stays a stream.
_TASKS_PER_WORKER = 2


@dataclass(frozen=True)
class _Task:
    function: Callable[[Any], Batch]
    item: Any
    key: str
    folder: Path

    def __call__(self) -> Part:
        part = Part.store(self.function(self.item), self.key, self.folder)
        # Written last, and with checksums: a shard is finished only if this vouches for it.
        receipt = part.to_json(self.folder)
        sealed = json.dumps([receipt, digest(receipt)])
        write_atomically(self.folder / f"{self.key}.json", sealed.encode())
        return part


class Runner(ExitStack):
    """Runs the stages of one call. `earlier` holds the parts of the dataset being replaced."""

    def __init__(self, call: Call, folder: Path, earlier: Mapping[str, Part]) -> None:
        super().__init__()
        self.call = call
        self._folder = folder
        self._earlier = earlier

    @cached_property
    def workers(self) -> int:
        """The cores that the user allows, for work in this process that has threads of its own."""
        return self.call.arguments.get("workers") or all_cores()

    @property
    def on_cluster(self) -> bool:
        """On one machine a single process holds a model; on a cluster, each worker does."""
        return bool(self.call.arguments.get("scheduler"))

    def map(
        self,
        name: str,
        function: Callable[[T], Batch],
        items: Iterable[T],
        *,
        key: Callable[[T], object] | None = None,
        local: bool = False,
        total: float | None = None,
        size: Callable[[T], float] | None = None,
        unit: str = "shards",
    ) -> Stage:
        """Run one stage, whose `name` is unique within the step, and store each result.

        `items` may be a stream. It must be the same on every run, whatever the number of workers.
        A finished item is known by its place and the call's fingerprint. Give `key` (JSON-like)
        where a result depends on nothing but that key and the options: then it outlasts changes
        to the rest of the input. `local` keeps the work in this process, as a loaded model needs.
        Progress counts `size(item)` towards `total`; the unit "B" is shown as bytes.
        """
        if total is None and size is None and isinstance(items, Sized):
            total = len(items)
        keys: list[str] = []
        parts: dict[str, Part] = {}
        sizes: dict[str, float] = {}

        def unfinished() -> Iterator[_Task]:
            for place, item in enumerate(items):
                made_from = (
                    (self.call.settings, key(item)) if key else (self.call.fingerprint, place)
                )
                keys.append(shard_key := digest(name, made_from)[:32])
                amount = size(item) if size else 1
                if shard_key in sizes:
                    bar.update(amount)
                elif part := self._finished(shard_key):
                    parts[shard_key] = part
                    bar.update(amount)
                else:
                    sizes[shard_key] = amount
                    yield _Task(function, item, shard_key, self._folder)

        with progress_bar(name, total, unit) as bar:
            for part in self._run(unfinished(), local):
                parts[part.key] = part
                bar.update(sizes[part.key])
        if resumed := len(parts) - len(sizes):
            log.info(f"{name}: resumed, with {resumed:,} of {len(parts):,} shards already done")
        return Stage([parts[shard_key] for shard_key in keys])

    def once(self, name: str, function: Callable[[], Batch]) -> Stage:
        """A reduce: run in this process, and stored like any other stage."""
        return self.map(name, lambda _: function(), [None], local=True)

    def _finished(self, key: str) -> Part | None:
        part = self._earlier.get(key)
        try:
            receipt, seal = json.loads((self._folder / f"{key}.json").read_bytes())
            if seal == digest(receipt):
                part = Part.from_json(receipt, self._folder)
        except (OSError, ValueError, TypeError):
            pass  # absent or corrupt, so the shard is done again
        return part if part and part.is_intact() else None

    def _run(self, tasks: Iterator[_Task], local: bool) -> Iterator[Part]:
        if local:
            yield from (task() for task in tasks)
        elif self.on_cluster:
            yield from self._spread(tasks)
        elif first := next(tasks, None):
            # Starting workers takes longer than most jobs of one shard do.
            try:
                second = next(tasks, None)
            except ForgeError:
                first()
                raise
            ahead = [first, second] if second else [first]
            rest = (task for group in (ahead, tasks) for task in group)
            yield from self._spread(rest) if second and self.workers > 1 else self._run(rest, True)

    def _spread(self, tasks: Iterator[_Task]) -> Iterator[Part]:
        pool, workers = self._pool
        running: set[Future[Part]] = set()
        try:
            for task in tasks:
                running.add(pool.submit(task))
                while len(running) >= workers * _TASKS_PER_WORKER:
                    yield from _take_finished(running)
            while running:
                yield from _take_finished(running)
        except BrokenExecutor as error:
            raise worker_died() from error
        except ForgeError:
            wait(running)  # what was read before the fault is worth keeping
            raise

    @cached_property
    def _pool(self) -> tuple[Executor, int]:
        scheduler = self.call.arguments.get("scheduler")
        pool = cluster_pool(scheduler) if scheduler else local_pool(self.workers)
        return self.enter_context(pool)


def _take_finished(running: set[Future[Part]]) -> list[Part]:
    done, _ = wait(running, return_when=FIRST_COMPLETED)
    running -= done
    return [future.result() for future in done]
