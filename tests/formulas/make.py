"""Writes N-queens formulas with PySAT and z3, as their users do, into the folder that is named.

Each comes right, and with one rule left out.
"""

import itertools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import z3
from pysat.card import CardEnc, EncType
from pysat.formula import CNF, IDPool

Square = tuple[int, int]
ENCODINGS = ["pairwise", "seqcounter", "sortnetwrk", "cardnetwrk", "bitwise", "ladder", "totalizer"]


def lines(n: int, left_out: str) -> Iterator[tuple[list[Square], bool]]:
    """Each line's squares, and whether it must hold a queen."""
    keys: dict[str, Callable[[int, int], int]] = {
        "rows": lambda row, _: row,
        "columns": lambda _, col: col,
        "falling": lambda row, col: row - col,
        "rising": lambda row, col: row + col,
    }
    board = [(row, col) for row in range(n) for col in range(n)]
    for name, key in keys.items():
        if name != left_out:
            for value in sorted({key(*square) for square in board}):
                line = [square for square in board if key(*square) == value]
                if len(line) > 1:
                    yield line, name in ("rows", "columns")


def with_pysat(n: int, left_out: str, encoding: str) -> str:
    pool, cnf = IDPool(), CNF()
    for line, is_needed in lines(n, left_out):
        literals = [pool.id(("q", *square)) for square in line]
        constrain = CardEnc.equals if is_needed else CardEnc.atmost
        cnf.extend(constrain(literals, bound=1, vpool=pool, encoding=getattr(EncType, encoding)).clauses)
    return str(cnf.to_dimacs())


def with_z3(n: int, left_out: str, style: str) -> str:
    goal = z3.Goal()
    for line, is_needed in lines(n, left_out):
        queens = [z3.Bool(f"q_{row}_{col}") for row, col in line]
        if is_needed:
            goal.add(z3.Or(queens))
        if style.startswith("atmost"):
            goal.add(z3.AtMost(*queens, 1))
        else:
            goal.add([z3.Implies(a, z3.And([z3.Not(b) for b in queens if b is not a])) for a in queens])
    clauses = z3.Then("simplify", "card2bv", "bit-blast", "tseitin-cnf")(goal)[0]
    return str(clauses.dimacs(include_names=style.endswith("named")))


def main(folder: Path) -> None:
    folder.mkdir()
    for n, left_out in itertools.product([5, 6, 8], ["right", "rising", "columns"]):
        for encoding in ENCODINGS:
            (folder / f"pysat-{encoding}-{n}-{left_out}.cnf").write_text(with_pysat(n, left_out, encoding))
        for style in ["atmost", "atmost_named", "implies", "implies_named"]:
            (folder / f"z3-{style}-{n}-{left_out}.cnf").write_text(with_z3(n, left_out, style))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
