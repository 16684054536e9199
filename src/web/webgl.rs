//! Renders a scene in one draw call. The marks and positions are textures that the vertex shader reads.

use js_sys::{Float32Array, Object, Reflect, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext as Gl, WebGlProgram};

use super::errors::{convert_graphics_exception, create_graphics_error};
use crate::Result;
use crate::scene::Viewport;
use crate::scene::palette::{BACKGROUND, Palette};

/// Every WebGL2 implementation allows 2,048 × 2,048 texels, which is four million marks.
const TEXTURE_WIDTH: u32 = 2048;

/// A texture of the vertex shader.
struct Texture {
    uniform_name: &'static str,
    unit: u32,
    internal_format: u32,
    format: u32,
    data_type: u32,
}

const POSITIONS: Texture =
    Texture { uniform_name: "positions", unit: 0, internal_format: Gl::RG32F, format: Gl::RG, data_type: Gl::FLOAT };
const MARKS: Texture = Texture {
    uniform_name: "marks",
    unit: 1,
    internal_format: Gl::RGB32UI,
    format: Gl::RGB_INTEGER,
    data_type: Gl::UNSIGNED_INT,
};
const PALETTE: Texture = Texture {
    uniform_name: "palette",
    unit: 2,
    internal_format: Gl::RGBA8,
    format: Gl::RGBA,
    data_type: Gl::UNSIGNED_BYTE,
};

pub(super) struct WebGlRenderer {
    gl: Gl,
    program: WebGlProgram,
    mark_count: u32,
}

fn create_context(element: &HtmlCanvasElement) -> Result<Gl> {
    // The shader does its own anti-aliasing. Preserving the buffer lets "Save image as" read the picture.
    let flags = [
        ("failIfMajorPerformanceCaveat", true),
        ("preserveDrawingBuffer", true),
        ("antialias", false),
        ("depth", false),
    ];
    let options = Object::new();
    for (name, value) in flags {
        Reflect::set(&options, &name.into(), &value.into()).map_err(convert_graphics_exception)?;
    }
    let context = element.get_context_with_context_options("webgl2", &options).map_err(convert_graphics_exception)?;
    context.map(JsCast::unchecked_into).ok_or_else(|| create_graphics_error("it provides no WebGL2 context"))
}

/// Whether WebGL is rendered in software. Chromium does not always report that as a performance caveat.
fn is_software_renderer(gl: &Gl) -> Result<bool> {
    const UNMASKED_RENDERER: u32 = 0x9246;
    let extension = gl.get_extension("WEBGL_debug_renderer_info").map_err(convert_graphics_exception)?;
    let parameter = if extension.is_some() { UNMASKED_RENDERER } else { Gl::RENDERER };
    let renderer = gl.get_parameter(parameter).map_err(convert_graphics_exception)?.as_string().unwrap_or_default();
    Ok(["SwiftShader", "llvmpipe", "Basic Render"].iter().any(|name| renderer.contains(name)))
}

/// Compiles and links the shaders. Returns `None` if any step fails.
fn link_program(gl: &Gl) -> Option<WebGlProgram> {
    let program = gl.create_program()?;
    let sources = [(Gl::VERTEX_SHADER, include_str!("marks.vert")), (Gl::FRAGMENT_SHADER, include_str!("marks.frag"))];
    for (shader_type, source) in sources {
        let shader = gl.create_shader(shader_type)?;
        gl.shader_source(&shader, source);
        gl.compile_shader(&shader);
        gl.attach_shader(&program, &shader);
    }
    gl.link_program(&program);
    gl.get_program_parameter(&program, Gl::LINK_STATUS).is_truthy().then_some(program)
}

