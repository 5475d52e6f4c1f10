//! Times this project and a peer on the same input, and prints one JSON line a comparison.
//!
//! `cargo bench --bench ratios [-- PREFIX]`

#[cfg(feature = "crowd")]
mod crowd;
mod harness;
#[cfg(feature = "lcs")]
mod lcs;
#[cfg(feature = "oracle")]
mod oracle;

fn main() {
    let ratios = harness::Ratios::from_arguments();
    #[cfg(feature = "lcs")]
    lcs::run(&ratios);
    #[cfg(feature = "oracle")]
    oracle::run(&ratios);
    #[cfg(feature = "crowd")]
    crowd::run(&ratios);
}
