//! One method's instructions, and the ways between them.

use rustc_hash::FxHashSet;

use crate::bytes::Budget;
use crate::dex::{Code, Instruction, Op, Register};

/// The JVM allows a method 64 KiB, so no compiler gives more.
const MAX_EDGES: usize = 1 << 17;

/// Instructions are named by their place in the list.
#[derive(Default)]
pub(crate) struct Body {
    pub(super) instructions: Vec<Instruction>,
    /// Each `(to, from)` other than going on to the next instruction, sorted.
    jumps: Vec<(u32, u32)>,
    /// Each switch with one of its values and where that leads, sorted by the switch.
    cases: Vec<(u32, i32, u32)>,
    first_parameter: Register,
}

/// Where a register got its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Definition {
    At(u32),
    Parameter(usize),
}

impl Body {
    pub(super) fn new(code: Code<'_>, fuel: &Budget) -> Self {
        let instructions: Vec<_> = code.instructions().take(MAX_EDGES).collect();
        let mut body =
            Self { instructions, first_parameter: code.first_parameter, ..Self::default() };
        let (mut jumps, mut cases) = (Vec::new(), Vec::new());
        for (from, instruction) in (0..).zip(&body.instructions) {
            match instruction.op {
                Op::Goto { target } | Op::If { target, .. } => {
                    jumps.extend(body.place(target).map(|to| (to, from)));
                }
                Op::Switch { table, .. } => {
                    let all = code.cases(instruction.address, table).take(MAX_EDGES - cases.len());
                    for (value, target) in all.take_while(|_| fuel.spend(32)) {
                        cases.extend(body.place(target).map(|to| (from, value, to)));
                    }
                }
                _ => {}
            }
        }
        jumps.extend(cases.iter().map(|&(from, _, to)| (to, from)));
        // A handler sees what held as its `try` began.
        let catches = code.catches().into_iter().take_while(|_| fuel.spend(32));
        jumps.extend(catches.filter_map(|(start, it)| body.place(it).zip(body.place(start))));
        jumps.sort_unstable();
        jumps.dedup();
        (body.jumps, body.cases) = (jumps, cases);
        body
    }

    pub(crate) fn len(&self) -> u32 {
        self.instructions.len() as u32
    }

    pub(super) fn op(&self, at: u32) -> Op {
        self.instructions.get(at as usize).map_or(Op::Other, |instruction| instruction.op)
    }

    pub(super) fn place(&self, address: u32) -> Option<u32> {
        let found = self.instructions.binary_search_by_key(&address, |it| it.address);
        found.ok().map(|at| at as u32)
    }

    /// Each value of a switch, and where it leads.
    pub(super) fn cases(&self, switch: u32) -> impl Iterator<Item = (i32, u32)> {
        let start = self.cases.partition_point(|case| case.0 < switch);
        let own = self.cases[start..].iter().take_while(move |case| case.0 == switch);
        own.map(|&(_, value, to)| (value, to))
    }

    /// The instructions that lead to `at` or to any before it, over the edges `(from, to)` that
    /// `may_cross` allows. `at` is among them.
    pub(super) fn leading_to(
        &self,
        at: u32,
        fuel: &Budget,
        mut may_cross: impl FnMut(u32, u32) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.instructions.len()];
        if at >= self.len() || !fuel.spend(reached.len() + self.jumps.len()) {
            return reached;
        }
        reached[at as usize] = true;
        let mut open = vec![at];
        while let Some(to) = open.pop() {
            for from in self.predecessors(to).filter(|&from| may_cross(from, to)) {
                if !std::mem::replace(&mut reached[from as usize], true) {
                    open.push(from);
                }
            }
        }
        reached
    }

    /// What may have written `register` last, as `at` starts.
    pub(super) fn definitions(
        &self,
        at: u32,
        register: Register,
        fuel: &Budget,
    ) -> Vec<Definition> {
        let mut found = Vec::new();
        // Ways meet only at the ends of jumps, so nothing else can be passed twice.
        let mut seen = FxHashSet::default();
        let mut open = vec![at];
        while let Some(to) = open.pop().filter(|_| fuel.spend(1)) {
            if to == 0 && register >= self.first_parameter {
                found.push(Definition::Parameter((register - self.first_parameter).into()));
            }
            for from in self.predecessors(to) {
                let forks =
                    from + 1 != to || matches!(self.op(from), Op::If { .. } | Op::Switch { .. });
                if forks && !seen.insert(from) {
                    fuel.spend(1);
                } else if self.op(from).writes() == Some(register) {
                    found.push(Definition::At(from));
                } else {
                    open.push(from);
                }
            }
        }
        found.sort_unstable_by_key(|it| if let Definition::At(at) = it { at + 1 } else { 0 });
        found.dedup();
        found
    }

    fn predecessors(&self, to: u32) -> impl Iterator<Item = u32> {
        let goes_on =
            |&from: &u32| !matches!(self.op(from), Op::Goto { .. } | Op::Return { .. } | Op::Throw);
        let start = self.jumps.partition_point(|jump| jump.0 < to);
        let jumps = self.jumps[start..].iter().take_while(move |jump| jump.0 == to);
        to.checked_sub(1).filter(goes_on).into_iter().chain(jumps.map(|jump| jump.1))
    }
}
