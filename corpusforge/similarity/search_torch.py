"""Exact neighbour search in torch, for GPUs. Only a child process imports this module."""

from typing import Any

import torch

from corpusforge.similarity.search import Floats, Rows, Vectors

_QUERIES_AT_ONCE = 4096  # by one block of the base, in half precision: 0.5 GB of similarities

_blocks: list[Any] = []
_device = "cpu"


def hold(base: Vectors, device: str, block_rows: int = 65_536) -> None:
    """Keep `base` for `search`: on the device while half its free memory lasts, then on the host."""
    global _device
    _device = device
    _blocks.clear()
    room = torch.cuda.mem_get_info()[0] // 2 if device == "cuda" else 0
    for start in range(0, len(base), block_rows):
        block = torch.tensor(base[start : start + block_rows]).half()
        room -= block.nbytes
        _blocks.append(block.to(device) if room > 0 else block)


def search(queries: Floats, k: int) -> tuple[Floats, Rows]:
    """The `k` best of each block, then the `k` best of those."""
    parts = torch.tensor(queries).half().to(_device).split(_QUERIES_AT_ONCE)
    similarities, rows, first = [], [], 0
    for block in _blocks:
        columns = block.to(_device).T
        best = [(part @ columns).topk(min(k, len(block))) for part in parts]
        similarities.append(torch.cat([found.values for found in best]))
        rows.append(torch.cat([found.indices for found in best]) + first)
        first += len(block)
    values, places = torch.hstack(similarities).topk(k)
    return values.float().cpu().numpy(), torch.hstack(rows).gather(1, places).cpu().numpy()
