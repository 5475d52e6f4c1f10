//! Daikon's files, and mining what they hold.
#![no_main]

use reenact::oracle::daikon;
use reenact::oracle::engine::Miner;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(tables) = daikon::read(bytes) else { return };
    let _ = daikon::declarations(&tables) + &daikon::trace(&tables);
    let small = tables.iter().filter(|(_, table)| table.variables().len() < 8);
    daikon::listing(small.map(|(name, table)| {
        Miner::new().mine(table);
        (name.clone(), Miner::new().exhaustive(true).mine(table))
    }));
});
