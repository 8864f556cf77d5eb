use std::cell::RefCell;

use serde_json::{Value, json};

thread_local!(static NEWS: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) });

fn ask(request: Value) -> Value {
    let tell =
        |news: &str| NEWS.with_borrow_mut(|all| all.push(serde_json::from_str(news).unwrap()));
    NEWS.take();
    let mut answer: Value =
        serde_json::from_str(&super::browser::answer(&request.to_string(), tell)).unwrap();
    answer["command"] = NEWS.with_borrow_mut(|all| all.remove(0))["command"].take();
    answer
}

fn text(name: &str, text: &str) -> Value {
    json!({ "text": { "name": name, "text": text } })
}

#[test]
fn a_count_tells_its_progress_and_its_command() {
    let answer = ask(
        json!({ "task": "count", "problems": [{ "n": "8", "queens": ["b4"], "blocks": ["1,1"] }] }),
    );
    assert_eq!(answer["reply"]["fields"]["count"], 7);
    assert_eq!(answer["command"], "queens count 8 --queen b4 --block 1,1");
    NEWS.take();
    assert_eq!(
        ask(json!({ "task": "count", "problems": [{ "n": "14" }], "threads": "1" }))["reply"]["fields"]
            ["count"],
        365_596
    );
    let news = NEWS.take();
    assert!(news.len() > 1 && news.is_sorted_by_key(|news| news["done"].as_u64()));
}

#[test]
fn what_is_too_large_for_a_browser_is_refused_with_its_command() {
    let sizes = |last: u32| Vec::from_iter((4..=last).map(|n| json!({ "n": n.to_string() })));
    for (request, command) in [
        (
            json!({ "task": "count", "problems": [{ "n": "19" }] }),
            "queens count 19",
        ),
        (
            json!({ "task": "explain", "problems": [{ "n": "33" }] }),
            "queens explain 33",
        ),
        (
            json!({ "task": "compare", "problems": sizes(40), "engines": ["all"] }),
            "queens compare 4..40 --engine all",
        ),
        (
            json!({ "task": "check", "formula": text("-a b;.cnf", &"1 0\n".repeat(6 << 20)) }),
            "queens check './-a b;.cnf'",
        ),
    ] {
        let answer = ask(request);
        assert_eq!(
            (&answer["refusal"]["kind"], &answer["command"]),
            (&json!("too-large"), &json!(command))
        );
    }
}

#[test]
fn a_count_that_is_cut_short_is_no_answer() {
    let answer = ask(
        json!({ "task": "count", "problems": [{ "n": "18" }], "engines": ["bitmask"], "timeout": "20ms" }),
    );
    assert!(answer["reply"].is_null() && answer["refusal"]["kind"] == "timeout");
}

#[test]
fn a_verdict_is_drawn_and_a_name_stays_text() {
    let answer =
        ask(json!({ "task": "verify", "problems": [{ "n": "4" }], "input": text("a", "2 4 3 1") }));
    let html = answer["reply"]["html"].as_str().unwrap();
    assert_eq!(
        (
            html.matches("class=\"queen\"").count(),
            html.matches("class=\"queen blamed\"").count()
        ),
        (2, 2)
    );

    let formula =
        ask(json!({ "task": "export", "problems": [{ "n": "5" }] }))["reply"]["text"].take();
    let reply = ask(
        json!({ "task": "check", "formula": text("<script>", formula.as_str().unwrap()) }),
    )["reply"]
        .take();
    assert_eq!(reply["fields"]["verdict"], "correct");
    assert!(
        reply["html"]
            .as_str()
            .is_some_and(|html| html.contains("&lt;script&gt;") && !html.contains("<script>"))
    );
}

#[test]
fn a_page_gets_the_groups_of_its_rules_and_the_line_of_a_mistake() {
    let scene = |rule: &str| {
        let rules = json!({ "file": text("mine.toml", &format!("rules = [\n{rule}\n]")) });
        ask(json!({ "task": "scene", "problems": [{ "n": "3", "rules": rules }] }))
    };
    let fields =
        scene(r#"{ each = "window", size = [2, 3], at-most = 1 }"#)["reply"]["fields"].take();
    assert_eq!(
        fields["rules"][0]["groups"],
        json!([[0, 1, 2, 3, 4, 5], [3, 4, 5, 6, 7, 8]])
    );

    assert_eq!(
        scene(r#"{ each = "rows", at-most = 1 }"#)["refusal"]["line"],
        2
    );
}

#[test]
fn a_placement_tells_its_size_or_asks_for_it() {
    let size =
        |words| ask(json!({ "task": "fit", "input": text("a", words) }))["reply"]["fields"].take();
    assert_eq!(size("2 4 6 1 3 5"), 6);
    assert_eq!(size(". Q .\n. . .\n. . ."), 3);
    assert_eq!(size("(1,2) (3,5)"), Value::Null);
}

#[test]
fn the_rows_of_a_race_so_far_make_a_report() {
    ask(
        json!({ "task": "compare", "problems": [{ "n": "5" }], "engines": ["bitmask", "dlx"], "runs": "1" }),
    );
    let news = NEWS.take();
    let environment = news
        .iter()
        .find_map(|news| news.get("environment"))
        .unwrap();
    let row = news.iter().find_map(|news| news["row"].as_str()).unwrap();
    let so_far = &format!(
        r#"{{"schema":1,"environment":{environment},"results":[{row}],"agree":true,"finished":false}}"#
    );
    let reply = ask(json!({ "task": "report", "input": text("rows", so_far) }))["reply"].take();
    assert_eq!(reply["fields"]["results"].as_array().unwrap().len(), 1);
    assert!(reply["html"].as_str().unwrap().contains("stopped early"));
}

#[test]
fn a_placement_is_judged_in_visible_terms() {
    let judge = |rules: &str, placed: Value| {
        let problem = json!({ "n": "3", "rules": { "name": rules } });
        ask(json!({ "task": "judge", "problems": [problem], "placed": placed }))["reply"]["fields"]
            .take()
    };
    let kings = judge("kings", json!([[1, 1], [2, 2]]));
    assert_eq!(
        kings["broken"][0]["words"],
        "the king on (1,1) is next to the king on (2,2)"
    );
    assert_eq!(
        kings["ruled_out"][0],
        json!([[1, 2], "next to the king on (1,1)"])
    );
    assert_eq!(
        judge("domination", json!([[1, 1]]))["uncovered"],
        json!([[2, 3], [3, 2]])
    );
    assert_eq!(
        judge("queens", json!([[1, 1], [3, 2]]))["needs"],
        json!(["row 2 has no queen"])
    );
}
