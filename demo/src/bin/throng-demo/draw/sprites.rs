//! Draws anti-aliased rounded boxes by instancing. Circles and lines are rounded boxes too.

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
use crate::screen::screen;

/// The sprites in one draw call.
const BATCH_SIZE: usize = 1 << 17;
/// The sprites in a draw call without instancing: as many as 16-bit indices reach.
const MAX_QUADS: usize = (1 << 14) - 1;

/// The markings that the shader gives a sprite. All but the plain one cast a shadow.
#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    /// A chevron that points along the x axis, for units.
    Facing,
    /// A frame with a plate in each corner, for boxes and the gate.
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
    style: f32,
}

impl Sprite {
    pub fn new(center: Vec2, half_size: Vec2, fill: Rgba) -> Self {
        let (x_axis, style) = (Vec2::X, f32::from(Style::Plain as u8));
        Self {
            center,
            x_axis,
            half_size,
            corner_radius: 0.0,
            rim_width: 0.0,
            fill,
            rim: CLEAR,
            style,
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

    pub fn style(self, style: Style) -> Self {
        Self { style: f32::from(style as u8), ..self }
    }
}

/// The GPU pipeline and buffers that draw [`Sprite`]s.
pub struct SpritePainter {
    pipeline: Pipeline,
    bindings: Bindings,
    /// Without instancing, as in OpenGL 2, each sprite is sent once for each of its corners.
    has_instancing: bool,
}

impl SpritePainter {
    pub fn new() -> Result<Self> {
        with_backend(|gl| {
            let has_instancing = gl.info().features.instancing;
            let quads = if has_instancing { 1 } else { MAX_QUADS };
            let corners = [[-1.0_f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].repeat(quads);
            let indices =
                (0..quads as u16).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|it| 4 * quad + it));
            let indices: Vec<u16> = indices.collect();
            let (vertex, index) = (BufferType::VertexBuffer, BufferType::IndexBuffer);
            let vertex_buffers = vec![
                gl.new_buffer(vertex, BufferUsage::Immutable, BufferSource::slice(&corners)),
                gl.new_buffer(
                    vertex,
                    BufferUsage::Stream,
                    BufferSource::empty::<Sprite>(BATCH_SIZE),
                ),
            ];
            let index_buffer =
                gl.new_buffer(index, BufferUsage::Immutable, BufferSource::slice(&indices));
            let bindings = Bindings { vertex_buffers, index_buffer, images: Vec::new() };
            let step = if has_instancing { VertexStep::PerInstance } else { VertexStep::PerVertex };
            Ok(Self { pipeline: new_pipeline(gl, step)?, bindings, has_instancing })
        })
    }

    /// Draws `sprites` in order, over all that was drawn before.
    pub fn paint(&self, sprites: &[Sprite]) {
        let screen_size = screen().size();
        with_backend(|gl| {
            gl.begin_default_pass(PassAction::Nothing);
            gl.apply_pipeline(&self.pipeline);
            gl.apply_uniforms(UniformsSource::table(&screen_size));
            let mut draw = |records: &[Sprite], quads: usize, instances: usize| {
                gl.buffer_update(self.bindings.vertex_buffers[1], BufferSource::slice(records));
                gl.apply_bindings(&self.bindings);
                gl.draw(0, 6 * quads as i32, instances as i32);
            };
            if self.has_instancing {
                sprites.chunks(BATCH_SIZE).for_each(|batch| draw(batch, 1, batch.len()));
            } else {
                for batch in sprites.chunks(MAX_QUADS) {
                    let corners: Vec<_> = batch.iter().flat_map(|&sprite| [sprite; 4]).collect();
                    draw(&corners, batch.len(), 1);
                }
            }
            gl.end_render_pass();
        });
    }
}

fn new_pipeline(gl: &mut dyn RenderingBackend, step_func: VertexStep) -> Result<Pipeline> {
    let (vertex, fragment) = (include_str!("sprite.vert"), include_str!("sprite.frag"));
    let uniforms = vec![UniformDesc::new("screen", UniformType::Float2)];
    let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms } };
    let shader = gl.new_shader(ShaderSource::Glsl { vertex, fragment }, meta)?;

    let sprites = BufferLayout { step_func, ..Default::default() };
    let attributes = [
        VertexAttribute::with_buffer("corner", VertexFormat::Float2, 0),
        VertexAttribute::with_buffer("pose", VertexFormat::Float4, 1),
        VertexAttribute::with_buffer("shape", VertexFormat::Float4, 1),
        VertexAttribute::with_buffer("fill", VertexFormat::Byte4, 1),
        VertexAttribute::with_buffer("rim", VertexFormat::Byte4, 1),
        VertexAttribute::with_buffer("style", VertexFormat::Float1, 1),
    ];
    let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
    let params = PipelineParams { color_blend, ..Default::default() };
    Ok(gl.new_pipeline(&[BufferLayout::default(), sprites], &attributes, shader, params))
}

/// Calls `work` with the miniquad backend, since macroquad has no instancing of its own.
#[expect(unsafe_code)]
fn with_backend<T>(work: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: this borrows macroquad's global context. No `work` in this file calls macroquad, so
    // it is the only borrow while it lasts.
    let mut context = unsafe { get_internal_gl() };
    context.flush();
    work(context.quad_context)
}
