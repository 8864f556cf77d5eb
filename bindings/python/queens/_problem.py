"""Problems and boards."""

import operator
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex

from ._requests import Path, Pieces, ask, rule_words, source

Square = Sequence[int] | str
# A number for a square board; for a rectangle, "4x6" or (4, 6).
Size = SupportsIndex | str | tuple[int, int]


class Problem:
    """A board size, its rules, its pre-placed pieces and its blocked squares.

    The size is a number, or for a rectangle of 4 rows and 6 columns `"4x6"` or `(4, 6)`. A wall holds no
    piece, and ends every line through it.
    A square is `(row, column)`, counted from 1 at the top left, or chess notation such as `"b4"`.
    `rules` is a name from `rules()`, a rules file or its text. `stars` is the value of its bounds of
    "stars", and `pieces` is a number of pieces, or a range such as "3..5" or "any". It replaces any objective.

    >>> Problem(8, queens=["b4"], blocks=[(1, 1)])
    Problem(8, queens=[(5, 2)], blocks=[(1, 1)])
    """

    _rules: dict[str, Any] | None = None
    _regions: list[list[str]] | None = None
    _has_one_in_each_row = True

    def __init__(
        self,
        n: Size,
        queens: Iterable[Square] = (),
        blocks: Iterable[Square] = (),
        *,
        walls: Iterable[Square] = (),
        rules: Path | None = None,
        stars: int | None = None,
        pieces: Pieces | None = None,
    ) -> None:
        squares = {"queens": _typed(queens), "blocks": _typed(blocks), "walls": _typed(walls)}
        self._take({"n": size_word(n), **squares, "rules": rule_words(rules, stars, pieces)})

    @classmethod
    def of_regions(
        cls,
        labels: Iterable[Iterable[object]],
        queens: Iterable[Square] = (),
        blocks: Iterable[Square] = (),
        *,
        walls: Iterable[Square] = (),
        rules: Path | None = None,
        stars: int | None = None,
        pieces: Pieces | None = None,
    ) -> "Problem":
        """A puzzle with a label for the region of each square: rows of letters, or lists of anything.

        >>> Problem.of_regions(["AABB", "AABB", "CCDD", "CCDD"])
        Problem.of_regions(['AABB', 'AABB', 'CCDD', 'CCDD'], rules='regions', stars=1)
        """
        problem, regions = cls.__new__(cls), [[str(label) for label in row] for row in labels]
        squares = {"queens": _typed(queens), "blocks": _typed(blocks), "walls": _typed(walls)}
        problem._take({"regions": regions, **squares, "rules": rule_words(rules, stars, pieces)})
        return problem

    @classmethod
    def read(
        cls,
        file: Path,
        diagonals: int | None = None,
        *,
        rules: Path | None = None,
        stars: int | None = None,
        pieces: Pieces | None = None,
    ) -> "Problem":
        """Reads one of CSPLib's three formats, a drawn board or regions, from a file or from the text itself.

        For a file of excluded diagonals, `diagonals` says how many of them to exclude.
        """
        problem, given = cls.__new__(cls), source(file, "the problem")
        request = {"file": given, "diagonals": diagonals, "rules": rule_words(rules, stars, pieces)}
        problem._take(request, os.fspath(file) if "path" in given else None)
        return problem

    def _take(self, request: Mapping[str, object], name: str | None = None) -> None:
        fields = ask("problem", problems=[request]).fields
        self._n: int = fields["n"]
        self._width: int = fields["width"]
        self._walls = tuple((row, column) for row, column in fields["walls"])
        self._queens = tuple((row, column) for row, column in fields["queens"])
        self._blocks = tuple((row, column) for row, column in fields["blocks"])
        self._rules = fields.get("rules")
        self._regions = fields.get("regions")
        self._has_one_in_each_row = fields.get("has_one_in_each_row", True)
        self._request: dict[str, Any] = {
            "n": str(self._size),
            "walls": _typed(self._walls),
            "queens": _typed(self._queens),
            "blocks": _typed(self._blocks),
            "rules": {"stored": self._rules},
            "regions": self._regions,
            "name": name,
        }

    def _under(self, words: dict[str, object]) -> "Problem":
        problem = type(self).__new__(type(self))
        problem._take({**self._request, "rules": {"stored": self._rules, **words}}, self._request["name"])
        return problem

    def _board(self, squares: Iterable[Sequence[int]]) -> "Board | Placement":
        if self._has_one_in_each_row:
            return Board((column for _, column in squares), self)
        return Placement(((row, column) for row, column in squares), self)

    @property
    def rules(self) -> str:
        """The name of the rules."""
        return str(self._rules["name"]) if self._rules else "queens"

    @property
    def regions(self) -> list[list[str]] | None:
        """The label of each square, if there are regions."""
        return self._regions and [list(row) for row in self._regions]

    @property
    def n(self) -> int:
        """The number of rows. On a square board it is also the number of columns."""
        return self._n

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._width

    @property
    def _size(self) -> int | str:
        return self._n if self._n == self._width else f"{self._n}x{self._width}"

    @property
    def walls(self) -> list[tuple[int, int]]:
        """The walls, row by row."""
        return list(self._walls)

    @property
    def queens(self) -> list[tuple[int, int]]:
        """The pre-placed queens, row by row."""
        return list(self._queens)

    @property
    def blocks(self) -> list[tuple[int, int]]:
        """The blocked squares, row by row."""
        return list(self._blocks)

    def _key(self) -> object:
        return self._size, self._walls, self._queens, self._blocks, repr(self._rules), repr(self._regions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        keywords: dict[str, object] = {
            "queens": self.queens or None,
            "blocks": self.blocks or None,
            "walls": self.walls or None,
        }
        if self._rules:
            keywords |= {"rules": self.rules, "stars": self._rules["stars"], "pieces": self._rules["pieces"]}
            if "pieces_at_least" in self._rules:
                keywords["pieces"] = (
                    f"{self._rules['pieces_at_least']}..{self._rules.get('pieces_at_most', '')}"
                )
        rest = "".join(f", {name}={value!r}" for name, value in keywords.items() if value is not None)
        if self._regions is None:
            return f"Problem({self._size!r}{rest})"
        rows = ["".join(row) if len("".join(row)) == self.n else row for row in self._regions]
        return f"Problem.of_regions({rows}{rest})"

    def _repr_html_(self) -> str:
        return ask("problem", problems=[self._request]).html


ProblemLike = Problem | SupportsIndex | Path


def size_word(size: Size) -> str:
    """A size as the command line takes it."""
    if isinstance(size, tuple):
        return "x".join(str(operator.index(side)) for side in size)
    return size if isinstance(size, str) else str(operator.index(size))


def _typed(squares: Iterable[Square]) -> list[str]:
    typed = []
    for square in [squares] if isinstance(squares, str) else squares:
        if not isinstance(square, Iterable):
            raise TypeError(f"{square!r} is not a square; write a list of (row, column), as in [(2, 1)]")
        typed.append(
            square if isinstance(square, str) else ",".join(str(operator.index(part)) for part in square)
        )
    return typed


def as_problem(
    problem: ProblemLike, rules: Path | None = None, stars: int | None = None, pieces: Pieces | None = None
) -> Problem:
    if isinstance(problem, Problem):
        words = rule_words(rules, stars, pieces)
        return problem._under(words) if words else problem
    if isinstance(problem, str) and re.fullmatch(r"\d+([xX×]\d+)?", problem):
        return Problem(problem, rules=rules, stars=stars, pieces=pieces)
    if isinstance(problem, str | os.PathLike):
        return Problem.read(problem, rules=rules, stars=stars, pieces=pieces)
    return Problem(problem, rules=rules, stars=stars, pieces=pieces)


def boards_of(fields: dict[str, Any], problem: Problem | None) -> "list[Board | Placement]":
    """The solutions in a reply, in whichever form the rules give them."""
    if fields.get("solutions") is None and problem is not None:
        return [problem._board(squares) for squares in fields.get("squares", [])]
    return [Board(columns, problem) for columns in fields["solutions"]]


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


class Placement(list[tuple[int, int]]):
    """A solution under rules that need not put one piece in each row: a list of `(row, column)`, from 1."""

    def __init__(self, squares: Iterable[tuple[int, int]], problem: Problem) -> None:
        super().__init__(squares)
        self._problem = problem

    @property
    def squares(self) -> list[tuple[int, int]]:
        """The pieces as `(row, column)`, as a `Board` gives them."""
        return list(self)

    def draw(self) -> str:
        """The board as text, up to n = 60."""
        return ask("problem", problems=[self._problem._request], placed=self).text

    def _repr_html_(self) -> str:
        return ask("problem", problems=[self._problem._request], placed=self).html
