"""Assay's LSTM-TC in PyTorch, and the time that it takes for an epoch.

Usage: lstm.py THREADS EPOCHS BATCH PROBLEM.safetensors
"""

import json
import sys
import time

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

ANCESTORS, DESCENDANTS = 30, 10


class LSTMTC(nn.Module):
    """A row is the levels of both trees, end to end. The result is the logit of mixing."""

    def __init__(self, width: int = 78, units: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.ancestors = nn.LSTM(width, units, layers, bidirectional=True)
        self.descendants = nn.LSTM(width, units, layers, bidirectional=True)
        self.head = nn.Linear(4 * units, 1)

    def states(self, x: Tensor) -> Tensor:
        levels = x.view(len(x), ANCESTORS + DESCENDANTS, -1).transpose(0, 1)
        _, (up, _) = self.ancestors(levels[:ANCESTORS])
        _, (down, _) = self.descendants(levels[ANCESTORS:])
        return torch.cat([up[-2], up[-1], down[-2], down[-1]], dim=1)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.states(x)).squeeze(1)


def main(threads: int, epochs: int, batch: int, path: str) -> None:
    torch.set_flush_denormal(True)  # fading gradients would slow it down
    torch.set_num_threads(threads)
    problem = load_file(path)
    x, y = problem["x"], problem["y"].float()
    model = LSTMTC()
    adam = torch.optim.Adam(model.parameters(), lr=0.002, fused=True)
    times = []
    for _ in range(epochs):
        start = time.perf_counter_ns()
        for rows in torch.randperm(len(x)).split(batch):
            adam.zero_grad()
            functional.binary_cross_entropy_with_logits(model(x[rows]), y[rows]).backward()
            adam.step()
        times.append(time.perf_counter_ns() - start)
    json.dump({"epochs": times}, sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
