//! Copies Python's data, once, into memory that the core owns.

use std::sync::Arc;

use dirichlet_densifier::data::{Feature, encode, encode_like, limits};
use dirichlet_densifier::{Error, Graph, Input, Points, Result};
use numpy::ndarray::ArrayView2;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

/// The named columns of a data frame that has categories.
pub type Columns = Arc<[(String, Feature)]>;

/// A view of the `Data` type of `_data.py`.
#[derive(FromPyObject)]
pub enum BorrowedData<'py> {
    Float64(PyReadonlyArray2<'py, f64>),
    Float32(PyReadonlyArray2<'py, f32>),
    Edges {
        #[pyo3(attribute("vertices"))]
        vertex_count: usize,
        #[pyo3(attribute("ends"))]
        endpoints: PyReadonlyArray2<'py, u32>,
        weights: PyReadonlyArray1<'py, f64>,
    },
    Columns(Vec<BorrowedColumn<'py>>),
}

#[derive(FromPyObject)]
pub struct BorrowedColumn<'py> {
    name: String,
    /// Indices into `levels` if there are any, and otherwise numbers. NaN is a missing value.
    values: PyReadonlyArray1<'py, f64>,
    levels: Option<Vec<String>>,
    is_ordered: bool,
}

/// Data that does not depend on Python's memory.
pub enum OwnedData {
    Points(Points),
    Edges { vertex_count: usize, edges: Vec<(u32, u32, f64)> },
    Columns(Columns),
}

impl BorrowedData<'_> {
    /// Copies the data, unless it exceeds a size limit.
    pub fn to_owned_data(&self, py: Python<'_>) -> Result<OwnedData> {
        match self {
            Self::Float64(array) => copy_points(py, array.as_array()),
            Self::Float32(array) => copy_points(py, array.as_array()),
            &Self::Edges { vertex_count, ref endpoints, ref weights } => {
                let endpoints = endpoints.as_array();
                let weights = weights.as_array();
                limits::check(vertex_count, limits::ROWS, "vertices")?;
                limits::check(weights.len(), limits::EDGES, "edges")?;
                let edges = endpoints.rows().into_iter().zip(weights).map(|(pair, &weight)| (pair[0], pair[1], weight));
                Ok(OwnedData::Edges { vertex_count, edges: edges.collect() })
            }
            Self::Columns(columns) => Ok(OwnedData::Columns(columns.iter().map(BorrowedColumn::to_feature).collect())),
        }
    }
}

/// Reads `array` in place, in any layout and either precision, so that this is the only copy.
fn copy_points<T: Copy + Into<f64> + Sync>(py: Python<'_>, array: ArrayView2<'_, T>) -> Result<OwnedData> {
    limits::check_table(array.nrows(), array.ncols())?;
    py.detach(|| {
        let mut values = Vec::with_capacity(array.len());
        for row in array.rows() {
            match row.as_slice() {
                Some(contiguous) => values.extend(contiguous.iter().map(|&value| value.into())),
                None => values.extend(row.iter().map(|&value| value.into())),
            }
        }
        Points::new(values, array.ncols()).map(OwnedData::Points)
    })
}

impl BorrowedColumn<'_> {
    fn to_feature(&self) -> (String, Feature) {
        let values = self.values.as_array();
        let collect_codes = || values.iter().map(|&code| (!code.is_nan()).then_some(code as u32)).collect();
        let feature = match &self.levels {
            None => Feature::Numbers(values.to_vec()),
            Some(_) if self.is_ordered => Feature::Ordered(collect_codes()),
            Some(levels) => Feature::Categories { of: collect_codes(), levels: levels.clone() },
        };
        (self.name.clone(), feature)
    }
}

impl OwnedData {
    /// Returns the pipeline's input, and the columns that it encodes, if any.
    pub fn into_input(self) -> Result<(Input, Option<Columns>)> {
        Ok(match self {
            Self::Points(points) => (points.into(), None),
            Self::Edges { vertex_count, edges } => (Graph::new(vertex_count, edges)?.into(), None),
            Self::Columns(columns) => (encode(&columns)?.0.into(), Some(columns)),
        })
    }

    /// Converts new rows to points, in the encoding of `fitted_columns` if the fit had any.
    pub fn into_points_like(self, fitted_columns: Option<&Columns>) -> Result<Points> {
        match (self, fitted_columns) {
            (Self::Points(points), None) => Ok(points),
            (Self::Columns(columns), Some(fitted_columns)) => encode_like(&columns, fitted_columns),
            _ => Err(Error::Data("The new rows must have the same type as the fitted data.".into())),
        }
    }
}
