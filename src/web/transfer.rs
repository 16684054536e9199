//! The types that both the Worker's `Session` and the main thread's `Canvas` use.

use js_sys::{Float32Array, Uint32Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use tsify::Tsify;

use crate::experiment::Camera;
use crate::scene::{Mark, Scene, SceneMetadata};

/// A camera, and the canvas's size in CSS pixels.
#[derive(Deserialize, Tsify)]
pub struct ViewState {
    pub(super) camera: Camera,
    pub(super) size: [f64; 2],
}

/// A scene with its positions and marks in typed arrays, which can be transferred to the main thread.
#[derive(Serialize, Deserialize, Tsify)]
pub struct PackedScene {
    #[serde(with = "preserve")]
    pub(super) positions: Float32Array,
    #[serde(with = "preserve")]
    pub(super) marks: Uint32Array,
    metadata: SceneMetadata,
}

impl PackedScene {
    pub(super) fn new(scene: Scene) -> Self {
        let marks: Vec<_> = scene.marks.iter().map(|mark| mark.to_packed()).collect();
        Self {
            positions: scene.positions.as_flattened().into(),
            marks: marks.as_flattened().into(),
            metadata: scene.metadata,
        }
    }

    pub(super) fn into_scene(self) -> Scene {
        let marks = self.marks.to_vec().as_chunks().0.iter().copied().map(Mark::from_packed).collect();
        let positions = self.positions.to_vec().as_chunks().0.to_vec();
        Scene { positions, marks, metadata: self.metadata }
    }
}
