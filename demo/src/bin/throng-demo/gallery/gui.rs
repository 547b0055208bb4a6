//! Runs `egui` on the window's events, and draws its meshes with macroquad.
//!
//! The crate `egui-macroquad` reads the input and the scale by itself, and in a browser needs two
//! more scripts.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::epaint::{ImageDelta, Primitive};
use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, Key, Modifiers, Pos2, Rect};
use macroquad::input::{KeyCode, MouseButton};
use macroquad::material::{
    Material, MaterialParams, gl_use_default_material, gl_use_material, load_material,
};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, Equation, PipelineParams, ShaderSource, UniformDesc,
    UniformType,
};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::{Image, Texture2D};
use macroquad::time::get_time;
use physics::{Aabb, Vec2};

use crate::Result;
use crate::controls::events::Event;
use crate::draw::palette::{self, Rgba};
use crate::screen::{scale, screen};

/// Whole triangles, within macroquad's limit for a draw call.
const INDICES_PER_DRAW: usize = 4800;
/// In pixels.
const SCROLL_PER_NOTCH: f32 = 50.0;

pub struct Gui {
    context: Context,
    material: Material,
    textures: BTreeMap<egui::TextureId, Texture2D>,
    events: Vec<egui::Event>,
    pointer: Pos2,
    output: egui::FullOutput,
    /// The part of the window that the panels left free in the last frame.
    free_area: Rect,
}

impl Gui {
    pub fn new() -> Result<Self> {
        let (vertex, fragment) = (include_str!("gui.vert"), include_str!("gui.frag"));
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
        let params = MaterialParams {
            pipeline_params: PipelineParams { color_blend, ..Default::default() },
            uniforms: vec![UniformDesc::new("clip", UniformType::Float4)],
            textures: Vec::new(),
        };
        Ok(Self {
            context: themed_context(),
            material: load_material(ShaderSource::Glsl { vertex, fragment }, params)?,
            textures: BTreeMap::new(),
            events: Vec::new(),
            pointer: Pos2::ZERO,
            output: Default::default(),
            free_area: Rect::EVERYTHING,
        })
    }

    /// Whether a widget is taking the keys, as while a number is typed.
    pub fn has_keyboard(&self) -> bool {
        self.context.wants_keyboard_input()
    }

    pub fn covers_pointer(&self) -> bool {
        let layer = self.context.layer_id_at(self.pointer);
        !self.free_area.contains(self.pointer)
            || layer.is_some_and(|it| it.order != egui::Order::Background)
    }

