"""Counting, solving, explaining and tracing."""

import html
import json
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from . import _core
from ._answers import Answer
from ._problem import Board, Problem, ProblemLike, as_problem
from ._requests import (
    Names,
    Path,
    ask,
    engine_settings,
    exception,
    formula_settings,
    listed,
    names,
    pack,
    word,
)


def count(
    problem: ProblemLike,
    *,
    engine: str = "auto",
    unique: bool = False,
    model: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
) -> int:
    """The number of solutions; with `unique`, of their classes under symmetry.

    `problem` is a size, a `Problem` or a file. `model` and `encoding` choose the formula of a SAT
    engine. By default all cores are used. After `timeout` seconds `Timeout` is raised.

    >>> count(8, engine="sat")
    92
    """
    settings = engine_settings(engine, model, encoding, threads, timeout)
    total: int = ask("count", problems=[as_problem(problem)._request], unique=unique, **settings).fields[
        "count"
    ]
    return total


def solve(
    problem: ProblemLike,
    *,
    engine: str = "auto",
    seed: int | None = None,
    model: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
) -> Board | None:
    """A validated solution, or `None` if it is proved that there is none.

    With a `seed` the solution of a plain board is a random one. A search that cannot tell raises
    `NoAnswer`. The other arguments are those of `count`.

    >>> solve(8)
    [1, 5, 8, 6, 3, 7, 2, 4]
    """
    puzzle, settings = as_problem(problem), engine_settings(engine, model, encoding, threads, timeout)
    found = ask("solve", problems=[puzzle._request], seeds=listed(seed), **settings).fields
    return Board(found[0], puzzle) if found else None


def solutions(
    problem: ProblemLike,
    *,
    engine: str = "auto",
    unique: bool = False,
    model: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
) -> Generator[Board, None, None]:
    """Every solution, found as it is asked for; with `unique`, one of each class under symmetry.

    The iterator ends only when there is no other solution. `timeout` seconds after this call it
    raises `Timeout` instead. The other arguments are those of `count`.

    >>> list(solutions(Problem(8, queens=["b4", "d5"])))
    [[5, 1, 8, 4, 2, 7, 3, 6], [5, 7, 1, 4, 2, 8, 6, 3]]
    """
    puzzle, settings = as_problem(problem), engine_settings(engine, model, encoding, threads, timeout)
    try:
        return _boards(_core.Solutions(pack(problems=[puzzle._request], unique=unique, **settings)), puzzle)
    except _core.Refused as refused:
        raise exception(json.loads(str(refused))["refusal"]) from None


def _boards(search: _core.Solutions, problem: Problem) -> Generator[Board, None, None]:
    try:
        while (columns := search.take()) is not None:
            yield Board(columns, problem)
    except _core.Refused as refused:
        raise exception(json.loads(str(refused))["refusal"]) from None
    finally:
        # A traceback would keep the search alive.
        del search


@dataclass(repr=False)
class Explanation(Answer):
    """What `explain` found: a solution, or some `queens` and `blocks` that already leave none."""

    solvable: bool | None
    queens: list[list[int]]
    blocks: list[list[int]]
    minimal: bool | None
    sentence: str | None = None
    solutions: list[Board] | None = None


def explain(problem: ProblemLike, *, threads: int | None = None, timeout: float | None = None) -> Explanation:
    """A minimal reason why the problem has no solution. After `timeout` seconds, the smallest so far.

    >>> explain(Problem(8, queens=[(1, 1), (2, 3), (3, 5)])).queens
    [[1, 1], [2, 3]]
    """
    puzzle = as_problem(problem)
    reply = ask("explain", problems=[puzzle._request], threads=word(threads), timeout=word(timeout))
    return Explanation._of(
        reply, solutions=[Board(found, puzzle) for found in reply.fields.get("solutions", [])]
    )


@dataclass(repr=False)
class Trace(Answer):
    """The steps of some searches. In a notebook it is the player of `queens trace`."""

    problem: str
    n: int
    truncated: bool
    limit: int
    engines: list[dict[str, Any]]
    events: list[dict[str, Any]]

    def save(self, path: Path) -> None:
        """Writes the player as one HTML file."""
        _core.write_file(path, self._reply.html)

    def __str__(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        engines = ", ".join(engine["engine"] for engine in self.engines)
        return f"<Trace of {engines} on n = {self.n}: {len(self.events)} events>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 680px; border: 1px solid #8884"
        page = html.escape(self._reply.html)
        return f'<div><iframe title="The search" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe></div>'


def trace(
    problem: ProblemLike,
    engines: Names = "recursive",
    *,
    all: bool = False,
    seed: int | None = None,
    model: str | None = None,
    encoding: str | None = None,
    timeout: float | None = None,
) -> Trace:
    """Records each step of the engines, up to their first solution; with `all`, to the end of the search.

    >>> trace(4).events[0]["text"]
    'Place a queen on (1,1).'
    """
    settings = {"engines": names(engines), "seeds": listed(seed), **formula_settings(model, encoding)}
    return Trace._of(
        ask("trace", problems=[as_problem(problem)._request], all=all, timeout=word(timeout), **settings)
    )


def engines() -> list[dict[str, Any]]:
    """Each engine's `name`, `summary`, `goals` and limits."""
    return _catalogue("engines")


def models() -> list[dict[str, Any]]:
    """Each SAT model's `name` and `summary`."""
    return _catalogue("models")


def encodings() -> list[dict[str, Any]]:
    """Each at-most-one encoding's `name` and `summary`."""
    return _catalogue("encodings")


def _catalogue(kind: str) -> list[dict[str, Any]]:
    return list(ask("engines").fields["catalogue"][kind])
