//! The planted bugs that do not crash.

/// A fault that shows only as something wrong on a screen.
/// [`Demo::with_bug`](super::Demo::with_bug) plants it.
#[derive(Debug)]
pub struct PlantedBug {
    id: Bug,
    name: &'static str,
    summary: &'static str,
}

impl PlantedBug {
    /// A short name, as in `total-omits-tip`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// What goes wrong, in a sentence.
    pub fn summary(&self) -> &str {
        self.summary
    }

    pub(super) fn id(&self) -> Bug {
        self.id
    }
}

macro_rules! planted {
    ($($id:ident $name:literal $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Bug { $($id),* }

        /// Every bug that can be planted in the demo app and does not crash it.
        pub fn bugs() -> &'static [PlantedBug] {
            &[$(PlantedBug { id: Bug::$id, name: $name, summary: $summary }),*]
        }
    };
}

planted! {
    TotalOmitsTip "total-omits-tip" "The total leaves out the tip.",
    WrongTipRate "wrong-tip-rate" "The 20% option gives a tip of 2%.",
    ShareOmitsTip "share-omits-tip" "Each person's share is taken from the amount before the tip.",
    StaleShare "stale-share" "The share is not worked out again when a person is taken away.",
    StepperSkips "stepper-skips" "“More people” adds two.",
    RotationClearsAmount "rotation-clears-amount" "Rotating loses the typed amount.",
    RotationResetsPeople "rotation-resets-people" "Rotating resets the number of people.",
    ResetKeepsAmount "reset-keeps-amount" "“Reset” leaves the amount as it was.",
    SaveShowsSubtotal "save-shows-subtotal" "The page that saves a bill shows it without the tip.",
    DeleteKeepsBill "delete-keeps-bill" "Deleting a bill does not lower the count.",
    PaidDoesNotToggle "paid-does-not-toggle" "“Paid” cannot be ticked.",
    WrongBillOpens "wrong-bill-opens" "A row of the history opens the bill below it.",
    BlankBillTitle "blank-bill-title" "A bill's page has no title.",
    SortIsBackwards "sort-is-backwards" "“Sort by amount” puts the smallest first.",
    OwedSkipsFirst "owed-skips-first" "The sum that friends owe leaves out the first of them.",
    FriendCountStale "friend-count-stale" "The count of friends stays at three.",
    FriendNameCut "friend-name-cut" "A new friend's name loses its last letter.",
    ThemeForgotten "theme-forgotten" "The dark theme is off again when the settings are reopened.",
    AverageOffByOne "average-off-by-one" "The average divides by one bill too few.",
    ExportButtonMissing "export-button-missing" "The export page has no button.",
    AboutOpensSettings "about-opens-settings" "“About” opens the settings.",
    NullInSummary "null-in-summary" "The first page reads “null bills”.",
}
