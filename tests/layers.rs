//! Checks the structure of `src`: the layers in docs/architecture.md, import cycles, and who may use SDL or the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;

use crate::support::root;

/// A module path without `crate`, such as `["render", "fast"]`. Each module is one file.
type ModulePath = Vec<String>;
type Graph = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

/// The submodules that one source file declares and the paths that it mentions, outside its tests.
#[derive(Default)]
struct SourceFile {
    submodules: Vec<String>,
    /// The full path of each name that a `use` brings into scope.
    imported_names: BTreeMap<String, Vec<String>>,
    /// Every Rust path that the file mentions, except those that it only re-exports.
    paths: Vec<Vec<String>>,
}

impl SourceFile {
    fn add_use(&mut self, tree: &syn::UseTree, mut path: Vec<String>, is_reexport: bool) {
        let (target, name) = match tree {
            syn::UseTree::Path(tree) => {
                path.push(tree.ident.to_string());
                return self.add_use(&tree.tree, path, is_reexport);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, path.clone(), is_reexport));
            }
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(tree) => (&tree.ident, &tree.ident),
            syn::UseTree::Rename(tree) => (&tree.ident, &tree.rename),
        };
        if target == "self" {
            self.imported_names.insert(path.last().unwrap().clone(), path);
            return;
        }
        path.push(target.to_string());
        self.imported_names.insert(name.to_string(), path.clone());
        if !is_reexport {
            self.paths.push(path);
        }
    }
}

impl Visit<'_> for SourceFile {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            self.submodules.push(module.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&item.tree, Vec::new(), !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        // A lone lower-case name is a variable or a function, even if a module has the same name.
        if segments.len() > 1 || segments[0].starts_with(char::is_uppercase) {
            self.paths.push(segments);
        }
        syn::visit::visit_path(self, path);
    }
}

struct Sources(BTreeMap<ModulePath, SourceFile>);

impl Sources {
    fn read() -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.add(&root().join("src/lib.rs"), Vec::new());
        sources
    }

    fn add(&mut self, path: &Path, module: ModulePath) {
        let mut file = SourceFile::default();
        file.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
        for name in &file.submodules {
            let folder = path.with_file_name(name);
            let child = if folder.is_dir() { folder.join("mod.rs") } else { folder.with_extension("rs") };
            self.add(&child, [&module[..], std::slice::from_ref(name)].concat());
        }
        self.0.insert(module, file);
    }

    /// Returns the module that defines what `path` names when it is written in `module`, following re-exports.
    fn resolve(&self, module: &[String], path: &[String]) -> ModulePath {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let file = &self.0[module];
        let is_submodule = file.submodules.contains(first);
        match (first.as_str(), file.imported_names.get(first)) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&module[..module.len() - 1], rest),
            (_, Some(target)) if target[0] != *first || (is_submodule && rest.is_empty()) => {
                self.resolve(module, &[target, rest].concat())
            }
            _ if is_submodule => self.resolve(&[module, &path[..1]].concat(), rest),
            _ => module.to_vec(),
        }
    }

    /// Maps each file to the other files whose definitions it uses.
    fn imports(&self) -> Graph {
        let imports_of = |module: &ModulePath, file: &SourceFile| {
            let names_an_item = |path: &&Vec<String>| {
                !self.resolve(module, path).last().is_some_and(|name| {
                    name == path.last().unwrap() && !self.0[&self.resolve(module, path)].submodules.is_empty()
                })
            };
            let targets = file.paths.iter().filter(names_an_item).map(|path| self.resolve(module, path));
            targets.filter(|target| target != module).collect()
        };
        self.0.iter().map(|(module, file)| (module.clone(), imports_of(module, file))).collect()
    }
}

fn reachable<'a>(graph: &'a Graph, start: &'a ModulePath) -> BTreeSet<&'a ModulePath> {
    let mut found = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if found.insert(node) {
            pending.extend(graph.get(node).into_iter().flatten());
        }
    }
    found
}

/// Returns the import cycles of more than two modules, as the graph's strongly connected components.
fn long_cycles(graph: &Graph) -> BTreeSet<Vec<String>> {
    let reach: BTreeMap<_, _> = graph.keys().map(|node| (node, reachable(graph, node))).collect();
    let component = |node| {
        let leads_back = |other: &&&ModulePath| reach.get(**other).is_some_and(|found| found.contains(node));
        reach[node].iter().filter(leads_back).map(|member| member.join("/")).collect::<Vec<_>>()
    };
    graph.keys().map(component).filter(|members| members.len() > 2).collect()
}

/// Merges every module below `depth` into its ancestor, so that a sub-folder counts as one entry of its folder.
fn collapse(graph: &Graph, depth: usize) -> Graph {
    let ancestor = |module: &ModulePath| module[..depth.min(module.len())].to_vec();
    let mut collapsed = Graph::new();
    for (module, imports) in graph {
        collapsed.entry(ancestor(module)).or_default().extend(imports.iter().map(ancestor));
    }
    collapsed
}

#[test]
fn the_cycle_search_finds_a_ring_of_three_and_allows_a_pair() {
    let graph = |edges: &[(&str, &str)]| -> Graph {
        edges.iter().map(|(from, to)| (vec![from.to_string()], [vec![to.to_string()]].into())).collect()
    };
    assert!(long_cycles(&graph(&[("a", "b"), ("b", "a"), ("c", "a")])).is_empty());
    assert_eq!(Vec::from_iter(long_cycles(&graph(&[("a", "b"), ("b", "c"), ("c", "a")]))), [["a", "b", "c"]]);
}

#[test]
fn no_import_cycle_has_more_than_two_files_or_folders() {
    let imports = Sources::read().imports();
    let deepest = imports.keys().map(Vec::len).max().unwrap();
    let cycles: BTreeSet<_> =
        (1..=deepest).flat_map(|depth| long_cycles(&collapse(&imports, depth))).collect();
    assert!(cycles.is_empty(), "{}", cycles.iter().map(|cycle| cycle.join(", ") + "\n").collect::<String>());
}

#[test]
fn each_layer_uses_only_the_layers_that_the_architecture_page_allows() {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let allowed = |layer: &str| {
        let row = page.lines().find(|line| line.starts_with(&format!("| [`{layer}`]")));
        let row = row.unwrap_or_else(|| panic!("{layer} is not in the table"));
        row.split('|').nth(3).unwrap().split(',').map(str::trim).collect::<Vec<_>>()
    };
    let imports = Sources::read().imports();
    assert!(imports.len() > 100 && imports.values().map(BTreeSet::len).sum::<usize>() > 500);
    for (module, targets) in imports.iter().filter(|(module, _)| !module.is_empty()) {
        let allowed = allowed(&module[0]);
        for target in targets.iter().filter(|target| target[0] != module[0]) {
            assert!(allowed.contains(&&*target[0]), "{} uses {}", module.join("/"), target.join("/"));
        }
    }
}

#[test]
fn only_the_sdl_folder_names_sdl_and_only_the_file_source_reads_the_disk() {
    for (module, file) in Sources::read().0 {
        let name = module.join("/");
        let mentions = |word: &str| file.paths.iter().flatten().any(|segment| segment == word);
        assert!(!mentions("sdl2") || name.starts_with("platform/sdl"), "{name} uses SDL");
        assert!(!mentions("fs") || name.starts_with("files/"), "{name} uses std::fs");
    }
}
