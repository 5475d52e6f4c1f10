//! Questions about code: who uses this, where does that value come from, and what must hold here.
//!
//! One pass notes the uses of each method, field, class and constant. All else is worked out
//! backwards from the place that is asked about, so the cost follows the questions.

mod body;
mod flow;
mod guards;
mod sources;
mod uses;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::body::Body;
pub(crate) use self::flow::Origin;
pub(crate) use self::guards::{Guard, Subject};
pub(crate) use self::sources::Source;
use self::uses::Uses;
pub(crate) use self::values::{distinct, ints};
use crate::Apk;
use crate::bytes::Budget;
use crate::dex::{Arguments, Code, Op, Register};
use crate::program::{ClassId, MethodId, Program};
use crate::resources::Table;

pub(crate) struct Analysis<'a> {
    pub(crate) program: &'a Program,
    pub(crate) table: &'a Table,
    pub(crate) uses: Uses,
    /// Steps of work. When they run out, every question has an empty answer.
    pub(crate) fuel: Budget,
    bodies: Cache<MethodId, Body>,
    tests: Cache<MethodId, Vec<guards::Test>>,
    guards: Cache<Site, Vec<Guard>>,
}

/// An instruction, by its place in its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site {
    pub(crate) method: MethodId,
    pub(crate) at: u32,
}

/// A site in one run of its method, so that a helper's parameters are those of one caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub(crate) site: Site,
    /// The nearest first, as far as they are known.
    callers: [Option<Site>; 2],
}

/// What a register holds as an instruction starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operand {
    pub(crate) run: Run,
    pub(crate) register: Register,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Call<'a> {
    pub(crate) run: Run,
    pub(crate) callee: MethodId,
    pub(crate) name: &'a str,
    pub(crate) is_virtual: bool,
    is_static: bool,
    types: &'a [ClassId],
    arguments: Arguments,
}

pub(crate) struct Cache<K, V>(RefCell<FxHashMap<K, Rc<V>>>);

impl<'a> Analysis<'a> {
    pub(crate) fn new(apk: &'a Apk) -> Self {
        let analysis = Self {
            program: &apk.program,
            table: &apk.table,
            uses: Uses::of(&apk.program, &apk.table),
            fuel: Budget::new(0),
            bodies: Cache::new(),
            tests: Cache::new(),
            guards: Cache::new(),
        };
        analysis.refuel();
        analysis
    }

    pub(crate) fn refuel(&self) {
        self.fuel.reset(20_000_000 + 200 * self.uses.instructions.min(2_000_000));
    }

    pub(crate) fn body(&self, method: MethodId) -> Rc<Body> {
        self.bodies.get(method, || {
            let code = self.program.code(method).filter(|code| self.fuel.spend(32 * code.len()));
            code.map(|code| Body::new(code, &self.fuel)).unwrap_or_default()
        })
    }

    pub(crate) fn op(&self, site: Site) -> Op {
        self.body(site.method).op(site.at)
    }

    pub(crate) fn class_of(&self, site: Site) -> ClassId {
        self.program[site.method].class
    }

    pub(crate) fn sites_of(&self, method: MethodId) -> impl Iterator<Item = Site> + use<> {
        let length = self.body(method).len();
        (0..if self.fuel.spend(length as usize) { length } else { 0 })
            .map(move |at| Site { method, at })
    }

