//! What the page shows of a result. It travels with an experiment and never changes the result.

use super::canvas::{Camera, Colouring, DataBounds, Layer, Picked, Step};
use crate::distance::Distance;
use crate::parameters::{Method, Parameters, Recipe, ValidRange};
use crate::report::{Names, Subset};
use crate::{Error, Result};

choice! {
    /// A chart of the distances panel.
    Chart {
        /// The distance matrices.
        Matrices,
        /// The adjacency matrices.
        Weights,
        /// R against 1/dᵢ + 1/dⱼ.
        Collapse,
        /// The low eigenvalues, and the bounds that follow from them.
        Spectrum,
        /// The nearest-neighbour scores.
        Neighbours,
    }
}

stored! {
    /// The result that stands to the left of the current one.
    #[derive(Copy)]
    #[serde(tag = "kind")]
    pub enum Comparison {
        /// The same graph, not densified.
        Before,
        /// Another method, with every other parameter as it is now.
        Method { method: Method },
        /// The Dirichlet method under a recipe, with the parameters that no recipe sets as they are now.
        Recipe { recipe: Recipe },
        /// The same data under parameters that were pinned.
        Other { parameters: Parameters },
    }

    /// The order of the table's rows.
    #[serde(tag = "kind")]
    pub enum RowOrder {
        /// As in the file.
        File,
        /// By the distance from the selected point, after densifying.
        Nearest,
        /// By anything that points can be coloured by.
        Sorted {
            by: Colouring,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            column: Option<String>,
            descending: bool,
        },
    }

    /// The view of a tour that the page displays.
    pub struct TourPosition {
        /// The name of a built-in tour. Without it, the tour is the experiment's own.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// The view's index. Without it, the first view with the experiment's settings is displayed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub index: Option<u32>,
        /// Whether the workbench is hidden.
        pub full_screen: bool,
    }

    /// The state of the page, apart from the data and the parameters.
    pub struct View {
        pub step: Step,
        /// Whether the step's equation is open.
        pub equation: bool,
        /// The frame at which the diffusion or the filter is paused, counted from 0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub iterate: Option<u32>,
        /// The layers that are switched off.
        pub hidden: Vec<Layer>,
        pub colouring: Colouring,
        /// The name of the column that the points are coloured by.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub column: Option<String>,
        pub camera: Camera,
        /// The bounds that the camera refers to, if they are fixed, as they are while points are drawn or erased.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub bounds: Option<DataBounds>,
        /// The text that the table's rows are searched for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub search: Option<String>,
        /// The vertices that are singled out, by a lasso or from a key.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub marked: Option<Subset>,
        /// The names of clusters, and the labels to spread.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub names: Option<Names>,
        /// The order of the table of rows, if it is open.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub table: Option<RowOrder>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub selection: Option<Picked>,
        /// The name of the open panel.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub panel: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub comparison: Option<Comparison>,
        /// The distance that is shown, if not the commute time.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub distance: Option<Distance>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub chart: Option<Chart>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub sweep: Option<super::Sweep>,
        /// Places the points by their commute times: at 0 those before densifying, and at 1 those after.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub commute_layout: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub walkers: Option<super::WalkerSettings>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub editor: Option<super::EditorSettings>,
        /// Whether the scores and counts are unfolded.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub figures: Option<bool>,
        /// The view of a tour whose words are shown.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub tour: Option<TourPosition>,
        /// In an embedded page, the names of the controls that are offered.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub embed: Option<Vec<String>>,
    }
}

#[cfg(any(test, feature = "web"))]
impl Comparison {
    /// Returns the parameters of the result on the left, given those of the one on the right.
    pub fn resolve_parameters(self, current: Parameters) -> Parameters {
        match self {
            Self::Before => Parameters { method: Method::None, ..current },
            Self::Method { method } => Parameters { method, ..current },
            Self::Recipe { recipe } => Parameters { method: Method::Dirichlet, ..with_recipe(current, recipe) },
            Self::Other { parameters } => parameters,
        }
    }
}

/// Returns `current`, with the recipe's value for each parameter on which the recipes disagree.
#[cfg(any(test, feature = "web"))]
pub(crate) fn with_recipe(current: Parameters, recipe: Recipe) -> Parameters {
    // By name, so that there is no list of these parameters to keep up to date.
    let to_json = |parameters: Parameters| serde_json::to_value(parameters).expect("parameters are plain data");
    let [adaptive, paper, selected] =
        [Recipe::Adaptive, Recipe::Paper, recipe].map(|recipe| to_json(recipe.parameters()));
    let mut mixed = to_json(current);
    for (name, value) in mixed.as_object_mut().into_iter().flatten() {
        if adaptive[name] != paper[name] {
            *value = selected[name].clone();
        }
    }
    // Only a number that is not finite has no JSON, and the run rejects it with an error.
    serde_json::from_slice(mixed.to_string().as_bytes()).unwrap_or(current)
}

impl Default for View {
    fn default() -> Self {
        Self {
            step: Step::Result,
            equation: false,
            iterate: None,
            hidden: vec![Layer::Dropped, Layer::LineGraph],
            colouring: Colouring::Cluster,
            column: None,
            camera: Camera::default(),
            bounds: None,
            search: None,
            marked: None,
            names: None,
            table: None,
            selection: None,
            panel: None,
            comparison: None,
            distance: None,
            chart: None,
            sweep: None,
            commute_layout: None,
            walkers: None,
            editor: None,
            figures: None,
            tour: None,
            embed: None,
        }
    }
}

impl View {
    /// Fails on the first value that is out of range.
    pub fn check_ranges(&self) -> Result<()> {
        let Camera { x, y, zoom } = self.camera;
        let (min, max) = Camera::ZOOM_RANGE;
        ValidRange { name: "zoom", min, max }.check_value(zoom)?;
        if !(x.is_finite() && y.is_finite()) {
            return Err(Error::Parameter("The camera's x and y must be finite.".into()));
        }
        if let Some(DataBounds { unit, half_extent, .. }) = self.bounds {
            ValidRange { name: "bounds.unit", min: 1e-12, max: 1e12 }.check_value(unit)?;
            for extent in half_extent {
                ValidRange { name: "bounds.halfExtent", min: 0.05, max: 1.0 }.check_value(extent.into())?;
            }
        }
        self.distance.map_or(Ok(()), Distance::check)?;
        let layout_range = ValidRange { name: "commuteLayout", min: 0.0, max: 1.0 };
        self.commute_layout.map_or(Ok(()), |fraction| layout_range.check_value(fraction))?;
        self.walkers.iter().try_for_each(super::WalkerSettings::check_ranges)?;
        self.editor.iter().try_for_each(super::EditorSettings::check_ranges)?;
        self.sweep.iter().try_for_each(super::Sweep::check_values)?;
        match &self.comparison {
            Some(Comparison::Other { parameters }) => parameters.check(),
            _ => Ok(()),
        }
    }
}
