//! The import graph of `src/` is acyclic: a module uses only earlier layers, and no files of one module form a cycle.
//! Test code is exempt. A re-export is followed to the file that defines the item.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// The top-level modules, in the order that data flows. Those on one line may not use each other.
const LAYERS: &[&[&str]] = &[
    &["error", "macros", "parallel", "progress", "random"],
    &["sorting"],
    &["parameters"],
    &["linalg"],
    &["graph"],
    &["data"],
    &["distance"],
    &["densify"],
    &["cluster"],
    &["pipeline"],
    &["report"],
    &["export", "layout", "experiment"],
    &["scene"],
    &["web", "command"],
];

/// The segments of a path. A module's path starts below the crate's root.
type Segments = Vec<String>;
type ImportGraph = BTreeMap<Segments, BTreeSet<Segments>>;

/// The names that one file declares and uses.
#[derive(Default)]
struct SourceFile {
    /// Each name that a `use` binds, with its path.
    imports: BTreeMap<String, Segments>,
    glob_imports: Vec<Segments>,
    /// The paths in the code and in private `use` declarations.
    used_paths: Vec<Segments>,
    /// The identifiers that follow a keyword such as `struct`, or that start an entry of `choice!`.
    definitions: BTreeSet<String>,
}

impl SourceFile {
    fn parse(source: &str) -> Self {
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut file = Self::default();
        file.scan_tokens(code.parse().unwrap());
        file
    }

    fn scan_tokens(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        // A group stands for its delimiter, since its text would be most of the file.
        let get_text = |index: usize| match tokens.get(index) {
            Some(TokenTree::Group(group)) => format!("{:?}", group.delimiter()),
            token => token.map_or(String::new(), TokenTree::to_string),
        };
        let mut index = 0;
        while index < tokens.len() {
            let previous = get_text(index.wrapping_sub(1));
            match &tokens[index] {
                TokenTree::Group(group) => self.scan_tokens(group.stream()),
                TokenTree::Ident(keyword) if keyword == "use" && get_text(index + 1) != "<" => {
                    let end = (index..).find(|&end| get_text(end) == ";").unwrap();
                    let is_reexport = previous == "pub" || get_text(index.wrapping_sub(2)) == "pub";
                    self.scan_use_tree(&tokens[index + 1..end], Vec::new(), is_reexport);
                    index = end;
                }
                TokenTree::Ident(name) if previous != "." => {
                    let is_choice = previous == "Bracket" && get_text(index + 1) == "Brace";
                    if is_choice || ["fn", "struct", "enum", "const", "static", "type", "trait"].contains(&&*previous) {
                        self.definitions.insert(name.to_string());
                    }
                    let mut path = vec![name.to_string()];
                    while get_text(index + 1) == ":" && get_text(index + 2) == ":" {
                        index += 3;
                        path.push(get_text(index));
                    }
                    // A lone lowercase identifier is a variable or a field, unless it is called.
                    if path.len() > 1 || path[0].starts_with(char::is_uppercase) || get_text(index + 1) == "Parenthesis"
                    {
                        self.used_paths.push(path);
                    }
                }
                _ => {}
            }
            index += 1;
        }
    }

    fn scan_use_tree(&mut self, tokens: &[TokenTree], mut path: Segments, is_reexport: bool) {
        let mut alias = None;
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    let branches: Vec<TokenTree> = group.stream().into_iter().collect();
                    for branch in branches.split(|token| token.to_string() == ",").filter(|branch| !branch.is_empty()) {
                        self.scan_use_tree(branch, path.clone(), is_reexport);
                    }
                    return;
                }
                TokenTree::Punct(punctuation) if punctuation.as_char() == '*' => return self.glob_imports.push(path),
                TokenTree::Ident(keyword) if keyword == "as" => {
                    alias = Some(tokens[index + 1].to_string());
                    break;
                }
                TokenTree::Ident(name) if name != "self" => path.push(name.to_string()),
                _ => {}
            }
        }
        if !is_reexport {
            self.used_paths.push(path.clone());
        }
        self.imports.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path);
    }
}

/// Every file of the library, by its module's path.
struct Crate(BTreeMap<Segments, SourceFile>);

