"""Times scikit-learn's k-means from the first k rows. Arguments: a file of float64 rows, their width, k, the runs."""

import json
import statistics
import sys
import time
from typing import Any

import numpy
from sklearn.cluster import KMeans


def timed(points: Any, k: int, runs: int, algorithm: str) -> dict[str, Any]:
    seconds = []
    for _ in range(runs):
        began = time.perf_counter()
        fitted = KMeans(k, init=points[:k], n_init=1, tol=0, algorithm=algorithm).fit(points)
        seconds.append(time.perf_counter() - began)
    return {"name": f"scikit-learn, {algorithm}", "seconds": statistics.median(seconds), "inertia": fitted.inertia_}


def main() -> None:
    width, k, runs = map(int, sys.argv[2:])
    points = numpy.fromfile(sys.argv[1], dtype="<f8").reshape(-1, width)
    print(json.dumps([timed(points, k, runs, algorithm) for algorithm in ("lloyd", "elkan")]))


if __name__ == "__main__":
    main()
