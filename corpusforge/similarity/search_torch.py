"""Exact neighbour search in torch, for GPUs. Only a child process imports this module."""

import torch

from corpusforge.similarity.search import Floats, Rows, Vectors

_QUERIES_AT_ONCE = 4096  # by one block of the base, in half precision: 0.5 GB of similarities


class TorchIndex:
    """The base in blocks: on the device while half of its free memory lasts, then on the host."""

    def __init__(self, base: Vectors, device: str, block_rows: int = 65_536) -> None:
        self._device = device
        self._blocks = []
        room = torch.cuda.mem_get_info()[0] // 2 if device == "cuda" else 0
        for start in range(0, len(base), block_rows):
            block = torch.tensor(base[start : start + block_rows]).half()
            room -= block.nbytes
            self._blocks.append(block.to(device) if room > 0 else block)

    def search(self, queries: Floats, k: int) -> tuple[Floats, Rows]:
        """The `k` best of each block, then the `k` best of those."""
        parts = torch.tensor(queries).half().to(self._device).split(_QUERIES_AT_ONCE)
        similarities, rows, first = [], [], 0
        for block in self._blocks:
            columns = block.to(self._device).T
            best = [(part @ columns).topk(min(k, len(block))) for part in parts]
            similarities.append(torch.cat([found.values for found in best]))
            rows.append(torch.cat([found.indices for found in best]) + first)
            first += len(block)
        values, places = torch.hstack(similarities).topk(k)
        return values.float().cpu().numpy(), torch.hstack(rows).gather(1, places).cpu().numpy()


_held: list[TorchIndex] = []


def search(base: Vectors, queries: Floats, k: int) -> tuple[Floats, Rows]:
    """A child serves one base. It is named in every call, as loky may restart a child."""
    if not _held:
        _held.append(TorchIndex(base, "cuda"))
    return _held[0].search(queries, k)
