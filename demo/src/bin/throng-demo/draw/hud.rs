//! The panels of text.

use macroquad::time::get_time;
use physics::{Aabb, Vec2};
use throng_demo::actors::Cargo;
use throng_demo::{MATCH_TICKS, TIME_STEP, Team};

use super::palette;
use super::picture::{Label, Picture};
use super::sprites::{Sprite, SpritePainter};
use super::text::{FONT_SIZE, TextPainter, size_of};
use crate::Result;
use crate::controls::{Controls, HELP, Targeting};
use crate::report::{NO_CARGO, Stopwatch, outcome_text, reason_text};
use crate::session::{Mode, Session, Standing};

// In pixels.
const MARGIN: f32 = 13.0;
const BANNER_FONT_SIZE: f32 = 40.0;
/// A narrower window has no room for the statistics, or for the hints beside a caption.
const WIDE_WINDOW: f32 = 1020.0;

/// The sizes of the labels on boxes. Each size in use takes room in the font's atlas.
const LABEL_FONT_SIZES: [f32; 5] = [48.0, 32.0, 22.0, 16.0, FONT_SIZE];

/// How long the opening caption stays.
const CAPTION_TICKS: u64 = 900;
/// How long the notice that the autopilot is off stays.
const NOTICE_SECONDS: f64 = 6.0;

const HINTS: [(&str, &str); 6] = [
    ("Drag", "select"),
    ("Right click", "go, hit, carry"),
    ("A, click", "attack-move"),
    ("P", "push a box"),
    ("Tab", "gallery"),
    ("F1", "all keys"),
];

pub struct Hud {
    text: TextPainter,
}

impl Hud {
    pub fn new() -> Result<Self> {
        Ok(Self { text: TextPainter::new()? })
    }

    pub fn paint(
        &self,
        painter: &SpritePainter,
        session: &Session,
        controls: &Controls,
        picture: &Picture,
    ) {
        let area = controls.camera.viewport.expanded(-MARGIN);
        let is_wide = controls.camera.viewport.size().x >= WIDE_WINDOW;
        if is_wide {
            self.text.panel(painter, area, Vec2::ZERO, &statistics(session, picture));
        }
        self.text.panel(painter, area, Vec2::X, &status(session, controls, picture));
        self.scoreboard(painter, area, is_wide, session);
        if controls.show_help {
            return self.text.panel(painter, area, Vec2::splat(0.5), &HELP);
        }
        let shows_summary = controls.shows_summary(session);
        if shows_summary {
            self.summary(painter, area, session);
        }
        let caption: Vec<_> = caption(session, controls).into_iter().map(|it| ("", it)).collect();
        if !caption.is_empty() {
            self.text.panel(
                painter,
                area,
                Vec2::new(if is_wide { 0.5 } else { 1.0 }, 1.0),
                &caption,
            );
        }
        if is_wide || caption.is_empty() && !shows_summary {
            self.text.panel(painter, area, Vec2::ONE, &HINTS);
        }
    }

    /// Draws each label in the largest font size that fits its box. If none does, the label gets a
    /// badge of the box's colour, unless that would cover another.
    pub fn paint_labels(&self, painter: &SpritePainter, labels: &[Label]) {
        let (mut badges, mut shown) = (Vec::<Aabb>::new(), Vec::new());
        for label in labels {
            // The diagonal counts, as the box may be at any angle.
            let width = |size| label_size(label, size).length().max(1.5 * size);
            let fitting =
                LABEL_FONT_SIZES.into_iter().find(|&size| width(size) < 0.95 * label.max_width);
            if fitting.is_none() {
                let half_size = 0.5 * label_size(label, FONT_SIZE) + 3.5;
                let badge = Aabb::new(label.at - half_size, label.at + half_size);
                if badges.iter().any(|other| other.overlaps(badge)) {
                    continue;
                }
                badges.push(badge);
            }
            shown.push((label, fitting.unwrap_or(FONT_SIZE)));
        }
        let sprite = |&badge| {
            Sprite::rectangle(badge, palette::CARGO).rounded(3.0).rim(1.0, palette::CARGO_RIM)
        };
        painter.paint(&badges.iter().map(sprite).collect::<Vec<_>>());
        for (Label { lines, at, .. }, size) in shown {
            for (row, (text, color)) in lines.iter().enumerate() {
                let down = row as f32 - 0.5 * (lines.len() - 1) as f32;
                // Drawing the text twice with a small offset makes it bold.
                for shift in [-0.025, 0.025] {
                    self.text.centered(text, *at + Vec2::new(shift, down) * size, size, *color);
                }
            }
        }
    }

