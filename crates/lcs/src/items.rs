//! The same comparisons for items of any hashable type.
//!
//! ```
//! use reenact_lcs::items;
//!
//! let stack = ["onClick", "save", "write"];
//! let trace = ["onCreate", "onClick", "validate", "save", "write"];
//! assert_eq!(items::length(stack, trace), 3);
//! assert_eq!(items::find(stack, trace).score(), 0.75);
//! assert_eq!(items::align("tea".chars(), "treat".chars()), [(0, 0), (1, 2), (2, 3)]);
//! ```

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

use crate::Match;

/// Like [`length`](crate::length).
pub fn length<T: Hash + Eq>(
    a: impl IntoIterator<Item = T>,
    b: impl IntoIterator<Item = T>,
) -> usize {
    on_symbols(a, b, crate::length)
}

/// Like [`find`](crate::find).
pub fn find<T: Hash + Eq>(
    query: impl IntoIterator<Item = T>,
    trace: impl IntoIterator<Item = T>,
) -> Match {
    on_symbols(query, trace, crate::find)
}

/// Like [`align`](crate::align).
pub fn align<T: Hash + Eq>(
    a: impl IntoIterator<Item = T>,
    b: impl IntoIterator<Item = T>,
) -> Vec<(usize, usize)> {
    on_symbols(a, b, crate::align)
}

fn on_symbols<T: Hash + Eq, R>(
    a: impl IntoIterator<Item = T>,
    b: impl IntoIterator<Item = T>,
    compare: fn(&[u32], &[u32]) -> R,
) -> R {
    let mut interner = Interner::new();
    let a: Vec<u32> = a.into_iter().map(|item| interner.intern(item)).collect();
    let b: Vec<u32> = b.into_iter().map(|item| interner.symbol(&item)).collect();
    compare(&a, &b)
}

/// Numbers items from 0 in order of first sight, for a [`Query`](crate::Query) or an
/// [`Index`](crate::Index).
///
/// ```
/// use reenact_lcs::{Index, items::Interner};
///
/// let mut methods = Interner::new();
/// let index = Index::new(&[["open", "read", "close"].map(|name| methods.intern(name))])?;
/// let stack = ["open", "seek", "read"].map(|name| methods.symbol(name));
/// assert_eq!(index.search(&stack).top(1)[0].matched().length(), 2);
/// # Ok::<(), reenact_lcs::TooLarge>(())
/// ```
#[derive(Clone, Debug)]
pub struct Interner<T> {
    symbols: HashMap<T, u32>,
}

const UNKNOWN: u32 = u32::MAX;

impl<T: Hash + Eq> Interner<T> {
    /// An interner that has seen nothing.
    pub fn new() -> Self {
        Self { symbols: HashMap::new() }
    }

    /// The item's symbol, which is new if the item is.
    ///
    /// # Panics
    ///
    /// After 2³² − 1 distinct items.
    pub fn intern(&mut self, item: T) -> u32 {
        let next = self.symbols.len();
        *self.symbols.entry(item).or_insert_with(|| {
            assert!(next < UNKNOWN as usize, "too many distinct items for u32 symbols");
            next as u32
        })
    }

    /// The item's symbol. Items that were never interned share one that no interned item has.
    pub fn symbol<Q: Hash + Eq + ?Sized>(&self, item: &Q) -> u32
    where
        T: Borrow<Q>,
    {
        self.symbols.get(item).copied().unwrap_or(UNKNOWN)
    }
}

impl<T: Hash + Eq> Default for Interner<T> {
    fn default() -> Self {
        Self::new()
    }
}