impl Crate {
    fn read_directory(&mut self, directory: &Path, module: &[String]) {
        for entry in directory.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let child = match stem {
                "tests" | "test_config" | "fixtures" | "bin" => continue,
                "lib" | "mod" => module.to_vec(),
                _ => [module, &[stem.to_string()]].concat(),
            };
            if path.is_dir() {
                self.read_directory(&path, &child);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(child, SourceFile::parse(&std::fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// Returns the module that defines what `path` names when written in `module`, or `None` if it is external.
    /// `visited` ends the search where imports refer to each other.
    fn resolve_path(&self, module: &[String], path: &[String], visited: &mut BTreeSet<Segments>) -> Option<Segments> {
        let [name, rest @ ..] = path else { return Some(module.to_vec()) };
        let file = &self.0[module];
        let child = [module, &path[..1]].concat();
        let import = file.imports.get(name);
        match name.as_str() {
            "crate" => self.resolve_path(&[], rest, visited),
            "self" => self.resolve_path(module, rest, visited),
            "super" => self.resolve_path(&module[..module.len() - 1], rest, visited),
            // A function may have the name of its module, as in `pub use read::read`.
            _ if self.0.contains_key(&child) && (!rest.is_empty() || import.is_none()) => {
                self.resolve_path(&child, rest, visited)
            }
            _ if file.definitions.contains(name) => Some(module.to_vec()),
            _ if !visited.insert(child) => None,
            _ if let Some(import) = import => self.resolve_path(module, &[import, rest].concat(), visited),
            _ => file.glob_imports.iter().find_map(|glob| {
                let source = self.resolve_path(module, glob, visited)?;
                self.resolve_path(&source, path, visited)
            }),
        }
    }

    fn build_import_graph(&self) -> ImportGraph {
        let list_imports = |module: &Segments, file: &SourceFile| {
            let targets =
                file.used_paths.iter().filter_map(|path| self.resolve_path(module, path, &mut BTreeSet::new()));
            targets.filter(|target| target != module && !target.is_empty()).collect()
        };
        let files = self.0.iter().filter(|(module, _)| !module.is_empty());
        files.map(|(module, file)| (module.clone(), list_imports(module, file))).collect()
    }
}

fn read_import_graph() -> ImportGraph {
    let mut library = Crate(BTreeMap::new());
    library.read_directory(Path::new("src"), &[]);
    library.build_import_graph()
}

fn get_layer_index(module: &[String]) -> usize {
    let index = LAYERS.iter().position(|layer| layer.contains(&module[0].as_str()));
    index.unwrap_or_else(|| panic!("The module `{}` is missing from LAYERS.", module[0]))
}

fn find_layer_violations(graph: &ImportGraph) -> Vec<String> {
    let mut violations = Vec::new();
    for (module, targets) in graph {
        let layer_index = get_layer_index(module);
        for target in targets.iter().filter(|target| target[0] != module[0] && get_layer_index(target) >= layer_index) {
            violations.push(format!("{} uses {}", module.join("::"), target.join("::")));
        }
    }
    violations
}

/// Lists each import from whose target the importing file can be reached again.
fn find_cyclic_imports(graph: &ImportGraph) -> Vec<String> {
    let is_reachable = |start: &Segments, goal: &Segments| {
        let mut visited = BTreeSet::from([start]);
        let mut stack = vec![start];
        while let Some(module) = stack.pop() {
            stack.extend(graph[module].iter().filter(|&target| visited.insert(target)));
        }
        visited.contains(goal)
    };
    let mut cyclic_imports = Vec::new();
    for (module, targets) in graph {
        for target in targets.iter().filter(|target| is_reachable(target, module)) {
            cyclic_imports.push(format!("{} uses {}", module.join("::"), target.join("::")));
        }
    }
    cyclic_imports
}

#[test]
fn no_module_uses_a_later_layer() {
    let violations = find_layer_violations(&read_import_graph());
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn no_files_form_a_cycle() {
    let cyclic_imports = find_cyclic_imports(&read_import_graph());
    assert!(cyclic_imports.is_empty(), "{cyclic_imports:#?}");
}

#[test]
fn violations_are_detected_through_reexports_and_inline_paths() {
    let sources = [
        ("", "pub use web::Session;"),
        ("web", "pub struct Session;"),
        ("graph", "pub use edge::*; pub use sparse::Graph;"),
        ("graph::edge", "use super::{Graph as Owner}; pub struct Edge(Owner); // crate::Session"),
        ("graph::sparse", "pub struct Graph(Vec<super::Edge>);"),
        ("linalg", "fn solve() { crate::Session::new(); }"),
    ];
    let split_path = |path: &str| path.split_terminator("::").map(String::from).collect();
    let graph = Crate(sources.map(|(path, source)| (split_path(path), SourceFile::parse(source))).into());
    let graph = graph.build_import_graph();
    assert_eq!(find_layer_violations(&graph), ["linalg uses web"]);
    assert_eq!(find_cyclic_imports(&graph), ["graph::edge uses graph::sparse", "graph::sparse uses graph::edge"]);
}
