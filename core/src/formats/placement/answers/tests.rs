use itertools::Itertools;

use crate::formats::placement::read;
use crate::formats::text::Source;
use crate::problem::Problem;

/// The columns of each board of size 4.
fn boards(text: &str) -> Result<String, String> {
    let mut boards = Vec::new();
    let each = &mut |_, queens: Vec<crate::problem::Square>| {
        boards.push(queens.iter().map(|queen| queen.col).join(""))
    };
    read(Source::text(text), &Problem::plain(4), false, each).map_err(|error| error.to_string())?;
    Ok(boards.join(" "))
}

#[test]
fn the_board_is_found_among_all_that_a_solver_prints() {
    let cells = (1..=4).rev().cartesian_product(1..=4).map(|(row, col)| {
        let holds = [2, 4, 1, 3][row - 1] == col;
        format!("(define-fun p{row}{col} () Bool\n {holds})")
    });
    let outputs = [
        "clingo version 5.8.0\nReading from a.lp\nSolving...\nAnswer: 1 (Time: 0.001s)\nrow(1) d(1,1) d(2,2) at(2,4) at(1,2) at(3,1) at(4,3)\nSATISFIABLE\n\nModels : 1+\nLemmas : 0 (Deleted: 0)".to_owned(),
        "Answer: 1\nq(1,1)\nOptimization: 9\nAnswer: 2\nq((0,1)) q((1,3)) q((2,0)) q((3,2))\nOptimization: 4\nOPTIMUM FOUND".to_owned(),
        r#"{"Call": [{"Witnesses": [{"Value": ["at(1,2)", "at(2,4)", "at(3,1)", "at(4,3)"]}]}], "Result": "SATISFIABLE"}"#.to_owned(),
        "up = [3, 6, 4, 7];\nq = array1d(1..4, [2, 4, 1, 3]);\nk = 3;\n----------\n%%%mzn-stat: nodes=7".to_owned(),
        "q = [0: 1, 1: 3, 2: 0, 3: 2];\n----------\n==========".to_owned(),
        "x = [4, 1, 2, 3];\ny = [3, 2, 4, 1];\n----------".to_owned(),
        "b = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];\n----------".to_owned(),
        "{\n \"at\" : [[1, 2], [2, 4], [3, 1], [4, 3]],\n \"e\" : {\"e\":\"A\"}\n}\n----------".to_owned(),
        r#"{"type": "solution", "output": {"json": {"q": [2, 4, 1, 3]}}}"#.to_owned(),
r#"{"type": "solution", "output": {"default": ".Q..\n...Q\nQ...\n..Q.\n", "raw": ""}}"#.to_owned(),
"{\"type\": \"solution\", \"output\": {\"raw\": \"[1, 1, 1, 1]\"}}\n{\"type\": \"solution\", \"output\": {\"raw\": \"[2, 4, 1, 3]\"}}\n{\"type\": \"status\", \"status\": \"OPTIMAL_SOLUTION\"}".to_owned(),
"Answer: 1\nq(1,2) q(2,4) q(3,1) q(4,3)\nOptimization: 4\nAnswer: 1\nq(1,2) q(2,4) q(3,1) q(4,3)\nOptimization: 4\nOPTIMUM FOUND\n\nModels : 2\n  Optimum : yes".to_owned(),
        "sat\n((q1 2)\n (q2 4))\n((q3 1) (q4 3) (d1 (- 1)))\n(:conflicts 3)".to_owned(),
        "sat\n(((q 0) 1) ((q 1) 3) ((q 2) 0) ((q 3) 2))".to_owned(),
        format!("sat\n(model {})", { cells }.join("\n")),
    ];
    for output in outputs {
        assert_eq!(boards(&output).as_deref(), Ok("2413"), "{output}");
    }
    let wrong = "Answer: 1\nd(1,1) at(1,1) at(2,2) at(3,3) at(4,4)\nSATISFIABLE";
    assert_eq!(boards(wrong).as_deref(), Ok("1234"));
}

#[test]
fn only_a_text_that_says_so_holds_no_placement() {
    let claims = [
        "UNSAT",
        "unsat\n(error \"model is not available\")",
        "=====UNSATISFIABLE=====",
        "No solutions.",
        "Total: 0",
        "0",
        "[]",
    ];
    for text in claims {
        assert_eq!(boards(text).as_deref(), Ok(""), "{text}");
    }
    let others = [
        ("Segmentation fault", "contains no placement"),
        (
            "no solution found within the time limit",
            "contains no placement",
        ),
        ("=====UNKNOWN=====", "printed no solution"),
        ("sat", "printed no solution"),
        (
            "(error \"unknown constant x\")\nunknown",
            "unknown constant x",
        ),
        (
            "cell = [2, 8, 9, 15];\n----------",
            "none of the solver's values ('cell') describes a board",
        ),
        ("1 # a\n2 # b\n3\n4", "the labels of rows"),
    ];
    for (text, expected) in others {
        let message = boards(text).unwrap_err();
        assert!(message.contains(expected), "{text}: {message}");
    }
}
