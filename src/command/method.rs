//! The flags that change a recipe's parameters.

use crate::Result;
use crate::parameters::*;
use clap::Args;
use clap::builder::BoolishValueParser;

/// Declares a flag for each parameter. `Parameters` is built without `..`, so a parameter cannot lack its flag.
macro_rules! flags {
    ($($(#[$about:meta])* $name:ident: $type:ty,)*) => {
        #[derive(Args)]
        #[command(next_help_heading = "Method (the recipe gives the defaults)", allow_negative_numbers = true)]
        pub struct MethodFlags {
            /// The set of parameter values to start from
            #[arg(long, default_value = "adaptive")]
            pub recipe: Recipe,
            $($(#[$about])* $name: Option<$type>,)*
        }

        impl MethodFlags {
            /// Returns the recipe's parameters, overridden by the flags that were given.
            pub fn build_parameters(&self) -> Result<Parameters> {
                let recipe = self.recipe.parameters();
                let parameters = Parameters { $($name: self.$name.unwrap_or(recipe.$name),)* };
                parameters.check()?;
                Ok(parameters)
            }
        }
    };
}

flags! {
    /// The densifier
    #[arg(long)] method: Method,
    /// Clusters to find; 0 asks for a suggestion
    #[arg(long, value_name = "N")] clusters: u32,
    /// Neighbours of each point
    #[arg(short, value_name = "N")] k: u32,
    /// The fraction of the candidate edges that is kept, up to 1
    #[arg(long, value_name = "F")] oracle: f64,
    /// The fraction of those that is taken as known, up to 1
    #[arg(long, value_name = "F")] seeds: f64,
    /// What is done to the columns first
    #[arg(long)] scale: Scale,
    /// How far apart two points are
    #[arg(long)] metric: Metric,
    /// Principal components to keep; 0 leaves that to the metric
    #[arg(long, value_name = "N")] components: u32,
    /// Give the principal components equal variance
    #[arg(long, num_args = 0, default_missing_value = "true")] whiten: bool,
    /// How equal distances and weights are told apart
    #[arg(long)] ties: Ties,
    /// How neighbours are found
    #[arg(long)] search: Search,
    /// How a neighbour's distance becomes a weight
    #[arg(long)] kernel: Kernel,
    /// How candidate edges are scored
    #[arg(long)] walks: Walks,
    /// Steps of the long walks; 0 selects them from the graph
    #[arg(long, value_name = "N")] walk_length: u32,
    /// The most new edges that each vertex may select; 0 selects up to 40, by the vertex count
    #[arg(long, value_name = "N")] edges_per_vertex: u32,
    /// What the oracle and seed fractions are fractions of
    #[arg(long)] selection: Selection,
    /// The weights of the line graph
    #[arg(long)] line_graph: LineGraph,
    /// What an edge that is not a seed comes to weigh
    #[arg(long)] edginess: Edginess,
    /// Seeds weigh 1 instead of their strength
    #[arg(long, num_args = 0, default_missing_value = "true")] unit_seeds: bool,
    /// How strongly the edges between clusters fade, up to 10; 0 switches the filter off
    #[arg(long, value_name = "F")] filter: f64,
    /// Scale both endpoints of each edge until all degrees are equal
    #[arg(long, value_name = "on|off", hide_possible_values = true, value_parser = BoolishValueParser::new())] balance: bool,
    /// The SDP's normalised cut bound, at least 1
    #[arg(long, value_name = "C")] cut_bound: f64,
    /// The weight of the SDP's log-determinant term; 0 leaves it out, and the paper has 1000
    #[arg(long, value_name = "K")] log_det: f64,
    /// Edges that Eldan's method may add, as a fraction of those there are
    #[arg(long, value_name = "F")] edge_budget: f64,
    /// The anchor graph's centres
    #[arg(long, value_name = "N")] anchors: u32,
    /// The centres that each point links to
    #[arg(long, value_name = "N")] anchor_neighbours: u32,
    /// How clusters are read from the densified graph
    #[arg(long)] readout: Readout,
}
