//! About how many tokens a model's tokenizer makes of a text, without its vocabulary.

use super::words::parts;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Space,
    Sign,
    Other,
}

fn class(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' | b'A'..=b'Z' => Class::Letter,
        b'0'..=b'9' => Class::Digit,
        b' ' | b'\t' | b'\n' | b'\r' => Class::Space,
        0x80.. => Class::Other,
        _ => Class::Sign,
    }
}

pub fn estimate(text: &str) -> usize {
    let (mut total, mut start) = (0.0, 0);
    for run in text.as_bytes().chunk_by(|&a, &b| class(a) == class(b)) {
        let length = run.len() as f64;
        total += match class(run[0]) {
            Class::Letter => parts(&text[start..start + run.len()])
                .map(|part| 1.0 + (part.len() as f64 - 7.0).max(0.0) / 5.0)
                .sum(),
            Class::Digit => (length / 3.0).ceil(),
            Class::Space if run == b" " => 0.0,
            Class::Space => 1.0,
            Class::Sign => (length / 2.0).max(0.7),
            Class::Other => length / 2.5,
        };
        start += run.len();
    }
    total.ceil() as usize
}