    pub fn push(&mut self, event: Event) {
        let (pos, modifiers) = (self.pointer, Modifiers::NONE);
        let button = egui::PointerButton::Primary;
        let click = |pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        let key = |code, pressed, modifiers| {
            let key = key_of(code)?;
            Some(egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
        };
        self.events.extend(match event {
            Event::Pointer(pixel) => {
                self.pointer = position(pixel);
                Some(egui::Event::PointerMoved(self.pointer))
            }
            Event::Press(MouseButton::Left) => Some(click(true)),
            Event::Release(MouseButton::Left | MouseButton::Unknown) | Event::FocusLost => {
                Some(click(false))
            }
            Event::Wheel(notches) => {
                let (unit, delta) =
                    (egui::MouseWheelUnit::Point, egui::vec2(0.0, SCROLL_PER_NOTCH * notches));
                Some(egui::Event::MouseWheel { unit, delta, modifiers })
            }
            Event::KeyDown(code, held) => {
                let (shift, command) = (held.shift, held.ctrl || held.logo);
                key(code, true, Modifiers { shift, command, ..modifiers })
            }
            Event::KeyUp(code) => key(code, false, modifiers),
            Event::Character(it) => (!it.is_control()).then(|| egui::Event::Text(it.into())),
            Event::Press(_) | Event::Release(_) => None,
        });
    }

    /// Lays out a frame with the events that were pushed. `layout` may be called more than once.
    pub fn run(&mut self, mut layout: impl FnMut(&Context)) {
        let mut input = egui::RawInput {
            screen_rect: Some(rectangle(screen())),
            time: Some(get_time()),
            events: std::mem::take(&mut self.events),
            ..Default::default()
        };
        let viewport = input.viewports.entry(input.viewport_id).or_default();
        viewport.native_pixels_per_point = Some(scale());
        self.output = self.context.run(input, |context| {
            layout(context);
            self.free_area = context.available_rect();
        });
    }

    /// Draws the frame that was laid out.
    pub fn paint(&mut self) {
        let output = std::mem::take(&mut self.output);
        for (id, delta) in &output.textures_delta.set {
            self.update_texture(*id, delta);
        }
        gl_use_material(&self.material);
        for piece in self.context.tessellate(output.shapes, output.pixels_per_point) {
            let (Primitive::Mesh(mesh), Rect { min, max }) = (piece.primitive, piece.clip_rect)
            else {
                continue;
            };
            self.material.set_uniform("clip", [min.x, min.y, max.x, max.y]);
            let vertex = |&index: &u32| {
                let egui::epaint::Vertex { pos, uv, color } = mesh.vertices[index as usize];
                Vertex::new(pos.x, pos.y, 0.0, uv.x, uv.y, color.to_array().into())
            };
            for indices in mesh.indices.chunks(INDICES_PER_DRAW) {
                draw_mesh(&Mesh {
                    vertices: indices.iter().map(vertex).collect(),
                    indices: (0..indices.len() as u16).collect(),
                    texture: self.textures.get(&mesh.texture_id).cloned(),
                });
            }
        }
        gl_use_default_material();
        self.textures.retain(|id, _| !output.textures_delta.free.contains(id));
    }

    fn update_texture(&mut self, id: egui::TextureId, delta: &ImageDelta) {
        let egui::ImageData::Color(image) = &delta.image;
        let [width, height] = image.size.map(|side| side as u16);
        let bytes = image.pixels.iter().flat_map(Color32::to_array).collect();
        let image = Image { bytes, width, height };
        match (delta.pos, self.textures.get(&id)) {
            (Some([x, y]), Some(texture)) => {
                texture.update_part(&image, x as i32, y as i32, width.into(), height.into());
            }
            _ => drop(self.textures.insert(id, Texture2D::from_image(&image))),
        }
    }
}

fn themed_context() -> Context {
    let mut fonts = FontDefinitions::empty();
    for (family, bytes) in [
        (FontFamily::Proportional, epaint_default_fonts::UBUNTU_LIGHT),
        (FontFamily::Monospace, epaint_default_fonts::HACK_REGULAR),
    ] {
        fonts.font_data.insert(family.to_string(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family.clone(), vec![family.to_string()]);
    }
    let context = Context::default();
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        let (visuals, panel) = (&mut style.visuals, palette::with_opacity(palette::PANEL, u8::MAX));
        (visuals.panel_fill, visuals.window_fill) = (color(panel), color(panel));
        visuals.widgets.noninteractive.fg_stroke.color = color(palette::TEXT);
        visuals.widgets.inactive.fg_stroke.color = color(palette::TEXT);
        visuals.weak_text_color = Some(color(palette::FAINT_TEXT));
        style.interaction.selectable_labels = false;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.animation_time = 0.0;
    });
    context
}

/// The keys that edit a number or move through the menu.
fn key_of(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::A => Key::A,
        KeyCode::Left => Key::ArrowLeft,
        KeyCode::Right => Key::ArrowRight,
        KeyCode::Up => Key::ArrowUp,
        KeyCode::Down => Key::ArrowDown,
        KeyCode::Enter | KeyCode::KpEnter => Key::Enter,
        KeyCode::Escape => Key::Escape,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        _ => return None,
    })
}

pub fn color([r, g, b, a]: Rgba) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub fn position(pixel: Vec2) -> Pos2 {
    pixel.to_array().into()
}

pub fn rectangle(bounds: Aabb) -> Rect {
    Rect::from_min_max(position(bounds.min), position(bounds.max))
}
