//! The oracle's experiment: train on walks of a sound build, then judge other walks, and mutants'.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use reenact::device::Device;
use reenact::oracle::{Learner, Method, Oracle, Source, Verdict};
use reenact::patrol::Patrol;
use reenact::replay::{Observer, Session};
use reenact::ui::Run;

use crate::mutants::{self, Change, Mutant};
use crate::phone::Shared;
use crate::{apk, chosen, path, percent};

const APPS: [&str; 7] = [
    "atimetracker-138",
    "birthdroid-13",
    "budget-transfer",
    "opensudoku-173",
    "screencam-25",
    "ventriloid-1",
    "flashcards-13",
];
/// A mutant that changes none of its first walks is taken for one that changes nothing.
const FIRST_WALKS: usize = 2;
const WALKS_OF_A_MUTANT: usize = 5;
/// A mutant that takes longer hangs, which is no bug for the oracle to find.
const LONGEST_WALK: Duration = Duration::from_secs(20);

struct Size {
    /// To train on, and as many to judge.
    walks: u32,
    steps: usize,
    mutants: usize,
    /// The most mutants that are tried.
    tries: usize,
}

/// A walk of the sound build, with what it takes to make it again.
struct Walk {
    patrol: Patrol,
    start: (SystemTime, u32),
    run: Run,
    methods: HashSet<reenact::profile::Method>,
    /// Whether the sound build gives the same screens a second time.
    is_steady: Option<bool>,
}

/// Training takes one morning. Each judged walk is on another day, at another hour.
fn start(number: u32, is_training: bool) -> (SystemTime, u32) {
    let morning = SystemTime::UNIX_EPOCH + Duration::from_secs(1_747_218_000);
    let minutes = if is_training { number } else { (number + 1) * (9 * 24 * 60 + 433) };
    (morning + Duration::from_mins(minutes.into()), 2 * number + u32::from(is_training))
}

struct Deadline(Instant);

impl Observer for Deadline {
    fn cancelled(&self) -> bool {
        Instant::now() > self.0
    }
}

/// The run, and whether it ended in a crash or a fault.
fn walk(phone: &Shared, patrol: &mut Patrol, (time, seed): (SystemTime, u32)) -> (Run, bool) {
    phone.jvm().set_start(time, seed);
    let mut session = Session::new(phone.clone());
    match patrol.walk(&mut session, &Deadline(Instant::now() + LONGEST_WALK)) {
        Ok(run) => (run, !session.crashes().is_empty()),
        Err(_) => (Run::new(), true),
    }
}

fn screens_differ(one: &Run, other: &Run) -> bool {
    one.entries().iter().zip(other.entries()).any(|(one, other)| one.1 != other.1)
}

/// Fills the folder with runs: `training/N`, `sound/N` and `mutants/NAME/N`.
fn make_walks(apk: &Path, folder: &Path, size: &Size) {
    let phone = Shared::open(apk);
    let mut patrol = Patrol::new().with_steps(size.steps).with_seed(1);
    for number in 0..size.walks {
        let (run, _) = walk(&phone, &mut patrol, start(number, true));
        run.save(folder.join(format!("training/{number:02}"))).unwrap();
    }
    let mut patrol = Patrol::new().with_steps(size.steps).with_seed(2);
    let mut walks = Vec::new();
    for number in 0..size.walks {
        let (before, start) = (patrol.clone(), start(number, false));
        let (run, _) = walk(&phone.traced(), &mut patrol, start);
        run.save(folder.join(format!("sound/{number:02}"))).unwrap();
        walks.push(Walk { patrol: before, start, run, methods: phone.methods(), is_steady: None });
    }

    // A mutant of code that no walk runs changes nothing, and a library's code is not the app's.
    let vendor: Vec<_> = phone.app().launcher().unwrap().split('.').take(2).collect();
    let ran = walks.iter().flat_map(|walk| &walk.methods);
    let own = ran.filter(|method| method.is_in(&vendor.join("."))).cloned().collect();
    let mut candidates = mutants::of(phone.jvm().classes(), &own);
    let mut random = fastrand::Rng::with_seed(3);
    random.shuffle(&mut candidates);
    let (mut kept, mut tried) = (0, 0);
    for mutant in candidates.iter().take(size.tries) {
        let changed = changed_walks(&phone, mutant, &mut walks, &mut random);
        let Mutant { change, method, offset, detail, .. } = mutant;
        let name = format!("{change:?} {method} {offset} {detail}").replace(['<', '>'], "");
        for (number, run) in &changed {
            run.save(folder.join(format!("mutants/{}/{number:02}", name.trim()))).unwrap();
        }
        kept += usize::from(!changed.is_empty());
        tried += 1;
        if kept == size.mutants {
            break;
        }
    }
    fs::write(folder.join("done"), format!("{kept} of {tried} mutants changed a screen\n"))
        .unwrap();
}

