//! What an action, a clean start and the memory cost on the `jvm` device.
//!
//! `cargo bench --bench jvm -- APK…` takes random offers in each app. The peer is a new JVM for
//! each clean start, which is what a Robolectric test run pays. The same actions are then done with
//! and without tracing, in turns. Memory is read from Linux's `/proc`.

#![expect(clippy::print_stdout, reason = "the lines are the benchmark's result")]

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use reenact::device::{Device, Error, Input, Options};
use reenact::jvm::JvmDevice;
use reenact::profile::Reader;
use reenact::replay::Place;

const STARTS: usize = 8;
const ACTIONS_A_START: usize = 25;
const REPLAYED_WALKS: usize = 4;

#[derive(Default)]
struct Figures {
    actions: Vec<f64>,
    clean_starts: Vec<f64>,
    new_jvms: Vec<f64>,
    /// The time of the same actions in all, without tracing and with it.
    replays: [f64; 2],
    peak_bytes: u64,
}

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed().as_secs_f64() * 1000.0);
    result
}

fn measure(apk: &Path) -> Result<Figures, Error> {
    let mut device = JvmDevice::open(None, &Options::new().with_apk(apk))?;
    let mut figures = Figures::default();
    let mut random = fastrand::Rng::with_seed(0);
    // Opening has made this start already.
    device.restart()?;
    let mut walks = Vec::new();
    for _ in 0..STARTS {
        let mut walk = Vec::new();
        let mut seen = timed(&mut figures.clean_starts, || device.restart())?;
        for _ in 0..ACTIONS_A_START {
            let screen = seen.screen();
            let is_in_app = Place::of(screen, device.app()) != Place::Outside;
            let offer =
                random.choice(screen.offers()).filter(|_| is_in_app && seen.log().is_empty());
            let Some(input) = offer.and_then(|offer| Input::for_step(&screen.step(offer))) else {
                break;
            };
            seen = timed(&mut figures.actions, || device.perform(&input))?;
            walk.push(input);
        }
        walks.push(walk);
        figures.peak_bytes = figures.peak_bytes.max(peak_bytes(std::process::id()));
    }
    for walk in &walks[..REPLAYED_WALKS] {
        // A class gets its probes when it is first loaded for tracing.
        replay(&mut device, walk, true)?;
        figures.replays[0] += replay(&mut device, walk, false)?;
        figures.replays[1] += replay(&mut device, walk, true)?;
    }
    device.renew();
    timed(&mut figures.new_jvms, || device.restart())?;
    Ok(figures)
}

/// The seconds that the inputs take. Taking and reading each one's trace counts too.
fn replay(device: &mut JvmDevice, inputs: &[Input], is_traced: bool) -> Result<f64, Error> {
    if is_traced {
        device.restart_traced()?;
        device.take_trace(&mut io::sink())?;
    } else {
        device.restart()?;
    }
    let start = Instant::now();
    for input in inputs {
        device.perform(input)?;
        if is_traced {
            let mut trace = Vec::new();
            device.take_trace(&mut trace)?;
            black_box(Reader::new().read(&trace[..]).ok());
        }
    }
    Ok(start.elapsed().as_secs_f64())
}

/// The most resident memory that the process and those below it have had, added up.
fn peak_bytes(process: u32) -> u64 {
    let read = |path: String| fs::read_to_string(path).unwrap_or_default();
    let status = read(format!("/proc/{process}/status"));
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let own = peak.and_then(|kib| kib.trim().parse::<u64>().ok()).unwrap_or(0) << 10;
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.map(|it| read(format!("{}/children", it.path().display()))).collect();
    own + children.split_whitespace().flat_map(str::parse).map(peak_bytes).sum::<u64>()
}

fn median(times: &[f64]) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(sorted.len() / 2).copied().unwrap_or(f64::NAN)
}

fn print(name: &str, figures: &Figures) {
    let [action, start, new_jvm] =
        [&figures.actions, &figures.clean_starts, &figures.new_jvms].map(|times| median(times));
    let (count, peak) = (figures.actions.len(), figures.peak_bytes / 1_000_000);
    let traced = figures.replays[1] / figures.replays[0];
    println!("{name:32} {count:7} {action:9.0} {start:14.0} {new_jvm:10.0} {peak:7} {traced:14.2}");
}

fn main() {
    let apks: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if apks.is_empty() {
        return println!("Name the APKs to measure: cargo bench --bench jvm -- APK…");
    }
    println!("{:32} actions action ms clean start ms new JVM ms peak MB traced ÷ plain", "");
    let mut all = Figures::default();
    for apk in apks.iter().map(Path::new) {
        let name = apk.file_stem().unwrap_or_default().to_string_lossy();
        match measure(apk) {
            Ok(figures) => {
                print(&name, &figures);
                all.actions.extend(figures.actions);
                all.clean_starts.extend(figures.clean_starts);
                all.new_jvms.extend(figures.new_jvms);
                all.replays = [0, 1].map(|kind| all.replays[kind] + figures.replays[kind]);
                all.peak_bytes = all.peak_bytes.max(figures.peak_bytes);
            }
            Err(error) => println!("{name:32} {error}"),
        }
    }
    print("all", &all);
}
