//! The options that override what the reader detects in a file.

use crate::data::Bytes;

stored! {
    /// The options for reading a file. A setting that is `auto` or omitted is detected.
    pub struct ReadOptions {
        /// Whether the rows are points or edges.
        pub format: Format,
        /// Whether the first row names the columns.
        pub header: Header,
        /// The decimal mark.
        pub decimal: Decimal,
        /// The columns that have an explicit role.
        pub roles: Vec<ColumnRole>,
        /// The cell separator.
        #[serde(default, skip_serializing_if = "is_default")]
        pub separator: Separator,
        /// The name of a workbook's sheet, or its number counted from 1.
        #[serde(default, skip_serializing_if = "is_default")]
        pub sheet: Option<String>,
        /// The count of lines above the header or the first row. If it is set, no title or row of units is detected.
        #[serde(default, skip_serializing_if = "is_default")]
        pub skip: Option<u32>,
        /// The count of lines below the last row. If it is set, no footnote or total is detected.
        #[serde(default, skip_serializing_if = "is_default")]
        pub skip_footer: Option<u32>,
        /// Whether the file's columns are the points.
        #[serde(default, skip_serializing_if = "is_default")]
        pub transpose: bool,
        /// Additional missing-value codes, such as 9999.
        #[serde(default, skip_serializing_if = "is_default")]
        pub missing: Vec<String>,
        /// Whether every edge has weight 1, regardless of the file's weights.
        #[serde(default, skip_serializing_if = "is_default")]
        pub unweighted: bool,
        /// Whether the columns are already on one scale, as encoded categories are.
        #[serde(default, skip_serializing_if = "is_default")]
        pub already_scaled: bool,
        /// The interpretation of a square table.
        pub matrix: Matrix,
        /// Whether text columns are features.
        pub categories: Categories,
        /// A second file, whose columns are joined to the rows or vertices.
        #[serde(default, skip_serializing_if = "is_default")]
        pub labels: Option<LabelFile>,
    }

    /// A table of labels or other columns.
    pub struct LabelFile {
        /// The file's name, without its directory.
        pub name: String,
        /// Its content, in base64.
        #[cfg_attr(feature = "web", tsify(type = "Uint8Array | string"))]
        #[cfg_attr(test, schemars(with = "String"))]
        pub bytes: Bytes,
    }

    /// The explicit role of a column.
    pub struct ColumnRole {
        /// Its name, or its number counted from 1.
        pub column: String,
        /// Its role.
        pub role: Role,
        /// An ordered column's levels, from lowest to highest. If it is empty, the order is inferred.
        #[serde(default, skip_serializing_if = "is_default")]
        pub order: Vec<String>,
    }
}

choice! {
    /// The meaning of a file's rows.
    Format {
        /// Edges if the header names a source and a target, and otherwise points.
        Auto,
        /// A row is a point.
        Table,
        /// A row is an edge.
        Edges,
    }
}

choice! {
    /// Whether a file's first row names its columns.
    Header {
        /// The first row is a header if it differs from the rows below.
        Auto,
        /// The first row is a header.
        Yes,
        /// The first row is data.
        No,
    }
}

choice! {
    /// The decimal mark of a file's numbers.
    Decimal {
        /// Inferred from the numbers.
        Auto,
        /// 1,234.5
        Point,
        /// 1.234,5
        Comma,
    }
}

choice! {
    /// The role of a column.
    Role {
        /// A numeric feature, used to find neighbours.
        Feature,
        /// A feature with unordered levels, such as a colour.
        Category,
        /// A feature with ordered levels, such as never, sometimes and always.
        Ordered,
        /// The known class. It is used for colours and scores, and never by the method.
        Label,
        /// The row's name.
        Id,
        /// A coordinate at which the row is drawn. Exactly two columns must have this role.
        Position,
        /// The first endpoint of an edge.
        Source,
        /// The second endpoint of an edge.
        Target,
        /// An edge's weight.
        Weight,
        /// Not used, but retained for `nodes.csv`.
        Ignored,
    }
}

choice! {
    /// The separator of a text file's cells.
    #[derive(Default)]
    Separator {
        /// The separator that gives the header and the rows equal cell counts.
        #[default]
        Auto,
        Comma,
        Semicolon,
        Tab,
        /// The vertical bar.
        Bar,
        /// Spaces, with or without alignment.
        Space,
    }
}

choice! {
    /// The relation that a square table's cell gives between its row and its column.
    Matrix {
        /// Inferred from the diagonal, the zeros and the triangle inequality.
        Auto,
        /// No relation: it is an ordinary table.
        None,
        /// The weight of the edge between them, or 0 for none.
        Adjacency,
        /// Their similarity, such as a correlation or a kernel.
        Similarity,
        /// Their distance.
        Distance,
    }
}

choice! {
    /// Whether text columns with few distinct values are features.
    Categories {
        /// They are features if they outnumber the numeric columns.
        Auto,
        /// They are features.
        Yes,
        /// They are not features.
        No,
    }
}

impl Role {
    /// Whether the column is used to find neighbours.
    pub fn is_measured(self) -> bool {
        matches!(self, Self::Feature | Self::Category | Self::Ordered)
    }

    pub(crate) fn is_edge_role(self) -> bool {
        matches!(self, Self::Source | Self::Target | Self::Weight)
    }
}

impl ColumnRole {
    /// Assigns `role` to `column`, which is a name or a number counted from 1.
    pub fn new(column: impl Into<String>, role: Role) -> Self {
        Self { column: column.into(), role, order: Vec::new() }
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            format: Format::Auto,
            header: Header::Auto,
            decimal: Decimal::Auto,
            roles: Vec::new(),
            separator: Separator::Auto,
            sheet: None,
            skip: None,
            skip_footer: None,
            transpose: false,
            missing: Vec::new(),
            unweighted: false,
            already_scaled: false,
            matrix: Matrix::Auto,
            categories: Categories::Auto,
            labels: None,
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
