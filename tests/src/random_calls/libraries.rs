//! The rules of the engine's random sequences, applied to the libraries beside it.

use std::error::Error;

use super::generator::Generator;
use super::{CALLS_PER_SEQUENCE, for_each_seed};

/// A call's result as text, which must be equal for two games in the same state.
pub type Answer = Result<String, Box<dyn Error>>;

/// A game that is built on one of the libraries.
pub trait Game: Clone {
    fn new(generator: &mut Generator) -> Self;

    /// Makes one random call.
    fn call(&mut self, generator: &mut Generator) -> Answer;

    /// Validates the game, and gives the hashes of all its parts.
    fn hashes(&self) -> Vec<u64>;

    /// Makes this a copy of `original`, in any of the ways that the library offers.
    fn renew(&mut self, original: &Self, generator: &mut Generator);
}

pub fn play_sequences<G: Game>(default_seeds: impl Iterator<Item = u64>) {
    for_each_seed(default_seeds, |seed| {
        let mut generator = Generator::for_sequence(seed);
        let mut game = G::new(&mut generator);
        let (mut twin, mut hashes) = (game.clone(), game.hashes());
        for call in 0..CALLS_PER_SEQUENCE {
            generator.gave_invalid = false;
            let twin_answer = twin.call(&mut generator.clone()).map_err(|it| it.to_string());
            let answer = game.call(&mut generator).map_err(|it| it.to_string());
            let before = std::mem::replace(&mut hashes, game.hashes());
            match &answer {
                Ok(_) => assert!(!generator.gave_invalid, "call {call} accepted a bad value"),
                Err(error) => assert_eq!(before, hashes, "call {call}: {error}, yet it had effect"),
            }
            assert_eq!(answer, twin_answer, "call {call}: the twin answers otherwise");
            assert_eq!(hashes, twin.hashes(), "call {call}: the twin has drifted");
            if generator.one_in(20) {
                twin.renew(&game, &mut generator);
            }
        }
    });
}
