//! Whether lines in Daikon's notation follow from others.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// What is known at one program point.
pub(super) struct Claims<'a> {
    variables: HashSet<&'a str>,
    /// From a variable towards the one that stands for all that equal it.
    equal_to: HashMap<String, String>,
    claims: Vec<Claim>,
}

#[derive(Clone, PartialEq)]
enum Claim {
    /// A variable, or `x elements`, has one of these values.
    Among(String, BTreeSet<String>),
    /// A fixed phrase, such as `!= null`.
    Is(String, &'static str),
    /// The first is at most the second plus the number. An empty name is zero.
    AtMost(String, String, f64),
    /// The factors of variables, and of an empty name for 1, whose sum is zero.
    Linear(Vec<(String, f64)>),
    Equal(String, String),
}

const PHRASES: [&str; 6] =
    ["has only one value", "!= null", "sorted by <=", "sorted by >=", "sorted by <", "sorted by >"];
/// Stands for "strictly". Daikon's `size(a[])-1` is whole, so there it is 1.
const LITTLE: f64 = 1.0 / 1024.0;

impl<'a> Claims<'a> {
    pub(super) fn new(variables: &'a [String]) -> Self {
        let variables = variables.iter().map(String::as_str).collect();
        Self { variables, equal_to: HashMap::new(), claims: Vec::new() }
    }

    /// A line of the entry is about `orig(…)`.
    pub(super) fn add(&mut self, line: &str, is_of_entry: bool) {
        let wrap = |name: &str| match name.strip_suffix(" elements") {
            _ if !is_of_entry || name.is_empty() => name.to_owned(),
            Some(array) => format!("orig({array}) elements"),
            None => format!("orig({name})"),
        };
        for claim in self.parse(line).into_iter().flatten().map(|claim| claim.renamed(wrap)) {
            match &claim {
                Claim::Equal(a, b) if self.leader(a) != self.leader(b) => {
                    self.equal_to.insert(self.leader(a), self.leader(b));
                }
                Claim::Equal(..) => {}
                _ => self.claims.push(claim),
            }
        }
    }

    /// `None` for a line of a kind that we lack.
    pub(super) fn imply(&mut self, line: &str) -> Option<bool> {
        let wanted = self.parse(line)?;
        let led = |claim: &Claim| claim.clone().renamed(|name| self.leader(name));
        let wanted: Vec<Claim> = wanted.iter().map(led).collect();
        self.claims = self.claims.iter().map(led).collect();
        Some(wanted.iter().all(|claim| self.follows(claim)))
    }

    fn leader(&self, name: &str) -> String {
        match (name.strip_suffix(" elements"), self.equal_to.get(name)) {
            (Some(array), _) => self.leader(array) + " elements",
            (_, Some(next)) => self.leader(next),
            _ => name.to_owned(),
        }
    }

    fn follows(&self, wanted: &Claim) -> bool {
        let only = |name: &str| self.values(name).filter(|values| values.len() == 1);
        match wanted {
            _ if self.claims.contains(wanted) => true,
            Claim::Equal(a, b) => a == b || only(a).is_some() && only(a) == only(b),
            Claim::Among(name, allowed) => {
                self.values(name).is_some_and(|it| it.is_subset(allowed))
            }
            Claim::Is(name, "has only one value") => only(name).is_some(),
            Claim::Is(name, "!= null") => {
                self.claims.contains(&Claim::Is(name.clone(), "has only one value"))
            }
            Claim::Is(name, order) => self.values(name).is_some_and(|lists| {
                let is_in_order = |two: &[f64]| match &order["sorted by ".len()..] {
                    "<" => two[0] < two[1],
                    "<=" => two[0] <= two[1],
                    ">" => two[0] > two[1],
                    _ => two[0] >= two[1],
                };
                let numbers =
                    |list: &str| elements(list).flat_map(|it| it.parse()).collect::<Vec<_>>();
                lists.iter().all(|list| numbers(list).windows(2).all(is_in_order))
            }),
            Claim::AtMost(low, high, gap) => self.least_gap(low, high) <= *gap,
            Claim::Linear(terms) => self.claims.iter().any(
                |claim| matches!(claim, Claim::Linear(known) if scaled(known) == scaled(terms)),
            ),
        }
    }

