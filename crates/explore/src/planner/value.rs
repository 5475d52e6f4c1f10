//! What trying a move is worth. All weights are odds, against an untried tap on the crash's page.

use super::context::Belief;
use super::map::{Act, Map, MoveId, Node, Slot};

/// A move off the page that the trace names raises the crash.
const OFF_PAGE_HIT: f64 = 0.003;
/// What a new screen is worth: on the crash's page, off it once that is found, and where the
/// trace names no activity. While the page is being looked for, it is worth 1.
const ON_PAGE_OPEN: f64 = 0.5;
const OFF_PAGE_OPEN: f64 = 0.01;
const BLIND_OPEN: f64 = 0.5;
/// How much more a screen is worth if it looks like the crash's page, or like one beside it.
const AFFINITY: f64 = 10.0;
const KINSHIP: f64 = 4.0;
/// Arriving on the page raises the crash, where the trace shows its creation and where not.
const ENTER: f64 = 2.0;
/// A move that has run the crash's innermost method raises it in a context not yet tried.
const RAN_STACK: f64 = 20.0;
/// A move does something else on another screen than where it was tried.
const ELSEWHERE_HIT: f64 = 0.01;
const ELSEWHERE_OPEN: f64 = 0.02;
/// A switch on the crash's page, in a combination that it has not been flipped in.
const COMBINATION: f64 = 0.1;
/// The button beside those switches, in a new combination.
const COMBINATION_HIT: f64 = 0.2;
/// Whether a list scrolls depends on what is in it, so one idle scroll says little.
const ELSEWHERE_STROKE: f64 = 0.8;
/// A move that came to nothing opens something once the form is filled.
const GATED: f64 = 0.05;
/// A move does something else on the same screen the next time.
const AGAIN: f64 = 0.01;
/// How fast the untried rows of a list lose worth as others are tried.
const ROW_FATIGUE: f64 = 0.2;
/// Once a form is filled, the button that sends it against any other move.
const SUBMIT_HIT: f64 = 4.0;
const SUBMIT_OPEN: f64 = 2.0;
/// The power to which a good name's odds are taken, once its widget has failed.
const DOUBT: f64 = 0.4;
/// Its twin in another activity has shown where it leads, as in a bar that all pages share.
const TWIN: f64 = 0.3;
/// The most that the seed adds to a worth, as a share of it.
const TIE_BREAK: f64 = 0.1;

pub(super) struct Appraiser<'a> {
    pub(super) map: &'a Map,
    pub(super) has_page: bool,
    pub(super) crashes_on_entry: bool,
    pub(super) salt: u64,
    /// The moves that other devices are on their way to.
    pub(super) claimed: Vec<MoveId>,
}

/// How much a hit and a new screen count on one node.
#[derive(Clone, Copy)]
pub(super) struct Stakes {
    hit: f64,
    open: f64,
    steers: bool,
    /// Its switches are worth trying in every combination.
    combines: bool,
}

