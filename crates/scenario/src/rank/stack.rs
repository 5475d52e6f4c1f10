//! What scenarios are ranked against.

use reenact_crash::Crash;
use reenact_profile::Method;

use super::hints::Hint;

/// The app's methods on a crash's stack, and what else the crash tells.
#[derive(Clone, Debug)]
pub struct Stack {
    methods: Vec<Method>,
    crash: Option<Crash>,
    pub(super) package: Option<String>,
    pub(super) hints: Vec<Hint>,
}

impl Stack {
    /// Of a deeper stack, the innermost this many methods are kept.
    pub const MAX_DEPTH: usize = 64;

    /// The stack of a retraced crash. Only scenarios of the app `package` are ranked against it.
    pub fn of(crash: &Crash, package: &str) -> Self {
        Self {
            crash: Some(crash.clone()),
            package: Some(package.to_owned()),
            hints: Hint::all_in(crash, package),
            ..Self::new(reenact_replay::stack_methods(crash, Some(package)))
        }
    }

    /// These methods, outermost first, against scenarios of any app.
    pub fn new(methods: impl IntoIterator<Item = Method>) -> Self {
        let mut methods: Vec<_> = methods.into_iter().collect();
        methods.drain(..methods.len().saturating_sub(Self::MAX_DEPTH));
        Self { methods, crash: None, package: None, hints: Vec::new() }
    }

    /// Outermost first, as a trace has them.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// The crash that it is from.
    pub fn crash(&self) -> Option<&Crash> {
        self.crash.as_ref()
    }

    /// The frames that are this method, and the frames in its class, each as bits from the outermost.
    pub(super) fn frames_of(&self, method: &Method) -> (u64, u64) {
        let class = outer_class(method);
        let frames = self.methods.iter().enumerate().filter(|(_, own)| outer_class(own) == class);
        frames.fold((0, 0), |(same, kin), (at, own)| {
            (same | u64::from(own == method) << at, kin | 1 << at)
        })
    }
}

/// Listeners, lambdas and coroutines are classes within the one that a person would name.
pub(super) fn outer_class(method: &Method) -> &str {
    method.class().split('$').next().unwrap_or_default()
}

/// The places of the bits that are set, from the lowest.
pub(super) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
