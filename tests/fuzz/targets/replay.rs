//! Any bytes are refused, or are a replay that can be written again and, if it is small, played.

#![no_main]

use throng_demo::{Error, Game, Replay};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Replay::from_bytes(bytes));
    // Few changes would get past the checksum, so the input is given a last line that fits it.
    let text = String::from_utf8_lossy(bytes);
    let words: String = text.split_whitespace().flat_map(|word| [word, " "]).collect();
    let sealed = format!("{text}\nend {:08x}\n", crc32fast::hash(words.as_bytes()));
    let Ok(replay) = Replay::from_bytes(sealed.as_bytes()) else { return };

    assert_eq!(Replay::from_bytes(&replay.to_bytes()).as_ref(), Ok(&replay));
    if replay.setup().units <= 50
        && let Ok(mut game) = Game::new(replay.setup())
    {
        for _ in 0..replay.ticks().min(3) {
            // Only the game knows how many boxes there are. The reader checks all else.
            let given = replay.give_orders(&mut game);
            assert!(matches!(given, Ok(()) | Err(Error::UnknownCargo { .. })), "{given:?}");
            game.update().unwrap();
            game.step_physics().unwrap();
            drop(replay.check(&game));
        }
    }
});
