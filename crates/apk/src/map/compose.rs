//! From a lambda that a composable is given to the text and the test tag beside it.

use reenact_crash::Trigger;

use super::{Act, Cause, Map, Note, Place, callbacks};
use crate::code::{Call, Operand, Origin};

/// How many modifiers of a chain, and how many lambdas inside lambdas, are looked into.
const MAX_DEPTH: usize = 6;
/// How many calls after a clickable modifier may still be its content.
const MAX_FOLLOWING: usize = 60;

impl<'a> Map<'a> {
    /// The act that calls the place's lambda, if `call` gives it to a control.
    pub(super) fn in_composable(&self, call: Call<'a>, place: &Place) -> Option<Cause> {
        // Kotlin adds a hash or `$default` to the name.
        let name = call.name.split(['-', '$']).next()?;
        let is_modifier =
            ["clickable", "combinedClickable", "toggleable", "selectable"].contains(&name);
        if !(is_modifier || self.is_composable(call)) || self.is_composable_lambda(place) {
            return None;
        }
        let kind = match name {
            _ if name.ends_with("TextField") => Trigger::TextChange,
            "Switch" | "Checkbox" | "RadioButton" | "toggleable" => Trigger::Toggle,
            "BackHandler" => Trigger::Back,
            _ if name.ends_with("Effect")
                || name.starts_with(char::is_lowercase) && !is_modifier =>
            {
                return None;
            }
            _ => Trigger::Click,
        };
        let mut label = self.label_in(call, MAX_DEPTH);
        let mut tag = call.operands().find_map(|it| self.test_tag(it, MAX_DEPTH));
        if is_modifier {
            let later = || {
                let calls = self.code.calls_beside(call.run);
                calls.skip_while(|it| it.site().at <= call.site().at).take(MAX_FOLLOWING)
            };
            let chained = later().take_while(|it| !self.is_composable(*it));
            tag = tag.or_else(|| {
                chained
                    .filter(|it| it.name == "testTag")
                    .find_map(|it| self.code.text(it.parameter(1)))
            });
            label = label.or_else(|| {
                later().filter(|it| self.shows(*it)).find_map(|it| self.label_in(it, 1))
            });
        }
        if label.is_none() && tag.is_none() && self.program.is_followed(call.callee) {
            return self.inside_composable(call, place);
        }
        let act = Act::new(callbacks::action(kind, name), kind, &self.pages_of(place));
        let note = Note::at(call.site(), format!("gives it to {name}"));
        Some(Cause::new(act.named(tag, label), 1.0).noting(note))
    }

    /// An app's own composable passes the lambda on to a control.
    fn inside_composable(&self, call: Call<'a>, place: &Place) -> Option<Cause> {
        let class = self.code.class_of(place.site);
        let takes_it = |inner: &Call<'_>| {
            inner.operands().any(|it| self.code.instances(&self.code.origins(it)).contains(&class))
        };
        let inner = self.code.calls_inside(call).filter(|it| !self.program.is_followed(it.callee));
        inner
            .filter(|it| self.is_composable(*it) || it.name.contains("lickable"))
            .filter(takes_it)
            .find_map(|it| self.in_composable(it, place))
    }

    fn is_composable(&self, call: Call<'_>) -> bool {
        call.parameters().any(|(class, _)| self.name(class).ends_with(".Composer"))
    }

    /// Such a lambda is content, and runs when its page is drawn.
    fn is_composable_lambda(&self, place: &Place) -> bool {
        self.code.calls_in(place.site.method).any(|it| self.is_composable(it))
    }

    fn shows(&self, call: Call<'_>) -> bool {
        self.is_composable(call) && call.name.starts_with(char::is_uppercase)
    }

    /// The first text that the composable is given, or that a lambda which it is given shows.
    fn label_in(&self, call: Call<'_>, depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let of_type = |end: &'static str| {
            call.parameters()
                .filter(move |(class, _)| self.name(*class).contains(end))
                .map(|it| it.1)
        };
        of_type("java.lang.String").find_map(|it| self.code.text(it)).or_else(|| {
            let lambdas = of_type(".Function").flat_map(|it| self.code.origins(it));
            let calls = lambdas.flat_map(|lambda| self.calls_of_lambda(&lambda));
            // A lambda's class may only call the method that holds its body.
            let calls = calls.flat_map(|it| {
                let is_body = it.name.contains("lambda");
                [it].into_iter().chain(self.code.calls_inside(it).filter(move |_| is_body))
            });
            calls
                .filter(|it| self.shows(*it) && !it.name.contains("lambda"))
                .find_map(|it| self.label_in(it, depth))
        })
    }

    /// Of a class into which R8 has merged several lambdas, only those of this one.
    fn calls_of_lambda(&self, lambda: &Origin) -> Vec<Call<'a>> {
        let Origin::New(class, new) = *lambda else { return Vec::new() };
        let methods =
            self.program[class].methods.iter().filter(|&&it| self.program.is_followed(it));
        let calls = methods.flat_map(|&method| self.code.calls_in(method));
        let is_telling = |call: &Call<'_>| self.shows(*call) || call.name.contains("lambda");
        calls
            .filter(is_telling)
            .filter(|it| self.fits(new, it.site(), &self.code.guards(it.site())))
            .collect()
    }

    fn test_tag(&self, modifier: Operand, depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let origins = self.code.origins(modifier);
        let is_modifier = |call: &Call<'_>| {
            self.name(self.program.prototype(call.callee).returns).ends_with(".Modifier")
        };
        let first = origins.iter().position(|it| matches!(it, Origin::Call(_)))?;
        let call = self.code.calls_among(&origins[first..]).find(is_modifier)?;
        match call.name {
            "testTag" => self.code.text(call.parameter(1)),
            _ => self.test_tag(call.operands().next()?, depth),
        }
    }
}
