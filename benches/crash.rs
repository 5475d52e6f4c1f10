//! Reading a large log, and triage of many reports. Both inputs are generated.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::time::Instant;

use reenact::crash::{self, Triage};

const BUGS: usize = 200;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    large_log(&folder.path().join("logcat.txt"))?;
    let (few, many) = (
        triage(&folder.path().join("few"), 10_000)?,
        triage(&folder.path().join("many"), 100_000)?,
    );
    writeln!(
        io::stdout(),
        "triage: 10,000 reports in {few:.2} s, 100,000 in {many:.2} s, ratio {:.1}",
        many / few
    )
}

/// 500 MB with a handled exception in each megabyte, and five crashes.
fn large_log(path: &Path) -> io::Result<()> {
    let (mut file, mut random) = (File::create(path)?, fastrand::Rng::with_seed(1));
    let chatter = [
        "Skipped 31 frames at 12:01",
        "Error 12 (retrying) in update of format table",
        "onResume: state=3 visible=true",
    ];
    let mut noise = String::new();
    while noise.len() < 1_000_000 {
        let (pid, text) = (random.u32(100..9000), chatter[random.usize(..3)]);
        let _ = writeln!(
            noise,
            "06-27 10:34:49.305 {pid:5} {pid:5} I Service{}: {text} {:x}",
            pid % 40,
            random.u64(..)
        );
    }
    for megabyte in 0..500 {
        file.write_all(noise.as_bytes())?;
        let tag = if megabyte % 100 == 50 { "E AndroidRuntime" } else { "W System.err" };
        report(megabyte, 0)
            .lines()
            .try_for_each(|line| writeln!(file, "06-27 10:34:50.000  9100  9100 {tag}: {line}"))?;
    }
    let megabytes = file.metadata()?.len() as f64 / 1e6;
    let ours = best_of(|| {
        let crashes = crash::read(File::open(path)?).map_err(io::Error::other)?;
        assert_eq!(crashes.iter().filter(|crash| crash.is_fatal()).count(), 5);
        Ok(())
    })?;
    let peak = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        peak.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    let peer = best_of(|| {
        black_box(
            BufReader::new(File::open(path)?)
                .lines()
                .filter(|line| line.as_ref().is_ok_and(|line| line.contains("AndroidRuntime")))
                .count(),
        );
        Ok(())
    })?;
    writeln!(
        io::stdout(),
        "log: {:.0} MB/s, peak memory {peak}; searching each line for one word: {:.0} MB/s",
        megabytes / ours,
        megabytes / peer
    )
}

fn triage(folder: &Path, reports: usize) -> io::Result<f64> {
    fs::create_dir(folder)?;
    for index in 0..reports {
        fs::write(folder.join(format!("{index}.txt")), report(index % BUGS, index))?;
    }
    best_of(|| {
        assert_eq!(Triage::load(&[folder], None).buckets().len(), BUGS);
        Ok(())
    })
}

fn report(bug: usize, copy: usize) -> String {
    let mut text = format!("java.lang.IllegalStateException: no row {copy}\n");
    let _ = writeln!(text, "\tat org.example.Store.load{bug}(Store.java:{})", copy % 90 + 1);
    text += "\tat org.example.ListActivity$1.onClick(ListActivity.java:52)\n";
    text += &"\tat android.os.Handler.dispatchMessage(Handler.java:99)\n".repeat(12);
    text + "\tat com.android.internal.os.ZygoteInit.main(ZygoteInit.java:947)\n"
}

fn best_of(run: impl Fn() -> io::Result<()>) -> io::Result<f64> {
    (0..3).try_fold(f64::MAX, |best, _| {
        let start = Instant::now();
        run()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}
