"""Marks for a class of models and programs."""

import itertools
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from ._answers import Answer
from ._errors import InputError
from ._problem import ProblemLike, as_problem
from ._requests import Path, Pieces, ask, listed, rule_words, word

_MOST_SIZES = 10_000


@dataclass(repr=False)
class Gradebook(Answer):
    """What `mark` found: a row for each submission. It is true only if all are "correct"."""

    results: list[dict[str, Any]]
    confined: bool

    def __bool__(self) -> bool:
        return all(result["verdict"] == "correct" for result in self.results)


def mark(
    submissions: Path | Iterable[Path],
    sizes: int | str | Iterable[int | str] | None = None,
    *,
    problem: ProblemLike | None = None,
    run: str | None = None,
    goal: Literal["all", "first", "count"] = "all",
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    up_to_symmetry: bool = False,
    threads: int | None = None,
    timeout: float = 60,
    max_memory: int | str | None = None,
    allow_read: Path | Iterable[Path] = (),
    unconfined: bool = False,
) -> Gradebook:
    """Runs each submission at each size, and compares its boards with the solutions.

    `submissions` are files or folders: MiniZinc, clingo, SMT-LIB, CNF, Python or executables. `run` is a
    command for any other kind, such as "java {file} {n}". The default `sizes` are 4 to 8, or the one size
    that a submission is written for. Instead of sizes, you can give a `problem`: one puzzle, or a folder with a puzzle for each student.

    `timeout` and `max_memory` (in bytes, or such as "500MB"; by default 2 GB) apply to each run. `threads` is the number of runs at the same time. A submission may write only in its scratch folder, and may not read your files unless
    `allow_read` names them. That needs Linux. With `unconfined=True` it runs with your full rights.
    """
    problem_path = problem if isinstance(problem, str | os.PathLike) and os.path.exists(problem) else None
    puzzles = [] if problem is None or problem_path else [as_problem(problem, rules, stars, pieces)._request]
    size_words = None
    if problem is None and sizes is not None:
        given = (
            itertools.islice(sizes, _MOST_SIZES)
            if isinstance(sizes, Iterable) and not isinstance(sizes, str)
            else [sizes]
        )
        size_words = [word(size) for size in given]
        if not size_words:
            raise InputError("the list of sizes is empty; give at least one size")
    reply = ask(
        "mark",
        submissions=_paths(submissions),
        sizes=size_words,
        problems=puzzles,
        problem_path=problem_path and os.fspath(problem_path),
        rules=rule_words(rules, stars, pieces),
        max_memory=word(max_memory),
        allow_read=_paths(allow_read),
        unconfined=unconfined,
        programs=listed(run),
        goal=goal,
        up_to_symmetry=up_to_symmetry,
        threads=word(threads),
        timeout=word(timeout),
    )
    return Gradebook._of(reply)


def _paths(paths: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
