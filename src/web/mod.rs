//! The bindings for JavaScript. A `Session` computes in a Worker, and a `Canvas` draws on the main thread.
//!
//! Every fallible binding returns [`crate::Result`], so JavaScript always catches an `Error` with a `kind` property.

mod cache;
mod canvas;
mod commute;
mod commute_layout;
mod comparison;
mod data;
mod distances;
mod editor;
mod errors;
mod explanation;
mod library;
mod names;
mod pool;
mod rows;
mod scenes;
mod session;
mod settings;
mod sharing;
mod sweep;
mod transfer;
mod walkers;
mod webgl;