    fn values(&self, name: &str) -> Option<BTreeSet<String>> {
        let stated = self.claims.iter().filter_map(|claim| match claim {
            Claim::Among(of, values) if of == name => Some(values.clone()),
            _ => None,
        });
        stated.reduce(|a, b| &a & &b).or_else(|| {
            let lists = self.values(name.strip_suffix(" elements")?)?;
            Some(lists.iter().flat_map(|list| elements(list)).collect())
        })
    }

    /// The least number that `low - high` is known not to pass: a shortest path through the orders.
    fn least_gap(&self, low: &str, high: &str) -> f64 {
        let (mut gaps, mut open) = (HashMap::from([(low, 0.0)]), vec![low]);
        let extent = |name: &str| {
            let values = self.values(name)?;
            let numbers: Vec<f64> =
                values.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
            Some(numbers.iter().fold((f64::MAX, f64::MIN), |(a, b), &n| (a.min(n), b.max(n))))
        };
        while let Some(from) = open.pop() {
            let mut steps: Vec<(&str, f64)> = Vec::new();
            steps.extend(extent(from).map(|(_, most)| ("", most)));
            steps.extend(extent(high).filter(|_| from.is_empty()).map(|(least, _)| (high, -least)));
            for claim in &self.claims {
                match claim {
                    Claim::AtMost(a, b, gap) if a == from => steps.push((b, *gap)),
                    Claim::Linear(terms) => match &terms[..] {
                        [(a, 1.0), (b, -1.0), (one, c)] if one.is_empty() => {
                            steps.extend((a == from).then_some((&**b, -c)));
                            steps.extend((b == from).then_some((&**a, *c)));
                        }
                        _ => {}
                    },
                    _ => {}
                }
            }
            for (to, step) in steps {
                let gap = gaps[from] + step;
                // Laws over different samples can form a circle, so each is relaxed only so far.
                if gaps.get(to).is_none_or(|&known| gap < known && known > -1.0 && to != low) {
                    gaps.insert(to, gap);
                    open.push(to);
                }
            }
        }
        gaps.get(high).copied().unwrap_or(f64::INFINITY)
    }

    fn parse(&self, line: &str) -> Option<Vec<Claim>> {
        let subject = |text: &str| {
            let is_known = self.variables.contains(text.strip_suffix(" elements").unwrap_or(text));
            is_known.then(|| text.to_owned())
        };
        for phrase in PHRASES {
            if let Some(name) = line.strip_suffix(phrase) {
                return Some(vec![Claim::Is(subject(name.trim_end())?, phrase)]);
            }
        }
        if let Some((name, values)) = line.split_once(" one of { ") {
            let values = split(values.strip_suffix(" }")?).map(literal).collect::<Option<_>>()?;
            return Some(vec![Claim::Among(subject(name)?, values)]);
        }
        let signs = [" == ", " <= ", " >= ", " < ", " > "];
        let (at, sign) =
            signs.into_iter().filter_map(|sign| Some((line.find(sign)?, sign))).min()?;
        let (left, right) = (&line[..at], &line[at + sign.len()..]);
        if sign == " == " {
            if let (Some(name), Some(value)) = (subject(left), literal(right)) {
                return Some(vec![Claim::Among(name, [value].into())]);
            }
            if self.variables.contains(left) && self.variables.contains(right) {
                return Some(vec![Claim::Equal(left.into(), right.into())]);
            }
            if right == "0" {
                return Some(vec![Claim::Linear(self.terms(left)?)]);
            }
        }
        let number = literal(right).and_then(|number| number.parse().ok());
        let side = |text: &str| match text.strip_suffix("-1") {
            Some(size) if self.variables.contains(size) => Some((size.to_owned(), -1.0)),
            _ => self.variables.contains(text).then(|| (text.to_owned(), 0.0)),
        };
        let ((a, plus_a), (b, plus_b)) = match number {
            Some(number) => {
                (subject(left).map(|it| (it, 0.0)).or(side(left))?, (String::new(), number))
            }
            None => (side(left)?, side(right)?),
        };
        let at_most = |a: &String, b: &String, gap: f64| {
            let gap = gap - if sign.contains('=') { 0.0 } else { LITTLE };
            let is_whole = plus_a != 0.0 || plus_b != 0.0 && number.is_none();
            Claim::AtMost(
                a.clone(),
                b.clone(),
                if is_whole { gap.floor() + 1.0 - LITTLE } else { gap },
            )
        };
        let mut claims = Vec::new();
        claims.extend((!sign.contains('>')).then(|| at_most(&a, &b, plus_b - plus_a)));
        claims.extend((!sign.contains('<')).then(|| at_most(&b, &a, plus_a - plus_b)));
        Some(claims)
    }