impl Appraiser<'_> {
    pub(super) fn stakes(&self, node: &Node) -> Stakes {
        let (alike, akin) = (1.0 + AFFINITY * node.affinity, 1.0 + KINSHIP * node.affinity);
        let (hit, open) = match () {
            () if !self.has_page => (alike, alike * BLIND_OPEN),
            () if node.on_page => (alike, alike * ON_PAGE_OPEN),
            // A prompt stands in the way wherever it comes.
            () if !self.map.found_page || node.is_prompt => (OFF_PAGE_HIT, akin),
            () => (OFF_PAGE_HIT, akin * OFF_PAGE_OPEN),
        };
        let near_crash = node.on_page || node.affinity > 0.5 && !self.has_page;
        let steers = node.on_page || !self.map.found_page;
        Stakes { hit, open, steers, combines: near_crash && node.has_switches }
    }

    /// A field's worth is that of the fillings, so here it has none.
    pub(super) fn worth(&self, slot: &Slot, stakes: Stakes, belief: Belief) -> f64 {
        match self.map.moves[slot.id].act {
            Act::Field => 0.0,
            _ => self.worth_of_any(slot, stakes, belief),
        }
    }

    pub(super) fn worth_of_any(&self, slot: &Slot, stakes: Stakes, belief: Belief) -> f64 {
        if self.claimed.contains(&slot.id) {
            return 0.0;
        }
        let made = &self.map.moves[slot.id];
        let anywhere = made.tries.get(belief.context);
        let here = if anywhere == 0 { 0 } else { slot.tries.get(belief.context) };
        let lost_tap = if made.idle { self.map.drop_rate() } else { 0.0 };
        let tries = Tried { anywhere, here, lost_tap };
        let worth = self.hit(slot, stakes, belief, tries) + self.open(slot, stakes, belief, tries);
        let noise = (made.key ^ self.salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
        let spoiled = if made.spoiled { AGAIN } else { 1.0 };
        worth * spoiled * (1.0 + TIE_BREAK * noise as f64 / 65536.0)
    }

    /// The odds that the move raises the crash.
    fn hit(&self, slot: &Slot, stakes: Stakes, belief: Belief, tries: Tried) -> f64 {
        let family = &self.map.families[self.map.moves[slot.id].family];
        let sends = slot.submits && belief.context.filling.is_some();
        // Once a well-named widget has failed, the name more likely belongs to one not yet seen.
        let failed = slot.hit > 1.0 && !sends && (tries.anywhere > 0 || belief.hit < 0.05);
        let named = if failed { slot.hit.powf(DOUBT) } else { slot.hit };
        let entry = if family.enters_page && self.crashes_on_entry { ENTER } else { 0.0 };
        let ran = RAN_STACK * family.depth.powi(2);
        let odds = (named * stakes.hit + entry + ran) * if sends { SUBMIT_HIT } else { 1.0 };
        let fatigue = 1.0 + ROW_FATIGUE * f64::from(family.tries.get(belief.context));
        let elsewhere =
            if slot.submits && stakes.combines { COMBINATION_HIT } else { ELSEWHERE_HIT };
        belief.hit * odds / fatigue * tries.freshness(elsewhere, AGAIN)
    }

    /// The worth of what the move may open.
    fn open(&self, slot: &Slot, stakes: Stakes, belief: Belief, mut tries: Tried) -> f64 {
        if belief.open == 0.0 {
            return 0.0;
        }
        let made = &self.map.moves[slot.id];
        let mut odds = self.map.families[made.family].q;
        if belief.context.filling.is_none() || matches!(made.act, Act::Field) {
            tries.anywhere = tries.anywhere.max(made.seen);
            tries.here = tries.here.max(slot.edges.len() as u16);
        } else if slot.submits {
            odds *= SUBMIT_OPEN;
        } else {
            // What came to nothing may have been waiting for the form.
            odds *= if made.seen > 0 && !made.fruitful { GATED } else { 0.0 };
        }
        let twin = if self.map.twin_left_page(made) { TWIN } else { 1.0 };
        let toward = if stakes.steers { slot.toward } else { 1.0 };
        let elsewhere = match () {
            () if slot.toggles && stakes.combines => COMBINATION,
            () if made.idle && slot.strokes => ELSEWHERE_STROKE,
            () => ELSEWHERE_OPEN,
        };
        belief.open
            * stakes.open
            * slot.open
            * toward
            * odds
            * twin
            * tries.freshness(elsewhere, 0.001)
    }
}

/// How often a move has been tried in one context.
#[derive(Clone, Copy)]
struct Tried {
    anywhere: u16,
    here: u16,
    /// The chance that a try which did nothing was lost by the device.
    lost_tap: f64,
}

impl Tried {
    /// What is left of its worth, given what one try elsewhere and one here would leave.
    fn freshness(self, elsewhere: f64, again: f64) -> f64 {
        let left = match (self.anywhere, self.here) {
            (0, _) => return 1.0,
            (anywhere, 0) => elsewhere / f64::from(anywhere),
            (_, here) => again.powi(here.into()),
        };
        if self.lost_tap > 0.0 { left.max(self.lost_tap.powi(self.anywhere.into())) } else { left }
    }
}
