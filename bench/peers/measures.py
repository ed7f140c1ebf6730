"""Times Louvain in NetworKit and igraph. Arguments: a file of int32 pairs, the nodes, the threads."""

import json
import multiprocessing
import sys
import time
from collections.abc import Callable
from typing import Any

import igraph
import networkit
import numpy

# igraph is stopped when it has taken this many times as long as NetworKit, since it is then not the better peer.
PATIENCE = 3


def timed(name: str, run: Callable[[], Any], modularity: Callable[[Any], float]) -> dict[str, Any]:
    wall, cpu = time.perf_counter(), time.process_time()
    found = run()
    return {
        "name": name,
        "seconds": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
        "modularity": modularity(found),
    }


def with_networkit(edges: Any, nodes: int) -> dict[str, Any]:
    graph = networkit.Graph(nodes)
    graph.addEdges((edges[:, 0].astype(numpy.uint64), edges[:, 1].astype(numpy.uint64)))
    quality = networkit.community.Modularity()
    return timed("NetworKit", networkit.community.PLM(graph).run, lambda plm: quality.getQuality(plm.getPartition(), graph))


def run_igraph(edges: Any, nodes: int, parent: Any) -> None:
    graph = igraph.Graph(n=nodes, edges=edges)
    parent.send("built")
    parent.send(timed("igraph", graph.community_multilevel, lambda found: found.modularity))  # it has only one thread


def with_igraph(edges: Any, nodes: int, limit: float) -> dict[str, Any]:
    answers, parent = multiprocessing.Pipe()
    child = multiprocessing.get_context("spawn").Process(target=run_igraph, args=(edges, nodes, parent))
    child.start()
    parent.close()
    answers.recv()
    result: dict[str, Any] = answers.recv() if answers.poll(limit) else {"name": "igraph", "seconds": limit, "stopped": True}
    child.kill()
    return result


def main() -> None:
    edges, nodes = numpy.fromfile(sys.argv[1], dtype="<i4").reshape(-1, 2), int(sys.argv[2])
    networkit.setNumberOfThreads(int(sys.argv[3]))
    first = with_networkit(edges, nodes)
    print(json.dumps([first, with_igraph(edges, nodes, PATIENCE * first["seconds"])]))


if __name__ == "__main__":
    main()
