"""N-queens with OR-Tools' CP-SAT, as a contender: `pip install ortools`.

queens compare 8..10 --engine dlx --program 'python3 examples/cpsat.py count {problem}'
queens compare instances/ --goal first --program 'python3 examples/cpsat.py first {problem} {seed}'
"""

import json
import sys
from pathlib import Path

from ortools.sat.python import cp_model


class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, unused-ignore]
    solutions = 0

    def on_solution_callback(self) -> None:
        self.solutions += 1


def main(goal: str, problem: str, seed: str = "1") -> None:
    # Each line is `letting NAME = VALUE`. Given queens count from 0, and blocks from 1.
    lines = [line.split(maxsplit=3) for line in Path(problem).read_text().splitlines()]
    values = {name: json.loads(value) for _, name, _, value in lines}
    n = values["n"]

    model = cp_model.CpModel()
    columns = [model.new_int_var(1, n, f"q{row}") for row in range(n)]
    model.add_all_different(columns)
    model.add_all_different(column + row for row, column in enumerate(columns))
    model.add_all_different(column - row for row, column in enumerate(columns))
    for row, column in values["init"]:
        model.add(columns[row] == column + 1)
    for row, column in values["blocks"]:
        model.add(columns[row - 1] != column)

    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = int(seed) % 2**31
    solver.parameters.enumerate_all_solutions = goal == "count"
    status = solver.solve(model, counter)
    if status == cp_model.INFEASIBLE:
        print("no solution")
    elif status != cp_model.OPTIMAL:
        print("unknown")
    elif goal == "count":
        print(counter.solutions)
    else:
        print([solver.value(column) for column in columns])


if __name__ == "__main__":
    main(*sys.argv[1:])
