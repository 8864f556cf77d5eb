from pathlib import Path

import pandas
import pytest
import queens
from pysat.card import CardEnc, EncType
from pysat.formula import CNF, CNFPlus, IDPool
from pysat.solvers import Solver


def encode(n, first=1, diagonals=(1, -1)):
    pool, formula = IDPool(), CNF()
    squares = [(row, column) for row in range(first, n + first) for column in range(first, n + first)]
    variables = {square: pool.id(square) for square in squares}
    for across, down in [(1, 0), (0, 1), *((1, sign) for sign in diagonals)]:
        for key in {across * row + down * column for row, column in squares}:
            line = [variables[row, column] for row, column in squares if across * row + down * column == key]
            formula.extend(CardEnc.atmost(line, vpool=pool, encoding=EncType.seqcounter).clauses)
            if across * down == 0:
                formula.append(line)
    return formula, pool, variables


@pytest.mark.parametrize("model", [model["name"] for model in queens.models()])
def test_our_formulas_go_to_pysat_and_back(cli, model):
    puzzle = queens.Problem(7, queens=[(1, 2)])
    formula = queens.cnf(puzzle, model=model, encoding="sequential")
    exported = CNF(
        from_string=cli.run("export", 7, "-q", "1,2", "--model", model, "--encoding", "sequential").stdout
    )
    assert (formula.clauses, formula.nv) == (exported.clauses, exported.nv)
    assert queens.check(formula) and queens.check(formula.clauses, problem=puzzle)
    with Solver(bootstrap_with=formula.clauses) as solver:
        assert solver.solve()
        assert queens.decode(solver.get_model(), formula).solutions[0] in list(queens.solutions(puzzle))


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(("diagonals", "verdict"), [((1, -1), "correct"), ((1,), "too-loose")])
def test_a_numbering_may_count_from_zero_or_one(first, diagonals, verdict):
    functions = [
        lambda pool, _: lambda row, column: pool.id((row, column)),
        lambda _, variables: lambda row, column: variables[row, column],
        lambda *_: lambda row, column: 6 * (row - first) + column - first + 1,
        lambda *_: None,
    ]
    for function in functions:
        for n in (6, None):
            formula, pool, variables = encode(6, first, diagonals)
            marking = queens.check(formula, n=n, square=function(pool, variables))
            assert (marking.verdict, marking.n, bool(marking)) == (verdict, 6, verdict == "correct")
            assert marking.rules["falling_diagonals"] == (verdict == "correct")


def test_the_failure_of_a_numbering_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        queens.check([[1]], n=4, square=lambda row, column: row // 0)
    with pytest.raises(queens.InputError, match=r"\(1,2\) has the same literals as \(1,1\)"):
        queens.check([[1]], n=4, square=lambda row, column: 7)


def test_verdicts_are_those_of_the_command_line(cli):
    formula, _, _ = encode(5)
    formula.append([-1])
    formula.to_file("mine.cnf")
    marking = queens.check("mine.cnf")
    assert marking.to_dict() == cli.json("check", "mine.cnf")
    printed = cli.run("check", "mine.cnf").stdout
    assert f"{marking}\n" == printed.replace("--up-to-symmetry", "up_to_symmetry=True")
    assert queens.check(formula.clauses).lines == [len(formula.clauses)]

    Path("board.txt").write_text("1 5 8 6 3 7 4 2")
    assert queens.verify(8, "board.txt").to_dict() == cli.json("verify", 8, "board.txt")
    output = "s SATISFIABLE\nv 2 8 9 16 0\n"
    assert queens.decode(output).to_dict() == cli.json("decode", "-", text=output)


def test_placements_come_in_the_shapes_that_programs_make():
    matrix = [[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]
    truths = [[bool(cell) for cell in row] for row in matrix]
    shapes = [
        (2, 4, 1, 3),
        [1, 3, 0, 2],
        [(1, 2), (2, 4), (3, 1), (4, 3)],
        {(1, 2), (2, 4), (3, 1), (4, 3)},
        {1: 2, 2: 4, 3: 1, 4: 3},
    ]
    for placement in [*shapes, matrix, truths, "2413"]:
        assert queens.verify(4, placement).verdict == "valid", placement
    assert not queens.verify(4, [1, 2, 3, 4])
    assert queens.verify(6, queens.solutions(6), all=True)
    assert queens.verify(4, [[2, 4, 1, 3]], all=True).missing == 1


def test_what_is_no_list_of_clauses_is_refused():
    with pytest.raises(queens.InputError, match="line 2: 0 is not a valid literal"):
        queens.check([[1, 2], [0, 1]])
    native = CNFPlus()
    native.append([[1, 2, 3], 1], is_atmost=True)
    with pytest.raises(TypeError, match="not clauses"):
        queens.check(native)


def test_verdicts_make_a_gradebook():
    table = pandas.DataFrame([queens.check(encode(5, diagonals=signs)[0]) for signs in [(1, -1), (1,)]])
    assert list(table.verdict) == ["correct", "too-loose"]
