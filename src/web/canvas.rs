//! Displays a scene on a canvas element, through WebGL2 or through the software rasteriser and Canvas 2D.

use tsify::Ts;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use super::errors::{ParseJs, ToJs, convert_graphics_exception, create_graphics_error};
use super::transfer::{PackedScene, ViewState};
use super::webgl::WebGlRenderer;
use crate::Result;
use crate::experiment::{Camera, Picked};
use crate::report::Subset;
use crate::scene::palette::{Palette, build_palette};
use crate::scene::{Raster, Scene, Viewport};

/// The number of pixels that the rasteriser blends in one call, which takes about a millisecond.
const PIXELS_PER_CHUNK: usize = 100_000;

enum Renderer {
    WebGl(WebGlRenderer),
    Software(CanvasRenderingContext2d, Raster),
}

/// The parameters of the frame that is being painted.
struct FrameState {
    viewport: Viewport,
    palette: Palette,
    /// In device pixels.
    size: [u32; 2],
}

#[wasm_bindgen]
pub struct Canvas {
    element: HtmlCanvasElement,
    renderer: Renderer,
    scene: Scene,
    frame: Option<FrameState>,
}

impl Canvas {
    fn create_viewport(&self, view: &Ts<ViewState>) -> Result<Viewport> {
        let ViewState { camera, size } = view.parse_js()?;
        Ok(Viewport::new(&self.scene.metadata, camera, size))
    }
}

fn convert_picked(picked: Option<Picked>) -> Result<Option<Ts<Picked>>> {
    picked.map(|picked| picked.to_js()).transpose()
}

#[wasm_bindgen]
impl Canvas {
    /// Creates a context on `element`, which must not have one yet. If WebGL fails, retry without it on a new element.
    #[wasm_bindgen(constructor)]
    pub fn new(element: HtmlCanvasElement, uses_webgl: bool) -> Result<Self> {
        let renderer = if uses_webgl {
            Renderer::WebGl(WebGlRenderer::new(&element)?)
        } else {
            let context = element.get_context("2d").map_err(convert_graphics_exception)?;
            let context = context.ok_or_else(|| create_graphics_error("it provides no 2D canvas context"))?;
            Renderer::Software(context.unchecked_into(), Raster::default())
        };
        Ok(Self { element, renderer, scene: Scene::default(), frame: None })
    }

    /// Sets the scene for the following frames.
    #[wasm_bindgen(js_name = setScene)]
    pub fn set_scene(&mut self, scene: Ts<PackedScene>) -> Result<()> {
        let packed = scene.parse_js()?;
        if let Renderer::WebGl(webgl) = &mut self.renderer {
            webgl.upload_scene(&packed.positions, &packed.marks)?;
        }
        self.scene = packed.into_scene();
        self.frame = None;
        Ok(())
    }

    /// Starts a frame with `pixel_ratio` device pixels per CSS pixel.
    #[wasm_bindgen(js_name = beginFrame)]
    pub fn begin_frame(&mut self, view: &Ts<ViewState>, pixel_ratio: f64, is_dark: bool) -> Result<()> {
        let viewport = self.create_viewport(view)?;
        let palette = build_palette(is_dark);
        let size = viewport.size.map(|length| (length * pixel_ratio).round().max(1.0) as u32);
        if let Renderer::Software(_, raster) = &mut self.renderer {
            raster.reset_image(size.map(|length| length as usize), &palette);
        }
        self.frame = Some(FrameState { viewport, palette, size });
        Ok(())
    }

    /// Continues the frame, and returns whether it is complete. Until it is, the previous frame stays on display.
    #[wasm_bindgen(js_name = paintChunk)]
    pub fn paint_chunk(&mut self) -> Result<bool> {
        let Some(FrameState { viewport, palette, size: [width, height] }) = &self.frame else { return Ok(true) };
        if let Renderer::Software(_, raster) = &mut self.renderer
            && !raster.paint_chunk(&self.scene, viewport, palette, PIXELS_PER_CHUNK)
        {
            return Ok(false);
        }
        if self.element.width() != *width || self.element.height() != *height {
            self.element.set_width(*width);
            self.element.set_height(*height);
        }
        match &self.renderer {
            Renderer::WebGl(webgl) => webgl.draw_frame(viewport, palette)?,
            Renderer::Software(context, raster) => {
                let bytes = Clamped(raster.rgba_pixels().as_flattened());
                let image = ImageData::new_with_u8_clamped_array(bytes, *width).map_err(convert_graphics_exception)?;
                context.put_image_data(&image, 0.0, 0.0).map_err(convert_graphics_exception)?;
            }
        }
        Ok(true)
    }

