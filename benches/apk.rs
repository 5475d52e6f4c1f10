//! What explaining a crash costs, from opening the APK to the answer.
//!
//! `cargo bench --bench apk -- CRASH APK [CRASH APK]…`. The peer is androguard's analysis of the
//! same APK, where `ANDROGUARD_PYTHON` names a Python that has it. Each of our runs is a process of
//! its own, whose memory is read from Linux's `/proc`.

#![expect(clippy::print_stdout, reason = "the lines are the benchmark's result")]

use std::collections::HashSet;
use std::error::Error;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use reenact::apk::{Apk, Map};
use zip::write::SimpleFileOptions;

const ROUNDS: usize = 7;
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/apk/peer.py");

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Prints the peak of its memory, in megabytes.
fn explain(crash: &str, apk: &str) -> Outcome<()> {
    let crash = reenact::crash::read(File::open(crash)?)?.remove(0);
    std::hint::black_box(Map::new(&Apk::open(apk)?).explain(&crash));
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    println!("{}", peak.map_or(Ok(f64::NAN), |kib| kib.trim().parse())? * 1.024e-3);
    Ok(())
}

fn printed(command: &mut Command) -> Outcome<f64> {
    let output = command.output()?;
    let number = String::from_utf8_lossy(&output.stdout).trim().parse();
    number.map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

/// The median seconds, and the megabytes.
fn ours(crash: &str, apk: &Path) -> Outcome<(f64, f64)> {
    let mut runs = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let peak = printed(Command::new(std::env::current_exe()?).args(["once", crash]).arg(apk))?;
        runs.push((start.elapsed().as_secs_f64(), peak));
    }
    runs.sort_by(|one, other| one.0.total_cmp(&other.0));
    Ok(runs[ROUNDS / 2])
}

/// Writes the APK with nine more copies of its code, each in packages of its own.
fn tenfold(apk: &Path, out: &Path) -> Outcome<()> {
    let descriptor =
        |class: reenact::apk::Class<'_>| format!("L{};", class.name().replace('.', "/"));
    let defined: HashSet<_> =
        Apk::open(apk)?.classes().map(descriptor).map(String::into_bytes).collect();
    let mut archive = zip::ZipArchive::new(File::open(apk)?)?;
    let mut writer = zip::ZipWriter::new(File::create(out)?);
    let mut dexes = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        if entry.name_raw().starts_with(b"classes") && entry.name_raw().ends_with(b".dex") {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            dexes.push(bytes);
        }
        drop(entry);
        writer.raw_copy_file(archive.by_index_raw(index)?)?;
    }
    let copies = (b'1'..=b'9').flat_map(|digit| dexes.iter().map(move |dex| (digit, dex.clone())));
    for (number, (digit, mut dex)) in (dexes.len() + 1..).zip(copies) {
        for string in dex.split_mut(|&byte| byte == 0) {
            // A string starts with its length, in one byte or two.
            let is_defined =
                (1..=2).any(|at| string.get(at..).is_some_and(|it| defined.contains(it)));
            if let Some(slash) =
                string.iter().rposition(|&byte| byte == b'/').filter(|_| is_defined)
            {
                string[slash - 1] = digit;
            }
        }
        writer.start_file(format!("classes{number}.dex"), SimpleFileOptions::default())?;
        writer.write_all(&dex)?;
    }
    Ok(writer.finish().map(drop)?)
}

fn measure(crash: &str, apk: &Path) -> Outcome<()> {
    let (seconds, peak) = ours(crash, apk)?;
    let python = std::env::var_os("ANDROGUARD_PYTHON");
    let peer = python.map_or(Ok(f64::NAN), |it| printed(Command::new(it).arg(PEER).arg(apk)))?;
    let larger = tempfile::NamedTempFile::new()?;
    tenfold(apk, larger.path())?;
    let (larger_seconds, larger_peak) = ours(crash, larger.path())?;
    let [classes, more] =
        [apk, larger.path()].map(|it| Apk::open(it).map_or(0, |it| it.classes().count()));
    println!(
        "{:22} {classes:7} {seconds:7.3} {peak:5.0} {peer:12.1} {:6.0} {:7.1} {:6.1} {larger_peak:5.0}",
        apk.file_stem().unwrap_or_default().to_string_lossy(),
        peer / seconds,
        more as f64 / classes as f64,
        larger_seconds / seconds,
    );
    Ok(())
}

fn main() -> Outcome<()> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    match &words[..] {
        [] => println!("Name what to measure: cargo bench --bench apk -- CRASH APK [CRASH APK]…"),
        [once, crash, apk] if once == "once" => explain(crash, apk)?,
        pairs => {
            println!("{:22} classes seconds    MB androguard s  ratio  × code × time    MB", "");
            for [crash, apk] in pairs.as_chunks().0 {
                measure(crash, Path::new(apk))?;
            }
        }
    }
    Ok(())
}
