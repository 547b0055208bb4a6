//! A WebAssembly module in the page of `demo/web`.

use std::path::Path;
use std::time::Duration;

use clap::Parser;
use macroquad::window::Conf;
use physics::Vec2;
use throng_demo::Replay;

use super::DroppedFile;
use crate::Result;

/// Messages to and from `page.js`, each a topic and bytes.
#[expect(unsafe_code)]
mod page {
    #[link(wasm_import_module = "env")]
    unsafe extern "C" {
        pub safe fn page_now_ms() -> f64;
        fn page_send(topic: *const u8, topic_len: usize, bytes: *const u8, len: usize);
        /// The length of the message that waits on a topic, or −1.
        fn page_peek(topic: *const u8, topic_len: usize) -> isize;
        /// Moves that message to `buffer`.
        fn page_take(topic: *const u8, topic_len: usize, buffer: *mut u8, len: usize);
    }

    pub fn send(topic: &str, bytes: &[u8]) {
        // SAFETY: the page only copies the two slices, before it returns.
        unsafe { page_send(topic.as_ptr(), topic.len(), bytes.as_ptr(), bytes.len()) }
    }

    pub fn take(topic: &str) -> Option<Vec<u8>> {
        // SAFETY: the page only reads the topic.
        let len = usize::try_from(unsafe { page_peek(topic.as_ptr(), topic.len()) }).ok()?;
        let mut buffer = vec![0; len];
        // SAFETY: the page reads the topic, and writes at most `len` bytes.
        unsafe { page_take(topic.as_ptr(), topic.len(), buffer.as_mut_ptr(), len) };
        Some(buffer)
    }
}

fn take_text(topic: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&page::take(topic)?).into())
}

/// The flags that the page has made of its URL's query.
pub fn arguments<Args: Parser>() -> Result<Args> {
    let flags = take_text("arguments").unwrap_or_default();
    Args::try_parse_from(flags.split('\0')).map_err(|error| {
        // The first paragraph names the fault, and the rest is about the command line.
        let text = error.to_string().replace("'--", "'");
        let fault = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        format!("the address is not valid: {fault}").into()
    })
}

/// The page sizes its own canvas.
pub fn display_size() -> Option<Vec2> {
    None
}

/// Returns at once. The page then runs `playing`, a frame at a time.
pub fn open_window(conf: Conf, playing: impl Future<Output = Result> + 'static) -> Option<Result> {
    macroquad::Window::from_config(conf, async {
        std::panic::set_hook(Box::new(|panic| show_error(&panic.to_string())));
        playing.await.unwrap_or_else(|error| show_error(&error.to_string()));
    });
    Some(Ok(()))
}

pub fn print(text: &str) -> Result {
    page::send("report", text.as_bytes());
    Ok(())
}

pub fn show_error(message: &str) {
    page::send("error", message.as_bytes());
}

pub fn count_with_progress(count: u64) -> impl Iterator<Item = u64> {
    0..count
}

/// Stands in for the standard library's, which panics in a page.
#[derive(Clone, Copy)]
pub struct Instant {
    ms: f64,
}

impl Instant {
    pub fn now() -> Self {
        Self { ms: page::page_now_ms() }
    }

    pub fn elapsed(self) -> Duration {
        Duration::from_secs_f64(1e-3 * (Self::now().ms - self.ms).max(0.0))
    }
}

pub fn check_replay_destination(_: &Path) -> Result {
    Ok(())
}

/// The page offers it as a download.
pub fn save_replay(replay: &Replay, _: &Path) -> Result {
    page::send("replay", &replay.to_bytes());
    Ok(())
}

pub fn take_dropped_file() -> Option<DroppedFile> {
    Some(DroppedFile { name: take_text("file name")?, bytes: page::take("file")? })
}