    /// Picks the point or edge within `tolerance` pixels of the pixel (`x`, `y`).
    #[wasm_bindgen(js_name = pickPointOrEdge)]
    pub fn pick_point_or_edge(
        &self,
        view: &Ts<ViewState>,
        x: f64,
        y: f64,
        tolerance: f32,
    ) -> Result<Option<Ts<Picked>>> {
        convert_picked(self.scene.pick_point_or_edge(&self.create_viewport(view)?, [x, y], tolerance))
    }

    #[wasm_bindgen(js_name = pickPoint)]
    pub fn pick_point(&self, view: &Ts<ViewState>, x: f64, y: f64, tolerance: f32) -> Result<Option<Ts<Picked>>> {
        convert_picked(self.scene.pick_point(&self.create_viewport(view)?, [x, y], tolerance))
    }

    #[wasm_bindgen(js_name = pickNearestEdge)]
    pub fn pick_nearest_edge(&self, view: &Ts<ViewState>, x: f64, y: f64) -> Result<Option<Ts<Picked>>> {
        convert_picked(self.scene.pick_edge(&self.create_viewport(view)?, [x, y], f32::INFINITY))
    }

    #[wasm_bindgen(js_name = findVerticesNear)]
    pub fn find_vertices_near(&self, view: &Ts<ViewState>, x: f64, y: f64, radius: f64) -> Result<Vec<u32>> {
        Ok(self.scene.find_vertices_near(&self.create_viewport(view)?, [x, y], radius))
    }

    /// Finds the vertices inside `polygon`, which has the x and y of each corner in pixels, if there are any.
    #[wasm_bindgen(js_name = findVerticesInside)]
    pub fn find_vertices_inside(&self, view: &Ts<ViewState>, polygon: &[f32]) -> Result<Option<Ts<Subset>>> {
        let vertices = self.scene.find_vertices_inside(&self.create_viewport(view)?, polygon.as_chunks().0);
        if vertices.is_empty() {
            return Ok(None);
        }
        Ok(Some(vertices.to_js()?))
    }

    /// Converts the pixel (`x`, `y`) to the data's units.
    #[wasm_bindgen(js_name = toDataCoordinates)]
    pub fn to_data_coordinates(&self, view: &Ts<ViewState>, x: f64, y: f64) -> Result<Vec<f64>> {
        let position = self.create_viewport(view)?.to_position([x, y]);
        Ok(self.scene.metadata.bounds.to_data_coordinates(position).into())
    }

    /// Computes the x and y of the centre of each tag. Both are NaN for a tag that has no free position.
    #[wasm_bindgen(js_name = computeTagPixels)]
    pub fn compute_tag_pixels(&self, view: &Ts<ViewState>) -> Result<Vec<f32>> {
        let centres = self.scene.compute_tag_pixels(&self.create_viewport(view)?);
        Ok(centres.into_iter().flat_map(|centre| centre.unwrap_or([f32::NAN; 2])).collect())
    }

    /// Computes the x and y of each vertex, in pixels.
    #[wasm_bindgen(js_name = computeVertexPixels)]
    pub fn compute_vertex_pixels(&self, view: &Ts<ViewState>) -> Result<Vec<f32>> {
        let viewport = self.create_viewport(view)?;
        let positions = &self.scene.positions[..self.scene.metadata.vertex_count];
        Ok(positions.iter().flat_map(|&position| viewport.to_pixel(position)).collect())
    }

    /// Returns the typical distance between neighbouring points, in pixels.
    #[wasm_bindgen(js_name = getPixelSpacing)]
    pub fn get_pixel_spacing(&self, view: &Ts<ViewState>) -> Result<f64> {
        Ok(self.create_viewport(view)?.scale * f64::from(self.scene.metadata.spacing))
    }

    /// Returns a camera that has `vertex` in view.
    #[wasm_bindgen(js_name = getCameraShowing)]
    pub fn get_camera_showing(&self, view: &Ts<ViewState>, vertex: usize) -> Result<Ts<Camera>> {
        let viewport = self.create_viewport(view)?;
        let position = self.scene.positions.get(vertex);
        let camera = position.map_or(viewport.camera, |&position| viewport.get_camera_showing(position));
        camera.to_js()
    }

    /// Returns the camera that moves the pixel (`x`, `y`) by (`dx`, `dy`), and multiplies the zoom by `factor`.
    #[wasm_bindgen(js_name = panAndZoom)]
    pub fn pan_and_zoom(
        &self,
        view: &Ts<ViewState>,
        x: f64,
        y: f64,
        dx: f64,
        dy: f64,
        factor: f64,
    ) -> Result<Ts<Camera>> {
        let camera = self.create_viewport(view)?.pan_and_zoom([x, y], [x + dx, y + dy], factor);
        camera.to_js()
    }

    /// Returns the `visibleBounds` for a scene request that refines the current view.
    #[wasm_bindgen(js_name = getVisibleBounds)]
    pub fn get_visible_bounds(&self, view: &Ts<ViewState>) -> Result<Vec<f32>> {
        Ok(self.create_viewport(view)?.visible_bounds().into())
    }
}
