//! Makes keys mean what is printed on them, on any layout.
//!
//! Under X11 a key's code is that of its unshifted symbol. Elsewhere it is that of the key in the
//! same place on a US keyboard.

use macroquad::input::KeyCode;

pub const DIGITS: [KeyCode; 10] = {
    use KeyCode::{Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9};
    [Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9]
};

const LETTERS: [KeyCode; 26] = {
    use KeyCode::{A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z};
    [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z]
};

/// What the keys 0 to 9 type without Shift on the French and Belgian AZERTY layouts.
const AZERTY_DIGITS: [&str; 10] = ["à", "&", "é", "\"", "'", "(", "-§", "è", "_!", "ç"];

#[derive(Default)]
pub struct Keyboard {
    /// Whether the last digit came from an AZERTY layout under X11. Until one has, its 6 cannot be
    /// told from a minus.
    is_azerty: bool,
}

impl Keyboard {
    /// The code that the bindings know a key by, given the character that it typed.
    pub fn symbol(&mut self, key: KeyCode, typed: Option<char>, shift: bool) -> KeyCode {
        if DIGITS.contains(&key) {
            self.is_azerty = false;
            return key;
        }
        let Some(typed) = typed else { return key };
        let is_ambiguous = matches!(typed, '-' | '\'');
        let unshifted = AZERTY_DIGITS.iter().position(|it| !shift && it.contains(typed));
        let digit =
            unshifted.filter(|_| key != KeyCode::KpSubtract && (self.is_azerty || typed != '-'));
        if let Some(digit) = digit {
            self.is_azerty |= !is_ambiguous;
            return DIGITS[digit];
        }
        match typed.to_ascii_lowercase() {
            digit @ '0'..='9' => DIGITS[usize::from(digit as u8 - b'0')],
            letter @ 'a'..='z' => LETTERS[usize::from(letter as u8 - b'a')],
            '+' | '=' => KeyCode::Equal,
            // AZERTY has the bracket where other layouts have the minus.
            '-' | ')' => KeyCode::Minus,
            '.' => KeyCode::Period,
            '?' => KeyCode::Slash,
            _ => key,
        }
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::{A, Apostrophe, Key6, Key7, KpSubtract, Minus, Q, Unknown};

    use super::*;

    #[test]
    fn the_top_row_of_azerty_gives_digits_under_x11() {
        let mut keyboard = Keyboard::default();
        for (typed, digit) in "&é\"'(-è_çà".chars().zip([1, 2, 3, 4, 5, 6, 7, 8, 9, 0]) {
            let key = [('-', Minus), ('\'', Apostrophe)].into_iter().find(|it| it.0 == typed);
            let key = key.map_or(Unknown, |it| it.1);
            assert_eq!(keyboard.symbol(key, Some(typed), false), DIGITS[digit]);
        }
        assert_eq!(keyboard.symbol(KpSubtract, Some('-'), false), Minus);
    }

    #[test]
    fn codes_by_place_follow_the_letters_and_keep_the_digits() {
        let mut keyboard = Keyboard::default();
        assert_eq!(keyboard.symbol(Q, Some('a'), false), A);
        assert_eq!(keyboard.symbol(Key6, Some('-'), false), Key6);
        assert_eq!(keyboard.symbol(A, Some('ф'), false), A);
    }

    #[test]
    fn a_us_keyboard_keeps_its_minus() {
        let mut keyboard = Keyboard::default();
        assert_eq!(keyboard.symbol(Key7, Some('&'), true), Key7);
        keyboard.symbol(Apostrophe, Some('\''), false);
        assert_eq!(keyboard.symbol(Minus, Some('-'), false), Minus);
    }
}
