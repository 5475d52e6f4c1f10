//! Binary files that say what they are.

use crate::Error;

/// The start of a stored binary format: a magic number, a 32-bit version and the CRC-32 of the
/// body, both little-endian.
///
/// ```
/// const NOTE: reenact_files::Envelope = reenact_files::Envelope::new("note", *b"MYNOTE\0\0", 1);
/// let mut bytes = NOTE.seal(|body| body.extend(b"hi"));
/// assert_eq!(NOTE.open(&bytes)?, (1, &b"hi"[..]));
/// bytes.pop();
/// assert!(NOTE.open(&bytes).is_err());
/// # Ok::<(), reenact_files::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    name: &'static str,
    magic: [u8; 8],
    version: u32,
}

const LEN: usize = 16;

impl Envelope {
    /// A format at its current `version`, which counts from 1.
    pub const fn new(name: &'static str, magic: [u8; 8], version: u32) -> Self {
        Self { name, magic, version }
    }

    /// The bytes of a file whose body is what `fill` appends.
    pub fn seal(&self, fill: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), &[0; 4]].concat();
        fill(&mut bytes);
        let checksum = crc32fast::hash(&bytes[LEN..]);
        bytes[LEN - 4..LEN].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// The file's version and body. Refuses another format, a newer version and a damaged file.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), Error> {
        let rest = bytes.strip_prefix(&self.magic);
        let rest = rest.ok_or_else(|| self.malformed("wrong magic number"))?;
        let cut_short = || self.malformed("the file is cut short");
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        match u32::from_le_bytes(*version) {
            0 => Err(self.malformed("there is no version 0")),
            found if found > self.version => Err(Error::Newer {
                format: self.name,
                found: found.into(),
                supported: self.version,
            }),
            _ if crc32fast::hash(body) != u32::from_le_bytes(*checksum) => {
                Err(self.malformed("the checksum does not match, so it is damaged or cut short"))
            }
            version => Ok((version, body)),
        }
    }

    /// An error for a body that breaks a rule of this format.
    pub fn malformed(&self, problem: impl ToString) -> Error {
        Error::Malformed { format: self.name, problem: problem.to_string() }
    }
}
