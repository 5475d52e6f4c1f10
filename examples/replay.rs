//! Replays a script on the demo app, then prints it as a Maestro flow.
//!
//! `cargo run --example replay [SCRIPT]`

use std::io::Write;

use reenact::replay::export::Format;
use reenact::replay::{Script, Session};
use reenact::sim::demo::{self, Demo};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let script = match std::env::args_os().nth(1) {
        Some(path) => Script::load(path)?,
        None => {
            let planted = &demo::crashes()[0];
            let crash = reenact::crash::parse(planted.trace())?.remove(0);
            Script::new(demo::PACKAGE, planted.solution().to_vec()).with_crash(crash)
        }
    };
    let replay = Session::new(Demo::new()).replay(&script, &())?;
    let mut out = std::io::stdout();
    writeln!(out, "# {:?}", replay.verdict())?;
    Ok(out.write_all(Format::Maestro.export(&script)?.as_bytes())?)
}
