//! Data flows one way through `src/`.

use regex::Regex;

use crate::support::in_repository;

#[test]
fn a_module_uses_only_those_above_it_in_the_root() {
    let root = std::fs::read_to_string(in_repository("src/lib.rs")).unwrap();
    let declared = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    let layers: Vec<&str> = declared
        .captures_iter(&root)
        .map(|found| found.extract::<1>().1[0])
        .collect();
    let (used, mut uses) = (Regex::new(r"[^(]crate::(\w+)").unwrap(), 0);
    for entry in walkdir::WalkDir::new(in_repository("src"))
        .into_iter()
        .map(Result::unwrap)
    {
        let path = entry
            .path()
            .strip_prefix(in_repository("src"))
            .unwrap()
            .with_extension("");
        let layer = layers.iter().position(|layer| path.starts_with(layer));
        let is_test = entry.file_name().to_string_lossy().starts_with("tests");
        let Some(layer) = layer.filter(|_| entry.file_type().is_file() && !is_test) else {
            continue;
        };
        let source = std::fs::read_to_string(entry.path()).unwrap();
        for found in used.captures_iter(source.split("mod tests {").next().unwrap()) {
            assert!(
                !layers[layer + 1..].contains(&&found[1]),
                "{path:?} uses {}",
                &found[1]
            );
            uses += 1;
        }
    }
    assert!(uses > 300, "{uses}");
}
