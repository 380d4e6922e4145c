//! Evaluates columns once for each repeated element of an item.

use std::ops::ControlFlow::{self, Break, Continue};

use super::field_path::FieldPath;
use super::node::Node;
use super::value::FieldValue;
use crate::model::Item;

impl FieldPath {
    /// Calls `visit` for each element that this path selects in `item`, with the value of each of `columns`.
    ///
    /// The steps that a column shares with this path refer to the row's element and its ancestors.
    /// A column that shares none has the same value in all the item's rows.
    ///
    /// ```
    /// use feedpull::path::FieldPath;
    ///
    /// let feed = feedpull::parse("<rss><item><title>Rope</title><rate><to>NO</to></rate><rate><to>US</to></rate></item></rss>")?;
    /// let columns: [FieldPath; 2] = ["title".parse()?, "rate/to".parse()?];
    /// let mut rows = Vec::new();
    /// "rate".parse::<FieldPath>()?.for_each_row(&feed.items[0], &columns, |cells| {
    ///     serde_json::to_string(cells).map(|row| rows.push(row))
    /// })?;
    /// assert_eq!(rows, [r#"["Rope","NO"]"#, r#"["Rope","US"]"#]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As soon as `visit` fails.
    pub fn for_each_row<'a, E>(
        &self,
        item: &'a Item,
        columns: &[FieldPath],
        mut visit: impl FnMut(&[Option<FieldValue<'a>>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut cursor = RowCursor {
            rows: self,
            columns,
            nodes: vec![Node::Item(item)],
            unchanged_node_count: 0,
            cells: vec![None; columns.len()],
            cell_depths: vec![0; columns.len()],
        };
        cursor
            .visit_rows(&mut visit)
            .break_value()
            .map_or(Ok(()), Err)
    }
}

struct RowCursor<'a, 'p> {
    rows: &'p FieldPath,
    columns: &'p [FieldPath],
    /// The item, and then the node that each step of `rows` currently selects.
    nodes: Vec<Node<'a>>,
    /// How many of `nodes` are the same as in the previous row.
    unchanged_node_count: usize,
    cells: Vec<Option<FieldValue<'a>>>,
    /// For each cell, the index in `nodes` of the node that it was evaluated from.
    cell_depths: Vec<usize>,
}

impl<'a> RowCursor<'a, '_> {
    fn visit_rows<E>(
        &mut self,
        visit: &mut impl FnMut(&[Option<FieldValue<'a>>]) -> Result<(), E>,
    ) -> ControlFlow<E> {
        let depth = self.nodes.len() - 1;
        let Some(step) = self.rows.steps().get(depth) else {
            self.update_cells();
            return visit(&self.cells).map_or_else(Break, Continue);
        };
        step.visit_matches(self.nodes[depth], |node| {
            self.nodes.truncate(depth + 1);
            self.unchanged_node_count = self.unchanged_node_count.min(depth + 1);
            self.nodes.push(node);
            self.visit_rows(visit)
        })
    }

    /// Evaluates only the cells whose start node has changed. Evaluating all would take quadratic time in the row count.
    fn update_cells(&mut self) {
        for (index, column) in self.columns.iter().enumerate() {
            let row_steps = self.rows.steps().iter().zip(&self.nodes[1..]);
            let depth = (column.steps().iter().zip(row_steps))
                .take_while(|(step, (row_step, node))| step.refers_to(row_step, Some(**node)))
                .count();
            if depth >= self.unchanged_node_count || depth != self.cell_depths[index] {
                self.cells[index] = self.evaluate_column(column, depth);
                self.cell_depths[index] = depth;
            }
        }
        self.unchanged_node_count = self.nodes.len();
    }

    fn evaluate_column(&self, column: &FieldPath, depth: usize) -> Option<FieldValue<'a>> {
        let mut shared_steps = column.steps()[..depth].iter().zip(&self.nodes[1..]);
        if shared_steps.all(|(step, node)| step.satisfies_predicates(*node)) {
            column.evaluate_from(depth, self.nodes[depth])
        } else {
            column.is_list().then(|| FieldValue::List(Vec::new()))
        }
    }
}
