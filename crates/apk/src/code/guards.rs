//! Which branch of a `switch`, or of a chain of `if`s, an instruction lies in.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::body::Definition;
use super::{Analysis, Call, Operand, Origin, Run, Site};
use crate::dex::{Comparison, Op};
use crate::program::{FieldId, MethodId};

/// The most things that one method's branches are followed for.
const MAX_TESTS: usize = 48;
const EQUALS: &[&str] = &["equals", "equalsIgnoreCase", "contentEquals", "areEqual", "matches"];

/// The instruction runs only if the subject is one of the values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Guard {
    pub(crate) subject: Subject,
    pub(crate) values: Vec<Origin>,
}

impl Guard {
    pub(crate) fn admits(&self, number: i32) -> bool {
        self.values.contains(&Origin::Int(number))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// By its slot.
    Parameter(usize),
    /// The result of a call such as `item.getItemId()`.
    Getter(MethodId),
    Field(FieldId),
    /// A variable that holds one of several constants, as in a `switch` on a string. It is named
    /// by the switch.
    Choice(u32),
    Unknown,
}

/// The edges of a method on which one subject is known to equal something.
pub(crate) struct Test {
    subject: Subject,
    edges: FxHashMap<(u32, u32), Vec<Compared>>,
}

#[derive(Clone, Copy)]
enum Compared {
    Int(i32),
    Operand(Operand),
    /// The constant of an enum that javac's table for a `switch` gives this number.
    Case(FieldId, i32),
}

impl Analysis<'_> {
    pub(crate) fn guards(&self, site: Site) -> Rc<Vec<Guard>> {
        self.guards.get(site, || {
            let mut guards = self.direct_guards(site);
            for choice in guards
                .extract_if(.., |it| matches!(it.subject, Subject::Choice(_)))
                .collect::<Vec<_>>()
            {
                merge(&mut guards, self.guards_of_choice(site.method, &choice));
            }
            guards
        })
    }

    /// The values that lead past the site, which lies in an `else` or a `default` of their test.
    pub(crate) fn exclusions(&self, site: Site) -> Vec<Guard> {
        let body = self.body(site.method);
        let leading = body.leading_to(site.at, &self.fuel, |_, _| true);
        let leads = |at: u32| leading.get(at as usize) == Some(&true);
        let exclusion = |test: &Test| {
            let past = test.edges.iter().filter(|((from, to), _)| leads(*from) && !leads(*to));
            let compared = past.flat_map(|(_, compared)| compared).take(256);
            Guard {
                subject: test.subject,
                values: compared.flat_map(|&it| self.compared(it)).collect(),
            }
        };
        self.tests.get(site.method, || self.find_tests(site.method)).iter().map(exclusion).collect()
    }

    /// The guards as the caller sees them, or `None` if what it passes cannot meet them.
    pub(crate) fn guards_at_call(&self, guards: &[Guard], call: Call<'_>) -> Option<Vec<Guard>> {
        let mut outer = Vec::new();
        for guard in guards {
            let Subject::Parameter(slot) = guard.subject else {
                outer.push(guard.clone());
                continue;
            };
            let Some(operand) = call.slot(slot) else { continue };
            if let Some(chosen) = self.guards_of_constants(operand, guard) {
                outer.extend(chosen);
                continue;
            }
            let passed = self.local_source(operand).map(|_| self.origins(operand));
            match passed.as_deref().and_then(|it| it.first()).filter(|it| self.is_constant(it)) {
                Some(constant) if guard.values.contains(constant) => {}
                Some(_) if guard.values.first().is_some_and(|it| self.is_constant(it)) => {
                    return None;
                }
                _ => outer
                    .push(Guard { subject: self.subject(operand), values: guard.values.clone() }),
            }
        }
        Some(outer)
    }

    /// Where branches give the operand one of several constants, the guards of those that give it
    /// one which `guard` admits.
    fn guards_of_constants(&self, operand: Operand, guard: &Guard) -> Option<Vec<Guard>> {
        let definitions = self.local_definitions(operand);
        let mut guards = Vec::new();
        for definition in definitions.iter().filter(|_| definitions.len() > 1) {
            let Definition::At(at) = *definition else { continue };
            let site = operand.run.at(at).site;
            if self.constant(site).is_some_and(|it| guard.values.contains(&it)) {
                merge(&mut guards, self.guards(site).to_vec());
            }
        }
        (!guards.is_empty()).then_some(guards)
    }

    /// What each branch that decides whether `site` runs looks at.
    pub(crate) fn conditions(&self, site: Site) -> Vec<Operand> {
        let body = self.body(site.method);
        let leading = body.leading_to(site.at, &self.fuel, |_, _| true);
        let mut operands = Vec::new();
        for at in (0..site.at.min(body.len())).rev().filter(|&at| leading[at as usize]) {
            let Op::If { left, right, target, .. } = body.op(at) else { continue };
            let avoiding = body.leading_to(site.at, &self.fuel, |from, _| from != at);
            let leads =
                |to: Option<u32>| to.and_then(|to| avoiding.get(to as usize)) == Some(&true);
            if !avoiding[0] && leads(Some(at + 1)) != leads(body.place(target)) {
                let run = Run::from(Site { at, ..site });
                operands.extend(right.into_iter().chain([left]).map(|it| run.operand(it)));
            }
        }
        operands
    }

