"""Assay's GCN and GAT in PyTorch Geometric, and the time that they take for an epoch.

Usage: networks.py gcn|gat THREADS EPOCHS PROBLEM.safetensors
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import GATConv, GCNConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import add_self_loops, to_torch_csr_tensor


class GCN(nn.Module):
    """With prepared, forward takes the matrix that prepare gives instead of an edge index."""

    def __init__(self, inputs: int, classes: int, dropout: float = 0.5, prepared: bool = False) -> None:
        super().__init__()
        self.dropout = dropout
        self.conv1 = GCNConv(inputs, 32, normalize=not prepared)
        self.norm1 = nn.BatchNorm1d(32)
        self.conv2 = GCNConv(32, 64, normalize=not prepared)
        self.norm2 = nn.BatchNorm1d(64)
        self.conv3 = GCNConv(64, classes, normalize=not prepared)
        self.residual = nn.Linear(inputs, classes)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        h = self.norm1(self.conv1(x, edges).relu_())
        h = functional.dropout(h, self.dropout, self.training)
        h = self.norm2(self.conv2(h, edges).relu_())
        return self.conv3(h, edges) + self.residual(x)

    @staticmethod
    def prepare(edges: Tensor, nodes: int) -> Tensor:
        return to_torch_csr_tensor(*gcn_norm(edges, num_nodes=nodes), size=nodes)


class GAT(nn.Module):
    """With prepared, forward takes the edge index that prepare gives."""

    def __init__(self, inputs: int, classes: int, dropout: float = 0.6, prepared: bool = False) -> None:
        super().__init__()
        self.dropout = dropout
        self.conv1 = GATConv(inputs, 8, heads=8, dropout=dropout, add_self_loops=not prepared)
        self.norm1 = nn.LayerNorm(64)
        self.conv2 = GATConv(64, 16, heads=4, dropout=dropout, add_self_loops=not prepared)
        self.norm2 = nn.LayerNorm(64)
        self.conv3 = GATConv(64, classes, add_self_loops=not prepared)
        self.residual = nn.Linear(inputs, classes)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        h = functional.dropout(x, self.dropout, self.training)
        h = self.norm1(functional.elu_(self.conv1(h, edges)))
        h = functional.dropout(h, self.dropout, self.training)
        h = self.norm2(functional.elu_(self.conv2(h, edges)))
        return self.conv3(h, edges) + self.residual(x)

    @staticmethod
    def prepare(edges: Tensor, nodes: int) -> Tensor:
        looped = add_self_loops(edges, num_nodes=nodes)[0]
        return looped[:, looped[1].argsort(stable=True)]


NETWORKS: dict[str, Any] = {"gcn": GCN, "gat": GAT}


def both_ways(pairs: Tensor) -> Tensor:
    index = pairs.long().t()
    return torch.cat([index, index.flip(0)], dim=1)


def peak_memory() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) << 10


def main(kind: str, threads: int, epochs: int, path: str) -> None:
    torch.set_num_threads(threads)
    problem = load_file(path)
    x, y = problem["x"], problem["y"].long()
    model = NETWORKS[kind](x.shape[1], 2, prepared=True)
    edges = model.prepare(both_ways(problem["edges"]), len(x))
    labelled = (y >= 0).nonzero().squeeze(1)
    adam = torch.optim.Adam(model.parameters(), lr=0.01, fused=True)
    times = []
    for _ in range(epochs):
        start = time.perf_counter_ns()
        adam.zero_grad()
        functional.cross_entropy(model(x, edges)[labelled], y[labelled]).backward()
        adam.step()
        times.append(time.perf_counter_ns() - start)
    json.dump({"epochs": times, "memory": peak_memory()}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
