import decimal
import pickle

import pytest
import queens
from pysat.solvers import Solver

REGIONS = ["AABBB", "ACBBB", "CCDDB", "CCEDD", "EEEED"]
KNIGHTS = 'objective = "fewest"\nrules = [{ each = "reach", piece = "knight", at-least = 1 }]'


def test_rules_are_a_name_a_file_or_a_text(tmp_path):
    (tmp_path / "cover.toml").write_text(KNIGHTS)
    problem = queens.Problem(5, rules=tmp_path / "cover.toml")
    (tmp_path / "cover.toml").unlink()
    assert (problem.rules, queens.count(problem), queens.count(5, rules=KNIGHTS)) == ("cover", 47, 47)
    assert queens.count(5, rules="torus") == queens.count(problem, rules="torus") == 10
    assert queens.count(5, rules="domination", unique=True) == 37
    assert pickle.loads(pickle.dumps(problem)) == problem != queens.Problem(5)
    with pytest.raises(queens.InputError, match="line 2: unknown key `at-lest`"):
        queens.count(5, rules=KNIGHTS.replace("least", "lest"))
    with pytest.raises(queens.InputError, match="choose from queens, torus"):
        queens.count(5, rules="tours")


def test_a_solution_has_the_form_that_the_rules_give_it():
    assert isinstance(queens.solve(5, rules="torus"), queens.Board)
    assert queens.solve(3, rules="domination") == [(2, 2)]
    boards = list(queens.solutions(4, rules="kings"))
    assert len(boards) == 79 and boards[0].draw().count("K") == 4 and "<svg" in boards[0]._repr_html_()
    assert queens.verify(4, boards, rules="kings", all=True)
    assert queens.verify(3, [(2, 2)], rules="domination").pieces == 1
    assert queens.explain(3, rules="domination").solutions == [[(2, 2)]]
    assert queens.explain(6, rules="torus").rules


def test_regions_stay_with_their_problem(cli):
    problem = queens.Problem.of_regions(REGIONS)
    assert problem == queens.Problem.read("\n".join(REGIONS)) and problem.regions[0] == list(REGIONS[0])
    assert queens.count(problem) == len(list(queens.solutions(problem, engine="sat"))) > 1
    assert queens.count(problem, stars=2) == 0
    assert "region C" in queens.solve(problem)._repr_html_()
    assert queens.count(queens.generate("regions", 9, stars=2, seed=4)) == 1
    assert queens.generate("regions", 6) == queens.Problem.read(cli.run("generate", "regions", 6).stdout)


@pytest.mark.parametrize("cardinality", [entry["name"] for entry in queens.cardinalities()])
def test_formulas_go_to_pysat_and_back(cardinality):
    rules = {"rules": "domination", "pieces": 3}
    formula = queens.cnf(5, model="lines", cardinality=cardinality, **rules)
    with Solver(bootstrap_with=formula.clauses) as solver:
        assert solver.solve()
        assert len(queens.decode(solver.get_model(), formula).solutions[0]) == 3
    assert queens.check(formula)
    marking = queens.check(formula.clauses[1:] + [[-1]], 5, numbering="row-major", **rules)
    assert not marking and set(marking.rules) == {"reach", "pieces"}


def test_the_other_commands_are_those_of_the_command_line(cli):
    for language in ["minizinc", "lp", "opb", "asp", "smt2"]:
        expected = cli.run("export", 4, "--rules", "kings", "--format", language).stdout
        assert queens.export(4, language, rules="kings") == expected
    with pytest.raises(queens.InputError, match="cannot express"):
        queens.export(4, rules="kings")
    assert queens.prove(5, rules="domination") == cli.json("prove", 5, "--rules", "domination")
    assert queens.trace(3, rules="kings").to_dict() == cli.json("trace", 3, "--rules", "kings")
    results = queens.compare([4], rules="domination", cardinalities="modulo,network", runs=1).results
    assert [(row["cardinality"], row["count"], row["pieces"]) for row in results] == [
        ("modulo", 12, 2),
        ("network", 12, 2),
    ]


def test_rectangles_walls_and_ranges_of_pieces():
    assert queens.count("4x6", rules="independent") == 46
    assert queens.count(queens.Problem((1, 4), rules="kings", pieces=range(1, 3))) == 4 + 3
    assert queens.count("1x4", rules="kings", pieces="any") == 8

    nine = queens.Problem(8, walls=[(4, 4)])
    placement = queens.solve(nine)
    assert len(placement) == 9 and "W" in placement.draw()
    assert queens.verify(nine, [placement])

    problem = queens.Problem("3x5", walls=["b2"], rules="kings", pieces="..3")
    assert (problem.n, problem.width, problem.walls) == (3, 5, [(2, 2)])
    assert eval(repr(problem), {"Problem": queens.Problem}) == problem
    formula = queens.cnf(problem)
    assert formula.square(2, 1) == [6] and queens.check(formula)
    assert queens.trace(problem).width == 5
    with pytest.raises(queens.InputError, match="write 3..5"):
        queens.count(4, pieces="5..3")


def test_a_count_is_exact_beyond_what_python_parses_by_default():
    # Kings on one row are counted by the Fibonacci numbers.
    a, b = 1, 2
    for _ in range(30_000):
        a, b = b, a + b
    assert queens.count("1x30000", rules="kings", pieces="any") == a > 10**4300
    rows = queens.compare(12, ["zdd"], rules="kings", pieces="any", runs=1).results
    assert rows[0]["count"] == 69645620389200894313
    long = queens.compare("1x30000", ["zdd"], rules="kings", pieces="any", runs=1, timeout=120)
    assert format(decimal.Decimal(a), "f") in long.render("csv")


def test_counts_are_broken_down_and_solutions_are_drawn():
    assert queens.count(8, by="square")[0] == [4, 8, 16, 18, 18, 16, 8, 4]
    assert queens.count("1x3", rules="kings", pieces="any", by="pieces") == {0: 1, 1: 3, 2: 1}
    drawn = queens.solutions(6, random=True, seed=1)
    boards = [tuple(next(drawn)) for _ in range(100)]
    assert len(set(boards)) == 4
    assert tuple(queens.solve(6, random=True, seed=1)) == boards[0]
    with pytest.warns(UserWarning, match="random=True"):
        queens.solve(6, rules="kings", seed=1)
    with pytest.raises(queens.NoAnswer, match="memory limit of 5 MB"):
        queens.count(24, rules="knights", pieces="any", engine="zdd", max_memory="5MB")