    fn is_constant(&self, origin: &Origin) -> bool {
        match origin {
            Origin::Int(_) | Origin::Text(_) => true,
            Origin::Field(field) => self.is_enum_constant(*field),
            _ => false,
        }
    }

    fn is_enum_constant(&self, field: FieldId) -> bool {
        let (program, field) = (self.program, &self.program[field]);
        let parent = program[field.class].parent;
        field.kind == field.class && parent.is_some_and(|it| &*program[it].name == "java.lang.Enum")
    }

    fn direct_guards(&self, site: Site) -> Vec<Guard> {
        let body = self.body(site.method);
        let mut guards = Vec::new();
        for test in self.tests.get(site.method, || self.find_tests(site.method)).iter() {
            let mut compared = Vec::new();
            let leading = body.leading_to(site.at, &self.fuel, |from, to| {
                let is_branch = matches!(body.op(from), Op::If { .. } | Op::Switch { .. });
                let edge = if is_branch { test.edges.get(&(from, to)) } else { None };
                compared.extend(edge.into_iter().flatten());
                edge.is_none()
            });
            // The start still leads here without those edges, so they guard nothing.
            if leading.first() == Some(&false) && !compared.is_empty() {
                let values = compared.into_iter().take(64).flat_map(|it| self.compared(it));
                guards.push(Guard { subject: test.subject, values: values.collect() });
            }
        }
        guards
    }

    /// The guards of the places where the variable got one of the guard's numbers.
    fn guards_of_choice(&self, method: MethodId, choice: &Guard) -> Vec<Guard> {
        let Subject::Choice(at) = choice.subject else { return Vec::new() };
        let switch = Run::from(Site { method, at });
        let (Op::Switch { on, .. } | Op::If { left: on, .. }) = self.op(switch.site) else {
            return Vec::new();
        };
        let mut guards = Vec::new();
        for definition in self.local_definitions(switch.operand(on)) {
            let Definition::At(at) = definition else { continue };
            let is_chosen = |value| choice.values.contains(&Origin::Int(value));
            if self.written_int(switch.at(at)).is_some_and(is_chosen) {
                merge(&mut guards, self.direct_guards(Site { method, at }));
            }
        }
        guards
    }

    fn written_int(&self, run: Run) -> Option<i32> {
        let source = match self.op(run.site) {
            Op::Move { from, .. } => run.at(self.local_source(run.operand(from))?),
            _ => run,
        };
        if let Op::Int { value, .. } = self.op(source.site) { Some(value) } else { None }
    }

    fn find_tests(&self, method: MethodId) -> Vec<Test> {
        let mut tests: Vec<Test> = Vec::new();
        for site in self.sites_of(method) {
            for (subject, to, compared) in self.equalities(site.into()).unwrap_or_default() {
                let known = tests.iter().position(|test| test.subject == subject);
                if known.is_none() && (subject == Subject::Unknown || tests.len() == MAX_TESTS) {
                    continue;
                }
                let at = known.unwrap_or_else(|| {
                    tests.push(Test { subject, edges: FxHashMap::default() });
                    tests.len() - 1
                });
                tests[at].edges.entry((site.at, to)).or_default().push(compared);
            }
        }
        tests
    }

    /// Each way on from a branch on which something equals something.
    fn equalities(&self, run: Run) -> Option<Vec<(Subject, u32, Compared)>> {
        let (body, next) = (self.body(run.site.method), run.site.at + 1);
        let (left, right, comparison, target) = match body.op(run.site.at) {
            Op::Switch { on, .. } => {
                let cases = body.cases(run.site.at).filter(|case| case.1 != next);
                let (subject, table) = self.switched(run.operand(on));
                let compared =
                    |value| table.map_or(Compared::Int(value), |it| Compared::Case(it, value));
                return Some(cases.map(|(value, to)| (subject, to, compared(value))).collect());
            }
            Op::If { left, right, comparison, target } => (left, right, comparison, target),
            _ => return None,
        };
        let (equal, unequal) = match comparison {
            Comparison::Equal => (body.place(target)?, next),
            Comparison::Unequal => (next, body.place(target)?),
            Comparison::Order => return None,
        };
        let left = run.operand(left);
        if let Some(right) = right.map(|right| run.operand(right)) {
            // D8 turns a short `switch` into `if`s.
            let number = self.local_source(right).and_then(|at| self.written_int(run.at(at)));
            return Some(vec![match (self.switched(left), number) {
                ((subject, Some(table)), Some(it)) => (subject, equal, Compared::Case(table, it)),
                ((subject @ Subject::Choice(_), _), Some(it)) => {
                    (subject, equal, Compared::Int(it))
                }
                _ => self.comparison(left, right, equal),
            }]);
        }
        if let Some(call) = self.result_of(left).filter(|call| EQUALS.contains(&call.name)) {
            return Some(vec![self.comparison(call.slot(0)?, call.slot(1)?, unequal)]);
        }
        let (subject, _) = self.switched(left);
        self.is_number(run.site.method, subject).then(|| vec![(subject, equal, Compared::Int(0))])
    }

