//! Dependencies between the source files run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::support::in_repository;

/// The path of a module or an item, from the root of its crate.
type ItemPath = Vec<String>;

/// The paths in `a::{b, c::{d, e}}`.
fn expand(tree: &str) -> Vec<String> {
    static INNERMOST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)([\w:]*)\{([\w\s:,*]*)\}").unwrap());
    let mut tree = tree.to_owned();
    while let Some(found) = INNERMOST.captures(&tree) {
        let paths = found[2]
            .split(',')
            .map(|name| format!("{}{}", &found[1], name.trim()))
            .join(",");
        tree = tree.replacen(&found[0], &paths, 1);
    }
    tree.split(',')
        .filter_map(|path| path.split_whitespace().next().map(str::to_owned))
        .collect()
}

/// The paths that each file of a crate names, without its tests and comments.
fn paths_by_module(root: &str) -> BTreeMap<ItemPath, Vec<ItemPath>> {
    let imports = Regex::new(r"(?-u)\buse ([\w\s:,*{}]*);").unwrap();
    let inline = Regex::new(r"(?-u)\b(?:crate|super)(?:::\w+)+").unwrap();
    let not_code = Regex::new(r"(?m)^\s*//.*|pub\(in [^)]*\)").unwrap();
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(in_repository(root))
        .into_iter()
        .map(Result::unwrap)
    {
        let file = entry.path().strip_prefix(in_repository(root)).unwrap();
        if file.extension().is_none_or(|extension| extension != "rs")
            || file.to_string_lossy().contains("test")
        {
            continue;
        }
        let stem = file.with_extension("");
        let module = stem
            .iter()
            .map(|name| name.to_string_lossy().into_owned())
            .filter(|name| name != "mod" && name != "lib")
            .collect_vec();
        let source = std::fs::read_to_string(entry.path()).unwrap();
        let code = not_code.replace_all(source.split("mod tests {").next().unwrap(), "");
        let mut paths = imports
            .captures_iter(&code)
            .flat_map(|found| expand(&found[1]))
            .collect_vec();
        paths.extend(
            inline
                .find_iter(&code)
                .map(|found| found.as_str().to_owned()),
        );
        let absolute = |path: &String| {
            let mut absolute = module.clone();
            for name in path.split("::") {
                match name {
                    "crate" => absolute.clear(),
                    "super" => drop(absolute.pop()),
                    "self" | "" => {}
                    _ => absolute.push(name.to_owned()),
                }
            }
            absolute
        };
        modules.insert(module.clone(), paths.iter().map(absolute).collect());
    }
    modules
}

/// The file that defines an item, after following re-exports.
fn owner(path: &[String], modules: &BTreeMap<ItemPath, Vec<ItemPath>>) -> ItemPath {
    let length = (0..=path.len())
        .rfind(|&length| modules.contains_key(&path[..length]))
        .unwrap();
    let module = &path[..length];
    let is_from_child = |other: &&ItemPath| {
        other.len() > length + 1
            && other.starts_with(module)
            && modules.contains_key(&other[..=length])
    };
    let source = modules[module]
        .iter()
        .filter(is_from_child)
        .find(|other| other.last() == path.get(length));
    source.map_or(module.to_vec(), |source| owner(source, modules))
}

/// The files that each file uses. A folder's `mod.rs` may hold what its files share, so that use is
/// left out.
fn uses(root: &str) -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
    let modules = paths_by_module(root);
    let used_by = |(module, paths): (&ItemPath, &Vec<ItemPath>)| {
        let owners = paths.iter().map(|path| owner(path, &modules));
        (
            module.clone(),
            owners.filter(|owner| !module.starts_with(owner)).collect(),
        )
    };
    modules.iter().map(used_by).collect()
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    for root in ["core/src", "src"] {
        let mut files = uses(root);
        assert!(files.values().map(BTreeSet::len).sum::<usize>() > 300);
        // Files that use none of the remaining ones are removed. What stays depends on a circle.
        loop {
            let remaining: BTreeSet<ItemPath> = files.keys().cloned().collect();
            files.retain(|_, used| !used.is_disjoint(&remaining));
            if files.len() == remaining.len() {
                break;
            }
        }
        assert!(
            files.is_empty(),
            "{:?}",
            files.keys().map(|path| path.join("/")).collect_vec()
        );
    }
}

#[test]
fn a_folder_uses_only_those_that_the_crate_root_lists_before_it() {
    let declared = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    for root in ["core/src", "src"] {
        let lib = std::fs::read_to_string(in_repository(root).join("lib.rs")).unwrap();
        let layers = declared
            .captures_iter(&lib)
            .map(|found| found[1].to_owned())
            .collect_vec();
        let layer = |path: &ItemPath| layers.iter().position(|layer| Some(layer) == path.first());
        for (file, used) in uses(root).iter().filter(|(file, _)| layer(file).is_some()) {
            for other in used {
                assert!(layer(other) <= layer(file), "{file:?} uses {other:?}");
            }
        }
    }
}
