"""cycles.c, on CPython's collector."""
import gc
import random
import sys
import time


class Node:
    __slots__ = ("next", "previous")
    next: "Node"
    previous: "Node"


def ring_new(count: int, shuffled: bool) -> Node:
    nodes = [Node() for _ in range(count)]
    if shuffled:
        random.Random(1).shuffle(nodes)
    for index, node in enumerate(nodes):
        node.next = nodes[(index + 1) % count]
        node.previous = nodes[index - 1]
    return nodes[0]


def main(fate: str, order: str, count: str) -> None:
    gc.collect()
    gc.freeze()
    gc.disable()
    roots = [ring_new(int(count), order == "shuffled")]
    if fate == "garbage":
        roots.clear()
    start = time.process_time()
    freed = gc.collect()
    print((time.process_time() - start) * 1e3, freed)


if __name__ == "__main__":
    main(*sys.argv[1:])
