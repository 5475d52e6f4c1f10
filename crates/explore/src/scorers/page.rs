//! The way to the page that a trace names.

use reenact_ui::{Offer, PageType, Screen};

use super::each_widget;
use crate::goal::simple_name;
use crate::hints::shows;
use crate::lexicon::{Term, agreement, terms, widget_agreement, widget_terms};
use crate::role::Role;
use crate::scorer::from_odds;
use crate::{Aim, Goal, Scorer};

/// A package is named for the part of the app that its pages lie in.
const PACKAGE: f64 = 0.6;
/// What the page is usually behind: "More" for the settings.
const DOOR: f64 = 3.0;
/// The name of another activity, which is at least a way on.
const OTHER_PAGE: f64 = 1.5;
/// That of an activity akin to the crash's.
const KIN: f64 = 0.75;
/// Below 1, so that a page is mostly found by one of its words.
const SHARPNESS: f64 = 0.6;

/// Favours widgets that are named like the crash's page, like its package or a related activity,
/// or like what apps usually keep such a page behind.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PageWords;

struct Wanted {
    /// Each with how much a match counts.
    activity: Vec<(Vec<Term>, f64)>,
    parts: Vec<(Vec<Term>, f64)>,
    other_activities: Vec<(String, Vec<Term>)>,
}

impl Scorer for PageWords {
    fn name(&self) -> &str {
        "page"
    }

    fn aim(&self) -> Aim {
        Aim::Reach
    }

    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        let wanted = Wanted::new(goal);
        let arrived = goal.is_crash_page(screen);
        let activity = if arrived { &[][..] } else { &wanted.activity };
        let parts = if goal.parts().next().is_none_or(|(innermost, _)| shows(screen, innermost)) {
            &[][..]
        } else {
            &wanted.parts
        };
        if arrived && parts.is_empty() {
            return vec![0.0; offers.len()];
        }
        let page_type = screen.page_type();
        let (menu, list) = (terms("more menu"), terms("list"));
        each_widget(screen, offers, |widget| {
            let said = widget_terms(widget);
            let names = || activity.iter().chain(parts);
            let matches = names()
                .map(|(name, weight)| weight * widget_agreement(name, &said).powf(SHARPNESS));
            let by_role = match Role::of(screen, widget) {
                Role::Menu => &menu[..],
                _ if widget.row() == Some(widget) && page_type == PageType::General => &list,
                _ => &[],
            };
            let doors = || said[0].iter().chain(&said[1]).chain(by_role);
            let is_door = !arrived
                && names().flat_map(|(name, _)| name).any(|t| doors().any(|d| t.lives_behind(d)));
            let names_a_page = wanted.other_activities.iter().any(|(class, name)| {
                screen.activity() != Some(class) && widget_agreement(name, &said) > 0.6
            });
            let hint = if is_door {
                DOOR
            } else if names_a_page {
                OTHER_PAGE
            } else {
                1.0
            };
            matches.fold(from_odds(hint), f64::max)
        })
    }
}

impl Wanted {
    fn new(goal: &Goal) -> Self {
        let name = |class: &str| terms(simple_name(class));
        let others =
            goal.app().activities().iter().filter(|class| Some(&***class) != goal.activity());
        let other_activities: Vec<_> = others.map(|class| (class.clone(), name(class))).collect();
        let mut activity = Vec::new();
        activity.extend(goal.activities().iter().map(|(class, sure)| (name(class), *sure)));
        if let Some(class) = goal.activity() {
            activity.push((package_terms(goal, class), PACKAGE));
            let kin = other_activities
                .iter()
                .map(|(other, name)| (name.clone(), KIN * kinship(goal, other)));
            activity.extend(kin.filter(|(_, weight)| *weight > 0.0));
        }
        let mut parts: Vec<_> = goal.parts().map(|(part, sure)| (name(part), *sure)).collect();
        if let Some((part, _)) = goal.parts().next() {
            parts.push((package_terms(goal, part), PACKAGE));
        }
        Self { activity, parts, other_activities }
    }
}

/// The words of the class's innermost package, unless most activities share it.
fn package_terms(goal: &Goal, class: &str) -> Vec<Term> {
    let package = package_of(class);
    let activities = goal.app().activities();
    let inside = activities.iter().filter(|other| other.starts_with(package)).count();
    let common = goal.app().package().starts_with(package) || inside * 3 > activities.len() * 2;
    if common { Vec::new() } else { terms(simple_name(package)) }
}

fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// How near an activity is to the crash's by name and package, from 0 to 1.
fn kinship(goal: &Goal, activity: &str) -> f64 {
    let Some(wanted) = goal.activity() else { return 0.0 };
    let (name, other) = (terms(simple_name(wanted)), terms(simple_name(activity)));
    let neighbours =
        package_of(wanted) == package_of(activity) && !package_terms(goal, wanted).is_empty();
    let is_door = name.iter().any(|term| other.iter().any(|door| term.lives_behind(door)));
    agreement(&other, &name).max(if neighbours || is_door { 0.5 } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Hints;
    use crate::testing::{goal, scores, screen};

    fn toward(page: &str) -> Goal {
        goal(Hints::new().with_page(page, 1.0))
    }

    #[test]
    fn the_name_of_the_page_beats_its_usual_door_which_beats_the_rest() {
        let main = screen("Main", &["Preferences", "More", "Play"]);
        let scores = scores(&mut PageWords, &toward("SettingsActivity"), &main);
        assert!(scores[0] > scores[1] && scores[1] > scores[2], "{scores:?}");
    }

    #[test]
    fn it_is_silent_on_the_page_itself() {
        let settings = screen("SettingsActivity", &["More settings"]);
        assert_eq!(scores(&mut PageWords, &toward("SettingsActivity"), &settings), [0.0]);
    }

    #[test]
    fn it_keeps_nothing_of_an_earlier_goal() {
        let main = screen("Main", &["Settings", "Edit"]);
        let mut scorer = PageWords;
        scores(&mut scorer, &toward("SettingsActivity"), &main);
        let scores = scores(&mut scorer, &toward("EditActivity"), &main);
        assert!(scores[1] > scores[0], "{scores:?}");
    }
}
