"""Engines, solvers and encodings side by side."""

import itertools
import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from . import _core
from ._answers import Answer
from ._formulas import Clauses, clauses_of
from ._problem import Problem, ProblemLike, as_problem
from ._requests import Names, Parts, Path, Pieces, ask, names, part_names, source, text, to_json, word

if TYPE_CHECKING:
    from typing_extensions import Unpack

Encoder = Callable[[Any], Clauses]

# One more than the rows of the largest sweep, which the core then refuses.
_TOO_MANY = 200_001


@dataclass(repr=False)
class Comparison(Answer):
    """What `compare` found. `pandas.DataFrame(comparison.results)` has a row for each problem and contender."""

    schema: int
    environment: dict[str, Any]
    results: list[dict[str, Any]]
    agree: bool
    finished: bool
    summary: list[dict[str, Any]]
    virtual_best: dict[str, Any] | None
    missing_shards: list[str]
    other_environments: list[dict[str, Any]] = field(default_factory=list)
    transition: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def read(cls, file: Path) -> "Comparison":
        """Reads what `save` or `queens compare` wrote as JSON."""
        return cls._of(ask("report", input=source(file, "the comparison")))

    def render(
        self, format: str, *, measure: str = "time", only: Names | None = None, contender: Names | None = None
    ) -> str:
        """The report as "txt", "md", "csv", "json", "tex", "pgf", "svg" or "html".

        The keywords are the flags of `queens report`.
        """
        return ask(
            "report",
            input=text(to_json(self.to_dict()), "the comparison"),
            format=format,
            measure=measure,
            only=names(only),
            contenders=[contender] if isinstance(contender, str) else contender,
        ).text

    def save(
        self, path: Path, *, measure: str = "time", only: Names | None = None, contender: Names | None = None
    ) -> None:
        """Writes the report, in the format that the extension names."""
        format = os.path.splitext(path)[1][1:] or "txt"
        _core.write_file(path, self.render(format, measure=measure, only=only, contender=contender))


def compare(
    problems: ProblemLike | Iterable[ProblemLike] = range(4, 11),
    engines: Names | None = None,
    *,
    models: Names | None = None,
    encodings: Names | None = None,
    cardinalities: Names | None = None,
    rules: Path | None = None,
    stars: int | None = None,
    pieces: Pieces | None = None,
    encoders: Mapping[str, Encoder] | None = None,
    solvers: Iterable[str] = (),
    programs: Iterable[str] = (),
    goal: Literal["count", "first"] = "count",
    seeds: Iterable[int] = (),
    runs: int | None = None,
    threads: int = 1,
    timeout: float = 10,
    max_memory: int | str | None = None,
    stats: bool = False,
    measure: str = "time",
    rows_only: bool = False,
    break_symmetry: bool = False,
    no_symmetry: bool = False,
    **parts: "Unpack[Parts]",
) -> Comparison:
    """Times every contender on every problem, each in a process of its own, and cross-checks the answers.

    The arguments are the flags of `queens compare`. `timeout` is the limit of each run, in seconds; after a timeout in a count, the contender skips the rest of a `range`. A disagreement does not raise an exception, so check `agree`.

    `encoders` names functions of your own. Each gets a size, or a `Problem` for a puzzle or a rectangle, and returns
    clauses, on which the SAT engines and `solvers` then run too. The function's time counts as encoding time.

    >>> [row["count"] for row in compare(range(4, 6), ["bitmask", "sat"], runs=1).results]
    [2, 2, 10, 10]
    """
    is_one = isinstance(problems, str) or not isinstance(problems, Iterable)
    given: Iterable[Any] = [problems] if is_one else itertools.islice(problems, _TOO_MANY)  # type: ignore[arg-type]
    puzzles = [
        {
            **problem._request,
            "range": 0 if isinstance(problems, range) else None,
            "encoded": {name: _encoded(encoder, problem) for name, encoder in (encoders or {}).items()},
        }
        for problem in (as_problem(problem, rules, stars, pieces) for problem in given)
    ]
    reply = ask(
        "compare",
        problems=puzzles,
        engines=names(engines),
        models=names(models),
        encodings=names(encodings),
        cardinalities=names(cardinalities),
        encoders=list(encoders or {}),
        solvers=[solvers] if isinstance(solvers, str) else solvers,
        programs=[programs] if isinstance(programs, str) else programs,
        goal=goal,
        seeds=itertools.islice(seeds, _TOO_MANY),
        runs=word(runs),
        measure=measure,
        threads=word(threads),
        timeout=word(timeout),
        max_memory=word(max_memory),
        stats=stats,
        rows_only=rows_only,
        break_symmetry=break_symmetry,
        no_symmetry=no_symmetry,
        parts=part_names(parts),
    )
    return Comparison._of(reply)


def _encoded(encoder: Encoder, problem: Problem) -> dict[str, object]:
    started = time.perf_counter()
    is_puzzle = problem.queens or problem.blocks or problem.regions or problem.walls
    clauses = clauses_of(encoder(problem if is_puzzle or problem.width != problem.n else problem.n))
    return {"seconds": time.perf_counter() - started, "clauses": clauses}
