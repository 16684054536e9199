//! GraphML, as networkx, igraph, Gephi, Cytoscape, yEd and this program write it.

use super::graph_builder::GraphBuilder;
use super::xml::{self, AttributeDeclarations, pass_to_owner};
use crate::data::ReadOptions;
use crate::data::read::content::ParsedFile;
use crate::{Error, Result};

pub fn is_graphml(prefix: &str) -> bool {
    xml::has_root(prefix, "graphml")
}

/// Parses the file's one graph. The vertices of nested graphs are treated as top-level vertices.
pub fn read_graphml(text: &str, _: &ReadOptions) -> Result<ParsedFile> {
    let mut builder = GraphBuilder::default();
    let mut declarations = AttributeDeclarations::default();
    let mut graph_count = 0;
    xml::walk_elements(text, "GraphML", &mut |element, ancestors| {
        let get_attribute = |name| element.get_attribute(name);
        match element.name.as_str() {
            "key" => declarations.declare_attribute(&element, get_attribute("for"), get_attribute("attr.name"))?,
            "default" | "data" => pass_to_owner(ancestors, get_attribute("key"), &element.text),
            // yEd's caption.
            "NodeLabel" => pass_to_owner(ancestors, "label", &element.text),
            "node" => builder.add_vertex(get_attribute("id"), &declarations.resolve_values(&element))?,
            "edge" => {
                let values = declarations.resolve_values(&element);
                builder.add_edge(get_attribute("source"), get_attribute("target"), &values)?;
            }
            "graph" if ancestors.len() == 1 => graph_count += 1,
            "hyperedge" => {
                return Err(Error::File("The GraphML file has hyperedges. Save it with ordinary edges.".into()));
            }
            _ => {}
        }
        Ok(())
    })?;
    if graph_count > 1 {
        return Err(Error::File(format!("The GraphML file has {graph_count} graphs. Save each in a file of its own.")));
    }
    let name_attributes: &[&str] = if has_generated_ids(&builder) { &["name"] } else { &[] };
    builder.build_edge_list(name_attributes)
}

/// Whether the ids are igraph's and this program's n0, n1, … or Cytoscape's 71, 72, …, which leave the names to an
/// attribute.
fn has_generated_ids(builder: &GraphBuilder) -> bool {
    let is_from_cytoscape = builder.vertex_attributes.names.iter().any(|name| name == "SUID");
    let is_numbered = |id: &[u8]| id.strip_prefix(b"n").is_some_and(|digits| digits.iter().all(u8::is_ascii_digit));
    is_from_cytoscape || builder.vertex_ids().iter().all(is_numbered)
}
