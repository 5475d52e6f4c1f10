//! Ways to fill in a form: with values that fit, then with each suspect value in each field.

use std::ops::Range;

use reenact_crash::Trigger;
use reenact_ui::Action;

use super::map::Map;
use crate::Goal;
use crate::lexicon::{terms, widget_agreement, widget_terms};
use crate::sight::{Sight, hash};
use crate::values::{fitting, suspects, takes_numbers};

/// The odds that the crash needs a form that is properly filled in.
const VALID: f64 = 0.05;
/// The odds for a value that only the kind of exception suggests.
const SUGGESTED: f64 = 0.02;
/// A form that the user gave values for is most likely on the way.
const GIVEN: f64 = 5.0;
/// Each further value, and each further field, against the one before.
const NEXT_VALUE: f64 = 0.5;
const NEXT_FIELD: f64 = 0.5;
/// A suspect value with the other fields filled, against that value alone.
const WITH_THE_REST: f64 = 0.5;

const MOST_FIELDS: usize = 12;
const MOST_SUSPECTS: usize = 8;

pub(super) struct Filling {
    /// Each field's key, and what to type.
    pub(super) entries: Vec<(u64, Action)>,
    pub(super) odds: f64,
    /// The odds that it opens what lies behind the form. None, with a suspect value in it.
    pub(super) open: f64,
    pub(super) uses: u32,
    /// How often it was typed since it last led to a new try.
    pub(super) futile: i32,
}

impl Map {
    /// The fillings for the screen's fields, shared with other screens that have the same ones.
    pub(super) fn form(&mut self, goal: &Goal, sight: &Sight) -> Range<usize> {
        let is_field = |&offer: &usize| matches!(sight.offers[offer].action(), Action::Type { .. });
        let offers = (0..sight.offers.len()).filter(is_field).take(MOST_FIELDS);
        let fields: Vec<_> =
            offers.filter_map(|o| Some((sight.names[o].key, sight.widget(o)?))).collect();
        if fields.is_empty() {
            return 0..0;
        }
        let form = hash(fields.iter().map(|(key, _)| key).collect::<Vec<_>>());
        if let Some(known) = self.forms.get(&form) {
            return known.clone();
        }
        let first = self.fillings.len();
        let mut add = |entries, odds, open| {
            self.fillings.push(Filling { entries, odds, open, uses: 0, futile: 0 });
        };
        let valid: Vec<_> =
            fields.iter().map(|&(key, field)| (key, fitting(goal, field))).collect();
        let watches_text = goal.triggers().contains(&Trigger::TextChange);
        let given =
            valid.iter().any(|(_, value)| goal.config().inputs.values().any(|own| own == value));
        add(valid.clone(), if watches_text { 0.5 } else { VALID }, if given { GIVEN } else { 1.0 });

        let methods = goal.clues().map_or(&[][..], |clues| clues.methods());
        let methods: Vec<_> = methods.iter().map(|method| terms(method.name())).collect();
        for (rank, (value, quoted)) in (0..).zip(suspects(goal).into_iter().take(MOST_SUSPECTS)) {
            let numeric = value.contains(|c: char| c.is_ascii_digit());
            let suspicion = |&(_, field): &(u64, reenact_ui::Widget<'_>)| {
                let said = widget_terms(field);
                let named =
                    methods.iter().map(|name| widget_agreement(name, &said)).fold(0.0, f64::max);
                2.0 * named + f64::from(numeric && takes_numbers(goal, field))
            };
            let mut ranked: Vec<_> =
                fields.iter().map(|field| (suspicion(field), field.0)).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let by_value = NEXT_VALUE.powi(rank)
                * if quoted {
                    1.0
                } else if watches_text {
                    0.5
                } else {
                    SUGGESTED
                };
            for (place, (_, key)) in (0..).zip(ranked) {
                let odds = by_value * NEXT_FIELD.powi(place);
                let suspect = (key, Action::type_text(value));
                if fields.len() > 1 && (place == 0 && quoted || watches_text) {
                    add(vec![suspect.clone()], odds, 0.0);
                }
                let others = valid.iter().filter(|(other, _)| *other != key).cloned();
                let shared = if fields.len() > 1 { WITH_THE_REST } else { 1.0 };
                add(others.chain([suspect]).collect(), odds * shared, 0.0);
            }
        }
        self.forms.insert(form, first..self.fillings.len());
        first..self.fillings.len()
    }
}
