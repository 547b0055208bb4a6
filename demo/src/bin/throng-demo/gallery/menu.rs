//! The list of scenes, by group, and the way back to the game.

use egui::{Context, Ui};
use throng_scenes::Exhibit;

/// In pixels.
const CELL: egui::Vec2 = egui::vec2(136.0, 20.0);
const MAX_COLUMNS: f32 = 6.0;

/// What the user picked in the menu.
#[derive(Clone, Copy)]
pub enum Choice {
    /// Return to whatever was showing before the menu.
    Close,
    Game,
    Exhibit(Exhibit),
}

#[derive(Default)]
pub struct Menu {
    /// About the scene that is pointed at, or why the chosen one did not start.
    note: String,
    focused: Option<egui::Id>,
}

impl Menu {
    /// Says why the chosen scene did not start.
    pub fn show_error(&mut self, error: String) {
        self.note = error;
    }

    pub fn show(&mut self, context: &Context, current: Option<Exhibit>) -> Option<Choice> {
        let window = context.content_rect().size();
        let columns = ((window.x - 60.0) / (CELL.x + 8.0)).floor().clamp(1.0, MAX_COLUMNS);
        let modal = egui::Modal::new("menu".into()).show(context, |ui| {
            ui.set_width(columns * (CELL.x + 8.0) + 10.0);
            let height = window.y - 80.0;
            let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            let choice = list.show(ui, |ui| self.list(ui, columns as usize, current)).inner;
            ui.separator();
            ui.add(egui::Label::new(&self.note).truncate());
            ui.weak("Click, or use the arrows and Enter. Tab closes.");
            choice
        });
        modal.inner.or(modal.backdrop_response.clicked().then_some(Choice::Close))
    }

    fn list(&mut self, ui: &mut Ui, columns: usize, current: Option<Exhibit>) -> Option<Choice> {
        let mut choice = self.item(ui, "Back to the game", Choice::Game, current.is_none());
        let exhibits: Vec<_> = Exhibit::all().collect();
        for group in exhibits.chunk_by(|a, b| a.group == b.group) {
            ui.add_space(2.0);
            ui.weak(group[0].group);
            for row in group.chunks(columns) {
                ui.horizontal(|ui| {
                    for &exhibit in row {
                        let is_current = current.is_some_and(|it| it.name == exhibit.name);
                        choice = self
                            .item(ui, exhibit.name, Choice::Exhibit(exhibit), is_current)
                            .or(choice);
                    }
                });
            }
        }
        choice
    }

    fn item(
        &mut self,
        ui: &mut Ui,
        text: &str,
        choice: Choice,
        is_current: bool,
    ) -> Option<Choice> {
        let button = ui.add(egui::Button::new(text).min_size(CELL).selected(is_current));
        let is_pointed_at =
            button.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        if is_pointed_at || (is_current && ui.memory(|memory| memory.focused().is_none())) {
            button.request_focus();
        }
        if button.has_focus() && self.focused.replace(button.id) != Some(button.id) {
            if !is_pointed_at {
                button.scroll_to_me(None);
            }
            self.note = match choice {
                Choice::Exhibit(exhibit) => exhibit.summary(),
                _ => "Two armies fight over boxes".into(),
            };
        }
        button.clicked().then_some(choice)
    }
}
