"""The time that PyTorch Geometric takes to value coalitions of edges, at its best batch size.

Usage: gnnshap.py gcn|gat THREADS RUNS GAME.safetensors
"""

import json
import sys
import time
from statistics import median_high

import torch
from safetensors.torch import load_file
from torch import Tensor

from networks import NETWORKS

BATCHES = (8, 16, 32, 64, 128, 256, 512, 1024, 2048)
# A batch of more nodes than this is far from the processor's cache, and only slower.
MOST_NODES = 65536


class Game:
    """A batch is one graph, which has a copy of the pruned subgraph for each coalition. Node 0 is the target."""

    def __init__(self, kind: str, file: dict[str, Tensor]) -> None:
        self.kind, self.x, self.outside = kind, file["x"], file["outside"]
        self.model = NETWORKS[kind](self.x.shape[1], 2, prepared=True).eval()
        self.model.load_state_dict({k.removeprefix("model."): v for k, v in file.items() if k.startswith("model.")})
        nodes, players = len(self.x), torch.arange(len(file["edges"]))
        on = (file["coalitions"][:, players // 32] >> players % 32 & 1).bool()
        edges = torch.cat([file["edges"].long().t(), torch.arange(nodes).repeat(2, 1)], dim=1)
        order = (edges[1] * nodes + edges[0]).argsort()
        self.edges = edges[:, order]
        self.masks = torch.cat([on, on.new_ones(len(on), nodes)], dim=1)[:, order]

    def batch(self, masks: Tensor, x: Tensor, outside: Tensor) -> Tensor:
        copy, edge = masks.nonzero(as_tuple=True)
        edges, rows = self.edges[:, edge] + copy * len(self.x), len(masks) * len(self.x)
        if self.kind == "gcn":
            counts = torch.bincount(edges[1], minlength=rows)
            norm, starts = (counts + outside[:rows]).rsqrt(), torch.cat([counts.new_zeros(1), counts.cumsum(0)])
            edges = torch.sparse_csr_tensor(starts, edges[0], norm[edges[0]] * norm[edges[1]], (rows, rows))
        return self.model(x[:rows], edges)[:: len(self.x)].softmax(1)[:, 1]

    def values(self, masks: Tensor, size: int) -> tuple[int, Tensor]:
        """Gives the time too. The first coalition is empty, and stands for all that have no edge into the target."""
        x, outside = self.x.repeat(size, 1), self.outside.repeat(size)
        start = time.perf_counter_ns()
        needed = masks[:, self.edges[1] == 0].sum(1) > 1
        needed[0] = True
        found = torch.cat([self.batch(some, x, outside) for some in masks[needed].split(size)])
        values = found[0].repeat(len(masks))
        values[needed] = found
        return time.perf_counter_ns() - start, values

    def best_size(self) -> int:
        trial = self.masks[torch.randperm(len(self.masks))[: 2 * MOST_NODES // len(self.x)]]
        sizes = [size for size in BATCHES if size * len(self.x) <= MOST_NODES]
        self.values(trial, sizes[-1])
        return min(sizes, key=lambda size: self.values(trial, size)[0])


@torch.inference_mode()
def main(kind: str, threads: int, runs: int, path: str) -> None:
    torch.set_num_threads(threads)
    game = Game(kind, load_file(path))
    size = game.best_size()
    results = [game.values(game.masks, size) for _ in range(runs)]
    json.dump({"time": median_high(t for t, _ in results), "batch": size, "values": results[0][1].tolist()}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
