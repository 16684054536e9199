//! The derives that everything in an experiment file shares.

/// Declares an enum whose variants are selected by name in files, links, the page and the command.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variants:tt)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "web", derive(tsify::Tsify))]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($variants)* }
    };
}

/// Declares types of an experiment, each with a JSON form, a TypeScript type and a schema.
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "web", derive(tsify::Tsify))]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}