    /// A bar that each team fills from its end. The first past the middle wins.
    fn scoreboard(&self, painter: &SpritePainter, area: Aabb, is_wide: bool, session: &Session) {
        let (game, half) = (&session.game, Vec2::new(if is_wide { 150.0 } else { 100.0 }, 5.0));
        let half_panel = Vec2::new(half.x + 56.0, 27.0);
        let x = if is_wide { area.center().x } else { area.min.x + half_panel.x };
        let top = Vec2::new(x, area.min.y).round();
        let middle = top + Vec2::Y * 37.0;
        let mut sprites = vec![
            Sprite::new(top + half_panel.with_x(0.0), half_panel, palette::PANEL).rounded(7.0),
            Sprite::new(middle, half, palette::with_opacity(palette::TEXT, 40)),
        ];
        let sides = || Team::ALL.into_iter().zip([-1.0, 1.0]).zip(game.scores());
        for ((team, side), score) in sides() {
            let half_length = half.x * score as f32 / game.total_cargo().max(1) as f32;
            let center = middle + Vec2::X * side * (half.x - half_length);
            sprites.push(Sprite::new(center, half.with_x(half_length), palette::team(team)));
            let badge = top + Vec2::new(side * (half.x + 28.0), half_panel.y);
            sprites
                .push(Sprite::new(badge, Vec2::new(21.0, 19.0), palette::team(team)).rounded(5.0));
        }
        sprites.push(Sprite::new(middle, Vec2::new(1.0, half.y + 3.0), palette::TEXT));
        painter.paint(&sprites);

        let title = match game.outcome().zip(session.result) {
            None => "Bring more cargo home".into(),
            Some((outcome, Standing { totals: [blue, red], .. })) => {
                format!("{}, {blue} : {red}", outcome_text(outcome))
            }
        };
        self.text.centered(&title, top + Vec2::Y * 17.0, FONT_SIZE, palette::FAINT_TEXT);
        for ((_, side), score) in sides() {
            let badge = top + Vec2::new(side * (half.x + 28.0), half_panel.y);
            self.text.centered(&score.to_string(), badge, 16.0, palette::TEXT);
        }
    }

    /// A banner with the outcome, over a panel with the reason and the figures.
    fn summary(&self, painter: &SpritePainter, area: Aabb, session: &Session) {
        let (Some(outcome), Some(rows)) = (session.game.outcome(), summary_rows(session)) else {
            return;
        };
        let banner = Vec2::new(area.center().x, area.min.y + 158.0).round();
        painter.paint(&[Sprite::new(banner, Vec2::new(150.0, 38.0), palette::PANEL).rounded(7.0)]);
        self.text.centered(outcome_text(outcome), banner, BANNER_FONT_SIZE, palette::TEXT);
        let below_banner = Aabb::new(area.min.with_y(banner.y + 45.0), area.max);
        self.text.panel(painter, below_banner, Vec2::new(0.5, 0.0), &rows);
    }
}

/// The box round a label, whose lines are `font_size` apart.
fn label_size(Label { lines, .. }: &Label, font_size: f32) -> Vec2 {
    let line = lines.iter().map(|(text, _)| size_of(text, font_size)).fold(Vec2::ZERO, Vec2::max);
    line + Vec2::Y * font_size * (lines.len() - 1) as f32
}

