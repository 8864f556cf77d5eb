import doctest
import itertools
import pickle
from pathlib import Path

import numpy
import pytest
import queens
from queens import Problem


@pytest.mark.parametrize("name", [name for name in queens.__all__ if name != "__version__"])
def test_each_name_has_a_docstring_whose_examples_hold(name):
    member = getattr(queens, name)
    assert member.__doc__
    examples = doctest.DocTestParser().get_doctest(member.__doc__, dict(vars(queens)), name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize(
    "engine",
    [
        engine["name"]
        for engine in queens.engines()
        if "count" in engine["goals"] and engine["rules"] != "domination"
    ],
)
def test_every_counter_agrees(engine):
    assert (queens.count(6, engine=engine), queens.count(7, engine=engine, unique=True)) == (4, 6)


def test_answers_are_those_of_the_command_line(cli):
    puzzle, flags = Problem(8, queens=["b4"], blocks=[(1, 1)]), [8, "--queen", "b4", "--block", "1,1"]
    listed = cli.json("solve", *flags, "--all")["solutions"]
    assert list(queens.solutions(puzzle)) == listed
    assert (queens.count(puzzle), queens.solve(puzzle)) == (len(listed), listed[0])
    assert queens.solve(30, seed=5) == cli.json("solve", 30, "--seed", 5)["solutions"][0]
    assert queens.solve(3) is None

    stuck = queens.explain(Problem(8, queens=[(1, 1), (2, 3), (3, 5)]))
    assert f"{stuck}\n" == cli.run("explain", 8, "-q", "1,1", "-q", "2,3", "-q", "3,5").stdout
    assert queens.trace(5, ["cdcl", "mrv"]).to_dict() == cli.json("trace", 5, "--engine", "cdcl,mrv")


def test_solutions_are_lazy():
    first = list(itertools.islice(queens.solutions(20), 3))
    assert queens.verify(20, first).valid == 3


def test_a_problem_comes_from_a_file_or_a_text(cli):
    drawing = ". Q . .\r\n. . . .\r\n. . . .\r\n# . . .\r\n"
    Path("puzzle").write_bytes(drawing.encode("utf-16"))
    expected = Problem(4, queens=[(1, 2)], blocks=[(4, 1)])
    assert Problem.read("puzzle") == Problem.read(Path("puzzle")) == Problem.read(drawing) == expected
    assert queens.solve("puzzle") == [2, 4, 1, 3]
    assert len(Problem.read("n = 5\ndiags = [[0,1], [8,1]]", diagonals=1).blocks) == 1
    with pytest.raises(queens.InputError, match="missing.txt: the file cannot be opened"):
        queens.count("missing.txt")


def test_numpy_numbers_are_numbers():
    assert queens.count(numpy.int64(6), threads=numpy.int8(1), timeout=numpy.float64(60)) == 4
    assert queens.count(Problem(4, queens=numpy.array([[1, 2]]))) == 1
    assert queens.verify(4, numpy.array([2, 4, 1, 3]))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: queens.count(0), ["count", 0]),
        (lambda: queens.count(-3), ["count", -3]),
        (lambda: queens.count(10**30), ["count", 10**30]),
        (lambda: queens.count(8, engine="quantum"), ["count", 8, "-e", "quantum"]),
        (lambda: queens.count(8, engine="annealing"), ["count", 8, "-e", "annealing"]),
        (lambda: queens.solutions(8, engine="textbook"), ["solve", 8, "-e", "textbook"]),
        (lambda: queens.cnf(8, model="dual"), ["export", 8, "--model", "dual"]),
        (lambda: queens.cnf(1000), ["export", 1000]),
        (lambda: queens.trace(100), ["trace", 100]),
        (lambda: queens.compare(8, encodings="unary"), ["compare", 8, "--encoding", "unary"]),
    ],
)
def test_errors_have_the_command_lines_messages(cli, call, words):
    with pytest.raises(ValueError) as raised:
        call()
    assert isinstance(raised.value, queens.InputError)
    assert f"error: {raised.value}\n" == cli.run(*words).stderr


ODD = [
    None,
    -1,
    0,
    2**64,
    1.5,
    float("nan"),
    float("inf"),
    "",
    "x",
    "\0",
    "\ud800",
    b"8",
    [],
    [[]],
    [(0, 0)],
    {},
    object(),
]


@pytest.mark.parametrize("odd", ODD, ids=range(len(ODD)))
def test_odd_arguments_give_an_answer_or_an_ordinary_exception(odd):
    calls = [
        lambda: queens.count(odd),
        lambda: queens.count(4, timeout=odd),
        lambda: queens.count(4, threads=odd),
        lambda: queens.solve(4, seed=odd),
        lambda: queens.solve(4, engine=odd),
        lambda: Problem(4, queens=odd),
        lambda: queens.check(odd),
        lambda: queens.check([[odd]], n=4),
        lambda: queens.check([[1]], n=odd),
        lambda: queens.check([[1]], n=4, square=lambda row, column: odd),
        lambda: queens.verify(4, odd),
        lambda: queens.decode(odd),
        lambda: queens.trace(4, odd),
        lambda: queens.Board([odd])._repr_html_(),
    ]
    kinds = set()
    for call in calls:
        try:
            call()
        except Exception as error:  # noqa: BLE001
            kinds.add(type(error))
    assert kinds and kinds <= {TypeError, queens.InputError}


def test_results_draw_themselves_and_can_be_pickled():
    board = queens.solve(Problem(6, queens=[(1, 2)]))
    assert board._repr_html_().count('<g class="queen"') == 6
    assert queens.verify(4, [2, 4, 3, 1])._repr_html_().count("queen blamed") == 2
    assert "&lt;!doctype html&gt;" in queens.trace(4)._repr_html_()
    for result in [board, Problem(5, blocks=["a1"]), queens.verify(6, board), queens.trace(4)]:
        copy = pickle.loads(pickle.dumps(result))
        assert (copy, copy._repr_html_()) == (result, result._repr_html_())


def test_a_search_from_parts_returns_its_counters():
    board, counters = queens.solve(42, inference="arc", variable="mrv-middle", value="middle", stats=True)
    assert (len(board), counters["backtracks"]) == (42, 49)
    assert queens.solve(3, engine="csp", stats=True) == (None, {"placements": 5, "backtracks": 5, "calls": 6})
    assert queens.count(7, rules="torus", inference="alldifferent") == 28
    assert any(event["kind"] == "match" for event in queens.trace(6, inference="alldifferent").events)

    rows = queens.compare(6, inference="all", runs=1).results
    assert [row["inference"] for row in rows] == [part["name"] for part in queens.parts()["inference"]]


def test_a_search_that_gives_up_still_has_counters():
    with pytest.raises(queens.NoAnswer) as raised:
        queens.solve(3, sideways=10, stats=True)
    assert raised.value.counters["backtracks"] >= 10


def test_parts_are_checked():
    with pytest.raises(queens.InputError, match="choose from top, middle"):
        queens.count(6, variable="first-fail")
    with pytest.raises(TypeError, match="infrence"):
        queens.count(6, infrence="arc")
