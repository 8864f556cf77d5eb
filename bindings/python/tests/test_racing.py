import json
import sys
from pathlib import Path

import pandas
import pytest
import queens
from test_marking import encode


def test_a_comparison_drops_into_pandas_and_has_the_fields_of_the_json(cli):
    comparison = queens.compare(range(4, 7), engines=["bitmask", "sat"], runs=1)
    table = pandas.DataFrame(comparison.results)
    assert table.pivot(index="n", columns="engine", values="count").to_dict("list") == {
        "bitmask": [2, 10, 4],
        "sat": [2, 10, 4],
    }
    assert comparison.agree and (table.peak_bytes > 0).all()
    assert list(table.columns) == list(cli.json("compare", 4, "-e", "sat", "-r", 1)["results"][0])
    assert "All engines agree" in repr(comparison) and "<table>" in comparison._repr_html_()


def test_a_function_races_our_encodings_and_a_wrong_one_is_caught():
    encoders = {"<mine>": lambda n: encode(n)[0], "loose": lambda n: encode(n, diagonals=(1,))[0].clauses}
    comparison = queens.compare([5], "sat", encoders=encoders, runs=1)
    rows = {row["encoder"]: row for row in comparison.results}
    assert (rows[None]["count"], rows["<mine>"]["count"]) == (10, 10)
    assert rows["<mine>"]["clauses"] == len(encode(5)[0].clauses)
    assert rows["loose"]["wrong_answer"] or not comparison.agree
    assert "<mine>" not in comparison._repr_html_()


def test_other_programs_puzzles_and_time_limits():
    program = f'"{sys.executable}" -c "print(92)" {{n}}'
    assert [row["count"] for row in queens.compare(8, "dlx", programs=[program], runs=1).results] == [92, 92]
    puzzle = queens.Problem(8, queens=["b4", "d5"])
    assert queens.compare(puzzle, "mrv", runs=1).results[0]["count"] == 2
    rows = queens.compare(range(25, 27), "sat", timeout=0.2).results
    assert [row["status"] for row in rows] == ["timeout", "skipped"]


def test_saved_comparisons_open_on_both_sides(cli):
    comparison = queens.compare(6, "bitmask,dlx", runs=1)
    comparison.save("ours.json")
    assert cli.run("report", "ours.json", "--format", "csv").stdout == comparison.render("csv")
    assert cli.run("compare", 6, "-r", 1, "--output", "theirs.json").returncode == 0
    assert (
        queens.Comparison.read("theirs.json").results
        == json.loads(Path("theirs.json").read_text())["results"]
    )
    with pytest.raises(queens.InputError, match="no format 'pdf'"):
        comparison.save("report.pdf")
    with pytest.raises(OSError, match="missing"):
        comparison.save("missing/report.html")


def test_the_command_has_its_exit_codes(cli):
    table = cli.run("compare", "4..6", "--runs", 1)
    assert table.returncode == 0 and "All engines agree" in table.stdout
    assert cli.json("compare", 4, "-r", 1)["environment"]["command"][:2] == ["queens", "compare"]
    codes = [
        cli.run(*words).returncode
        for words in [["solve", 3], ["count", 0], ["count", 25, "--timeout", "50ms"]]
    ]
    assert codes == [1, 2, 3]


@pytest.mark.parametrize(
    "setting", [{"runs": 0}, {"runs": -1}, {"threads": 0}, {"timeout": 0}, {"measure": "luck"}]
)
def test_what_the_command_line_refuses_is_refused(setting):
    with pytest.raises(queens.InputError, match=next(iter(setting))):
        queens.compare(4, "dlx", **setting)


def test_one_table_of_one_measure():
    comparison = queens.compare([4, 8], "recursive,dlx", goal="first", runs=1, measure="placements")
    table = comparison.render("csv", measure="placements", only="sizes", contender="recursive")
    assert table.splitlines() == ["engine,n = 4,n = 8", "recursive,8.0,113.0"]
    assert queens.export(6, shuffle=1) != queens.export(6, shuffle=2)
