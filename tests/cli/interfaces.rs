//! The command line and the JSON interface of Python and the playground give the same answers.

use queens::front::native;
use queens::host::Workers;
use serde_json::{Value, json};

use crate::support::{QUEENS, TestDir, can_confine, mark};

/// The whole reply to a request in JSON.
fn ask(request: &Value) -> Value {
    let workers = Workers::command(QUEENS, [""; 0]);
    let reply = native::answer(&request.to_string(), workers, || Ok::<(), ()>(()));
    serde_json::from_str(&reply.unwrap()).unwrap()
}

/// Removes what differs from run to run, or says how the program was started.
fn without_measurements(mut value: Value) -> Value {
    fn clean(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                let is_measured = |name: &str| name.contains("seconds") || name.starts_with("par2");
                fields.retain(|name, _| {
                    !is_measured(name)
                        && !["schema", "samples", "peak_bytes", "environment"]
                            .contains(&name.as_str())
                });
                fields.values_mut().for_each(clean);
            }
            Value::Array(items) => items.iter_mut().for_each(clean),
            _ => {}
        }
    }
    clean(&mut value);
    value
}

#[test]
fn every_command_answers_alike_in_both_interfaces() {
    let dir = TestDir::new();
    let path = |name: &str| dir.path(name).display().to_string();
    let file = |name: &str| json!({ "path": path(name) });
    dir.write(
        "loose.cnf",
        dir.out("queens export 5").replace("-1 -7 0\n", ""),
    );
    dir.write("model.txt", "v 2 8 9 15 0");
    dir.write("boards.txt", "2 4 1 3\n1 2 3 4");
    dir.write("class/ada.cnf", dir.out("queens export 4"));
    dir.out("queens compare 4..5 --engine dlx --runs 1 --output run.json");
    let puzzle = json!([{ "n": "6", "queens": ["1,2"], "blocks": ["6,6"] }]);
    let torus = json!([{ "n": "5", "rules": { "name": "torus" } }]);

    let same_fields = [
        (
            "count 6 -q 1,2 -b 6,6".to_owned(),
            json!({ "task": "count", "problems": puzzle }),
        ),
        (
            "count 5 --rules torus --unique --stats".to_owned(),
            json!({ "task": "count", "problems": torus, "unique": true, "stats": true }),
        ),
        (
            "explain 4 -q 1,1".to_owned(),
            json!({ "task": "explain", "problems": [{ "n": "4", "queens": ["1,1"] }] }),
        ),
        (
            "trace 4 --engine cdcl".to_owned(),
            json!({ "task": "trace", "problems": [{ "n": "4" }], "engines": ["cdcl"] }),
        ),
        (
            format!("check {:?}", path("loose.cnf")),
            json!({ "task": "check", "formula": file("loose.cnf") }),
        ),
        (
            "decode model.txt -n 4".to_owned(),
            json!({ "task": "decode", "input": file("model.txt"), "size": "4" }),
        ),
        (
            format!("verify 4 {:?} --all", path("boards.txt")),
            json!({ "task": "verify", "problems": [{ "n": "4" }], "input": file("boards.txt"), "all": true }),
        ),
        (
            format!("prove 5 -o {:?}", path("proof")),
            json!({ "task": "prove", "problems": [{ "n": "5" }], "folder": path("proof") }),
        ),
        (
            "compare 6 -q 1,2 -b 6,6 --runs 1".to_owned(),
            json!({ "task": "compare", "problems": puzzle, "runs": "1" }),
        ),
        (
            "report run.json".to_owned(),
            json!({ "task": "report", "input": file("run.json") }),
        ),
        (
            format!(
                "{} {:?}",
                mark().trim_start_matches("queens "),
                path("class")
            ),
            json!({ "task": "mark", "submissions": [path("class")], "unconfined": !can_confine() }),
        ),
    ];
    for (arguments, request) in same_fields {
        let reply = ask(&request);
        let expected = without_measurements(dir.json(&format!("queens {arguments}")));
        assert_eq!(
            without_measurements(reply["reply"]["fields"].clone()),
            expected,
            "{arguments}: {}",
            reply["refusal"]
        );
    }

    let same_text = [
        (
            "export 6 -q 1,2 -b 6,6 --encoding binary",
            json!({ "task": "export", "problems": puzzle, "encodings": ["binary"] }),
        ),
        (
            "export 5 --rules torus -f lp",
            json!({ "task": "export", "problems": torus, "format": "lp" }),
        ),
        (
            "generate regions 6",
            json!({ "task": "generate", "kind": "regions", "size": "6" }),
        ),
    ];
    for (arguments, request) in same_text {
        assert_eq!(
            ask(&request)["reply"]["text"],
            dir.out(&format!("queens {arguments}")),
            "{arguments}"
        );
    }

    let solutions = ask(&json!({ "task": "solve", "problems": torus, "most": 3 }));
    assert_eq!(
        solutions["reply"]["fields"],
        dir.json("queens solve 5 --rules torus --limit 3")["solutions"]
    );
    let catalogue = &ask(&json!({ "task": "engines" }))["reply"]["fields"]["catalogue"];
    assert_eq!(*catalogue, without_measurements(dir.json("queens engines")));
}

#[test]
fn an_error_names_each_setting_in_the_terms_of_its_interface() {
    let dir = TestDir::new();
    // The file's name looks like a flag, and has to stay as it is.
    dir.write("my --size N.txt", "1 2 3");
    let input = json!({ "text": { "name": "my --size N.txt", "text": "1 2 3" } });
    let cause = "my --size N.txt: the board size cannot be detected from this output; add";
    dir.run("queens decode 'my --size N.txt'")
        .expect(2)
        .says(&format!("{cause} --size N or --cnf FILE"));
    assert_eq!(
        ask(&json!({ "task": "decode", "input": input }))["refusal"]["message"],
        format!("{cause} n= or cnf=")
    );
}
