use serde_json::Value;

use crate::support::{TestDir, in_repository};

pub const AWKWARD_NAME: &str = "=1+1 <b>&_%|.param";

fn texts_of_svg(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(roxmltree::Node::is_text)
        .filter_map(|node| node.text().map(str::to_owned))
        .collect()
}

/// Fields may be added, at any depth.
fn is_kept(before: &Value, after: &Value) -> bool {
    before.as_object().map_or(before == after, |fields| {
        fields
            .iter()
            .all(|(field, value)| is_kept(value, &after[field]))
    })
}

/// Saves `all.json`, with sizes, encodings, a timeout and a file of an awkward name.
pub fn save_comparison(dir: &TestDir) {
    dir.write(AWKWARD_NAME, "n = 6\nblocks = [[1,2]]");
    dir.out(&format!("queens compare 4..7 15 '{AWKWARD_NAME}' --engine recursive,sat --encoding pairwise,product --timeout 500ms --runs 2 --output all.json"));
}

#[cfg(unix)]
#[test]
fn a_file_name_stays_text_in_every_format() {
    let dir = TestDir::new();
    save_comparison(&dir);
    let report = |format: &str| dir.out(&format!("queens report all.json --format {format}"));
    assert!(report("table").contains(AWKWARD_NAME) && report("json").contains(AWKWARD_NAME));
    assert!(report("markdown").contains(r"| =1+1 &lt;b&gt;&amp;\_%\|.param |"));
    assert!(report("latex").contains(r"=1+1 \textless{}b\textgreater{}\&\_\%\textbar{}.param"));
    let csv = report("csv");
    assert_eq!(
        &csv::Reader::from_reader(csv.as_bytes())
            .records()
            .last()
            .unwrap()
            .unwrap()[0],
        format!("'{AWKWARD_NAME}")
    );
    for page in [
        report("html"),
        dir.out(&format!("queens trace '{AWKWARD_NAME}' --format html")),
    ] {
        assert!(page.contains("=1+1 &lt;b&gt;&amp;_%|.param") && !page.contains("<b>"));
    }
    let texts = texts_of_svg(&report("svg"));
    for expected in [
        AWKWARD_NAME,
        "Time against board size",
        "CNF size against board size",
        "Instances solved against time",
        "timeout",
    ] {
        assert!(
            texts.iter().any(|text| text.contains(expected)),
            "{expected}"
        );
    }
}

#[test]
fn a_comparison_saved_by_the_first_release_still_opens() {
    let dir = TestDir::new();
    let stored = std::fs::read_to_string(in_repository("tests/stored/comparison-1.json")).unwrap();
    dir.write("old.json", &stored);
    let (before, after): (Value, Value) = (
        serde_json::from_str(&stored).unwrap(),
        dir.json("queens report old.json"),
    );
    for (before, after) in before["results"]
        .as_array()
        .unwrap()
        .iter()
        .zip(after["results"].as_array().unwrap())
    {
        assert!(is_kept(before, after), "{before} {after}");
    }
    for extension in ["md", "csv", "tex", "svg", "html", "txt"] {
        dir.out(&format!("queens report old.json --output new.{extension}"));
        assert!(dir.read(&format!("new.{extension}")).contains("recursive"));
    }

    dir.write(
        "other.json",
        stored.replace("\"count\": 4,", "\"count\": 5,"),
    );
    dir.run("queens report old.json other.json")
        .expect(4)
        .says("recursive (other) 5");
    dir.write(
        "newer.json",
        stored.replace("\"schema\": 1", "\"schema\": 2"),
    );
    dir.run("queens report newer.json --output new.md")
        .expect(2)
        .says("schema 2");
    dir.feed("queens report -", &stored[..200])
        .expect(2)
        .says("incomplete");
}

#[test]
fn boards_for_slides_are_well_formed() {
    let svg = TestDir::new().out("queens solve 8 --unique --format svg");
    assert_eq!(svg.matches("href=\"#queen\"").count(), 12 * 8);
    assert!(texts_of_svg(&svg).contains(&"3 5 2 8 1 7 4 6 (class of 4)".to_owned()));
}

#[test]
fn characters_that_xml_forbids_reach_no_plot() {
    let dir = TestDir::new();
    let stored = std::fs::read_to_string(in_repository("tests/stored/comparison-1.json")).unwrap();
    dir.write(
        "odd.json",
        stored.replace("recursive", r"rec\u0001\u001b\ufffe\uffffursive"),
    );
    assert!(
        texts_of_svg(&dir.out("queens report odd.json --format svg"))
            .iter()
            .any(|text| text.starts_with("rec"))
    );
}
