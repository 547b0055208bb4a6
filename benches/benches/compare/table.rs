//! Markdown tables that also read well in a terminal, printed a row at a time.

use std::time::Duration;

/// The width of a column of names.
const NAME_WIDTH: usize = 20;
/// The least width of a column of figures.
const FIGURE_WIDTH: usize = 7;

pub struct Table {
    /// How many of the first columns hold names, which are aligned left.
    names: usize,
    widths: Vec<usize>,
}

impl Table {
    /// Prints the header of a table.
    pub fn start(names: &[&str], figures: &[impl AsRef<str>]) -> Self {
        let figures = figures.iter().map(AsRef::as_ref);
        let widths = figures.clone().map(|title| title.len().max(FIGURE_WIDTH));
        let widths = names.iter().map(|_| NAME_WIDTH).chain(widths).collect();
        let table = Self { names: names.len(), widths };
        println!();
        table.row(names.iter().copied().chain(figures).map(String::from));
        table.row(table.widths.iter().enumerate().map(|(column, width)| {
            "-".repeat(width - 1) + if column < table.names { "-" } else { ":" }
        }));
        table
    }

    /// Prints a row. Missing cells are empty.
    pub fn row(&self, cells: impl IntoIterator<Item = String>) {
        let mut cells = cells.into_iter();
        for (column, &width) in self.widths.iter().enumerate() {
            let cell = cells.next().unwrap_or_default();
            if column < self.names {
                print!("| {cell:<width$} ")
            } else {
                print!("| {cell:>width$} ")
            }
        }
        println!("|");
    }
}

/// A figure with the given number of decimals, or an empty cell for `None`.
pub fn figure(value: Option<impl Into<f64>>, decimals: usize) -> String {
    value.map(|value| format!("{:.decimals$}", value.into())).unwrap_or_default()
}

pub fn milliseconds(time: Duration) -> String {
    figure(Some(1e3 * time.as_secs_f64()), 3)
}

pub fn megabytes(bytes: Option<u64>) -> String {
    figure(bytes.map(|bytes| 1e-6 * bytes as f64), 1)
}

/// A count with commas between its thousands.
pub fn count(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}