    fn terms(&self, sum: &str) -> Option<Vec<(String, f64)>> {
        let term = |text: &str| {
            let (sign, text) = text.strip_prefix("- ").map_or((1.0, text), |text| (-1.0, text));
            let (factor, name) = match (text.split_once(" * "), text.parse::<f64>()) {
                (_, Ok(number)) => return Some((String::new(), sign * number)),
                (Some((factor, name)), _) => (factor.parse().ok()?, name),
                _ => (1.0, text),
            };
            self.variables.contains(name).then(|| (name.to_owned(), sign * factor))
        };
        sum.replace(" - ", " + - ").split(" + ").map(term).collect()
    }
}

impl Claim {
    fn renamed(self, new: impl Fn(&str) -> String) -> Self {
        match self {
            Self::Among(name, values) => Self::Among(new(&name), values),
            Self::Is(name, phrase) => Self::Is(new(&name), phrase),
            Self::AtMost(a, b, gap) => Self::AtMost(new(&a), new(&b), gap),
            Self::Equal(a, b) => Self::Equal(new(&a), new(&b)),
            Self::Linear(terms) => {
                Self::Linear(terms.iter().map(|it| (new(&it.0), it.1)).collect())
            }
        }
    }
}

/// The factors, in a form that all multiples of one equation share.
fn scaled(terms: &[(String, f64)]) -> BTreeMap<&str, String> {
    let unit = terms.iter().max_by_key(|(name, _)| name).map_or(1.0, |term| term.1);
    terms.iter().map(|(name, factor)| (&**name, format!("{:.6e}", factor / unit))).collect()
}

/// A value in one spelling. Daikon leaves out the quotes within arrays.
fn literal(text: &str) -> Option<String> {
    if text.starts_with('[') && text.ends_with(']') {
        return Some(format!("[{}]", elements(text).collect::<Vec<_>>().join(", ")));
    }
    let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let word = quoted.or(["null", "true", "false"].contains(&text).then_some(text));
    word.map(Into::into).or(text.trim_end_matches('L').parse().ok().map(|n: f64| n.to_string()))
}

fn elements(list: &str) -> impl Iterator<Item = String> {
    let inner = list.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    split(inner.unwrap_or_default()).map(|it| literal(it).unwrap_or_else(|| it.to_owned()))
}

/// At the commas outside quotes and brackets.
fn split(values: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped, mut depth) = (false, false, 0);
    let is_comma = move |c: char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        depth += i32::from(c == '[' && !is_quoted) - i32::from(c == ']' && !is_quoted);
        c == ',' && !is_quoted && depth == 0
    };
    values.split(is_comma).map(str::trim).filter(|value| !value.is_empty())
}
