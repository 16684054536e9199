//! Data that is shipped with the program. The README beside this file credits it.

mod graphs;

use super::{Dataset, decompress_gzip, read};
use crate::data::ReadOptions;
use crate::{Progress, Result};

choice! {
    /// Data that is shipped with the program.
    BuiltIn {
        /// After the paper's Fig. 1: a 4-neighbour and an 8-neighbour grid, joined by one edge.
        TwoGrids,
        /// After the paper's Fig. 2: a sparse and a dense group, joined by one edge.
        CheegerCut,
        /// After the paper's Fig. 3: two weighted groups of four.
        Toy,
        /// Zachary's karate club.
        Karate,
        /// The games among 115 American college football teams of twelve conferences (Girvan and Newman).
        Football,
        /// 178 wines of three cultivars, from the UCI Machine Learning Repository.
        Wine,
        /// 1,797 handwritten digits of 8 × 8 pixels, from the UCI Machine Learning Repository.
        Digits,
        /// The first 400 of those digits, on which the paper's recipe and its score are fast.
        FewDigits,
    }
}

/// The row count of [`BuiltIn::FewDigits`].
const FEW_DIGITS_COUNT: usize = 400;

/// Loads the built-in data set `name`.
pub fn built_in(name: BuiltIn) -> Result<Dataset> {
    let read_table =
        |bytes: &[u8]| Ok(Dataset { notes: Vec::new(), ..read(bytes, &ReadOptions::default(), Progress::NONE)? });
    match name {
        BuiltIn::TwoGrids => graphs::build_two_grids(),
        BuiltIn::CheegerCut => graphs::build_cheeger_cut(),
        BuiltIn::Toy => graphs::build_toy_graph(),
        BuiltIn::Karate => graphs::build_karate_club(),
        BuiltIn::Football => graphs::build_football_graph(),
        BuiltIn::Wine => read_table(include_bytes!("wine.csv")),
        BuiltIn::Digits => read_table(get_digits_file()?),
        BuiltIn::FewDigits => {
            let text = decompress_gzip(&get_digits_file()?.into(), Progress::NONE)?;
            let lines = text.split_inclusive(|&byte| byte == b'\n').take(1 + FEW_DIGITS_COUNT);
            read_table(&text[..lines.map(<[u8]>::len).sum()])
        }
    }
}

fn get_digits_file() -> Result<&'static [u8]> {
    #[cfg(not(target_arch = "wasm32"))]
    return Ok(include_bytes!("digits.csv.gz"));
    #[cfg(target_arch = "wasm32")]
    DIGITS.get().map(Vec::as_slice).ok_or(crate::Error::Data("The digits have not been fetched.".into()))
}

/// The content of `digits.csv.gz`. The page fetches it on first use, to keep it out of the initial download.
#[cfg(target_arch = "wasm32")]
pub(crate) static DIGITS: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Input;

    #[test]
    fn each_graph_is_connected_and_has_the_expected_cut() {
        use BuiltIn::*;
        for (name, vertex_count, edge_count, cut_size) in [
            (TwoGrids, 50, 113, 1),
            (CheegerCut, 16, 39, 1),
            (Toy, 8, 11, 1),
            (Karate, 34, 78, 11),
            (Football, 115, 613, 219),
        ] {
            let dataset = built_in(name).unwrap();
            let (Input::Graph(graph), Some(labels)) = (dataset.input, dataset.labels) else { panic!("{name:?}") };
            let cut = graph.edges().iter().filter(|edge| labels.of[edge.a as usize] != labels.of[edge.b as usize]);
            assert_eq!(graph.components().sizes, [vertex_count], "{name:?}");
            assert_eq!(graph.edges().len(), edge_count, "{name:?}");
            assert_eq!(cut.count(), cut_size, "{name:?}");
        }
    }

    #[test]
    fn each_table_has_its_features_and_classes() {
        for (name, expected) in
            [(BuiltIn::Wine, (178, 13, 3)), (BuiltIn::Digits, (1797, 64, 10)), (BuiltIn::FewDigits, (400, 64, 10))]
        {
            let dataset = built_in(name).unwrap();
            let points = dataset.points().unwrap();
            assert_eq!((points.len(), points.dims(), dataset.labels.as_ref().unwrap().names.len()), expected);
        }
    }
}
