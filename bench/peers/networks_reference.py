"""Writes what PyTorch Geometric computes on a small random graph, for the networks' tests.

Usage: networks_reference.py services/trainer/nn/nets/testdata
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from networks import NETWORKS, both_ways

NODES, FEATURES, CLASSES = 210, 13, 3


def graph() -> Tensor:
    """Node 0 is a hub, and the last ten have no edge."""
    pairs = torch.randint(NODES - 10, (260, 2))
    pairs[:40, 0] = 0
    return pairs[pairs[:, 0] != pairs[:, 1]].sort(dim=1).values.unique(dim=0)


def reference(kind: str) -> dict[str, Tensor]:
    torch.manual_seed(1)
    x, y, pairs = torch.randn(NODES, FEATURES), torch.randint(-1, CLASSES, (NODES,)), graph()
    class_weights, edges = torch.tensor([1.0, 3.0, 0.5]), both_ways(pairs)
    model = NETWORKS[kind](FEATURES, CLASSES, dropout=0.0)
    out = {"x": x, "y": y.int(), "edges": pairs.int(), "class_weights": class_weights}

    def state() -> dict[str, Tensor]:
        return {name: t for name, t in model.state_dict().items() if t.is_floating_point()}

    for name, tensor in state().items():
        tensor += 0.1 * torch.randn_like(tensor)  # so that no bias is 0 and no gain 1
        out["model." + name] = tensor.clone()

    inputs = x.clone().requires_grad_()
    probabilities = model.eval()(inputs, edges).softmax(dim=1)
    out["probabilities"] = probabilities
    out["saliency"] = torch.autograd.grad(probabilities[0, 1], inputs)[0]

    adam = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=0.01)
    for step in range(3):
        adam.zero_grad()
        loss = functional.cross_entropy(model.train()(x, edges), y, class_weights, ignore_index=-1)
        loss.backward()
        if step == 0:
            out["loss"] = loss.reshape(1)
            out |= {"gradient." + name: p.grad.clone() for name, p in model.named_parameters()}
        adam.step()
    out["trained"] = model.eval()(x, edges).softmax(dim=1)

    # The benchmark's faster way to give the edges is the same network.
    prepared = NETWORKS[kind](FEATURES, CLASSES, prepared=True).eval()
    prepared.load_state_dict(state())
    torch.testing.assert_close(prepared(x, prepared.prepare(edges, NODES)).softmax(dim=1), out["trained"])
    return {name: tensor.detach().contiguous() for name, tensor in out.items()}


if __name__ == "__main__":
    for network in NETWORKS:
        save_file(reference(network), Path(sys.argv[1]) / f"{network}.safetensors")
