"""Marks for a class of models and programs."""

import itertools
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from ._answers import Answer
from ._problem import ProblemLike, as_problem
from ._requests import Path, ask, listed, word

_MOST_SIZES = 10_000


@dataclass(repr=False)
class Gradebook(Answer):
    """What `mark` found: a row for each submission. It is true only if all are "correct"."""

    results: list[dict[str, Any]]

    def __bool__(self) -> bool:
        return all(result["verdict"] == "correct" for result in self.results)


def mark(
    submissions: Path | Iterable[Path],
    sizes: int | Iterable[int] = range(4, 9),
    *,
    problem: ProblemLike | None = None,
    run: str | None = None,
    goal: Literal["all", "first", "count"] = "all",
    rules: Path | None = None,
    stars: int | None = None,
    pieces: int | None = None,
    up_to_symmetry: bool = False,
    threads: int | None = None,
    timeout: float = 60,
) -> Gradebook:
    """Runs each submission at each size, and compares its boards with the solutions.

    This runs the students' code with your rights. It is no sandbox.

    `submissions` are files or folders: MiniZinc, clingo, SMT-LIB, CNF, Python or executables. `run` is a
    command for any other kind, such as "java {file} {n}". `problem` is one puzzle, in place of `sizes`.
    The `timeout` is for each run, and `threads` run at a time.
    """
    paths = [submissions] if isinstance(submissions, str | os.PathLike) else submissions
    each_size = itertools.islice(sizes, _MOST_SIZES) if isinstance(sizes, Iterable) else [sizes]
    problems: Iterable[ProblemLike] = each_size if problem is None else [problem]
    reply = ask(
        "mark",
        submissions=[os.fspath(path) for path in paths],
        problems=[as_problem(one, rules, stars, pieces)._request for one in problems],
        programs=listed(run),
        goal=goal,
        up_to_symmetry=up_to_symmetry,
        threads=word(threads),
        timeout=word(timeout),
    )
    return Gradebook._of(reply)
