//! The order of the modules, as docs/architecture.md gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const LAYERS: [&str; 7] = ["support", "rules", "formats", "engine", "play", "tools", "front"];

type Module = Vec<String>;

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { source_files(&path) } else { vec![path] }).collect()
}

/// Every path that the tokens of `use a::{b, c::d}` or of `a::b` spell out.
fn read_paths<'a>(
    prefix: &[String],
    tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
) -> Vec<Module> {
    if tokens.next_if_eq(&"{").is_some() {
        let mut paths = Vec::new();
        while tokens.next_if_eq(&"}").is_none() {
            paths.extend(read_paths(prefix, tokens));
            while tokens.next_if(|&token| token != "," && token != "}").is_some() {}
            tokens.next_if_eq(&",");
        }
        return paths;
    }
    let path = match tokens.next().unwrap() {
        "crate" => Vec::new(),
        "super" => prefix[..prefix.len() - 1].to_vec(),
        name => [prefix, &[name.into()]].concat(),
    };
    if tokens.next_if_eq(&"::").is_some() { read_paths(&path, tokens) } else { vec![path] }
}

/// The paths into this crate that a file names, leaving out comments and its tests.
fn paths_named(module: &Module, source: &str) -> Vec<Module> {
    let code = source
        .split("mod tests {")
        .next()
        .unwrap()
        .lines()
        .filter(|line| !line.trim().starts_with("//"));
    let mut code = code
        .collect::<Vec<_>>()
        .join(" ")
        .replace("pub(in ", "pub(in_")
        .replace("$crate", "")
        .replace("::", " :: ");
    for symbol in "{}()[]<>,;&|!".chars() {
        code = code.replace(symbol, &format!(" {symbol} "));
    }
    let (mut tokens, mut paths) = (code.split_whitespace().peekable(), Vec::new());
    while let Some(&token) = tokens.peek() {
        if token == "crate" || token == "super" {
            paths.extend(read_paths(module, &mut tokens));
        } else {
            tokens.next();
        }
    }
    paths
}

/// For each file's module, the modules of the files that it imports from.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut named = BTreeMap::new();
    for file in source_files(Path::new("src")) {
        let parts = file
            .with_extension("")
            .iter()
            .skip(1)
            .map(|part| part.to_str().unwrap().to_owned())
            .collect::<Module>();
        let module: Module = parts.into_iter().filter(|part| part != "mod").collect();
        if !["lib", "main", "tests"].contains(&module.last().unwrap().as_str()) {
            let source = std::fs::read_to_string(file)
                .unwrap()
                .replace("pub(crate)", "")
                .replace("pub(super)", "");
            named.insert(module.clone(), paths_named(&module, &source));
        }
    }
    let file_of = |path: &Module| {
        let known = (1..=path.len())
            .rev()
            .map(|length| path[..length].to_vec())
            .find(|module| named.contains_key(module));
        known.unwrap_or_else(|| {
            panic!("{path:?} goes through the crate's root instead of its own module")
        })
    };
    named
        .iter()
        .map(|(module, paths)| (module.clone(), paths.iter().map(file_of).collect()))
        .collect()
}

#[test]
fn a_layer_imports_only_from_those_before_it() {
    let rank = |module: &Module| LAYERS.iter().position(|&name| name == module[0]).unwrap();
    let path = |text: &str| text.split("::").map(String::from).collect::<Module>();
    let imports = imports();
    assert!(imports[&path("rules::game::record")].contains(&path("rules::notation")));
    for (module, imported) in &imports {
        for other in imported {
            assert!(rank(other) <= rank(module), "{module:?} imports from {other:?}");
        }
    }
}

/// For each module of a layer, the others in that layer that it imports from.
fn imports_within(layer: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    let child = |module: &Module| module.get(1).filter(|_| module[0] == layer).cloned();
    for (module, imported) in &imports() {
        if let Some(name) = child(module) {
            let others = imported.iter().filter_map(child).filter(|other| *other != name);
            graph.entry(name.clone()).or_default().extend(others);
        }
    }
    graph
}

#[test]
fn the_modules_of_a_layer_form_no_cycle() {
    for layer in LAYERS {
        let mut graph = imports_within(layer);
        assert!(!graph.is_empty());
        while let Some(leaf) = graph
            .keys()
            .find(|&name| graph[name].iter().all(|other| !graph.contains_key(other)))
            .cloned()
        {
            graph.remove(&leaf);
        }
        assert!(graph.is_empty(), "{layer}: {graph:?}");
    }
}

#[test]
fn only_the_command_line_the_fuzz_targets_and_python_know_other_front_ends() {
    for (name, others) in imports_within("front") {
        let may_know = ["cli", "fuzzing", "python"].contains(&name.as_str());
        assert!(may_know || others.is_empty(), "{name} imports from {others:?}");
    }
}

#[test]
fn no_two_files_import_each_other() {
    let imports = imports();
    for (module, imported) in &imports {
        for other in imported.iter().filter(|&other| other != module) {
            // A folder's own file imports from every file in the folder.
            assert!(
                !imports[other].contains(module) && !module.starts_with(other),
                "{module:?} and {other:?}"
            );
        }
    }
}
