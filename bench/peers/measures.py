"""Times graph measures in NetworKit and igraph, and compares their results with Assay's.

Arguments: the nodes, the threads, Assay's seconds for each measure as JSON, and a folder.
That holds `edges`, as int32 pairs, and Assay's result of each measure but Louvain, as float64.
"""

import json
import multiprocessing
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import networkit
import numpy

# NetworKit is stopped at PATIENCE times Assay's time. igraph is stopped once it is slower
# than NetworKit, or at SHORT_PATIENCE times Assay's. Each has at least GRACE seconds.
PATIENCE, SHORT_PATIENCE, GRACE = 12, 4, 6

# What is timed, and what turns its outcome into the result.
Measure = tuple[Callable[[], Any], Callable[[Any], Any]]


def triangles(coefficients: Any, edges: Any) -> Any:
    """Both peers count each node's triangles only on the way to its clustering coefficient."""
    degrees = numpy.bincount(edges.ravel(), minlength=len(coefficients))
    return numpy.rint(numpy.asarray(coefficients) * degrees * (degrees - 1) / 2)


def with_networkit(edges: Any, nodes: int, threads: int) -> dict[str, Measure]:
    networkit.setNumberOfThreads(threads)
    graph, directed = networkit.Graph(nodes), networkit.Graph(nodes, directed=True)
    for each in graph, directed:
        each.addEdges((edges[:, 0].astype(numpy.uint64), edges[:, 1].astype(numpy.uint64)))
    centrality = networkit.centrality
    rank = centrality.PageRank(directed, 0.85, 1e-6, distributeSinks=centrality.SinkHandling.DistributeSinks)
    rank.norm = centrality.Norm.L1_NORM
    return {
        "PageRank": (rank.run, lambda done: done.scores()),
        "k-core": (centrality.CoreDecomposition(graph).run, lambda done: done.scores()),
        "triangles": (centrality.LocalClusteringCoefficient(graph, True).run, lambda done: triangles(done.scores(), edges)),
        "Louvain": (
            networkit.community.PLM(graph).run,
            lambda done: networkit.community.Modularity().getQuality(done.getPartition(), graph),
        ),
    }


def with_igraph(edges: Any, nodes: int, _threads: int) -> dict[str, Measure]:
    """Only PageRank can use threads here, as many as OMP_NUM_THREADS says."""
    directed = igraph.Graph(n=nodes, edges=edges, directed=True)
    graph = directed.as_undirected(mode="each")
    return {
        "PageRank": (directed.pagerank, list),
        "k-core": (graph.coreness, list),
        "triangles": (lambda: graph.transitivity_local_undirected(mode="zero"), lambda done: triangles(done, edges)),
        "Louvain": (graph.community_multilevel, lambda done: done.modularity),
    }


PEERS = {"NetworKit": with_networkit, "igraph": with_igraph}


def work(peer: str, names: list[str], parent: Any) -> None:
    folder = Path(sys.argv[4])
    measures = PEERS[peer](numpy.fromfile(folder / "edges", dtype="<i4").reshape(-1, 2), int(sys.argv[1]), int(sys.argv[2]))
    for name in names:
        run, result = measures[name]
        parent.send("starting")
        wall, cpu = time.perf_counter(), time.process_time()
        done = run()
        parent.send({"seconds": time.perf_counter() - wall, "cpu": time.process_time() - cpu})
        if name == "Louvain":
            parent.send({"modularity": result(done)})
        else:
            parent.send({"difference": numpy.abs(numpy.fromfile(folder / name, dtype="<f8") - result(done)).sum()})


def race(peer: str, limits: dict[str, float]) -> dict[str, dict[str, Any]]:
    """Runs the measures in a process, and the rest in a new one after any that has to be stopped."""
    results: dict[str, dict[str, Any]] = {}
    while left := [name for name in limits if name not in results]:
        answers, parent = multiprocessing.Pipe()
        child = multiprocessing.get_context("spawn").Process(target=work, args=(peer, left, parent))
        child.start()
        parent.close()
        for name in left:
            answers.recv()
            limit = max(limits[name], GRACE)
            if not answers.poll(limit):
                results[name] = {"seconds": limit, "stopped": True}
                break
            results[name] = answers.recv() | answers.recv()
        child.kill()
        child.join()
    return results


def main() -> None:
    ours: dict[str, float] = json.loads(sys.argv[3])
    names = sorted(ours, key=lambda name: name == "Louvain")  # the likeliest to be stopped goes last
    first = race("NetworKit", {name: PATIENCE * ours[name] for name in names})
    second = race("igraph", {name: min(SHORT_PATIENCE * ours[name], r["seconds"]) for name, r in first.items()})
    print(json.dumps({name: [first[name] | {"name": "NetworKit"}, second[name] | {"name": "igraph"}] for name in names}))


if __name__ == "__main__":
    main()
