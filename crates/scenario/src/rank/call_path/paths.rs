//! The heaviest part of a stack that was a real chain of calls, in each step.
//!
//! A call inherits from its caller, for each depth of the stack, the best way to match frames above
//! that depth along its chain of callers. So a profile takes one pass. Frames may be missing on
//! either side, as they are after inlining.

use reenact_profile::{Method, Profile};

use crate::Stack;
use crate::index::stage;
use crate::rank::stack::bits;

/// What one step, or the launch, ran of a stack. Each set has a bit for each frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Stage {
    pub(super) number: u32,
    pub(super) path: u64,
    pub(super) reach: Reach,
    pub(super) ran: u64,
    pub(super) classes: u64,
    weight: f64,
}

/// How a chain of calls gets to the stack's innermost method.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Reach {
    #[default]
    Never,
    /// By other callers than the stack's.
    Otherwise,
    /// By the stack's own frames, as far out as the trace goes.
    Alike,
}

impl Reach {
    /// `calls` counts the whole chain. A stack may lack some of them, as after inlining.
    fn of(frames: u64, calls: u32, depth: usize) -> Self {
        let matched = frames.count_ones();
        let has_no_gap = (frames.trailing_zeros() + matched) as usize == depth;
        match frames >> (depth - 1) {
            0 => Self::Never,
            _ if has_no_gap && (matched as usize == depth || calls <= matched + matched / 2) => {
                Self::Alike
            }
            _ => Self::Otherwise,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Chain {
    weight: f64,
    frames: u64,
}

/// The stages that ran anything of the stack's classes, in order.
pub(super) fn stages(profile: &Profile, stack: &Stack, weights: &[f64]) -> Vec<Stage> {
    let frames: Vec<_> = profile.methods().iter().map(|method| stack.frames_of(method)).collect();
    let is_synthetic: Vec<_> = profile.methods().iter().map(Method::is_synthetic).collect();
    // A row has, at place `n`, the best chain over the first `n` frames. Row 0 matches nothing.
    let width = weights.len() + 1;
    let mut rows = vec![Chain::default(); width];
    // Many calls make the same row, which is kept once.
    let mut made = rustc_hash::FxHashMap::default();
    let mut calls: Vec<(u32, u32)> = Vec::with_capacity(profile.calls().len());
    let mut stages: Vec<Stage> = Vec::new();
    for call in profile.calls() {
        let (inherited, depth) = call.caller().map_or((0, 0), |caller| calls[caller.index()]);
        let (same, kin) = frames[call.symbol() as usize];
        let before = inherited as usize * width;
        let extend = |rows: &[Chain], frame: usize| Chain {
            weight: rows[before + frame].weight + weights[frame],
            frames: rows[before + frame].frames | 1 << frame,
        };
        let mut row = inherited;
        if same != 0 {
            row = *made.entry((inherited, same)).or_insert_with(|| {
                rows.push(Chain::default());
                for frame in 0..weights.len() {
                    let own = (same >> frame & 1 == 1).then(|| extend(&rows, frame));
                    let options =
                        [rows[before + frame + 1], rows[rows.len() - 1]].into_iter().chain(own);
                    rows.extend(options.max_by(|a, b| a.weight.total_cmp(&b.weight)));
                }
                (rows.len() / width - 1) as u32
            });
        }
        calls.push((row, depth + u32::from(!is_synthetic[call.symbol() as usize])));
        if kin == 0 {
            continue;
        }
        let number = stage(call.step());
        let stage = match stages.last_mut().filter(|last| last.number == number) {
            Some(last) => last,
            None => stages.push_mut(Stage { number, ..Stage::default() }),
        };
        stage.ran |= same;
        stage.classes |= kin;
        for Chain { weight, frames } in bits(same).map(|frame| extend(&rows, frame)) {
            let reach = Reach::of(frames, depth + 1, weights.len());
            if (reach, weight) > (stage.reach, stage.weight) {
                *stage = Stage { path: frames, reach, weight, ..*stage };
            }
        }
    }
    stages
}
