"""Writes what PyTorch computes with a small LSTM-TC, for the networks' tests.

Usage: lstm_reference.py services/trainer/nn/nets/testdata/lstm-tc.safetensors
"""

import sys

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from lstm import ANCESTORS, DESCENDANTS, LSTMTC

ROWS, WIDTH, UNITS = 53, 3, 8


def reference() -> dict[str, Tensor]:
    torch.manual_seed(1)
    x, y = torch.randn(ROWS, (ANCESTORS + DESCENDANTS) * WIDTH), torch.randint(2, (ROWS,))
    model = LSTMTC(WIDTH, UNITS)
    out = {"x": x, "y": y.int()}
    for name, tensor in model.state_dict().items():
        tensor *= 2  # so that the gates leave their linear range
        out["model." + name] = tensor.clone()

    def probabilities(inputs: Tensor) -> Tensor:
        mixing = model(inputs).sigmoid()
        return torch.stack([1 - mixing, mixing], dim=1)

    inputs = x.clone().requires_grad_()
    out["states"], out["probabilities"] = model.states(x), probabilities(inputs)
    out["saliency"] = torch.autograd.grad(out["probabilities"][0, 1], inputs)[0][0]

    adam = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=0.01)
    for step in range(3):
        adam.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(model(x), y.float())
        loss.backward()
        if step == 0:
            out["loss"] = loss.reshape(1)
            out |= {"gradient." + name: p.grad.clone() for name, p in model.named_parameters()}
        adam.step()
    out["trained"] = probabilities(x)
    return {name: tensor.detach().contiguous() for name, tensor in out.items()}


if __name__ == "__main__":
    save_file(reference(), sys.argv[1])
