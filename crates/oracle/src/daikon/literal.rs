//! The values of a trace, each turned into one number, its *key*.

use rustc_hash::FxHashMap;

use super::lines::text;
use crate::engine::Value;

/// About what it takes to keep a name or a text, beside two copies of its bytes.
pub(super) const OVERHEAD: usize = 256;
/// From here on, an `f64` does not tell all whole numbers apart.
pub(super) const EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Flag,
    Number,
    /// A pointer or a hash code. Null is 0.
    Address,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) scalar: Scalar,
    pub(super) is_array: bool,
}

/// The texts and arrays of a trace, each decoded once. Their keys are their places here.
#[derive(Debug, Default)]
pub(super) struct Pool {
    pub(super) entries: Vec<Pooled>,
    /// By the spelling: for each kind of array, and then for texts.
    keys: [FxHashMap<Box<[u8]>, f64>; 5],
    recent: Recent,
    /// Whether any number was too large for its key to be exact.
    pub(super) has_inexact: bool,
    /// About how much memory it takes.
    pub(super) bytes: usize,
}

/// Short values and their keys, each in the slot that its hash names.
#[derive(Debug)]
struct Recent(Box<[(u128, f64); 1 << 12]>);

impl Default for Recent {
    fn default() -> Self {
        Self(vec![(0, 0.0); 1 << 12].try_into().expect("it has that length"))
    }
}

#[derive(Debug)]
pub(super) struct Pooled {
    /// An array with an element that no law could be checked on has only its size.
    pub(super) value: Option<Value>,
    pub(super) size: usize,
}

impl Pool {
    /// The same as [`key`](Self::key), for a value of `len` bytes, at most 15, that `head` begins
    /// with. Most are that short, and are then read with no loop and no branch to miss.
    #[inline(always)]
    pub(super) fn short_key(&mut self, shape: Shape, head: &[u8; 16], len: usize) -> Option<f64> {
        static MASKS: [u128; 16] = {
            let (mut masks, mut len) = ([0; 16], 1);
            while len < 16 {
                (masks[len], len) = ((1 << (8 * len)) - 1, len + 1);
            }
            masks
        };
        let bytes = u128::from_le_bytes(*head);
        if shape == (Shape { scalar: Scalar::Number, is_array: false })
            && len <= 8
            && let Some(number) = whole(bytes as u64, len)
        {
            return Some(number);
        }
        let tag = 0x80 | len << 3 | (shape.scalar as usize) << 1 | usize::from(shape.is_array);
        let tagged = bytes & MASKS[len % 16] | (tag as u128) << 120;
        let folded = tagged as u64 ^ ((tagged >> 64) as u64).rotate_left(29);
        let slot = (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as usize;
        if self.recent.0[slot].0 != tagged {
            self.recent.0[slot] = (tagged, self.key(shape, &head[..len]).ok()?);
        }
        Some(self.recent.0[slot].1)
    }

    /// NaN for a missing value, and infinity for a number that is not finite. The error says what
    /// was expected.
    pub(super) fn key(&mut self, shape: Shape, spelt: &[u8]) -> Result<f64, &'static str> {
        match spelt {
            b"null" if shape == (Shape { scalar: Scalar::Address, is_array: false }) => {
                return Ok(0.0);
            }
            _ if is_missing(spelt) => return Ok(f64::NAN),
            _ => {}
        }
        let (key, wanted) = match shape.scalar {
            _ if shape.is_array => (self.pooled(shape, spelt), "an array in brackets"),
            Scalar::Flag => (flag(spelt), "true or false"),
            Scalar::Number => (number(spelt), "a number"),
            Scalar::Address => (number(spelt), "a hash code"),
            Scalar::Text => (self.pooled(shape, spelt), "a text in quotes"),
        };
        self.has_inexact |= key.is_some_and(|key| key.abs() >= EXACT);
        key.ok_or(wanted)
    }

    fn pooled(&mut self, shape: Shape, spelt: &[u8]) -> Option<f64> {
        let kind = if shape.is_array { shape.scalar as usize } else { 4 };
        self.keys[kind].get(spelt).copied().or_else(|| self.add(shape, kind, spelt))
    }

