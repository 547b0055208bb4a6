//! The chart of a tick's time against the number of units, on logarithmic axes.

use anyhow::Result;
use plotters::prelude::*;
use throng_benches::Engine;
use throng_scenes::TIME_STEP;

use crate::comparison::Comparison;
use crate::table::count;

const FONT: &str = "sans-serif";
const FOREGROUND: RGBColor = RGBColor(60, 60, 60);
const GRID: RGBColor = RGBColor(225, 225, 225);

/// Draws the comparisons, which are in order of size, as SVG.
pub fn draw(comparisons: &[Comparison], engines: &[Engine], caption: &str) -> Result<String> {
    let series = |engine| {
        comparisons.iter().filter_map(move |comparison| {
            Some((
                comparison.units as f64,
                1e3 * comparison.measurement(engine)?.timing.tick().as_secs_f64(),
            ))
        })
    };
    let frame = 1e3 * f64::from(TIME_STEP);
    let points = engines.iter().flat_map(|&engine| series(engine));
    let (fewest, most) = bounds(comparisons.iter().map(|comparison| comparison.units as f64));
    let (fastest, slowest) = bounds(points.map(|(_, time)| time).chain([frame]));
    let (left, right) = (fewest / 1.25, most * 1.5);

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (760, 460)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(caption, (FONT, 19).into_font().color(&FOREGROUND))
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(60)
        .build_cartesian_2d(
            (left..right).log_scale(),
            (fastest / 1.5..slowest * 2.0).log_scale(),
        )?;
    chart
        .configure_mesh()
        .x_desc("Units")
        .y_desc("Milliseconds per tick")
        .x_label_formatter(&|&units| count(units.round() as usize))
        .y_label_formatter(&|&time| (time as f32).to_string())
        .label_style((FONT, 16).into_font().color(&FOREGROUND))
        .axis_style(FOREGROUND)
        .bold_line_style(GRID)
        .light_line_style(TRANSPARENT)
        .draw()?;

    chart.draw_series(DashedLineSeries::new(
        [(left, frame), (right, frame)],
        5,
        5,
        FOREGROUND.into(),
    ))?;
    let note = Text::new("60 ticks a second", (8, -17), (FONT, 15).into_font().color(&FOREGROUND));
    chart.draw_series([EmptyElement::at((left, frame)) + note])?;
    for &engine in engines {
        let style = color(engine).filled().stroke_width(2);
        chart
            .draw_series(LineSeries::new(series(engine), style).point_size(3))?
            .label(engine.title())
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .label_font((FONT, 17).into_font().color(&FOREGROUND))
        .background_style(WHITE)
        .border_style(GRID)
        .draw()?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}

fn bounds(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, 0.0), |(least, most), it| (least.min(it), most.max(it)))
}

/// From Okabe and Ito's palette, which the colour-blind can tell apart.
fn color(engine: Engine) -> RGBColor {
    match engine {
        Engine::Throng => RGBColor(0, 114, 178),
        Engine::ThrongGeneral => RGBColor(86, 180, 233),
        Engine::Box2d => RGBColor(213, 94, 0),
        Engine::Rapier => RGBColor(0, 158, 115),
    }
}
