//! The Markdown that `densify reproduce` writes: tables, and the marked sections of a page.

use clap::ValueEnum;

use super::chart::Chart;

/// The content of one marked section: a chart for each of its files, and a table.
pub struct SectionContent {
    pub charts: Vec<Chart>,
    pub table: String,
}

impl SectionContent {
    pub fn to_markdown(&self, chart_files: &[&str]) -> String {
        let format_image = |(chart, file): (&Chart, &&str)| format!("![{}]({file})\n", chart.title);
        let images: String = self.charts.iter().zip(chart_files).map(format_image).collect();
        if images.is_empty() { self.table.clone() } else { format!("{images}\n{}", self.table) }
    }
}

/// Returns the name of `choice` on the command line.
pub fn format_choice(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// Returns `page` with the section `name` replaced by `text`, or appended if it is missing. All other text stays.
pub fn replace_section(page: &str, name: &str, text: &str) -> String {
    let start_marker = format!("<!-- {name} -->");
    let end_marker = format!("<!-- /{name} -->");
    let (before, after) = match page.split_once(&start_marker) {
        Some((before, rest)) if let Some((_, after)) = rest.split_once(&end_marker) => (before, after),
        _ => (page, "\n"),
    };
    format!("{before}{start_marker}\n\n{text}\n\n{end_marker}{after}")
}

/// Formats a table whose first `text_column_count` columns are aligned left, and the others right.
pub fn format_table(text_column_count: usize, header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
    let header: Vec<String> = header.iter().map(|title| title.as_ref().into()).collect();
    let rule = (0..header.len()).map(|column| if column < text_column_count { "---" } else { "--:" }.into()).collect();
    let lines = [&header, &rule].into_iter().chain(rows).map(|cells| format!("| {} |", cells.join(" | ")));
    lines.collect::<Vec<_>>().join("\n")
}