/// Who the player is and what the numbers mean, at the start; and then that the autopilot is off.
/// A line has at most 56 characters, to fit beside the minimap.
fn caption(session: &Session, controls: &Controls) -> Vec<&'static str> {
    match controls.targeting {
        Some(Targeting::BoxToPush) => return vec!["Click the box to push."],
        Some(Targeting::PushGoal(_)) => return vec!["Click the place to push it to."],
        _ => {}
    }
    if controls.took_over_at.is_some_and(|time| get_time() - time < NOTICE_SECONDS) {
        return vec!["The autopilot is off. Blue now takes only your orders."];
    }
    let [role, advice] = match session.mode() {
        _ if session.game.ticks() >= CAPTION_TICKS => return Vec::new(),
        Mode::Autopilot => [
            "You are blue. Bring more cargo home than red.",
            "The computer plays for you until your first order.",
        ],
        Mode::Sandbox => {
            ["You command both armies.", "Select units, and right-click a box to carry it home."]
        }
        Mode::Replay { .. } => ["This is a replay.", "The side that brings more cargo home wins."],
        Mode::Player => return Vec::new(),
    };
    if session.game.total_cargo() == 0 {
        return vec![NO_CARGO, advice];
    }
    let numbers = "A box's number is the soldiers it needs, and its score.";
    vec![role, numbers, "8/6 means that its carriers are as strong as 8.", advice]
}

/// Why the match ended and how it stood then, once it has.
fn summary_rows(Session { game, result, .. }: &Session) -> Option<Vec<(&'static str, String)>> {
    let Standing { scores, totals, armies: [blue_army, red_army] } = (*result)?;
    let both = |[blue, red]: [u32; 2]| format!("blue {blue}, red {red}");
    let mut rows = vec![
        ("Why", reason_text(game)?.into()),
        ("Cargo home", format!("{}, of {}", both(scores), game.total_cargo())),
    ];
    if totals != scores {
        let tie = if totals[0] == totals[1] { "; the survivors win a tie" } else { "" };
        rows.push(("Cargo left", both([0, 1].map(|team| totals[team] - scores[team]))));
        rows.push(("Total", both(totals) + tie));
    }
    rows.extend([
        ("Survivors", format!("blue {blue_army}, red {red_army}")),
        ("Esc", "close this and play on".into()),
        ("R", "play again".into()),
    ]);
    Some(rows)
}

fn statistics(session: &Session, picture: &Picture) -> [(&'static str, String); 10] {
    let Session { game, timings, .. } = session;
    let (entities, world) = (game.entities(), game.physics());
    let counters = world.counters();
    // A fixed width keeps the panel from resizing as the numbers change.
    let count = |count: usize| format!("{count:>9}");
    let time = |watch: &Stopwatch| format!("{:>6.2} ms", watch.recent_ms());
    [
        ("Units", count(picture.armies.iter().sum())),
        ("Boxes", count(entities.query::<&Cargo>().iter().len())),
        ("Awake bodies", count(counters.awake_bodies)),
        ("Busy actors", count(game.busy_actor_count())),
        ("Contacts", count(counters.contacts + counters.disc_pairs)),
        ("Physics step", time(&timings.physics)),
        ("Game update", time(&timings.update)),
        ("Frame set-up", time(&timings.frame)),
        ("Workers", count(world.workers())),
        ("SIMD", format!("{:>9}", world.simd_level().to_string())),
    ]
}

fn status(
    session: &Session,
    controls: &Controls,
    picture: &Picture,
) -> [(&'static str, String); 5] {
    let (clock, [blue, red]) = (&controls.clock, picture.armies);
    let seconds =
        (MATCH_TICKS.saturating_sub(session.game.ticks()) as f32 * TIME_STEP).round() as u32;
    let mode = match session.mode() {
        Mode::Autopilot => "autopilot".into(),
        Mode::Player => "you play blue".into(),
        Mode::Sandbox => "sandbox".into(),
        Mode::Replay { diverged_at: None } => "replay".into(),
        Mode::Replay { diverged_at: Some(tick) } => format!("differs from tick {tick}"),
    };
    [
        ("Mode", mode),
        ("Time left", format!("{}:{:02}", seconds / 60, seconds % 60)),
        ("Speed", if clock.paused { "paused".into() } else { format!("{}×", clock.speed()) }),
        ("Armies", format!("{blue} : {red}")),
        ("Selected", picture.selected.to_string()),
    ]
    .map(|(label, value)| (label, format!("{value:>13}")))
}
