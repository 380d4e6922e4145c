//! Evaluates many paths in one traversal of an item.

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

use super::field_path::FieldPath;
use super::node::Node;
use super::step::Step;
use super::value::FieldValue;
use crate::model::Item;
use crate::model::namespace::split_name;

/// Up to this many steps each scan a node's elements. Beyond it, one scan looks each element up by its name.
const MAX_SCAN_COUNT: usize = 6;

/// Several paths, such as the columns of a table.
///
/// The values are those of [`FieldPath::evaluate`], but an item's elements are not searched again for each path.
///
/// ```
/// let paths = feedpull::path::PathSet::new(vec!["title".parse()?, "size[]".parse()?]);
/// let feed = feedpull::parse("<rss><item><title>Rope</title><size>8</size><size>10</size></item></rss>")?;
/// assert_eq!(serde_json::to_string(&paths.evaluate(&feed.items[0]))?, r#"["Rope",["8","10"]]"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PathSet {
    paths: Vec<FieldPath>,
    root: Branch,
}

/// A node of the trie of steps. Paths are identified by their indices.
#[derive(Default)]
struct Branch {
    /// The paths that end here.
    ending_paths: Vec<usize>,
    /// The lists that end here or below.
    list_paths: Vec<usize>,
    children: Vec<(Step, Branch)>,
    /// The indices in `children` of the steps that select elements, by local name.
    element_steps: HashMap<String, Vec<usize>>,
}

type Values<'a> = [Option<FieldValue<'a>>];

impl PathSet {
    /// Creates the set. A path may occur more than once.
    pub fn new(paths: Vec<FieldPath>) -> Self {
        let mut root = Branch::default();
        for (index, path) in paths.iter().enumerate() {
            let mut branch = &mut root;
            for step in path.steps() {
                branch = branch.get_or_insert_child(step);
                branch.list_paths.extend(path.is_list().then_some(index));
            }
            branch.ending_paths.push(index);
        }
        Self { paths, root }
    }

    /// Returns the value of each path in `item`, in the order of the paths.
    pub fn evaluate<'a>(&self, item: &'a Item) -> Vec<Option<FieldValue<'a>>> {
        let initial_value = |path: &FieldPath| path.is_list().then(|| FieldValue::List(Vec::new()));
        let mut values: Vec<_> = self.paths.iter().map(initial_value).collect();
        self.visit_node(&self.root, Node::Item(item), true, &mut values);
        values
    }

    /// `is_first` says that `node` and each of its ancestors is the first match of its step.
    fn visit_node<'a>(
        &self,
        branch: &Branch,
        node: Node<'a>,
        is_first: bool,
        values: &mut Values<'a>,
    ) {
        for &index in &branch.ending_paths {
            let path = &self.paths[index];
            match &mut values[index] {
                Some(FieldValue::List(entries)) => entries.push(path.convert_node(node)),
                value if is_first => *value = path.convert_node(node),
                _ => {}
            }
        }
        let is_indexed = branch.element_steps.len() > MAX_SCAN_COUNT;
        let mut indexed_matches = Vec::new();
        if is_indexed {
            indexed_matches = self.visit_elements_by_name(branch, node, is_first, values);
        }
        for (child_index, (step, child)) in branch.children.iter().enumerate() {
            let has_match = if is_indexed && step.element_name().is_some() {
                indexed_matches[child_index]
            } else {
                self.visit_step(step, child, node, is_first, values)
            };
            if !has_match && !matches!(node, Node::Item(_)) {
                child.push_absent_entries(values);
            }
        }
    }

    /// Returns whether `step` had a match.
    #[inline]
    fn visit_step<'a>(
        &self,
        step: &Step,
        child: &Branch,
        parent: Node<'a>,
        is_first: bool,
        values: &mut Values<'a>,
    ) -> bool {
        let mut has_match = false;
        let _: ControlFlow<()> = step.visit_matches(parent, |node| {
            self.visit_node(child, node, is_first && !has_match, values);
            has_match = true;
            if child.list_paths.is_empty() {
                Break(())
            } else {
                Continue(())
            }
        });
        has_match
    }

    /// Visits the matches of all element steps of `branch`, and returns for each of its children whether there was one.
    fn visit_elements_by_name<'a>(
        &self,
        branch: &Branch,
        parent: Node<'a>,
        is_first: bool,
        values: &mut Values<'a>,
    ) -> Vec<bool> {
        let mut has_match = vec![false; branch.children.len()];
        for element in parent.child_elements().into_iter().flatten() {
            for &index in branch
                .element_steps
                .get(element.name())
                .into_iter()
                .flatten()
            {
                let (step, child) = &branch.children[index];
                let is_needed = !has_match[index] || !child.list_paths.is_empty();
                if is_needed && step.selects_element(element) {
                    let is_first = is_first && !has_match[index];
                    self.visit_node(child, Node::Element(element), is_first, values);
                    has_match[index] = true;
                }
            }
        }
        has_match
    }
}

impl Branch {
    fn get_or_insert_child(&mut self, step: &Step) -> &mut Self {
        let existing_index = self.children.iter().position(|(other, _)| other == step);
        let index = existing_index.unwrap_or(self.children.len());
        if existing_index.is_none() {
            self.children.push((step.clone(), Self::default()));
            if let Some(name) = step.element_name() {
                let local_name = split_name(name).1.to_owned();
                self.element_steps
                    .entry(local_name)
                    .or_default()
                    .push(index);
            }
        }
        &mut self.children[index].1
    }

    fn push_absent_entries(&self, values: &mut Values<'_>) {
        for &index in &self.list_paths {
            if let Some(FieldValue::List(entries)) = &mut values[index] {
                entries.push(None);
            }
        }
    }
}

impl fmt::Debug for PathSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.paths).finish()
    }
}
