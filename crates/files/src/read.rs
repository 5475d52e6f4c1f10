//! Reads that stop at a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

const FIRST_READ: u64 = 8 << 10;

/// Reads a whole file, unless it has more than `limit` bytes.
pub fn read(path: impl AsRef<Path>, limit: u64) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let attempt = || {
        let file = File::open(path)?;
        match file.metadata()?.len() {
            length if length > limit => Err(Error::TooLarge { limit }),
            length => read_expecting(file, length, limit),
        }
    };
    attempt().map_err(|error| error.in_file(path))
}

/// Reads to the end, unless that is more than `limit` bytes away.
///
/// It never sets aside more memory than the limit.
pub fn read_limited(reader: impl Read, limit: u64) -> Result<Vec<u8>, Error> {
    read_expecting(reader, FIRST_READ, limit)
}

fn read_expecting(mut reader: impl Read, expected: u64, limit: u64) -> Result<Vec<u8>, Error> {
    let (mut bytes, mut room) = (Vec::new(), expected.saturating_add(1));
    loop {
        // Left to itself a vector doubles, to twice the limit.
        room = room.min((limit - bytes.len() as u64).saturating_add(1));
        let reserved = usize::try_from(room).is_ok_and(|it| bytes.try_reserve_exact(it).is_ok());
        if !reserved {
            return Err(io::Error::from(io::ErrorKind::OutOfMemory).into());
        }
        let count = reader.by_ref().take(room).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            return Err(Error::TooLarge { limit });
        }
        if (count as u64) < room {
            return Ok(bytes);
        }
        room = FIRST_READ.max(bytes.len() as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_input_is_refused() {
        let error = read_limited(io::repeat(0), 1 << 20).unwrap_err();
        assert_eq!(error.to_string(), "larger than the limit of 1 MiB");
    }

    #[test]
    fn input_up_to_the_limit_takes_no_more_memory_than_that() {
        for limit in [0, 1, FIRST_READ, FIRST_READ + 1, 70_000] {
            let bytes = read_limited(io::repeat(7).take(limit), limit).unwrap();
            assert!(bytes == vec![7; limit as usize] && bytes.capacity() as u64 <= limit + 1);
            assert!(read_limited(io::repeat(7).take(limit + 1), limit).is_err());
        }
    }
}
