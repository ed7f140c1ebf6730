"""Prints services/trainer/unsupervised/testdata/reference.json, from scikit-learn and SciPy."""

import json
from typing import Any

import numpy
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

ROWS, WIDTH, CLUSTERS = 150, 5, 6


def flat(values: Any) -> Any:
    return values.round(10).ravel().tolist()


def in_order(clusters: Any) -> list[int]:
    """Numbers the clusters by their first rows."""
    numbers: dict[int, int] = {}
    return [numbers.setdefault(c, len(numbers)) for c in clusters]


def linkage(points: Any, method: str) -> dict[str, Any]:
    tree = hierarchy.linkage(points, method)
    return {"distances": flat(tree[:, 2]), "cuts": {k: in_order(hierarchy.fcluster(tree, k, "maxclust")) for k in (2, 5, 20)}}


def main() -> None:
    random = numpy.random.default_rng(1)
    groups = 1.5 * random.normal(size=(4, WIDTH))[random.integers(4, size=ROWS)]
    points = ((groups + random.normal(size=(ROWS, WIDTH))) @ random.normal(size=(WIDTH, WIDTH))).round(4)
    pca = PCA(svd_solver="full").fit(points)
    kmeans = KMeans(CLUSTERS, init=points[:CLUSTERS], n_init=1, tol=0).fit(points)
    reference = {
        "width": WIDTH,
        "points": flat(points),
        "axes": flat(pca.components_),
        "variances": flat(pca.explained_variance_),
        "projected": flat(pca.transform(points)[:, :2]),
        "centres": flat(kmeans.cluster_centers_),
        "clusters": kmeans.labels_.tolist(),
        "linkages": {method: linkage(points, method) for method in ("single", "complete", "ward")},
    }
    print(json.dumps(reference, separators=(",", ":")))


if __name__ == "__main__":
    main()
