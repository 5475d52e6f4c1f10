//! A hash that may be stored.

/// The 64-bit FNV-1a hash, for ids and names that go into files.
///
/// Unlike the standard library's hashers, it is the same on every machine and in every release.
/// It is no defence against someone who wants a collision.
///
/// ```
/// assert_eq!(reenact_files::stable_hash("a".bytes()), 0xaf63_dc4c_8601_ec8c);
/// ```
pub fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step)
}
