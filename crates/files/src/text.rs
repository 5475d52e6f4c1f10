//! Bytes to text, whatever saved them.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

/// How much of the start tells the encoding.
const SAMPLE: usize = 4096;
const CHUNK: usize = 64 * 1024;

/// Decodes a file: UTF-16 with or without a byte order mark, or else as [`decode_part`] does.
///
/// Line ends stay as they are. Binary data is refused.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let (encoding, mark) = sniff(bytes)?;
    let bytes = &bytes[mark..];
    Ok(if encoding == UTF_8 {
        decode_part(bytes)
    } else {
        encoding.decode_without_bom_handling(bytes).0
    })
}

/// Decodes UTF-8, and reads each byte that is not UTF-8 as Windows-1252.
///
/// Nothing is guessed from the rest of the text, so a damaged character spoils only itself, and a
/// line or a cell reads the same alone as in its file.
pub fn decode_part(bytes: &[u8]) -> Cow<'_, str> {
    let legacy = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => {
            let pieces =
                bytes.utf8_chunks().flat_map(|it| [it.valid().into(), legacy(it.invalid())]);
            pieces.collect::<String>().into()
        }
    }
}

/// A stream as UTF-8, in constant memory.
///
/// UTF-16 is converted and a byte order mark is dropped. Anything else passes through unchecked,
/// so that scanning a large log costs nothing extra: use [`decode_part`] on what you keep.
pub struct TextReader<R> {
    source: R,
    decoder: Option<Decoder>,
    raw: Vec<u8>,
    text: Vec<u8>,
    taken: usize,
    ended: bool,
}

impl<R: Read> TextReader<R> {
    /// Reads the start of `source` to tell its encoding, and refuses binary data.
    pub fn new(mut source: R) -> Result<Self, Error> {
        let mut raw = Vec::new();
        source.by_ref().take(SAMPLE as u64).read_to_end(&mut raw)?;
        let (encoding, mark) = sniff(&raw)?;
        raw.drain(..mark);
        let decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        let mut reader = Self { source, decoder, raw, text: Vec::new(), taken: 0, ended: false };
        reader.convert();
        Ok(reader)
    }

    fn convert(&mut self) {
        self.taken = 0;
        let Some(decoder) = &mut self.decoder else {
            return std::mem::swap(&mut self.raw, &mut self.text);
        };
        self.text.resize(decoder.max_utf8_buffer_length(self.raw.len()).unwrap_or(2 * CHUNK), 0);
        let (_, _, written, _) = decoder.decode_to_utf8(&self.raw, &mut self.text, self.ended);
        self.text.truncate(written);
    }
}

impl<R> fmt::Debug for TextReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = self.decoder.as_ref().map_or(UTF_8, Decoder::encoding);
        f.debug_struct("TextReader").field("encoding", &encoding.name()).finish_non_exhaustive()
    }
}

impl<R: Read> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.taken == self.text.len() && !self.ended {
            self.raw.resize(CHUNK, 0);
            let count = self.source.read(&mut self.raw)?;
            self.raw.truncate(count);
            self.ended = count == 0;
            self.convert();
        }
        Ok(&self.text[self.taken..])
    }

    fn consume(&mut self, amount: usize) {
        self.taken = (self.taken + amount).min(self.text.len());
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

/// The encoding, and the length of its byte order mark.
fn sniff(bytes: &[u8]) -> Result<(&'static Encoding, usize), Error> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let (encoding, mark) = Encoding::for_bom(sample).unwrap_or_else(|| (unmarked(sample), 0));
    let (text, _) = encoding.decode_without_bom_handling(&sample[mark..]);
    // Real logs hold a stray control character now and then; binary data is full of them.
    let odd = text.bytes().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    if odd * 25 > text.chars().count() {
        return Err(Error::Binary);
    }
    Ok((encoding, mark))
}

/// No library takes UTF-16 without a mark, but the first release did, and that is a promise. In it,
/// every ASCII character has a zero byte on the same side.
fn unmarked(sample: &[u8]) -> &'static Encoding {
    let mostly_ascii = |low: usize| {
        let ascii = sample.chunks_exact(2).filter(|unit| unit[low] != 0 && unit[1 - low] == 0);
        ascii.count() * 4 > sample.len()
    };
    match (mostly_ascii(0), mostly_ascii(1)) {
        (true, _) => UTF_16LE,
        (_, true) => UTF_16BE,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn saved_forms(text: &str) -> Vec<Vec<u8>> {
        let marked = format!("\u{feff}{text}");
        let mut forms = vec![text.as_bytes().to_vec(), marked.as_bytes().to_vec()];
        for text in [text, &marked] {
            forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        forms
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn every_saved_form_gives_the_text(line in "[a-z ]{9}[é中😀]{0,2}\n", lines in 1..9000usize) {
            let text = line.repeat(lines);
            for bytes in saved_forms(&text) {
                prop_assert_eq!(&decode(&bytes).unwrap(), &text);
                let streamed = io::read_to_string(TextReader::new(&bytes[..]).unwrap()).unwrap();
                prop_assert_eq!(&streamed, &text);
            }
        }
    }

    #[test]
    fn windows_1252_is_read_alone_and_among_utf8() {
        assert_eq!(decode(b"caf\xe9 \x80").unwrap(), "café €");
        assert_eq!(decode(b"caf\xc3\xa9 \xc3\xa9 \xe4").unwrap(), "café é ä");
    }

    #[test]
    fn binary_data_is_refused() {
        for bytes in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0"[..], &[0; 64]] {
            assert!(matches!(decode(bytes), Err(Error::Binary)));
            assert!(matches!(TextReader::new(bytes), Err(Error::Binary)));
        }
    }

    #[test]
    fn damaged_characters_garble_no_others() {
        for damage in [&b"\xed\xa0\xbd\xed\xb8\x80 \xed\xa0\xbd \xed\xa0\xbd"[..], b"\x9f\x98\x80"]
        {
            let bytes = [damage, " Löschen".as_bytes()].concat();
            assert!(decode(&bytes).unwrap().ends_with(" Löschen"));
        }
    }
}
