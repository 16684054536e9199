//! The size limits that are checked before a run starts.

use crate::densify::{dirichlet, sdp};
use crate::distance::MAX_TABLE_VERTICES;
use crate::error::format_count;
use crate::parameters::{Method, Readout};
use crate::{Error, Input, Parameters, Result};

/// The maximum of n·k, which the neighbour lists' memory is proportional to.
const MAX_NEIGHBOUR_PAIRS: usize = 50_000_000;
/// The maximum of n·k², which the search time is proportional to.
const MAX_SEARCH_WORK: u64 = 4_000_000_000;

/// Rejects an `input` that is too small or too large for `parameters`.
pub(super) fn check_size(input: &Input, parameters: &Parameters) -> Result<()> {
    let row_count = input.vertex_count();
    if row_count < 2 {
        return Err(Error::Data(format!("A graph needs at least 2 points, but the point count is {row_count}.")));
    }
    if parameters.clusters as usize > row_count {
        return Err(Error::Data(format!(
            "The cluster count {} exceeds the point count of {}.",
            format_count(parameters.clusters),
            format_count(row_count)
        )));
    }
    let k = matches!(input, Input::Points(_)).then(|| (parameters.k as usize).min(row_count - 1));
    let max_k = (MAX_NEIGHBOUR_PAIRS / row_count).min((MAX_SEARCH_WORK / row_count as u64).isqrt() as usize);
    if k.is_some_and(|k| k > max_k) {
        return Err(Error::Limit(format!(
            "For {} points, k may be at most {max_k}, not {}. Lower it, or use fewer points.",
            format_count(row_count),
            parameters.k
        )));
    }
    if !matches!(parameters.readout, Readout::Merge | Readout::Embedding) && row_count > MAX_TABLE_VERTICES {
        return Err(Error::Limit(format!(
            "The point count {} exceeds the maximum of {} for this read-out, which needs the distances of all pairs. \
             Use the default read-out.",
            format_count(row_count),
            format_count(MAX_TABLE_VERTICES)
        )));
    }
    match parameters.method {
        Method::Dirichlet => dirichlet::check_size(row_count, k, parameters),
        Method::Sdp => sdp::check_size(row_count),
        Method::None | Method::Eldan | Method::Anchor => Ok(()),
    }
}
