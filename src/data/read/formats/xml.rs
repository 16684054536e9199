//! Traversal of XML with quick-xml, for GraphML and GEXF. Entities that the file defines are never expanded.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::statements::line_error;
use crate::data::limits;
use crate::{Error, Result};

/// An element, which is complete once its end tag has been read.
#[derive(Default)]
pub struct XmlElement {
    /// The local name, without a namespace prefix.
    pub name: String,
    attributes: Vec<(String, String)>,
    pub text: String,
    /// The key-value pairs that descendants have added with [`pass_to_owner`].
    pub values: Vec<(String, String)>,
}

impl XmlElement {
    /// Returns the value of the attribute `name`, or an empty string if it is absent.
    pub fn get_attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// Returns `None` if an attribute of `tag` is malformed.
    fn from_start_tag(tag: &BytesStart) -> Option<Self> {
        let mut element = Self { name: tag.local_name().into_inner().into(), ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.ok()?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
            element.attributes.push((attribute.key.local_name().into_inner().into(), value.into()));
        }
        Some(element)
    }
}

/// Whether the document that starts with `prefix` has the root element `name`.
pub fn has_root(prefix: &str, name: &str) -> bool {
    if !prefix.trim_start().starts_with('<') {
        return false;
    }
    let mut reader = Reader::from_str(prefix);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => return tag.local_name().into_inner() == name,
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// Calls `visit` at each end tag, with the element and its ancestors, outermost first.
pub fn walk_elements(
    text: &str,
    format_name: &str,
    visit: &mut dyn FnMut(XmlElement, &mut [XmlElement]) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut stack: Vec<XmlElement> = Vec::new();
    loop {
        let consumed = &text.as_bytes()[..(reader.buffer_position() as usize).min(text.len())];
        let syntax_error =
            || line_error(format_name, 1 + memchr::memchr_iter(b'\n', consumed).count(), "is not well-formed XML");
        let mut append_text = |fragment: &str| {
            if let Some(element) = stack.last_mut() {
                element.text += fragment;
            }
        };
        match reader.read_event().map_err(|_| syntax_error())? {
            Event::Start(tag) => {
                limits::check(stack.len() + 1, limits::NESTING, "levels of nesting")?;
                stack.push(XmlElement::from_start_tag(&tag).ok_or_else(syntax_error)?);
            }
            Event::End(_) => {
                let element = stack.pop().ok_or_else(syntax_error)?;
                visit(element, &mut stack)?;
            }
            Event::Text(fragment) => append_text(&fragment),
            Event::CData(fragment) => append_text(&fragment),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                append_text(&quick_xml::escape::unescape(&reference).map_err(|_| syntax_error())?);
            }
            Event::Eof if stack.is_empty() => return Ok(()),
            Event::Eof => return Err(Error::File(format!("The {format_name} file is truncated."))),
            _ => {}
        }
    }
}

/// The attributes that a file declares for its vertices and edges.
#[derive(Default)]
pub struct AttributeDeclarations(Vec<AttributeDeclaration>);

struct AttributeDeclaration {
    /// The name of the elements that the attribute applies to: `node` or `edge`, or empty or `all` for both.
    owner: String,
    id: String,
    name: String,
    default: Option<String>,
}

impl AttributeDeclarations {
    /// Declares the attribute of a complete `key` or `attribute` element, whose first value is its default. An empty
    /// `name` is replaced by the element's id.
    pub fn declare_attribute(&mut self, element: &XmlElement, owner: &str, name: &str) -> Result<()> {
        limits::check(self.0.len() + 1, limits::ATTRIBUTES, "attributes")?;
        let id = element.get_attribute("id");
        let name = if name.is_empty() { id } else { name };
        let default = element.values.first().map(|(_, value)| value.clone());
        self.0.push(AttributeDeclaration { owner: owner.into(), id: id.into(), name: name.into(), default });
        Ok(())
    }

    /// Returns the `(name, value)` pairs of a complete node or edge element, followed by the defaults.
    pub fn resolve_values<'a>(&'a self, element: &'a XmlElement) -> Vec<(&'a str, &'a str)> {
        let applicable = self.0.iter().filter(|key| key.owner == element.name || matches!(&*key.owner, "" | "all"));
        let resolve_name = |id: &'a str| applicable.clone().find(|key| key.id == id).map_or(id, |key| &key.name);
        let values = element.values.iter().map(|(id, value)| (resolve_name(id), value.as_str()));
        let defaults = applicable.clone().filter_map(|key| Some((key.name.as_str(), key.default.as_deref()?)));
        values.chain(defaults).collect()
    }
}

/// Adds a key-value pair to the innermost of `ancestors` that is a node, an edge, a graph or a declaration.
pub fn pass_to_owner(ancestors: &mut [XmlElement], key: &str, value: &str) {
    let is_owner = |element: &XmlElement| matches!(&*element.name, "node" | "edge" | "graph" | "key" | "attribute");
    if let Some(owner) = ancestors.iter_mut().rfind(|element| is_owner(element)) {
        owner.values.push((key.into(), value.into()));
    }
}
