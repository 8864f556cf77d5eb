"""Checks formulas, solver output and placements from any source."""

import operator
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, SupportsIndex

from ._answers import Answer
from ._errors import InputError
from ._formulas import Clauses, Formula, clauses_of
from ._problem import Board, Placement, Problem, ProblemLike, Size, as_problem, boards_of, size_word
from ._requests import Path, Pieces, ask, rule_words, source, text, to_json, word

Numbering = Callable[[int, int], SupportsIndex | Iterable[int] | None]
_MAX_MAP_N = 1000
Validity = Literal["valid", "invalid", "unsatisfiable", "unknown"]


@dataclass(repr=False)
class Marking(Answer):
    """What `check` found. It is true only if the verdict is "correct"."""

    file: str
    verdict: Literal["correct", "too-loose", "too-tight", "both", "unknown"]
    n: int | None
    width: int | None
    numbering: str | None
    satisfiable: bool | None
    rules: dict[str, bool | None]
    accepts_wrongly: list[list[int]] | None
    missing_rule: str | None
    rejects_wrongly: list[int] | list[list[int]] | None
    lines: list[int] | None
    may_break_symmetry: bool
    undecided: list[str]
    suggestion: str | None
    warnings: list[str]
    error: str | None
    cause: str | None = None

    def __bool__(self) -> bool:
        return self.verdict == "correct"


def check(
    clauses: Clauses | Path,
    n: Size | None = None,
    square: Numbering | None = None,
    *,
    problem: ProblemLike | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    numbering: str = "auto",
    up_to_symmetry: bool = False,
    timeout: float | None = 60,
) -> Marking:
    """Says whether a formula's boards are exactly the solutions, and if not, why.

    `clauses` are lists of integers, PySAT's `CNF`, or DIMACS as a file or as text. "Line 5" in the
    answer is the fifth clause of a list. The size and the numbering are found from the clauses,
    unless `n` and `square` give them: `square(row, column)` is the square's variable, or the literals
    that together put a queen there. It is called with rows and columns counted from 1, or from 0 if that fits the clauses better. `problem` is the puzzle that the formula should describe, and
    `rules`, `stars` and `pieces` are as for a `Problem`. After `timeout` seconds the verdict is "unknown".

    >>> from queens import cnf
    >>> check(cnf(6).clauses[:-55], square=lambda row, column: 6 * (row - 1) + column).verdict
    'too-loose'
    """
    puzzle = _puzzle(clauses, problem, rules, stars, pieces)
    request = _about(clauses, n, square, puzzle, rule_words(rules, stars, pieces), numbering, timeout)
    return Marking._of(ask("check", up_to_symmetry=up_to_symmetry, **request))


def _puzzle(
    formula: object, problem: ProblemLike | None, rules: Path | None, stars: int | None, pieces: Pieces | None
) -> Problem | None:
    if problem is None and isinstance(formula, Formula):
        problem = formula.problem
    return None if problem is None else as_problem(problem, rules, stars, pieces)


def _about(
    formula: Clauses | Path | None,
    n: Size | None,
    square: Numbering | None,
    puzzle: Problem | None,
    rules: dict[str, object],
    numbering: str,
    timeout: float | None,
) -> dict[str, Any]:
    request: dict[str, Any] = {"numbering": numbering, "rules": rules, "timeout": word(timeout)}
    if isinstance(formula, Formula):
        square = square or formula.square
    if isinstance(formula, str | os.PathLike):
        request["formula"] = source(formula, "the formula")
    elif formula is not None:
        request["formula"] = {"clauses": [list(clause) for clause in clauses_of(formula)]}
    if puzzle is not None:
        request["problems"], n = [puzzle._request], puzzle._size if n is None else n
    if n is None and square is not None:
        n = ask("fit", **request).fields
    if n is not None:
        request["size"] = size_word(n)
        request["map"] = square and _map(square, Problem(n), request)
    return request


