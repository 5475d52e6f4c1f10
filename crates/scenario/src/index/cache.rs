//! The index on disk: an [`Envelope`] around the lists of methods and entries, in bincode's
//! standard encoding. It is only a cache, so one that cannot be read is an empty one.

use std::path::Path;

use bincode::config::standard;
use bincode::{BorrowDecode, Encode};
use reenact_files::Envelope;
use reenact_profile::Method;

use super::{Entry, Index};

const ENVELOPE: Envelope = Envelope::new("library index", *b"RNCTINDX", 1);
const LIMIT: u64 = 512 << 20;

impl Index {
    pub(crate) fn load(path: &Path) -> Self {
        let bytes = reenact_files::read(path, LIMIT).unwrap_or_default();
        ENVELOPE.open(&bytes).ok().and_then(|(_, body)| decode(body)).unwrap_or_default()
    }

    pub(crate) fn save(&self, path: &Path) -> Result<(), reenact_files::Error> {
        let bytes = ENVELOPE.seal(|body| {
            put(body, self.methods.len());
            self.methods.iter().for_each(|method| put(body, (method.class(), method.name())));
            put(body, self.entries.len());
            for Entry { name, stamp, title, package, app_version, steps, crash, methods } in
                &self.entries
            {
                put(body, (name, stamp, title, package, app_version, steps, crash, methods));
            }
        });
        reenact_files::write(path, bytes)
    }
}

fn put(body: &mut Vec<u8>, value: impl Encode) {
    bincode::encode_into_std_write(value, body, standard())
        .expect("plain values encode into memory");
}

/// Lists grow with the items that are really there, so a false length reserves nothing.
fn decode(mut body: &[u8]) -> Option<Index> {
    let body = &mut body;
    let methods = list(body, |body| take(body).map(|(class, name)| Method::new(class, name)))?;
    let entries = list(body, |body| {
        let text = |body: &mut &[u8]| take::<&str>(body).map(str::to_owned);
        let maybe = |body: &mut &[u8]| take::<Option<&str>>(body).map(|it| it.map(str::to_owned));
        let is_known = |method: &(u32, u32)| (method.0 as usize) < methods.len();
        Some(Entry {
            name: text(body)?,
            stamp: take(body)?,
            title: text(body)?,
            package: text(body)?,
            app_version: maybe(body)?,
            steps: take(body)?,
            crash: maybe(body)?,
            methods: list(body, |body| take(body).filter(is_known))?,
        })
    })?;
    Some(Index { methods, entries, ..Index::default() })
}

fn take<'a, T: BorrowDecode<'a, ()>>(body: &mut &'a [u8]) -> Option<T> {
    let (value, used) = bincode::borrow_decode_from_slice(body, standard()).ok()?;
    *body = &body[used..];
    Some(value)
}

fn list<'a, T>(
    body: &mut &'a [u8],
    mut item: impl FnMut(&mut &'a [u8]) -> Option<T>,
) -> Option<Vec<T>> {
    (0..take::<usize>(body)?).map(|_| item(body)).collect()
}
