//! From crash text to a verified script and its report.

use reenact::explore::Reproducer;
use reenact::replay::Session;
use reenact::sim::demo;

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let crash = reenact::crash::parse(demo::crashes()[0].trace())?.remove(0);
    let session = Session::new(reenact::connect::open("sim:demo")?);
    let outcome = Reproducer::new(crash).run(&mut [session], &())?;
    for step in outcome.steps() {
        println!("{}", step.description());
    }
    let folder = reenact::Folder::open(std::env::temp_dir().join("reenact-example"))?;
    println!("{}", folder.save(&outcome)?.report.display());
    Ok(())
}
