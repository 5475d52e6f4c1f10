//! A column of the LCS table as the bits of one number.
//!
//! Bit i of a *column* is clear where the LCS with the first i + 1 symbols of the query is longer
//! than with the first i. The clear bits therefore count the length, and one addition moves the
//! column on by a call (the bit-vector method of Allison and Dix, in Hyyrö's form).

use std::ops::{BitAnd, BitOr, Not, Shl};

pub(crate) trait Column:
    Copy
    + Eq
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<usize, Output = Self>
{
    const ROWS: usize;
    const ZERO: Self;
    const ONE: Self;

    /// The column after a call whose symbol stands in the rows of `mask`.
    fn step(self, mask: Self) -> Self;

    /// The same for one word of a longer column. `carry` is 0 or 1.
    fn carrying_step(self, mask: Self, carry: &mut Self) -> Self;

    fn length(self) -> usize;

    /// The rows whose bits are set, ascending.
    fn rows(self) -> impl Iterator<Item = usize> + Clone;
}

macro_rules! columns {
    ($($bits:ty),*) => {$(
        impl Column for $bits {
            const ROWS: usize = Self::BITS as usize;
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn step(self, mask: Self) -> Self {
                self.wrapping_add(self & mask) | (self & !mask)
            }

            #[inline(always)]
            fn carrying_step(self, mask: Self, carry: &mut Self) -> Self {
                let sum = self.wrapping_add(self & mask).wrapping_add(*carry);
                *carry = (self & (mask | !sum)) >> (Self::BITS - 1);
                sum | (self & !mask)
            }

            #[inline(always)]
            fn length(self) -> usize {
                self.count_zeros() as usize
            }

            #[inline(always)]
            fn rows(mut self) -> impl Iterator<Item = usize> + Clone {
                std::iter::from_fn(move || {
                    let lowest = (self != 0).then(|| self.trailing_zeros() as usize);
                    self &= self.wrapping_sub(1);
                    lowest
                })
            }
        }
    )*};
}

columns!(u16, u32, u64, u128);
