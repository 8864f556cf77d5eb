"""Counts with Graphillion or Ganak for `cargo bench -- zdd-peers`, and prints "counted COUNT SECONDS".

Usage: peers.py SECONDS graphillion N RULES PIECES ORDER
       peers.py SECONDS ganak FILE SQUARES

It prints nothing if the time or 4 GB of memory run out. Loading the library is not timed.
"""

import itertools
import resource
import signal
import sys
import time
from collections.abc import Callable

# Whether two pieces attack each other when they are so many rows and columns apart.
ATTACKS: dict[str, Callable[[int, int], bool]] = {
    "kings": lambda rows, cols: max(rows, cols) == 1,
    "knights": lambda rows, cols: rows * cols == 2,
    "bishops": lambda rows, cols: rows == cols,
    "independent": lambda rows, cols: rows == cols or rows * cols == 0,
}


def with_graphillion(n: str, rules: str, pieces: str, order: str) -> Callable[[], int]:
    from graphillion import Universe, VertexSetSet

    squares = [(row, col) for row in range(int(n)) for col in range(int(n))]
    if order == "colours":
        squares.sort(key=lambda square: (sum(square) % 2, sum(square), square))
    pairs = itertools.combinations(squares, 2)
    edges = [(a, b) for a, b in pairs if ATTACKS[rules](abs(a[0] - b[0]), abs(a[1] - b[1]))]

    def count() -> int:
        Universe.set_universe(edges, traversal="greedy" if order == "greedy" else "as-is")
        placements = VertexSetSet.independent_sets(edges)
        return int((placements if pieces == "any" else placements.graph_size(int(pieces))).len())

    return count


def with_ganak(file: str, squares: str) -> Callable[[], int]:
    import pyganak

    with open(file) as lines:
        clauses = [[int(word) for word in line.split()[:-1]] for line in lines if line[0] not in "cp"]

    def count() -> int:
        counter = pyganak.Counter()
        counter.add_clauses(clauses)
        counter.set_sampling_set(list(range(1, int(squares) + 1)))
        return int(counter.count())

    return count


def main() -> None:
    seconds, peer, *arguments = sys.argv[1:]
    count = with_graphillion(*arguments) if peer == "graphillion" else with_ganak(*arguments)
    resource.setrlimit(resource.RLIMIT_AS, (4_000_000_000, 4_000_000_000))
    signal.setitimer(signal.ITIMER_REAL, float(seconds))
    started = time.perf_counter()
    print("counted", count(), time.perf_counter() - started)


if __name__ == "__main__":
    main()