impl WebGlRenderer {
    /// Fails without WebGL2, and if the browser renders it in software, which is slower than our own rasteriser.
    pub(super) fn new(element: &HtmlCanvasElement) -> Result<Self> {
        let gl = create_context(element)?;
        if is_software_renderer(&gl)? {
            return Err(create_graphics_error("its WebGL2 has no hardware acceleration"));
        }
        let program = link_program(&gl).ok_or_else(|| create_graphics_error("the shaders failed to link"))?;
        gl.use_program(Some(&program));
        for Texture { uniform_name, unit, .. } in [POSITIONS, MARKS, PALETTE] {
            gl.active_texture(Gl::TEXTURE0 + unit);
            gl.bind_texture(Gl::TEXTURE_2D, gl.create_texture().as_ref());
            for filter in [Gl::TEXTURE_MIN_FILTER, Gl::TEXTURE_MAG_FILTER] {
                gl.tex_parameteri(Gl::TEXTURE_2D, filter, Gl::NEAREST as i32);
            }
            gl.uniform1i(gl.get_uniform_location(&program, uniform_name).as_ref(), unit as i32);
        }
        gl.enable(Gl::BLEND);
        gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
        Ok(Self { gl, program, mark_count: 0 })
    }

    fn upload_texture(&self, texture: &Texture, [width, height]: [u32; 2], data: &Object) -> Result<()> {
        self.gl.active_texture(Gl::TEXTURE0 + texture.unit);
        let result = self.gl.tex_image_2d_with_i32_and_i32_and_i32_and_format_and_type_and_opt_array_buffer_view(
            Gl::TEXTURE_2D,
            0,
            texture.internal_format as i32,
            width as i32,
            height as i32,
            0,
            texture.format,
            texture.data_type,
            Some(data),
        );
        result.map_err(convert_graphics_exception)
    }

    /// Uploads `positions`, with two values each, and `marks`, with three each, padded to full rows of texels.
    pub(super) fn upload_scene(&mut self, positions: &Float32Array, marks: &Uint32Array) -> Result<()> {
        self.mark_count = marks.length() / 3;

        let position_row_count = positions.length() / 2 / TEXTURE_WIDTH + 1;
        let padded_positions = Float32Array::new_with_length(2 * TEXTURE_WIDTH * position_row_count);
        padded_positions.set(positions, 0);
        self.upload_texture(&POSITIONS, [TEXTURE_WIDTH, position_row_count], &padded_positions)?;

        let mark_row_count = self.mark_count / TEXTURE_WIDTH + 1;
        let padded_marks = Uint32Array::new_with_length(3 * TEXTURE_WIDTH * mark_row_count);
        padded_marks.set(marks, 0);
        self.upload_texture(&MARKS, [TEXTURE_WIDTH, mark_row_count], &padded_marks)
    }

    pub(super) fn draw_frame(&self, viewport: &Viewport, palette: &Palette) -> Result<()> {
        let gl = &self.gl;
        self.upload_texture(&PALETTE, [256, 1], &Uint8Array::from(palette.as_flattened()))?;
        let width = gl.drawing_buffer_width();
        let height = gl.drawing_buffer_height();
        let pixel_ratio = f64::from(width) / viewport.size[0];
        let find_uniform = |name| gl.get_uniform_location(&self.program, name);
        gl.uniform2f(find_uniform("canvasSize").as_ref(), width as f32, height as f32);
        gl.uniform2f(find_uniform("cameraCentre").as_ref(), viewport.camera.x as f32, viewport.camera.y as f32);
        gl.uniform1f(find_uniform("pixelsPerUnit").as_ref(), (viewport.scale * pixel_ratio) as f32);
        gl.uniform1f(find_uniform("magnification").as_ref(), viewport.magnification);
        gl.uniform1f(find_uniform("pixelRatio").as_ref(), pixel_ratio as f32);
        let [red, green, blue, _] = palette[usize::from(BACKGROUND)].map(|channel| f32::from(channel) / 255.0);
        gl.viewport(0, 0, width, height);
        gl.clear_color(red, green, blue, 1.0);
        gl.clear(Gl::COLOR_BUFFER_BIT);
        gl.draw_arrays(Gl::TRIANGLES, 0, 6 * self.mark_count as i32);
        Ok(())
    }
}
