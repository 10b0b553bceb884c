import pickle

import networkx

import slidebox
from slidebox import Puzzle


def distances_to_goal(graph):
    solved = [node for node, is_solved in graph.nodes(data="solved") if is_solved]
    backward = graph.reverse(copy=False) if graph.is_directed() else graph
    return {node: far for far, layer in enumerate(networkx.bfs_layers(backward, solved)) for node in layer}


def test_with_doors_edges_go_one_way_and_give_the_true_distances():
    graph = slidebox.graph(Puzzle.builtin("doors-1")).to_networkx()
    assert graph.is_directed() and len(graph) == 57_943
    assert networkx.single_source_shortest_path_length(graph, 0) == dict(graph.nodes(data="depth"))
    # The last piece leaves from a solved position, by one more move.
    to_goal = {node: moves - 1 for node, moves in graph.nodes(data="to_goal") if moves}
    assert distances_to_goal(graph) == to_goal


def test_without_doors_edges_go_both_ways():
    found = pickle.loads(pickle.dumps(slidebox.graph(Puzzle.builtin("pennant"))))
    graph = found.to_networkx()
    assert not found.directed and not graph.is_directed() and graph.size() == len(found.edges)
    assert distances_to_goal(graph) == dict(graph.nodes(data="to_goal"))
