"""Problems and boards."""

import operator
import os
from collections.abc import Iterable, Sequence
from typing import SupportsIndex

from ._requests import Path, ask, source

Square = Sequence[int] | str


class Problem:
    """A board size, the queens that are given, and the squares where no queen may stand.

    A square is `(row, column)`, counted from 1 at the top left, or chess notation such as `"b4"`.

    >>> Problem(8, queens=["b4"], blocks=[(1, 1)])
    Problem(8, queens=[(5, 2)], blocks=[(1, 1)])
    """

    def __init__(
        self, n: SupportsIndex, queens: Iterable[Square] = (), blocks: Iterable[Square] = ()
    ) -> None:
        self._take({"n": str(operator.index(n)), "queens": _typed(queens), "blocks": _typed(blocks)})

    @classmethod
    def read(cls, file: Path, diagonals: int | None = None) -> "Problem":
        """Reads one of CSPLib's three formats or a drawn board, from a file or from the text itself.

        Of a file of excluded diagonals, `diagonals` takes the first so many.
        """
        problem, given = cls.__new__(cls), source(file, "the problem")
        problem._take({"file": given, "diagonals": diagonals}, os.fspath(file) if "path" in given else None)
        return problem

    def _take(self, request: dict[str, object], name: str | None = None) -> None:
        fields = ask("problem", problems=[request]).fields
        self._n: int = fields["n"]
        self._queens = tuple((row, column) for row, column in fields["queens"])
        self._blocks = tuple((row, column) for row, column in fields["blocks"])
        self._request = {
            "n": str(self._n),
            "queens": _typed(self._queens),
            "blocks": _typed(self._blocks),
            "name": name,
        }

    @property
    def n(self) -> int:
        """The number of rows, and of columns."""
        return self._n

    @property
    def queens(self) -> list[tuple[int, int]]:
        """The given queens, row by row."""
        return list(self._queens)

    @property
    def blocks(self) -> list[tuple[int, int]]:
        """The blocked squares, row by row."""
        return list(self._blocks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and (self.n, self._queens, self._blocks) == (
            other.n,
            other._queens,
            other._blocks,
        )

    def __hash__(self) -> int:
        return hash((self.n, self._queens, self._blocks))

    def __repr__(self) -> str:
        lists = {"queens": self.queens, "blocks": self.blocks}
        return (
            f"Problem({self.n}{''.join(f', {name}={squares}' for name, squares in lists.items() if squares)})"
        )

    def _repr_html_(self) -> str:
        return ask("problem", problems=[self._request]).html


ProblemLike = Problem | SupportsIndex | Path


def _typed(squares: Iterable[Square]) -> list[str]:
    typed = []
    for square in [squares] if isinstance(squares, str) else squares:
        if not isinstance(square, Iterable):
            raise TypeError(f"{square!r} is not a square; write a list of (row, column), as in [(2, 1)]")
        typed.append(
            square if isinstance(square, str) else ",".join(str(operator.index(part)) for part in square)
        )
    return typed


def as_problem(problem: ProblemLike) -> Problem:
    if isinstance(problem, Problem):
        return problem
    if isinstance(problem, str) and problem.isdecimal():
        return Problem(int(problem))
    return Problem.read(problem) if isinstance(problem, str | os.PathLike) else Problem(problem)


class Board(list[int]):
    """A solution: the queen's column in each row, from 1. It is a list that draws itself in a notebook."""

    def __init__(self, columns: Iterable[int] = (), problem: Problem | None = None) -> None:
        super().__init__(columns)
        self._problem = problem

    @property
    def squares(self) -> list[tuple[int, int]]:
        """The queens as `(row, column)`."""
        return list(enumerate(self, start=1))

    def draw(self) -> str:
        """The board as text, up to n = 60."""
        return ask("problem", problems=[self._puzzle()], placed=self.squares).text

    def _repr_html_(self) -> str:
        return ask("problem", problems=[self._puzzle()], placed=self.squares).html

    def _puzzle(self) -> object:
        return (self._problem or Problem(len(self)))._request
