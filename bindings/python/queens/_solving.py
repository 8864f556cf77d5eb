"""Counting, solving, explaining and tracing."""

import html
import json
from collections.abc import Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _core
from ._answers import Answer
from ._errors import InputError
from ._problem import Board, Placement, Problem, ProblemLike, as_problem, boards_of
from ._requests import (
    Names,
    Parts,
    Path,
    Pieces,
    ask,
    engine_settings,
    exception,
    formula_settings,
    listed,
    names,
    pack,
    part_names,
    word,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

Counters = dict[str, int]


class _Settings(Parts, total=False):
    engine: str
    model: str | None
    encoding: str | None
    cardinality: str | None
    rules: Path | None
    stars: int | None
    pieces: Pieces | None
    threads: int | None
    timeout: float | None
    max_memory: int | str | None


@overload
def count(
    problem: ProblemLike, *, unique: bool = ..., stats: Literal[False] = ..., **settings: "Unpack[_Settings]"
) -> int: ...
@overload
def count(
    problem: ProblemLike, *, unique: bool = ..., stats: Literal[True], **settings: "Unpack[_Settings]"
) -> tuple[int, Counters]: ...
@overload
def count(
    problem: ProblemLike, *, by: Literal["pieces"], **settings: "Unpack[_Settings]"
) -> dict[int, int]: ...
@overload
def count(
    problem: ProblemLike, *, by: Literal["square"], **settings: "Unpack[_Settings]"
) -> list[list[int]]: ...
def count(
    problem: ProblemLike,
    *,
    engine: str = "auto",
    by: Literal["pieces", "square"] | None = None,
    unique: bool = False,
    model: str | None = None,
    encoding: str | None = None,
    cardinality: str | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | str | None = None,
    stats: bool = False,
    **parts: "Unpack[Parts]",
) -> Any:
    """Counts the solutions. With `unique`, counts their symmetry classes.

    `problem` is a size, a `Problem` or a file. `rules`, `stars` and `pieces` are as for a `Problem`;
    under an objective only the best placements count. `model`, `encoding` and `cardinality` choose the
    formula of a SAT engine. By default all cores are used. After `timeout` seconds `Timeout` is
    raised. `max_memory`, such as "500MB", limits the engine "zdd". With `stats` the result is a pair,
    of the number and the search's counters.

    With `by="pieces"` the result maps each number of pieces to the number of solutions with that many. With
    `by="square"` it has, row by row, the number of solutions with a piece on each square.

    `inference`, `variable`, `value` and `restarts` are the options of the engine "csp". `sideways`, `first_choice` and `restarts` are the options of "hill-climbing". `parts()` lists them.

    >>> count(8, engine="sat")
    92
    >>> count(3, rules="kings", pieces="any", by="pieces")
    {0: 1, 1: 9, 2: 16, 3: 8, 4: 1}
    >>> count(8, inference="arc", stats=True)
    (92, {'placements': 768, 'backtracks': 768, 'calls': 769})
    """
    settings = engine_settings(
        engine, formula_settings(model, encoding, cardinality), threads, timeout, max_memory, parts
    )
    puzzle = as_problem(problem, rules, stars, pieces)
    reply = ask("count", problems=[puzzle._request], unique=unique, by=by, stats=stats, **settings)
    result = reply.fields.get("by_square", reply.fields["count"])
    if "by_pieces" in reply.fields:
        result = {row["pieces"]: row["count"] for row in reply.fields["by_pieces"]}
    return (result, reply.counters) if stats else result


@overload
def solve(
    problem: ProblemLike,
    *,
    random: bool = ...,
    seed: int | None = ...,
    stats: Literal[False] = ...,
    **settings: "Unpack[_Settings]",
) -> Board | Placement | None: ...
@overload
def solve(
    problem: ProblemLike,
    *,
    random: bool = ...,
    seed: int | None = ...,
    stats: Literal[True],
    **settings: "Unpack[_Settings]",
) -> tuple[Board | Placement | None, Counters]: ...
def solve(
    problem: ProblemLike,
    *,
    engine: str = "auto",
    random: bool = False,
    seed: int | None = None,
    model: str | None = None,
    encoding: str | None = None,
    cardinality: str | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | str | None = None,
    stats: bool = False,
    **parts: "Unpack[Parts]",
) -> Board | Placement | tuple[Board | Placement | None, Counters] | None:
    """A validated solution, or `None` if it is proved that there is none.

    With `random`, every solution has the same probability, and the same `seed` gives the same solution.
    A search that cannot tell raises `NoAnswer`. The other arguments are those of `count`.

    >>> solve(8)
    [1, 5, 8, 6, 3, 7, 2, 4]
    """
    puzzle = as_problem(problem, rules, stars, pieces)
    settings = engine_settings(
        engine, formula_settings(model, encoding, cardinality), threads, timeout, max_memory, parts
    )
    reply = ask(
        "solve", problems=[puzzle._request], random=random, seeds=listed(seed), stats=stats, **settings
    )
    board = None
    for found in reply.fields:
        board = Board(found, puzzle) if puzzle._has_one_in_each_row else puzzle._board(found)
    return (board, reply.counters) if stats else board


def solutions(
    problem: ProblemLike,
    *,
    engine: str = "auto",
    unique: bool = False,
    random: bool = False,
    seed: int | None = None,
    model: str | None = None,
    encoding: str | None = None,
    cardinality: str | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | str | None = None,
    **parts: "Unpack[Parts]",
) -> Generator[Board | Placement, None, None]:
    """Yields every solution, searching only as needed. With `unique`, yields one from each symmetry class.

    The iterator ends only when there is no other solution. `timeout` seconds after this call it
    raises `Timeout` instead. With `random` it never ends, unless there is no solution: each solution is
    drawn anew, as by `solve`. The other arguments are those of `count`.

    >>> list(solutions(Problem(8, queens=["b4", "d5"])))
    [[5, 1, 8, 4, 2, 7, 3, 6], [5, 7, 1, 4, 2, 8, 6, 3]]
    """
    puzzle = as_problem(problem, rules, stars, pieces)
    settings = engine_settings(
        engine, formula_settings(model, encoding, cardinality), threads, timeout, max_memory, parts
    )
    request = pack(problems=[puzzle._request], unique=unique, random=random, seeds=listed(seed), **settings)
    try:
        return _boards(_core.Solutions(request), puzzle)
    except _core.Refused as refused:
        raise exception(json.loads(str(refused))["refusal"]) from None


def _boards(search: _core.Solutions, problem: Problem) -> Generator[Board | Placement, None, None]:
    try:
        while (squares := search.take()) is not None:
            yield problem._board(squares)
    except _core.Refused as refused:
        raise exception(json.loads(str(refused))["refusal"]) from None
    finally:
        # A traceback would keep the search alive.
        del search


@dataclass(repr=False)
class Explanation(Answer):
    """What `explain` found: a solution, or some `queens` and `blocks` that already make the problem impossible."""

    solvable: bool | None
    queens: list[list[int]]
    blocks: list[list[int]]
    minimal: bool | None
    sentence: str | None = None
    solutions: list[Board | Placement] | None = None
    squares: list[list[list[int]]] | None = None
    rules: list[str] | None = None
    groups: list[list[list[int]]] | None = None


def explain(
    problem: ProblemLike,
    *,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    threads: int | None = None,
    timeout: float | None = None,
) -> Explanation:
    """A minimal reason why the problem has no solution. After `timeout` seconds, the smallest so far.

    >>> explain(Problem(8, queens=[(1, 1), (2, 3), (3, 5)])).queens
    [[1, 1], [2, 3]]
    """
    puzzle = as_problem(problem, rules, stars, pieces)
    reply = ask("explain", problems=[puzzle._request], threads=word(threads), timeout=word(timeout))
    return Explanation._of(reply, solutions=boards_of(reply.fields, puzzle))


@dataclass(repr=False)
class Trace(Answer):
    """The steps of some searches. In a notebook it is the player of `queens trace`."""

    problem: str
    n: int
    width: int
    walls: list[list[int]]
    truncated: bool
    limit: int
    engines: list[dict[str, Any]]
    events: list[dict[str, Any]]

    def save(self, path: Path) -> None:
        """Writes the player as one HTML file."""
        if not self._reply.html:
            raise InputError("these rules are too large to draw; print the trace, or read its events")
        _core.write_file(path, self._reply.html)

    def __str__(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        engines = ", ".join(engine["engine"] for engine in self.engines)
        size = f"n = {self.n}" if self.n == self.width else f"{self.n}x{self.width}"
        return f"<Trace of {engines} on {size}: {len(self.events)} events>"

    def _repr_html_(self) -> str:
        if not self._reply.html:
            return f'<pre style="max-height: 30em; overflow: auto">{html.escape(str(self))}</pre>'
        style = "width: 100%; height: 680px; border: 1px solid #8884"
        page = html.escape(self._reply.html)
        return f'<div><iframe title="The search" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe></div>'


def trace(
    problem: ProblemLike,
    engines: Names | None = None,
    *,
    all: bool = False,
    seed: int | None = None,
    model: str | None = None,
    encoding: str | None = None,
    cardinality: str | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    timeout: float | None = None,
    **parts: "Unpack[Parts]",
) -> Trace:
    """Records each step of the engines, up to their first solution; with `all`, to the end of the search.

    The default engine is "recursive", and under other rules "groups". The options of "csp" are as for `count`.

    >>> trace(4).events[0]["text"]
    'Place a queen on (1,1).'
    """
    puzzle, formula = (
        as_problem(problem, rules, stars, pieces),
        formula_settings(model, encoding, cardinality),
    )
    settings = {
        "engines": names(engines),
        "has_default_engine": engines is None,
        "seeds": listed(seed),
        "parts": part_names(parts),
        **formula,
    }
    return Trace._of(ask("trace", problems=[puzzle._request], all=all, timeout=word(timeout), **settings))


def engines() -> list[dict[str, Any]]:
    """Each engine's `name`, `summary`, `goals` and limits."""
    return _catalogue("engines")


def models() -> list[dict[str, Any]]:
    """Each SAT model's `name` and `summary`."""
    return _catalogue("models")


def encodings() -> list[dict[str, Any]]:
    """Each at-most-one encoding's `name` and `summary`."""
    return _catalogue("encodings")


def cardinalities() -> list[dict[str, Any]]:
    """Each cardinality encoding's `name` and `summary`."""
    return _catalogue("cardinalities")


def parts() -> dict[str, list[dict[str, str]]]:
    """For each option of a search, the `name` and `summary` of each value. The first is the default."""
    return dict(ask("engines").fields["catalogue"]["parts"])


def rules() -> list[dict[str, Any]]:
    """The `name`, `summary` and `text` of each built-in set of rules."""
    return _catalogue("rules")


def generate(
    kind: Literal["regions", "blocked", "completion", "diagonals"],
    n: int,
    *,
    stars: int | None = None,
    count: int | None = None,
    seed: int = 1,
    solutions: Literal["some", "one"] | None = None,
) -> Problem:
    """A random problem. Regions are connected, and have exactly one solution with that many `stars`.

    The other kinds have `count` blocked squares, queens or diagonals. By default, about half of such problems are solvable.
    With `solutions`, the problem has at least one solution, or exactly one.
    """
    if (count if kind == "regions" else stars) is not None:
        raise InputError("stars= is only for regions, and count= is only for the other kinds")
    amount = stars if kind == "regions" else count
    reply = ask("generate", kind=kind, size=word(n), count=amount, seeds=[seed], solutions=solutions)
    return Problem.read(reply.text, stars=stars)


def _catalogue(kind: str) -> list[dict[str, Any]]:
    return list(ask("engines").fields["catalogue"][kind])
