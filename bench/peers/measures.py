"""Times Louvain in igraph and NetworKit. Arguments: a file of int32 pairs, the nodes, the threads."""

import json
import sys
import time
from typing import Any

import igraph
import networkit
import numpy


def with_igraph(edges: Any, nodes: int) -> dict[str, object]:
    graph = igraph.Graph(n=nodes, edges=edges)
    began = time.perf_counter()
    found = graph.community_multilevel()  # it has one thread, whatever is offered
    return {"name": "igraph", "seconds": time.perf_counter() - began, "modularity": found.modularity}


def with_networkit(edges: Any, nodes: int) -> dict[str, object]:
    graph = networkit.Graph(nodes)
    graph.addEdges((edges[:, 0].astype(numpy.uint64), edges[:, 1].astype(numpy.uint64)))
    began = time.perf_counter()
    found = networkit.community.PLM(graph).run().getPartition()
    seconds = time.perf_counter() - began
    return {"name": "NetworKit", "seconds": seconds, "modularity": networkit.community.Modularity().getQuality(found, graph)}


def main() -> None:
    edges, nodes = numpy.fromfile(sys.argv[1], dtype="<i4").reshape(-1, 2), int(sys.argv[2])
    networkit.setNumberOfThreads(int(sys.argv[3]))
    print(json.dumps([with_igraph(edges, nodes), with_networkit(edges, nodes)]))


if __name__ == "__main__":
    main()