def _map(square: Numbering, board: Problem, request: dict[str, Any]) -> str:
    """Tries counting from 0 and from 1, because the wrong choice would make a right formula look wrong."""
    if max(board.n, board.width) > _MAX_MAP_N:
        raise InputError(
            f"square= supports sizes up to n = {_MAX_MAP_N}; check the formula of a smaller board"
        )
    candidates, failures = [], []
    for first in (1, 0):
        try:
            lines = "".join(
                f"{row + 1} {column + 1} {_literals(literals)}\n"
                for row in range(board.n)
                for column in range(board.width)
                if (literals := square(row + first, column + first)) is not None
            )
            fit = ask("fit", map=lines, **request).fields
        except (LookupError, ValueError, AssertionError) as failure:
            failures.append(failure)
            continue
        if fit["is_beyond_doubt"]:
            return lines
        candidates.append((fit["score"], first, lines))
    if not candidates:
        raise failures[0]
    return max(candidates)[-1]


def _literals(literals: SupportsIndex | Iterable[int]) -> str:
    numbers = literals if isinstance(literals, Iterable) else [literals]
    return " ".join(str(operator.index(number)) for number in numbers)


@dataclass(repr=False)
class Decoding(Answer):
    """What `decode` found. It is true only if the verdict is "valid"."""

    verdict: Validity
    n: int | None
    width: int | None
    numbering: str | None
    satisfies_formula: bool | None
    solutions: list[Board | Placement]
    invalid: list[dict[str, Any]]
    squares: list[list[list[int]]] | None = None

    def __bool__(self) -> bool:
        return self.verdict == "valid"


def decode(
    output: Iterable[int] | Path,
    cnf: Clauses | Path | None = None,
    n: Size | None = None,
    square: Numbering | None = None,
    *,
    problem: ProblemLike | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    numbering: str = "auto",
    timeout: float | None = 60,
) -> Decoding:
    """Turns a solver's answer into validated boards.

    `output` is a model, such as PySAT's `get_model()`, or what a solver printed, as a file or as text.
    The numbering is detected from `cnf`, the formula that was solved. Without `cnf` or `square`, the row-major numbering is assumed. The other arguments are those of `check`.

    >>> decode([2, 8, 9, 15]).solutions
    [[2, 4, 1, 3]]
    """
    if isinstance(output, str | os.PathLike):
        given = source(output, "the output")
    else:
        given = text(f"s SATISFIABLE\nv {_literals(output)} 0", "the model")
    puzzle, words = _puzzle(cnf, problem, rules, stars, pieces), rule_words(rules, stars, pieces)
    reply = ask("decode", input=given, **_about(cnf, n, square, puzzle, words, numbering, timeout))
    size = reply.fields["n"], reply.fields["width"]
    if puzzle is None and words and all(size):
        puzzle = Problem(size, rules=rules, stars=stars, pieces=pieces)
    return Decoding._of(reply, solutions=boards_of(reply.fields, puzzle))


@dataclass(repr=False)
class Verification(Answer):
    """What `verify` found. It is true only if the verdict is "valid"."""

    file: str
    verdict: Validity
    placements: int
    valid: int | None
    repeated: int | None
    missing: int | None
    conflicts: list[dict[str, Any]]
    error: str | None
    pieces: int | None = None

    def __bool__(self) -> bool:
        return self.verdict == "valid"


def verify(
    problem: ProblemLike,
    placement: Iterable[Any] | Path,
    *,
    all: bool = False,
    up_to_symmetry: bool = False,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    timeout: float | None = 60,
) -> Verification:
    """Tests whether placements solve the problem. With `all`, they must list every solution exactly once.

    `placement` is a list of columns, of squares or of rows of 0 and 1, a list of many such, or any
    file or text that `queens verify` reads. An objective is judged only with `all`. With
    `up_to_symmetry` a solution stands for its class.

    >>> verify(4, [2, 4, 1, 3]).verdict
    'valid'
    """
    puzzle = as_problem(problem, rules, stars, pieces)
    if isinstance(placement, str | os.PathLike):
        given = source(placement, "the placement")
    else:
        # Squares count from 1 throughout this package, which a short list of squares might not reveal.
        heading = "" if puzzle._has_one_in_each_row else "# from 1\n"
        given = text(heading + to_json(placement), "the placement")
    settings = {"all": all, "up_to_symmetry": up_to_symmetry, "timeout": word(timeout)}
    return Verification._of(ask("verify", problems=[puzzle._request], input=given, **settings))