    pub(crate) fn call(&self, run: impl Into<Run>) -> Option<Call<'a>> {
        let run = run.into();
        let Op::Call { method, is_static, is_virtual, arguments } = self.op(run.site) else {
            return None;
        };
        let callee = self.program.method_in(run.site.method, method)?;
        let (name, types) =
            (&self.program[callee].name, &self.program.prototype(callee).parameters);
        Some(Call { run, callee, name, is_virtual, is_static, types, arguments })
    }

    /// Every call in the method of `run`, in the same run.
    pub(crate) fn calls_beside(&self, run: Run) -> impl Iterator<Item = Call<'a>> {
        self.sites_of(run.site.method).filter_map(move |site| self.call(run.at(site.at)))
    }

    pub(crate) fn calls_in(&self, method: MethodId) -> impl Iterator<Item = Call<'a>> {
        self.calls_beside(Site { method, at: 0 }.into())
    }

    /// The calls in the followed method that `call` runs, with its parameters.
    pub(crate) fn calls_inside(
        &self,
        call: Call<'_>,
    ) -> impl Iterator<Item = Call<'a>> + use<'a, '_> {
        let start = call.run.entering(Site { method: call.callee, at: 0 });
        let start = self.program.is_followed(call.callee).then_some(start);
        start.into_iter().flat_map(|run| self.calls_beside(run))
    }

    /// Every call of a method that has one of these names.
    pub(crate) fn calls_named(&self, names: &[&str]) -> Vec<Call<'a>> {
        let sites = names.iter().flat_map(|name| self.uses.calls_named(name));
        sites.take_while(|_| self.fuel.spend(8)).filter_map(|site| self.call(site)).collect()
    }

    /// Those of them that are written in the same top-level class as `class`.
    pub(crate) fn calls_named_around(&self, class: ClassId, names: &[&str]) -> Vec<Call<'a>> {
        let top = self.program.top_level(class);
        let sites = names.iter().flat_map(|name| self.uses.calls_named(name));
        let own = sites
            .take_while(|_| self.fuel.spend(1))
            .filter(|&it| self.program.top_level(self.class_of(it)) == top);
        own.filter_map(|site| self.call(site)).collect()
    }

    /// The calls that name the method, and those of what it overrides in followed code.
    pub(crate) fn callers(&self, method: MethodId) -> Vec<Site> {
        let program = self.program;
        let mut sites = Vec::new();
        for declared in self.declarations(method) {
            if declared == method || program[program[declared].class].is_followed {
                let calls = self.uses.calls(declared).iter().take_while(|_| self.fuel.spend(4));
                let may_land = |site: &&Site| {
                    declared == method || self.call(**site).is_some_and(|call| call.is_virtual)
                };
                sites.extend(calls.filter(may_land));
            }
        }
        sites
    }

    /// The method, and each that it overrides.
    pub(crate) fn declarations(&self, method: MethodId) -> Vec<MethodId> {
        let (program, it) = (self.program, &self.program[method]);
        if program.is_static(method) || it.name.starts_with('<') {
            return vec![method];
        }
        let supertypes = program.supertypes(it.class);
        self.fuel.spend(supertypes.len().pow(2));
        supertypes.into_iter().filter_map(|class| program.method_of(class, it.signature)).collect()
    }

    /// Where instances of exactly this class come from.
    pub(crate) fn creations(&self, class: ClassId) -> Vec<Site> {
        let outside = |site: &&Site| self.class_of(**site) != class;
        let reads: Vec<_> = self.uses.singletons(class).iter().filter(outside).copied().collect();
        if reads.is_empty() { self.uses.news(class).to_vec() } else { reads }
    }

    /// The call of the constructor that follows a `new`.
    pub(crate) fn constructor(&self, new: Run) -> Option<Call<'a>> {
        const MAX_DISTANCE: u32 = 200;
        let body = self.body(new.site.method);
        let after = new.site.at + 1..body.len().min(new.site.at + MAX_DISTANCE);
        let mut calls = after.filter_map(|at| self.call(new.at(at)));
        calls.find(|call| {
            call.name == "<init>"
                && call.receiver().is_some_and(|it| self.local_source(it) == Some(new.site.at))
        })
    }

    /// Each instruction with its line. In a method that has no table, Android gives the address.
    pub(crate) fn lines(&self, method: MethodId) -> Vec<(Site, u32)> {
        let table = self.program.code(method).map(Code::lines).unwrap_or_default();
        let body = self.body(method);
        let lines = self.sites_of(method).zip(&body.instructions);
        lines.map(|(site, it)| (site, line_in(&table, it.address).unwrap_or(it.address))).collect()
    }

    pub(crate) fn line(&self, site: Site) -> Option<u32> {
        line_in(&self.program.code(site.method)?.lines(), self.address(site)?)
    }

    fn address(&self, site: Site) -> Option<u32> {
        self.body(site.method).instructions.get(site.at as usize).map(|it| it.address)
    }
}

fn line_in(table: &[(u32, u32)], address: u32) -> Option<u32> {
    let after = table.partition_point(|(start, _)| *start <= address);
    Some(table[after.checked_sub(1)?].1)
}

impl From<Site> for Run {
    fn from(site: Site) -> Self {
        Self { site, callers: [None, None] }
    }
}

impl Run {
    /// The same site, as it runs when called from `caller`.
    pub(crate) fn called_from(self, caller: Option<Site>) -> Self {
        Self { site: self.site, callers: [caller, None] }
    }

    pub(crate) fn caller(self) -> Option<Self> {
        Some(Self { site: self.callers[0]?, callers: [self.callers[1], None] })
    }

    fn at(self, at: u32) -> Self {
        Self { site: Site { at, ..self.site }, ..self }
    }

    fn entering(self, site: Site) -> Self {
        Self { site, callers: [Some(self.site), self.callers[0]] }
    }

    fn operand(self, register: Register) -> Operand {
        Operand { run: self, register }
    }
}

impl Call<'_> {
    pub(crate) fn site(self) -> Site {
        self.run.site
    }

    pub(crate) fn receiver(self) -> Option<Operand> {
        self.slot(0).filter(|_| !self.is_static)
    }

    /// Each parameter's type and value.
    pub(crate) fn parameters(self) -> impl Iterator<Item = (ClassId, Operand)> {
        let values = self.operands().skip(usize::from(!self.is_static));
        self.types.iter().copied().zip(values)
    }

    pub(crate) fn parameter(self, number: usize) -> Option<Operand> {
        self.parameters().nth(number).map(|(_, operand)| operand)
    }

    /// The receiver and the parameters.
    pub(crate) fn operands(self) -> impl Iterator<Item = Operand> {
        self.arguments.iter().map(move |register| self.run.operand(register))
    }

    fn slot(self, slot: usize) -> Option<Operand> {
        self.arguments.get(slot).map(|register| self.run.operand(register))
    }
}

impl<K: Copy + Eq + std::hash::Hash, V> Cache<K, V> {
    pub(crate) fn new() -> Self {
        Self(RefCell::default())
    }

    /// `make` may ask the cache for other keys.
    pub(crate) fn get(&self, key: K, make: impl FnOnce() -> V) -> Rc<V> {
        if let Some(value) = self.0.borrow().get(&key) {
            return value.clone();
        }
        let value = Rc::new(make());
        self.0.borrow_mut().insert(key, value.clone());
        value
    }
}
