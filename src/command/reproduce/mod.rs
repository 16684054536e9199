//! `densify reproduce`: the paper's tables, figures and toy experiments, written beside its own numbers.

mod chart;
mod figures;
mod images;
mod markdown;
mod published;
mod tables;
mod toys;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Error, Result};
use clap::{Args, ValueEnum};

use super::files::{ContentWriter, Destination};
use super::report::print_line;
use super::status;
use images::ImageSet;
use markdown::{SectionContent, format_choice, replace_section};

#[derive(Args)]
pub struct ReproduceCommand {
    /// Holds mnist-1000.csv.gz, coil20.csv.gz and yaleb.csv.gz: pixels, then a `label` column
    data_directory: PathBuf,
    /// Run only these parts [default: all]
    #[arg(long, value_delimiter = ',')]
    part: Vec<PaperSection>,
    /// The Markdown page whose marked sections are replaced; figures go in `figures` beside it
    #[arg(long, default_value = "docs/paper.md")]
    page: PathBuf,
    /// Change the page and its figures even if densify did not write them
    #[arg(long)]
    force: bool,
}

/// Each fills the section between `<!-- NAME -->` and `<!-- /NAME -->`.
#[derive(Clone, Copy, ValueEnum)]
enum PaperSection {
    /// The default recipe on the paper's score
    Default,
    /// MNIST
    Table1,
    /// COIL-20
    Table2,
    /// Yale B
    Table4,
    /// Other readings of the method, on the 25% and 50% columns
    Readings,
    /// Return walks as k grows
    Figure5,
    /// Anchor graphs, and score against spectral gap
    Figure10,
    /// Section 3.2: the SDP on 100 points
    Sdp,
}

impl PaperSection {
    /// The files of the part's charts, relative to the page's directory.
    fn chart_files(self) -> &'static [&'static str] {
        match self {
            Self::Figure5 => &["figures/paper-5.svg"],
            Self::Figure10 => &["figures/paper-10-left.svg", "figures/paper-10-right.svg"],
            _ => &[],
        }
    }

    fn compute_content(self, sets: &mut [ImageSet; 3]) -> Result<SectionContent> {
        let [mnist, coil, yale] = sets;
        let table = match self {
            Self::Figure5 => return figures::plot_walks(mnist),
            Self::Figure10 => return figures::plot_anchors(mnist, coil),
            Self::Default => tables::tabulate_default_recipe(sets),
            Self::Table1 => tables::tabulate_thresholds(mnist),
            Self::Table2 => tables::tabulate_thresholds(coil),
            Self::Table4 => tables::tabulate_thresholds(yale),
            Self::Readings => tables::tabulate_readings(sets),
            Self::Sdp => toys::tabulate_sdp(mnist),
        }?;
        Ok(SectionContent { charts: Vec::new(), table })
    }
}

impl ReproduceCommand {
    pub fn execute(self) -> Result<()> {
        let parts = if self.part.is_empty() { PaperSection::value_variants() } else { &self.part };
        let mut sets = published::PUBLISHED_TABLES.each_ref().map(|set| ImageSet::new(&self.data_directory, set));
        // The parts take minutes, so all their files are checked first.
        let input_paths: Vec<&Path> = sets.iter().map(ImageSet::file_path).collect();
        let destinations: Vec<_> =
            parts.iter().map(|&part| self.prepare_destination(part, &input_paths)).collect::<Result<_>>()?;

        for (part, destination) in parts.iter().zip(destinations) {
            status::set_message(format!("Reproducing {}", format_choice(part)));
            let section = part.compute_content(&mut sets)?;
            let text = section.to_markdown(part.chart_files());
            print_line(format!("{text}\n"))?;

            let page = replace_section(&self.read_page()?, &format_choice(part), &text);
            let write_page = |file: &mut dyn Write| file.write_all(page.as_bytes());
            let write_charts =
                Vec::from_iter(section.charts.iter().map(|chart| |file: &mut dyn Write| chart.write_svg(file)));
            let mut writers: Vec<ContentWriter> = vec![&write_page];
            writers.extend(write_charts.iter().map(|write| write as ContentWriter));
            destination.write_all(&writers)?;
        }
        Ok(())
    }

    /// Checks the paths of the page and of the part's charts, in that order.
    fn prepare_destination(&self, part: PaperSection, input_paths: &[&Path]) -> Result<Destination> {
        let mut paths = vec![self.page.clone()];
        paths.extend(part.chart_files().iter().map(|file| self.page.with_file_name(file)));
        Destination::new(paths, input_paths, self.force)
    }

    /// Reads the page, or returns an empty one if it does not exist.
    fn read_page(&self) -> Result<String> {
        if !self.page.is_file() {
            return Ok(String::new());
        }
        fs::read_to_string(&self.page)
            .map_err(|cause| Error::Data(format!("Cannot read {}: {cause}.", self.page.display())))
    }
}
