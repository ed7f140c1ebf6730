"""Explain Assay's own trees with the shap package, for class 1 of two.

Usage: treeshap.py FILE PROCESSES

FILE holds a stored tree model and the rows "x". It gains "shap.base" and "shap.values",
and the nanoseconds that the values took are printed.
"""

import multiprocessing
import sys
import time
from functools import cache
from typing import Any

import numpy as np
import shap
from safetensors.numpy import load_file, save_file


def tree(links: Any, measures: Any, classes: Any, terms: Any) -> dict[str, Any]:
    """Turn one tree from the layout in docs/format.md into shap's."""
    left, column, missing_left, first, end = links.T
    leaf = left == 0
    own = np.where(classes == 1, terms, 0).astype(np.float64)
    return {
        "children_left": np.where(leaf, -1, left),
        "children_right": np.where(leaf, -1, left + 1),
        "children_default": np.where(leaf, -1, left + 1 - missing_left),
        "features": np.where(leaf, -2, column),
        "thresholds": measures[:, 0].astype(np.float64),
        "node_sample_weight": measures[:, 1].astype(np.float64),
        "values": np.array([[own[a:b].sum()] for a, b in zip(first, end, strict=True)]),
    }


@cache
def explainer(file: str) -> Any:
    stored = load_file(file)
    nodes, terms = np.cumsum(stored["sizes"], axis=0)[:-1].T
    parts = (
        np.split(stored["node.links"], nodes),
        np.split(stored["node.measures"], nodes),
        np.split(stored["term.class"], terms),
        np.split(stored["term.value"], terms),
    )
    model = {"trees": list(map(tree, *parts)), "base_offset": float(stored["base"][1] - stored["base"][0])}
    return shap.TreeExplainer(model, feature_perturbation="tree_path_dependent")


def explain(file: str, rows: Any) -> Any:
    return explainer(file).shap_values(rows, check_additivity=False)


def main(file: str, processes: int) -> None:
    stored = load_file(file)
    explain(file, stored["x"][:1])
    # The package works on one thread, so the rows are shared among processes that inherit its explainer.
    with multiprocessing.get_context("fork").Pool(processes) as pool:
        start = time.perf_counter_ns()
        values = pool.starmap(explain, [(file, rows) for rows in np.array_split(stored["x"], processes)])
        print(time.perf_counter_ns() - start)
    stored["shap.base"] = np.array(explainer(file).expected_value, np.float32).reshape(1)
    stored["shap.values"] = np.concatenate(values).astype(np.float32)
    save_file(stored, file)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
