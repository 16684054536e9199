//! Inspection of a file's header without parsing its rows.

use super::content::Content;
use super::{Preview, edges, formats, name_hints};
use crate::data::{Bytes, ReadOptions};
use crate::{Progress, Result};

/// What the reader detects at the top of a file.
pub(crate) struct FileHeader {
    pub column_names: Vec<String>,
    /// Whether the content is a grid of text cells, and not an edge list or an array.
    pub is_table: bool,
    /// The indices of the source and target columns, if the header of a table marks it as an edge list.
    pub endpoint_columns: Option<[usize; 2]>,
}

impl FileHeader {
    pub fn parse(bytes: &Bytes, options: &ReadOptions) -> Result<Self> {
        let (content, _) = formats::parse_file(bytes, options, Progress::NONE, &mut Preview::default())?;
        let column_names = content.column_names();
        let is_table = matches!(content, Content::Table(_));
        let endpoint_columns = match &content {
            Content::Table(grid) if edges::has_edge_header(grid) => {
                name_hints::find_endpoint_columns(&column_names, false)
            }
            _ => None,
        };
        Ok(Self { column_names, is_table, endpoint_columns })
    }
}
