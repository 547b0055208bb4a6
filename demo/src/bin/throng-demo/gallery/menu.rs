//! The list of scenes: a column for each group, and the way back to the game.

use macroquad::input::{KeyCode, MouseButton};
use physics::{Aabb, Vec2};
use throng_scenes::Exhibit;

use crate::camera::screen;
use crate::controls::events::Event;
use crate::draw::hud::Hud;
use crate::draw::palette;
use crate::draw::sprites::{Sprite, SpritePainter};

/// In pixels.
const CELL: Vec2 = Vec2::new(180.0, 25.0);
const TEXT_INSET: Vec2 = Vec2::new(12.0, 17.0);
const PADDING: f32 = 16.0;
/// A longer group goes on in the next column.
const MAX_ROWS: usize = 14;

/// What the user picked in the menu.
#[derive(Clone, Copy)]
pub enum Choice {
    /// Return to whatever was showing before the menu.
    Close,
    Game,
    Exhibit(Exhibit),
}

struct Item {
    /// None for the game.
    exhibit: Option<Exhibit>,
    column: usize,
    /// Row 0 holds the headings.
    row: usize,
}

impl Item {
    fn group(&self) -> &'static str {
        self.exhibit.map_or("Game", |exhibit| exhibit.group)
    }

    fn choice(&self) -> Choice {
        self.exhibit.map_or(Choice::Game, Choice::Exhibit)
    }
}

pub struct Menu {
    items: Vec<Item>,
    selected: usize,
    /// Whether the pointer is on the selected item.
    is_pointed_at: bool,
}

impl Menu {
    /// Opens the menu with `current` selected, or the game for `None`.
    pub fn new(current: Option<Exhibit>) -> Self {
        let mut items = vec![Item { exhibit: None, column: 0, row: 1 }];
        for exhibit in Exhibit::all() {
            let last = &items[items.len() - 1];
            let fits = last.group() == exhibit.group && last.row < MAX_ROWS;
            let (column, row) =
                if fits { (last.column, last.row + 1) } else { (last.column + 1, 1) };
            items.push(Item { exhibit: Some(exhibit), column, row });
        }
        let name = |exhibit: Option<Exhibit>| exhibit.map(|it| it.name);
        let selected = items.iter().position(|item| name(item.exhibit) == name(current));
        Self { items, selected: selected.unwrap_or(0), is_pointed_at: false }
    }

    pub fn handle(&mut self, event: &Event) -> Option<Choice> {
        let (count, item) = (self.items.len(), &self.items[self.selected]);
        match *event {
            Event::Pointer(pixel) => {
                let is_under = |it: &Item| self.cell(it.column, it.row).contains_point(pixel);
                let found = self.items.iter().position(is_under);
                (self.selected, self.is_pointed_at) =
                    (found.unwrap_or(self.selected), found.is_some());
            }
            Event::Press(MouseButton::Left) if self.is_pointed_at => return Some(item.choice()),
            Event::KeyDown(key, _) => match key {
                KeyCode::Enter | KeyCode::KpEnter => return Some(item.choice()),
                KeyCode::Tab | KeyCode::Escape => return Some(Choice::Close),
                KeyCode::Down => self.selected = (self.selected + 1) % count,
                KeyCode::Up => self.selected = (self.selected + count - 1) % count,
                KeyCode::Right => self.select_near(item.column + 1, item.row),
                KeyCode::Left => self.select_near(item.column.saturating_sub(1), item.row),
                _ => {}
            },
            _ => {}
        }
        None
    }

    pub fn paint(&self, painter: &SpritePainter, hud: &Hud) {
        let selected = &self.items[self.selected];
        let highlight = palette::with_opacity(palette::SELECTED, 50);
        painter.paint(&[
            Sprite::rectangle(screen(), palette::with_opacity(palette::BACKDROP, 200)),
            Sprite::rectangle(self.bounds().expanded(PADDING), palette::PANEL).rounded(9.0),
            Sprite::rectangle(self.cell(selected.column, selected.row), highlight).rounded(5.0),
        ]);
        let write = |text: &str, column, row, color| {
            hud.text(text, self.cell(column, row).min + TEXT_INSET, color);
        };
        for item in &self.items {
            write(
                item.exhibit.map_or("battle", |it| it.name),
                item.column,
                item.row,
                palette::TEXT,
            );
            if item.row == 1 {
                write(item.group(), item.column, 0, palette::SELECTED);
            }
        }
        let summary = selected.exhibit.map_or("Back to the game".into(), |it| it.summary());
        write(&summary, 0, MAX_ROWS + 1, palette::TEXT);
        write(
            "Click, or use the arrows and Enter. Tab closes.",
            0,
            MAX_ROWS + 2,
            palette::FAINT_TEXT,
        );
    }

    fn select_near(&mut self, column: usize, row: usize) {
        let found = self.items.iter().rposition(|item| item.column == column && item.row <= row);
        self.selected = found.unwrap_or(self.selected);
    }

    /// The grid, with its headings and two lines of notes, in the middle of the window.
    fn bounds(&self) -> Aabb {
        let columns = self.items[self.items.len() - 1].column + 1;
        let size = CELL * Vec2::new(columns as f32, (MAX_ROWS + 3) as f32);
        let corner = (screen().center() - 0.5 * size).round().max(Vec2::ZERO);
        Aabb::new(corner, corner + size)
    }

    fn cell(&self, column: usize, row: usize) -> Aabb {
        let corner = self.bounds().min + CELL * Vec2::new(column as f32, row as f32);
        Aabb::new(corner, corner + CELL)
    }
}
