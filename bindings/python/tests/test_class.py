import shlex
import sys

import pytest
import queens

LISTS = """
import itertools, sys
n = int(sys.argv[1])
for p in itertools.permutations(range(n)):
    if all(len({c + slope * r for r, c in enumerate(p)}) == n for slope in SLOPES):
        print(p)
"""


def test_a_class_gets_a_row_for_each_submission(tmp_path):
    (tmp_path / "ada.py").write_text(LISTS.replace("SLOPES", "(1, -1)"))
    (tmp_path / "bo.py").write_text(LISTS.replace("SLOPES", "(1,)"))
    run = f"{shlex.quote(sys.executable)} {{file}} {{n}}"
    marks = queens.mark(tmp_path, range(4, 7), run=run)
    assert [(row["verdict"], row["first_wrong_n"]) for row in marks.results] == [
        ("correct", None),
        ("too-loose", 4),
    ]
    assert not marks and "attacks" in repr(marks) and "too-loose" in marks._repr_html_()
    assert queens.mark([tmp_path / "ada.py"], 5, run=run, rules="torus")
    with pytest.raises(queens.InputError, match="cannot be started"):
        queens.mark(tmp_path, run="no-such-program {file}")


def test_submissions_are_confined_unless_that_is_turned_off(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("the answers")
    (tmp_path / "class").mkdir()
    submission = tmp_path / "class" / "ada.py"
    submission.write_text(f"open({str(notes)!r}).read()" + LISTS.replace("SLOPES", "(1, -1)"))
    run = f"{shlex.quote(sys.executable)} {{file}} {{n}}"
    marks = queens.mark(submission, 4, run=run)
    assert marks.confined and marks.results[0]["verdict"] == "unknown"
    assert "allow_read=" in repr(marks) and "--allow-read" not in repr(marks)
    assert queens.mark(submission, 4, run=run, allow_read=notes)
    marks = queens.mark(submission, 4, run=run, unconfined=True)
    assert marks and not marks.confined


def test_each_student_has_a_problem_of_their_own(tmp_path):
    for folder in ("class", "puzzles"):
        (tmp_path / folder).mkdir()
    for seed, student in enumerate(["ada", "bo"]):
        puzzle = queens.generate("blocked", 6, seed=seed, solutions="one")
        assert queens.count(puzzle) == 1
        (tmp_path / "puzzles" / f"{student}.dzn").write_text(queens.export(puzzle, "dzn"))
        if student == "ada":
            (tmp_path / "class" / "ada.py").write_text(f"print({list(queens.solve(puzzle))})")
    run = f"{shlex.quote(sys.executable)} {{file}}"
    ada, bo = queens.mark(tmp_path / "class", problem=tmp_path / "puzzles", run=run).results
    assert ada["verdict"] == "correct"
    assert bo["verdict"] == "unknown" and bo["error"]


def test_a_file_with_the_name_of_built_in_rules_is_not_ignored_in_silence(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rooks").write_text("rules = [{ each = 'row', exactly = 1 }]")
    with pytest.warns(UserWarning, match="./rooks"):
        assert queens.count(3, rules="rooks") == 6
    assert queens.count(3, rules="./rooks") == 27


def test_advice_names_arguments_and_no_flags():
    clauses = [[1, -7, 12], [3, 9, -16]]
    marking = queens.check(clauses, 4)
    assert marking.verdict == "unknown"
    with pytest.raises(queens.InputError) as refusal:
        queens.decode([1, 2, 3])
    assert str(refusal.value).endswith("add n= or cnf=")
    for text in (repr(marking), marking._repr_html_(), marking.undecided[0]):
        assert "square=" in text and "--map" not in text and "--numbering" not in text
