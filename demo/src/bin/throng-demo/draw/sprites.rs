//! Smooth rounded boxes, any number in one instanced draw call. Circles and lines are such boxes.

use macroquad::miniquad::{
    Bindings, BlendFactor, BlendState, BlendValue, BufferLayout, BufferSource, BufferType,
    BufferUsage, Equation, PassAction, Pipeline, PipelineParams, RenderingBackend, ShaderMeta,
    ShaderSource, UniformBlockLayout, UniformDesc, UniformType, UniformsSource, VertexAttribute,
    VertexFormat, VertexStep,
};
use macroquad::window::get_internal_gl;
use physics::{Aabb, Vec2};

use super::palette::{CLEAR, Rgba};
use crate::Result;
use crate::camera::screen;

/// The sprites in one draw call.
const BATCH: usize = 1 << 17;

/// The markings that the shader gives a sprite. All but the plain one cast a shadow.
#[derive(Clone, Copy)]
pub enum Look {
    Plain,
    Facing,
    Braced,
}

/// One instance, in pixels, laid out as the vertex shader reads it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sprite {
    center: Vec2,
    x_axis: Vec2,
    half_size: Vec2,
    corner_radius: f32,
    rim_width: f32,
    fill: Rgba,
    rim: Rgba,
    look: f32,
}

impl Sprite {
    pub fn new(center: Vec2, half_size: Vec2, fill: Rgba) -> Self {
        let (x_axis, look) = (Vec2::X, f32::from(Look::Plain as u8));
        Self {
            center,
            x_axis,
            half_size,
            corner_radius: 0.0,
            rim_width: 0.0,
            fill,
            rim: CLEAR,
            look,
        }
    }

    pub fn rectangle(bounds: Aabb, fill: Rgba) -> Self {
        Self::new(bounds.center(), 0.5 * bounds.size(), fill)
    }

    pub fn circle(center: Vec2, radius: f32, fill: Rgba) -> Self {
        Self::new(center, Vec2::splat(radius), fill).rounded(radius)
    }

    /// Everything within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: Vec2, b: Vec2, radius: f32, fill: Rgba) -> Self {
        let half_size = Vec2::new(0.5 * a.distance(b), 0.0) + radius;
        Self::new(a.midpoint(b), half_size, fill)
            .rounded(radius)
            .along((b - a).normalize_or(Vec2::X))
    }

    pub fn along(self, x_axis: Vec2) -> Self {
        Self { x_axis, ..self }
    }

    pub fn rounded(self, corner_radius: f32) -> Self {
        Self { corner_radius, ..self }
    }

    /// Colours the outermost `rim_width` pixels.
    pub fn rim(self, rim_width: f32, rim: Rgba) -> Self {
        Self { rim_width, rim, ..self }
    }

    pub fn look(self, look: Look) -> Self {
        Self { look: f32::from(look as u8), ..self }
    }
}

pub struct SpritePainter {
    pipeline: Pipeline,
    bindings: Bindings,
}

impl SpritePainter {
    pub fn new() -> Result<Self> {
        with_backend(|gl| {
            let corners: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            let indices: [u16; 6] = [0, 1, 2, 0, 2, 3];
            let (vertex, index) = (BufferType::VertexBuffer, BufferType::IndexBuffer);
            let vertex_buffers = vec![
                gl.new_buffer(vertex, BufferUsage::Immutable, BufferSource::slice(&corners)),
                gl.new_buffer(vertex, BufferUsage::Stream, BufferSource::empty::<Sprite>(BATCH)),
            ];
            let index_buffer =
                gl.new_buffer(index, BufferUsage::Immutable, BufferSource::slice(&indices));
            let bindings = Bindings { vertex_buffers, index_buffer, images: Vec::new() };
            Ok(Self { pipeline: new_pipeline(gl)?, bindings })
        })
    }

    /// Draws `sprites` in order, over all that was drawn before.
    pub fn paint(&self, sprites: &[Sprite]) {
        let screen_size = screen().size();
        with_backend(|gl| {
            gl.begin_default_pass(PassAction::Nothing);
            gl.apply_pipeline(&self.pipeline);
            gl.apply_uniforms(UniformsSource::table(&screen_size));
            for batch in sprites.chunks(BATCH) {
                gl.buffer_update(self.bindings.vertex_buffers[1], BufferSource::slice(batch));
                gl.apply_bindings(&self.bindings);
                gl.draw(0, 6, batch.len() as i32);
            }
            gl.end_render_pass();
        });
    }
}

fn new_pipeline(gl: &mut dyn RenderingBackend) -> Result<Pipeline> {
    let (vertex, fragment) = (include_str!("sprite.vert"), include_str!("sprite.frag"));
    let uniforms = vec![UniformDesc::new("screen", UniformType::Float2)];
    let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms } };
    let shader = gl.new_shader(ShaderSource::Glsl { vertex, fragment }, meta)?;

    let per_instance = BufferLayout { step_func: VertexStep::PerInstance, ..Default::default() };
    let attributes = [
        VertexAttribute::with_buffer("corner", VertexFormat::Float2, 0),
        VertexAttribute::with_buffer("pose", VertexFormat::Float4, 1),
        VertexAttribute::with_buffer("shape", VertexFormat::Float4, 1),
        VertexAttribute::with_buffer("fill", VertexFormat::Byte4, 1),
        VertexAttribute::with_buffer("rim", VertexFormat::Byte4, 1),
        VertexAttribute::with_buffer("look", VertexFormat::Float1, 1),
    ];
    let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
    let params = PipelineParams { color_blend, ..Default::default() };
    Ok(gl.new_pipeline(&[BufferLayout::default(), per_instance], &attributes, shader, params))
}

/// Lends out the graphics backend, since macroquad has no instancing of its own.
#[expect(unsafe_code)]
fn with_backend<T>(work: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: this borrows macroquad's global context. No `work` in this file calls macroquad, so
    // it is the only borrow while it lasts.
    let mut context = unsafe { get_internal_gl() };
    context.flush();
    work(context.quad_context)
}
