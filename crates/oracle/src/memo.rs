//! Runs pass the same screens again and again. Each is parsed and reduced once.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reenact_ui::Screen;
use rustc_hash::{FxHashMap, FxHasher};

use crate::Method;
use crate::facts::Facts;
use crate::keys::{Key, keys};

/// A memo starts again once it holds about this many bytes, so that it does not grow with the runs.
const MOST_BYTES: usize = 32 << 20;

/// The names of a screen's widgets, and its variables.
pub(crate) type Reduced = (Arc<[Key]>, Arc<Facts>);

#[derive(Default)]
pub(crate) struct Memo {
    parsed: Kept<Box<[u8]>, Screen>,
    /// By a hash, which another screen may have too.
    reduced: Kept<u64, (Screen, Reduced)>,
}

struct Kept<K, V>(Mutex<(FxHashMap<K, V>, usize)>);

impl Memo {
    pub(crate) fn parse(&self, xml: &[u8]) -> Result<Screen, reenact_ui::Error> {
        if let Some(screen) = self.parsed.lock().0.get(xml) {
            return Ok(screen.clone());
        }
        let screen = Screen::parse(xml)?;
        self.parsed.keep(xml.into(), screen.clone(), 2 * xml.len());
        Ok(screen)
    }

    /// One memo serves one method.
    pub(crate) fn reduce(&self, screen: &Screen, method: Method) -> Reduced {
        let mut hasher = FxHasher::default();
        screen.activity().hash(&mut hasher);
        let mut bytes = 0;
        for widget in screen.widgets() {
            (widget.text(), widget.bounds(), widget.is(reenact_ui::Flag::Checked))
                .hash(&mut hasher);
            bytes += 1024 + 2 * (widget.text().len() + widget.description().len());
        }
        let known = self.reduced.lock().0.get(&hasher.finish()).cloned();
        if let Some((_, reduced)) = known.filter(|(known, _)| known == screen) {
            return reduced;
        }
        let keys = keys(screen, method);
        let facts = Facts::of(screen, &keys, method);
        let reduced: Reduced = (keys.into(), facts.into());
        self.reduced.keep(hasher.finish(), (screen.clone(), reduced.clone()), bytes);
        reduced
    }
}

impl<K: Eq + Hash, V> Kept<K, V> {
    fn lock(&self) -> MutexGuard<'_, (FxHashMap<K, V>, usize)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, key: K, value: V, bytes: usize) {
        let mut kept = self.lock();
        if kept.1 > MOST_BYTES {
            *kept = Default::default();
        }
        kept.0.insert(key, value);
        kept.1 += bytes;
    }
}

impl<K, V> Default for Kept<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
