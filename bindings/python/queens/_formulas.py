"""Builds and exports formulas. The clauses have the form that PySAT uses."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from ._problem import Problem, ProblemLike, as_problem
from ._requests import Path, Pieces, ask, formula_settings, word


class HasClauses(Protocol):
    """An object with a list of clauses, such as PySAT's `CNF`."""

    @property
    def clauses(self) -> Iterable[Iterable[int]]: ...


Clauses = HasClauses | Iterable[Iterable[int]]


def clauses_of(formula: Clauses) -> list[Iterable[int]]:
    if getattr(formula, "atmosts", None) or getattr(formula, "soft", None):
        raise TypeError("this formula has constraints that are not clauses; encode them as clauses first")
    return list(formula.clauses if hasattr(formula, "clauses") else formula)


class Formula:
    """A problem as clauses, numbered as in `queens export`. `cnf` makes one."""

    problem: Problem
    clauses: list[list[int]]
    """Lists of DIMACS literals."""
    nv: int
    """The number of variables, including the auxiliary variables."""

    def __init__(self, problem: Problem, request: dict[str, object], timeout: float | None) -> None:
        fields = ask("clauses", problems=[problem._request], timeout=word(timeout), **request).fields
        self.problem, self.clauses, self.nv = problem, fields["clauses"], fields["nv"]
        self._squares: list[list[int]] = fields["squares"]

    def square(self, row: int, column: int) -> list[int]:
        """The literals that together mean "a queen stands here". Rows and columns count from 1."""
        n, width = self.problem.n, self.problem.width
        if not (1 <= row <= n and 1 <= column <= width):
            raise IndexError(f"({row},{column}) is off the board, which has {n} rows and {width} columns")
        return list(self._squares[(row - 1) * width + column - 1])

    def __iter__(self) -> Iterator[list[int]]:
        return iter(self.clauses)

    def __len__(self) -> int:
        return len(self.clauses)

    def __repr__(self) -> str:
        return f"<Formula of n = {self.problem._size}: {self.nv} variables, {len(self)} clauses>"


def cnf(
    problem: ProblemLike,
    *,
    model: str = "direct",
    encoding: str = "pairwise",
    cardinality: str | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    rows_only: bool = False,
    break_symmetry: bool = False,
    timeout: float | None = None,
) -> Formula:
    """The problem as a formula of up to ten million clauses.

    `models`, `encodings` and `cardinalities` list the choices. `rows_only` leaves out the at-least-one
    clauses on columns, and `break_symmetry` keeps one solution of each class. Rules with an objective
    need `pieces`.

    >>> cnf(8, encoding="sequential")
    <Formula of n = 8: 274 variables, 604 clauses>
    """
    request = {
        "rows_only": rows_only,
        "break_symmetry": break_symmetry,
        **formula_settings(model, encoding, cardinality),
    }
    return Formula(as_problem(problem, rules, stars, pieces), request, timeout)


def export(
    problem: ProblemLike,
    format: str = "dimacs",
    *,
    model: str | None = None,
    encoding: str | None = None,
    cardinality: str | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    shuffle: int | None = None,
    timeout: float | None = None,
) -> str:
    """The text that `queens export` writes. `shuffle` is a seed; the other arguments are those of `cnf`.

    The formats "dzn" and "facts" give only the problem, as data for a MiniZinc or ASP model.

    >>> export(4, "asp", rules="kings").splitlines()[5]
    '{ king(1..n,1..width) }.'
    """
    puzzle, settings = (
        as_problem(problem, rules, stars, pieces),
        formula_settings(model, encoding, cardinality),
    )
    return ask(
        "export",
        problems=[puzzle._request],
        format=format,
        shuffle=shuffle,
        timeout=word(timeout),
        **settings,
    ).text


def prove(
    problem: ProblemLike,
    output: Path = "proof",
    *,
    engine: str = "auto",
    model: str | None = None,
    encoding: str | None = None,
    cardinality: str | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    timeout: float | None = None,
) -> dict[str, Any]:
    """Writes a certificate of the count, or of the optimum, into the folder `output`.

    It returns the `count` or the `pieces`, and the three `files`: the boards, a formula, and a DRAT proof.
    With the `engine` "frames", which "auto" uses for domination from n = 12 on, there is a formula and a
    proof for each of the `cases`, and `trusted` says what those proofs do not cover.
    """
    puzzle, settings = (
        as_problem(problem, rules, stars, pieces),
        formula_settings(model, encoding, cardinality),
    )
    folder = os.fspath(output)
    return dict(
        ask(
            "prove",
            problems=[puzzle._request],
            engines=[engine],
            folder=folder,
            timeout=word(timeout),
            **settings,
        ).fields
    )
