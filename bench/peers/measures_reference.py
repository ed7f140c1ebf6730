"""Prints internal/measure/testdata/igraph.json: small graphs with their measures by igraph."""

import json
import random
from typing import Any

import igraph

Edges = list[tuple[int, int]]


def greedy_colours(graph: Any) -> list[int]:
    """igraph has no colouring in this order, so this one is written out."""
    colours = [-1] * graph.vcount()
    for v in sorted(range(graph.vcount()), key=lambda v: -graph.degree(v)):
        taken = {colours[u] for u in graph.neighbors(v)}
        colours[v] = min(set(range(len(taken) + 1)) - taken)
    assert all(colours[a] != colours[b] for a, b in graph.get_edgelist())
    return colours


def measured(name: str, nodes: int, edges: Edges) -> dict[str, Any]:
    directed = igraph.Graph(n=nodes, edges=edges, directed=True).simplify()
    graph = directed.as_undirected()
    corners = [v for triangle in graph.list_triangles() for v in triangle]
    sources = [1, nodes // 2]

    def nearest(mode: str) -> list[int]:
        steps = map(min, zip(*directed.distances(sources, mode=mode), strict=True))
        return [int(d) if d < nodes else -1 for d in steps]

    return {
        "name": name,
        "nodes": nodes,
        "edges": edges,
        "sources": sources,
        "pagerank": [float(f"{rank:.8g}") for rank in directed.pagerank()],
        "components": graph.connected_components().membership,
        "cores": graph.coreness(),
        "triangles": [corners.count(v) for v in range(nodes)],
        "colours": greedy_colours(graph),
        "distances": nearest("all"),
        "downstream": nearest("out"),
        "modularity": round(graph.community_multilevel().modularity, 4),
    }


def main() -> None:
    random.seed(1)
    pick = random.randrange
    cases = [
        measured("sparse, with loops and repeats", 200, [(pick(200), pick(200)) for _ in range(170)] * 2 + [(7, 7), (9, 9)]),
        measured("dense, with edges both ways", 40, [(pick(40), pick(40)) for _ in range(500)]),
        measured("hubs", 300, igraph.Graph.Barabasi(300, 3, directed=True).get_edgelist()),
        measured("spends", 300, [(max(v - int(300 ** random.random()), 0), v) for v in range(300) for _ in range(2)]),
        measured("clique with a tail", 90, igraph.Graph.Full(12).get_edgelist() + [(v, v + 1) for v in range(11, 80)]),
    ]
    print("[\n" + ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases) + "\n]")


if __name__ == "__main__":
    main()
