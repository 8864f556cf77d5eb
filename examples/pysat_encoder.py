"""N-queens as a CNF with PySAT's ladder encoding, as an encoder: `pip install python-sat`.

queens compare 8..10 --solver cadical --encoder 'python3 examples/pysat_encoder.py {problem}'
"""

import json
import sys
from pathlib import Path

from pysat.card import CardEnc, EncType
from pysat.formula import CNF, IDPool


def main(problem: str) -> None:
    # Each line is `letting NAME = VALUE`. Given queens count from 0, and blocks from 1.
    lines = [line.split(maxsplit=3) for line in Path(problem).read_text().splitlines()]
    values = {name: json.loads(value) for _, name, _, value in lines}
    n = values["n"]

    pool, cnf = IDPool(), CNF()
    queen = {(row, column): pool.id((row, column)) for row in range(n) for column in range(n)}
    for k in range(n):
        for line in ([queen[k, other] for other in range(n)], [queen[other, k] for other in range(n)]):
            cnf.append(line)
            cnf.extend(CardEnc.atmost(line, 1, vpool=pool, encoding=EncType.ladder).clauses)
    for k in range(2 * n - 1):
        rising = [queen[row, k - row] for row in range(n) if 0 <= k - row < n]
        falling = [queen[row, n - 1 - k + row] for row in range(n) if 0 <= k - row < n]
        for line in (rising, falling):
            cnf.extend(CardEnc.atmost(line, 1, vpool=pool, encoding=EncType.ladder).clauses)
    cnf.extend([queen[row, column]] for row, column in values["init"])
    cnf.extend([-queen[row - 1, column - 1]] for row, column in values["blocks"])
    cnf.to_fp(sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
