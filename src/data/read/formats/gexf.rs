//! Gephi's GEXF. Of an attribute that changes over time, only the first value is read.

use super::graph_builder::GraphBuilder;
use super::xml::{self, AttributeDeclarations, pass_to_owner};
use crate::Result;
use crate::data::ReadOptions;
use crate::data::read::content::ParsedFile;

pub fn is_gexf(prefix: &str) -> bool {
    xml::has_root(prefix, "gexf")
}

pub fn read_gexf(text: &str, _: &ReadOptions) -> Result<ParsedFile> {
    let mut builder = GraphBuilder::default();
    let mut declarations = AttributeDeclarations::default();
    xml::walk_elements(text, "GEXF", &mut |element, ancestors| {
        let get_attribute = |name| element.get_attribute(name);
        // A node's label and an edge's weight are XML attributes, and take precedence over the declared ones.
        let collect_values =
            |built_in| [vec![(built_in, get_attribute(built_in))], declarations.resolve_values(&element)].concat();
        match element.name.as_str() {
            "attribute" => {
                let owner = ancestors.last().map_or("", |parent| parent.get_attribute("class"));
                declarations.declare_attribute(&element, owner, get_attribute("title"))?;
            }
            "default" => pass_to_owner(ancestors, "", &element.text),
            "attvalue" => {
                // GEXF 1.0 has `id` where later versions have `for`.
                let key = get_attribute(if get_attribute("for").is_empty() { "id" } else { "for" });
                pass_to_owner(ancestors, key, get_attribute("value"));
            }
            "node" => builder.add_vertex(get_attribute("id"), &collect_values("label"))?,
            "edge" => builder.add_edge(get_attribute("source"), get_attribute("target"), &collect_values("weight"))?,
            _ => {}
        }
        Ok(())
    })?;
    builder.build_edge_list(&[])
}