/// The mutant's patrol takes the sound walk's steps until a screen differs, and then goes on alone.
fn changed_walks(
    phone: &Shared,
    mutant: &Mutant,
    walks: &mut [Walk],
    random: &mut fastrand::Rng,
) -> Vec<(usize, Run)> {
    let mut running: Vec<_> = walks.iter_mut().enumerate().collect();
    running.retain(|(_, walk)| walk.methods.contains(&mutant.method));
    random.shuffle(&mut running);
    let mut changed = Vec::new();
    for (tried, (number, sound)) in running.into_iter().take(WALKS_OF_A_MUTANT).enumerate() {
        if tried == FIRST_WALKS && changed.is_empty() {
            break;
        }
        phone.jvm().replace_classes([(mutant.method.class(), &mutant.class_file()[..])]);
        let began = Instant::now();
        let (run, has_crashed) = walk(phone, &mut sound.patrol.clone(), sound.start);
        phone.jvm().replace_classes([]);
        if began.elapsed() > LONGEST_WALK {
            phone.jvm().renew();
            return Vec::new();
        }
        let again = || walk(phone, &mut sound.patrol.clone(), sound.start).0 == sound.run;
        if !has_crashed
            && screens_differ(&run, &sound.run)
            && *sound.is_steady.get_or_insert_with(again)
        {
            changed.push((number, run));
        }
    }
    changed
}

#[derive(Clone, Copy, Default)]
struct Tally {
    failed: usize,
    all: usize,
}

impl Tally {
    fn of(oracle: &Oracle, folder: &Path) -> Self {
        let judged = oracle.check_all(&Source::find(folder).unwrap()).unwrap();
        let failed = judged.iter().filter(|it| it.verdict() == Verdict::Fail).count();
        Self { failed, all: judged.len() }
    }

    fn percent(self) -> f64 {
        percent(self.failed, self.all)
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies
            .fold(Self::default(), |a, b| Self { failed: a.failed + b.failed, all: a.all + b.all })
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:3} of {:3}, {:5.1}%", self.failed, self.all, self.percent())
    }
}

struct Score {
    sound: Tally,
    /// Each mutant's name, and its changed walks.
    mutants: Vec<(String, Tally)>,
}

impl Score {
    fn of(folder: &Path, method: Method) -> Self {
        let mut learner = Learner::for_method(method);
        learner.add_all(&Source::find(folder.join("training")).unwrap()).unwrap();
        let oracle = learner.oracle().unwrap();
        let mutants = folder.join("mutants").read_dir().unwrap().map(Result::unwrap);
        let mutants = mutants
            .map(|it| (it.file_name().display().to_string(), Tally::of(&oracle, &it.path())));
        Self { sound: Tally::of(&oracle, &folder.join("sound")), mutants: mutants.collect() }
    }

    fn sum(scores: impl IntoIterator<Item = Self>) -> Self {
        let (sound, mutants): (Vec<_>, Vec<_>) =
            scores.into_iter().map(|it| (it.sound, it.mutants)).unzip();
        Self { sound: sound.into_iter().sum(), mutants: mutants.concat() }
    }

    fn caught(&self, prefix: &str) -> Tally {
        self.mutants.iter().filter(|(name, _)| name.starts_with(prefix)).map(|it| it.1).sum()
    }

    fn print(&self, name: &str) {
        println!("{name:18} {}  {:7}  {}", self.sound, self.mutants.len(), self.caught(""));
    }
}

#[test]
#[ignore = "needs the real APKs, and an hour"]
fn real_mutants_are_caught_and_sound_walks_pass() {
    let apps = chosen(&APPS);
    let folder = |app: &str| path("REENACT_WORK").join("oracle").join(app);
    for app in apps.iter().filter(|app| !folder(app).join("done").exists()) {
        make_walks(&apk(app), &folder(app), &Size { walks: 50, steps: 40, mutants: 12, tries: 50 });
    }
    let [ours, papers] = [Method::Default, Method::Paper].map(|method| {
        println!(
            "{:18} {:18}  mutants  changed walks fail",
            format!("{method:?}"),
            "sound walks fail"
        );
        let scores = apps.iter().map(|app| (app, Score::of(&folder(app), method)));
        let all = Score::sum(scores.inspect(|(app, score)| score.print(app)).map(|it| it.1));
        all.print("all");
        for change in [Change::FlippedCondition, Change::WrongOperator, Change::DroppedCall] {
            println!("{:47} {}", format!("{change:?}"), all.caught(&format!("{change:?}")));
        }
        all
    });
    let margin = |score: &Score| score.caught("").percent() - score.sound.percent();
    assert!(margin(&ours) > margin(&papers));
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and the tests' app"]
fn jvm_mutants_of_our_own_app_are_caught_on_other_days() {
    let folder = tempfile::tempdir().unwrap();
    let size = Size { walks: 12, steps: 15, mutants: 3, tries: 20 };
    make_walks(&path("LEDGER_APK"), folder.path(), &size);
    let score = Score::of(folder.path(), Method::Default);
    score.print("our own app");
    assert_eq!((score.sound.failed, score.mutants.len()), (0, 3));
    assert!(score.caught("").percent() >= 50.0);
}