    fn add(&mut self, shape: Shape, kind: usize, spelt: &[u8]) -> Option<f64> {
        let entry = match spelt {
            [b'[', inner @ .., b']'] if shape.is_array => array(shape.scalar, inner)?,
            [b'"', ..] if !shape.is_array => Pooled { value: Some(quoted(spelt)?), size: 0 },
            _ => return None,
        };
        let key = self.entries.len() as f64;
        self.bytes += OVERHEAD + 2 * spelt.len() + entry.size * size_of::<Value>();
        self.entries.push(entry);
        self.keys[kind].insert(spelt.into(), key);
        Some(key)
    }
}

fn is_missing(spelt: &[u8]) -> bool {
    matches!(spelt, b"nonsensical" | b"null" | b"uninit" | b"missing")
}

fn array(scalar: Scalar, inner: &[u8]) -> Option<Pooled> {
    let (mut rest, mut elements, mut size) = (inner.trim_ascii(), Vec::new(), 0);
    while !rest.is_empty() {
        let (mut is_quoted, mut is_escaped) = (false, false);
        let end = rest.iter().position(|&byte| {
            is_quoted ^= byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            byte == b' ' && !is_quoted
        });
        let (spelt, after) = rest.split_at(end.unwrap_or(rest.len()));
        let exact = |number: f64| (number.abs() < EXACT).then(|| Value::from(number));
        size += 1;
        elements.extend(match scalar {
            Scalar::Address | Scalar::Text if spelt == b"null" => Some(0.0.into()),
            _ if is_missing(spelt) => None,
            Scalar::Flag => Some((flag(spelt)? != 0.0).into()),
            Scalar::Number | Scalar::Address => exact(number(spelt)?),
            Scalar::Text => Some(quoted(spelt)?),
        });
        rest = after.trim_ascii_start();
    }
    Some(Pooled { value: (elements.len() == size).then(|| elements.into()), size })
}

fn flag(spelt: &[u8]) -> Option<f64> {
    match spelt {
        b"false" | b"0" => Some(0.0),
        b"true" | b"1" => Some(1.0),
        _ => None,
    }
}

/// The digits are summed in pairs, fours and eights.
#[inline(always)]
fn whole(word: u64, len: usize) -> Option<f64> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let sign = usize::from(word as u8 == b'-');
    let count = len.checked_sub(sign).filter(|&count| count > 0)?;
    let digits = ((word >> (8 * sign)) ^ (ONES * 0x30)) << (64 - 8 * count);
    if (digits | digits.wrapping_add(ONES * 6)) & (ONES * 0xf0) != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let size = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i32;
    Some((size * (1 - 2 * sign as i32)).into())
}

fn number(spelt: &[u8]) -> Option<f64> {
    let add =
        |sum: i64, byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0'));
    if (1..=15).contains(&spelt.len())
        && let Some(whole) = spelt.iter().try_fold(0, add)
    {
        return Some(whole as f64);
    }
    let spelt = std::str::from_utf8(spelt).ok()?;
    let number = match spelt.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()? as f64,
        None => spelt.parse().ok()?,
    };
    // Adding zero turns -0 into 0.
    Some(if number.is_finite() { number + 0.0 } else { f64::INFINITY })
}

fn quoted(spelt: &[u8]) -> Option<Value> {
    let escaped = text(spelt.strip_prefix(b"\"")?.strip_suffix(b"\"")?);
    let (mut text, mut chars) = (String::new(), escaped.chars());
    while let Some(c) = chars.next() {
        text.push(match (c == '\\').then(|| chars.next()) {
            None => c,
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(Some('t')) => '\t',
            Some(escaped) => escaped?,
        });
    }
    Some(text.as_str().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(9),
            ..Default::default()
        })]

        #[test]
        fn a_short_number_reads_as_the_standard_parser_reads_it(text in "-?[0-9]{0,5}[-/:0-9]?") {
            let word = u64::from_le_bytes(*format!("{text}\n1\nname9").as_bytes().first_chunk().unwrap());
            proptest::prop_assert_eq!(whole(word, text.len()), text.parse::<i32>().ok().map(f64::from));
        }
    }
}