    /// Of two operands, the subject is the one that comes most directly from the caller.
    fn comparison(&self, one: Operand, other: Operand, to: u32) -> (Subject, u32, Compared) {
        let rank = |operand| match self.subject(operand) {
            Subject::Parameter(_) => 4,
            Subject::Getter(_) => {
                let receiver = self.result_of(operand).and_then(Call::receiver);
                if receiver.is_some_and(|it| self.local_source(it).is_none()) { 3 } else { 1 }
            }
            Subject::Field(field) => {
                let program = self.program;
                let is_fixed = self.is_enum_constant(field)
                    || program.int_constant(field).is_some()
                    || program.string_constant(field).is_some();
                if is_fixed { 0 } else { 2 }
            }
            _ => 0,
        };
        let (subject, value) = if rank(other) > rank(one) { (other, one) } else { (one, other) };
        (self.subject(subject), to, Compared::Operand(value))
    }

    /// What a switch is on, with javac's table if that is an enum.
    fn switched(&self, on: Operand) -> (Subject, Option<FieldId>) {
        let run = on.run;
        let definitions = self.local_definitions(on);
        let is_int = |it: &Definition| matches!(it, Definition::At(at) if self.written_int(run.at(*at)).is_some());
        if definitions.len() > 2 && definitions.iter().all(is_int) {
            return (Subject::Choice(run.site.at), None);
        }
        if let [Definition::At(at)] = definitions[..]
            && let Op::ArrayGet { array, index, .. } = self.op(run.at(at).site)
            && let Subject::Field(table) = self.subject(run.at(at).operand(array))
            && let Some(value) = self.ordinal_of(run.at(at).operand(index))
        {
            return (self.subject(value), Some(table));
        }
        (self.subject(on), None)
    }

    fn ordinal_of(&self, operand: Operand) -> Option<Operand> {
        self.result_of(operand).filter(|call| call.name == "ordinal")?.receiver()
    }

    fn subject(&self, operand: Operand) -> Subject {
        let method = operand.run.site.method;
        match self.local_definitions(operand)[..] {
            [Definition::Parameter(slot)] => Subject::Parameter(slot),
            [Definition::At(at)] => match self.op(operand.run.at(at).site) {
                Op::Get { field, .. } => {
                    self.program.field_in(method, field).map_or(Subject::Unknown, Subject::Field)
                }
                _ => match self.result_of(operand) {
                    Some(call) if call.parameter(0).is_none() && call.name.starts_with("get") => {
                        Subject::Getter(call.callee)
                    }
                    _ => Subject::Unknown,
                },
            },
            _ => Subject::Unknown,
        }
    }

    /// A comparison of anything else with zero is one with `null` or `false`.
    fn is_number(&self, method: MethodId, subject: Subject) -> bool {
        let program = self.program;
        let kind = match subject {
            Subject::Parameter(slot) => {
                let slot = slot.checked_sub(usize::from(!program.is_static(method)));
                slot.and_then(|slot| program.prototype(method).parameters.get(slot).copied())
            }
            Subject::Getter(getter) => Some(program.prototype(getter).returns),
            Subject::Field(field) => Some(program[field].kind),
            Subject::Choice(_) => return true,
            Subject::Unknown => None,
        };
        kind.is_some_and(|kind| matches!(&*program[kind].name, "int" | "byte"))
    }

    fn result_of(&self, operand: Operand) -> Option<Call<'_>> {
        let result = operand.run.at(self.local_source(operand)?);
        let Op::Result { .. } = self.op(result.site) else { return None };
        self.call(result.at(result.site.at.checked_sub(1)?))
    }

    fn compared(&self, compared: Compared) -> Vec<Origin> {
        match compared {
            Compared::Int(value) => vec![Origin::Int(value)],
            Compared::Operand(operand) => self.origins(operand),
            Compared::Case(table, number) => self.case(table, number).into_iter().collect(),
        }
    }

    /// The table is filled by `table[Colour.RED.ordinal()] = 1`.
    fn case(&self, table: FieldId, number: i32) -> Option<Origin> {
        let filling = self.uses.puts(table).first()?.method;
        self.sites_of(filling).map(Run::from).find_map(|run| {
            let Op::ArrayPut { from, index, array } = self.op(run.site) else { return None };
            let other =
                matches!(self.subject(run.operand(array)), Subject::Field(it) if it != table);
            if other || self.written_int(run.at(self.local_source(run.operand(from))?))? != number {
                return None;
            }
            match self.subject(self.ordinal_of(run.operand(index))?) {
                Subject::Field(constant) => Some(Origin::Field(constant)),
                _ => None,
            }
        })
    }
}

/// Guards on one subject, from places of which any will do, become one.
fn merge(guards: &mut Vec<Guard>, others: Vec<Guard>) {
    for other in others {
        match guards.iter_mut().find(|guard| guard.subject == other.subject) {
            Some(guard) => guard.values.extend(other.values),
            None => guards.push(other),
        }
    }
}
