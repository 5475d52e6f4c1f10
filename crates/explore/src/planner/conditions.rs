//! The state of the device under which an action is tried.

use reenact_crash::Condition;
use reenact_device::Capability;
use reenact_ui::{Action, Orientation};

use super::weights::Weights;
use crate::Goal;

/// The odds that a hinted condition or value is not needed after all.
pub(super) const HINT_MISLEADS: f64 = 0.1;

/// A set of ways in which the device differs from a clean start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Conditions(u8);

impl Conditions {
    pub(super) const NONE: Self = Self(0);
    pub(super) const DARK: Self = Self(1);
    pub(super) const LANDSCAPE: Self = Self(2);
    pub(super) const OFFLINE: Self = Self(4);
    pub(super) const DENIED: Self = Self(8);
    pub(super) const DONT_KEEP: Self = Self(16);
    const EACH: [Self; 5] =
        [Self::DARK, Self::LANDSCAPE, Self::OFFLINE, Self::DENIED, Self::DONT_KEEP];

    pub(super) fn has(self, condition: Self) -> bool {
        self.0 & condition.0 != 0
    }

    fn with(self, condition: Self, on: bool) -> Self {
        Self(if on { self.0 | condition.0 } else { self.0 & !condition.0 })
    }

    /// Those that can keep an action from doing what it otherwise would.
    pub(super) fn blocking(self) -> Self {
        Self(self.0 & (Self::OFFLINE.0 | Self::DENIED.0))
    }

    pub(super) fn after(self, action: &Action) -> Self {
        match *action {
            Action::DarkMode { on } => self.with(Self::DARK, on),
            Action::Offline { on } => self.with(Self::OFFLINE, on),
            Action::DontKeepActivities { on } => self.with(Self::DONT_KEEP, on),
            Action::DenyPermissions => self.with(Self::DENIED, true),
            Action::Rotate { orientation } => {
                self.with(Self::LANDSCAPE, orientation == Orientation::Landscape)
            }
            _ => self,
        }
    }

    /// The action that switches one condition to the state that it is not in.
    pub(super) fn flip(self, condition: Self) -> Action {
        let on = !self.has(condition);
        match condition {
            Self::DARK => Action::DarkMode { on },
            Self::OFFLINE => Action::Offline { on },
            Self::DONT_KEEP => Action::DontKeepActivities { on },
            Self::DENIED => Action::DenyPermissions,
            _ if on => Action::Rotate { orientation: Orientation::Landscape },
            _ => Action::Rotate { orientation: Orientation::Portrait },
        }
    }

    /// What to switch to get to `wanted`. A dark theme is left on, since it seldom hides a crash.
    pub(super) fn switches(self, wanted: Self) -> impl Iterator<Item = Action> {
        let differs = move |it: &Self| self.has(*it) != wanted.has(*it);
        let must_change = move |it: &Self| wanted.has(*it) || *it != Self::DARK;
        Self::EACH.into_iter().filter(differs).filter(must_change).map(move |it| self.flip(it))
    }

    /// Only a clean start gives permissions back.
    pub(super) fn needs_restart_for(self, wanted: Self) -> bool {
        self.has(Self::DENIED) && !wanted.has(Self::DENIED)
    }
}

/// The conditions worth trying, each with the odds that the crash needs them. The likeliest is first.
pub(super) fn by_odds(goal: &Goal, weights: &Weights) -> Vec<(Conditions, f64)> {
    use Condition::{DarkTheme, Leave, Offline, PermissionDenied, ProcessDeath, Rotation};
    let all: [(_, _, &[Condition]); 5] = [
        (Conditions::DARK, Capability::DarkMode, &[DarkTheme]),
        (Conditions::OFFLINE, Capability::Offline, &[Offline]),
        (Conditions::DENIED, Capability::DenyPermissions, &[PermissionDenied]),
        (Conditions::LANDSCAPE, Capability::Rotate, &[Rotation]),
        (Conditions::DONT_KEEP, Capability::DontKeepActivities, &[ProcessDeath, Leave]),
    ];
    let mut likeliest = Conditions::NONE;
    let mut others = Vec::new();
    for (condition, _, signs) in all.into_iter().filter(|(_, needs, _)| goal.supports(*needs)) {
        let is_hinted = signs.iter().any(|sign| goal.expects(*sign));
        // Turning and leaving are events first, and only then a state to stay in.
        if is_hinted && ![Conditions::LANDSCAPE, Conditions::DONT_KEEP].contains(&condition) {
            likeliest = likeliest.with(condition, true);
        }
        // Only the system ends a page whose state it has saved.
        let is_ended = condition == Conditions::DONT_KEEP
            && goal.expects(Leave)
            && goal.expects(Condition::Background);
        let odds = match (is_ended, is_hinted) {
            (true, _) => 1.0,
            (_, true) => HINT_MISLEADS,
            _ => weights.unhinted_condition,
        };
        others.push((condition, odds));
    }
    others.insert(0, (Conditions::NONE, HINT_MISLEADS));
    others.retain(|(conditions, _)| *conditions != likeliest);
    [vec![(likeliest, 1.0)], others].concat()
}
