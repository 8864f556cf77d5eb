"""Our formulas, as PySAT takes them."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from ._problem import Problem, ProblemLike, as_problem
from ._requests import ask, formula_settings, word


class HasClauses(Protocol):
    """Such as PySAT's `CNF`."""

    @property
    def clauses(self) -> Iterable[Iterable[int]]: ...


Clauses = HasClauses | Iterable[Iterable[int]]


def clauses_of(formula: Clauses) -> list[Iterable[int]]:
    if getattr(formula, "atmosts", None) or getattr(formula, "soft", None):
        raise TypeError("this formula has constraints that are no clauses; encode them as clauses first")
    return list(formula.clauses if hasattr(formula, "clauses") else formula)


class Formula:
    """A problem as clauses, numbered as in `queens export`. `cnf` makes one."""

    problem: Problem
    clauses: list[list[int]]
    """Lists of DIMACS literals."""
    nv: int
    """The number of variables, helpers included."""

    def __init__(self, problem: Problem, request: dict[str, object], timeout: float | None) -> None:
        fields = ask("clauses", problems=[problem._request], timeout=word(timeout), **request).fields
        self.problem, self.clauses, self.nv = problem, fields["clauses"], fields["nv"]
        self._squares: list[list[int]] = fields["squares"]

    def square(self, row: int, column: int) -> list[int]:
        """The literals that together mean "a queen stands here". Rows and columns count from 1."""
        n = self.problem.n
        if not (1 <= row <= n and 1 <= column <= n):
            raise IndexError(f"({row},{column}) is off the board; rows and columns run from 1 to {n}")
        return list(self._squares[(row - 1) * n + column - 1])

    def __iter__(self) -> Iterator[list[int]]:
        return iter(self.clauses)

    def __len__(self) -> int:
        return len(self.clauses)

    def __repr__(self) -> str:
        return f"<Formula of n = {self.problem.n}: {self.nv} variables, {len(self)} clauses>"


def cnf(
    problem: ProblemLike,
    *,
    model: str = "direct",
    encoding: str = "pairwise",
    rows_only: bool = False,
    break_symmetry: bool = False,
    timeout: float | None = None,
) -> Formula:
    """The problem as a formula of up to ten million clauses.

    `models` and `encodings` list the choices. `rows_only` leaves out the at-least-one clauses on
    columns, and `break_symmetry` keeps one solution of each class.

    >>> cnf(8, encoding="sequential")
    <Formula of n = 8: 274 variables, 604 clauses>
    """
    request = {"rows_only": rows_only, "break_symmetry": break_symmetry, **formula_settings(model, encoding)}
    return Formula(as_problem(problem), request, timeout)
