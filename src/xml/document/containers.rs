//! The open elements that may hold records.

use crate::xml::namespaces::NameContext;

#[derive(Clone, Default)]
pub struct ContainerStack {
    containers: Vec<Container>,
    /// The names of the containers, one after another.
    names: String,
}

#[derive(Clone, Copy)]
pub struct Container {
    name_start: usize,
    context: NameContext,
    /// The greatest namespace binding that it or a container around it needs.
    last_binding: u32,
    /// The depth of the root of its document.
    root_depth: usize,
    /// It ends in the next step, without an end tag.
    is_ending: bool,
}

impl Container {
    #[inline]
    pub fn context(self) -> NameContext {
        self.context
    }

    #[inline]
    pub fn last_binding(self) -> u32 {
        self.last_binding
    }

    #[inline]
    pub fn is_ending(self) -> bool {
        self.is_ending
    }
}

impl ContainerStack {
    pub fn push(&mut self, name: &str, context: NameContext) {
        const USUAL_NAME_BYTES: usize = 32;
        let outer_binding = self.containers.last().map_or(0, |outer| outer.last_binding);
        self.containers.push(Container {
            name_start: self.names.len(),
            context,
            last_binding: outer_binding.max(context.last_binding()),
            root_depth: self.containers.last().map_or(0, |outer| outer.root_depth),
            is_ending: false,
        });
        self.names
            .reserve(USUAL_NAME_BYTES.saturating_sub(self.names.len()));
        self.names.push_str(name);
    }

    /// Makes the innermost container the root of a further document, whose end tags close nothing outside it.
    pub fn mark_root(&mut self) {
        let depth = self.containers.len() - 1;
        self.containers[depth].root_depth = depth;
    }

    pub fn pop(&mut self) {
        if let Some(container) = self.containers.pop() {
            self.names.truncate(container.name_start);
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.containers.len()
    }

    #[inline]
    pub fn innermost(&self) -> Container {
        *self.containers.last().expect("the root is open")
    }

    pub fn set_ending(&mut self, is_ending: bool) {
        if let Some(container) = self.containers.last_mut() {
            container.is_ending = is_ending;
        }
    }

    pub fn innermost_name(&self) -> &str {
        self.get_name(self.containers.len() - 1)
    }

    pub fn root_name(&self) -> &str {
        self.get_name(0)
    }

    /// Whether a container of the current document has this name, in any letter case.
    pub fn contains(&self, name: &str) -> bool {
        (self.innermost().root_depth..self.containers.len())
            .rev()
            .any(|depth| self.get_name(depth).eq_ignore_ascii_case(name))
    }

    fn get_name(&self, depth: usize) -> &str {
        let end = self
            .containers
            .get(depth + 1)
            .map_or(self.names.len(), |inner| inner.name_start);
        &self.names[self.containers[depth].name_start..end]
    }
}
