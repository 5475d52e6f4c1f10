//! Follows a value back through moves, fields, parameters and returns to where it was made.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::body::Definition;
use super::{Analysis, Call, Operand, Run, Site};
use crate::dex::Op;
use crate::program::{ClassId, FieldId, MethodId};

/// The most operands that are followed for one value.
const MAX_STEPS: usize = 160;
/// An abstract method with more may return anything.
const MAX_IMPLEMENTATIONS: usize = 4;

/// Library calls that give back their receiver, or else their first object.
#[rustfmt::skip]
const PASS_ON: &[&str] = &[
    "requireNonNull", "checkNotNull", "castView", "cast", "getValue", "lazy", "getEditText",
    "composableLambda", "composableLambdaInstance", "rememberComposableLambda", "beforeCheckcastToFunctionOfArity",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Int(i32),
    Text(Rc<str>),
    Class(ClassId),
    New(ClassId, Run),
    /// The receiver of a method of this class.
    This(ClassId),
    Array(Run),
    Computed(Run),
    /// A call's result. What a followed callee returns is an origin as well.
    Call(Run),
    /// A field's value. What is stored in it is an origin as well.
    Field(FieldId),
    /// A parameter of a method that only Android calls.
    Parameter(MethodId, usize),
}

struct Trace {
    start: MethodId,
    open: VecDeque<(Operand, Option<Site>)>,
    seen: FxHashSet<Operand>,
    found: Vec<(Origin, Option<Site>)>,
    /// For the operand in hand, the call by which it came into `start`.
    caller: Option<Site>,
}

impl Trace {
    fn follow(&mut self, operand: Option<Operand>) {
        if let Some(operand) =
            operand.filter(|&it| self.seen.len() < MAX_STEPS && self.seen.insert(it))
        {
            self.open.push_back((operand, self.caller));
        }
    }

    fn add(&mut self, origin: Origin) {
        self.found.push((origin, self.caller));
    }
}

impl Analysis<'_> {
    /// What the operand may be, the nearest first.
    pub(crate) fn origins(&self, operand: impl Into<Option<Operand>>) -> Vec<Origin> {
        let traced = operand.into().map(|operand| self.origins_by_caller(operand));
        traced.into_iter().flatten().map(|(origin, _)| origin).collect()
    }

    /// Each origin, with the call by which it came into the operand's method if it did so.
    pub(crate) fn origins_by_caller(&self, operand: Operand) -> Vec<(Origin, Option<Site>)> {
        let mut trace = Trace {
            start: operand.run.site.method,
            open: VecDeque::new(),
            seen: FxHashSet::default(),
            found: Vec::new(),
            caller: None,
        };
        trace.follow(Some(operand));
        while let Some((operand, caller)) = trace.open.pop_front() {
            for definition in self.definitions(operand).into_iter().take(MAX_STEPS) {
                trace.caller = caller;
                self.fuel.spend(8);
                match definition {
                    Definition::At(at) => self.follow_instruction(operand.run.at(at), &mut trace),
                    Definition::Parameter(slot) => {
                        self.follow_parameter(operand.run, slot, &mut trace)
                    }
                };
            }
        }
        trace.found
    }

    /// Whether the operand may hold what the instruction at `site` of its method made or read.
    pub(crate) fn is_made_at(&self, operand: Operand, site: Site) -> bool {
        let mut open = vec![operand];
        for _ in 0..MAX_STEPS / 8 {
            let Some(operand) = open.pop() else { break };
            for definition in self.definitions(operand) {
                let Definition::At(at) = definition else { continue };
                let run = operand.run.at(at);
                match self.op(run.site) {
                    _ if at == site.at => return true,
                    Op::Move { from, .. } => open.push(run.operand(from)),
                    _ => {}
                }
            }
        }
        false
    }

    /// The one instruction in its own method that made the operand, if there is only one.
    pub(super) fn local_source(&self, operand: Operand) -> Option<u32> {
        match self.local_definitions(operand)[..] {
            [Definition::At(at)] => Some(at),
            _ => None,
        }
    }

    /// Its definitions, past the moves that are the only way to it.
    pub(super) fn local_definitions(&self, mut operand: Operand) -> Vec<Definition> {
        const MAX_MOVES: usize = 8;
        for _ in 0..MAX_MOVES {
            let definitions = self.definitions(operand);
            let [Definition::At(at)] = definitions[..] else { return definitions };
            let run = operand.run.at(at);
            let Op::Move { from, .. } = self.op(run.site) else { return definitions };
            operand = run.operand(from);
        }
        Vec::new()
    }

    fn definitions(&self, operand: Operand) -> Vec<Definition> {
        let site = operand.run.site;
        self.body(site.method).definitions(site.at, operand.register, &self.fuel)
    }

    fn follow_instruction(&self, run: Run, trace: &mut Trace) -> Option<()> {
        let (program, method) = (self.program, run.site.method);
        match self.op(run.site) {
            Op::Move { from, .. } | Op::ArrayGet { array: from, .. } => {
                trace.follow(Some(run.operand(from)));
            }
            Op::Int { value, .. } => trace.add(Origin::Int(value)),
            Op::String { string, .. } => {
                trace.add(Origin::Text(program.string_in(method, string)?.into()));
            }
            Op::Class { class, .. } => trace.add(Origin::Class(program.class_in(method, class)?)),
            Op::New { class, .. } => {
                let class = program.class_in(method, class)?;
                trace.add(Origin::New(class, run));
                // What is left of `composableLambda` once R8 has inlined it.
                if program[class].name.ends_with("ComposableLambdaImpl") {
                    self.constructor(run)?.parameters().for_each(|(_, it)| trace.follow(Some(it)));
                }
            }
            Op::NewArray { .. } => trace.add(Origin::Array(run)),
            Op::Compute { .. } => trace.add(Origin::Computed(run)),
            Op::Get { field, .. } => self.follow_field(program.field_in(method, field)?, trace),
            Op::Result { .. } => {
                let before = run.at(run.site.at.checked_sub(1)?);
                match self.call(before) {
                    Some(call) => self.follow_result(call, trace),
                    None => trace.add(Origin::Array(before)),
                }
            }
            _ => {}
        }
        Some(())
    }

    fn follow_field(&self, field: FieldId, trace: &mut Trace) {
        let program = self.program;
        if let Some(value) = program.int_constant(field).filter(|&value| value != 0) {
            trace.add(Origin::Int(value));
        } else if let Some(text) = program.string_constant(field) {
            trace.add(Origin::Text(text.into()));
        }
        trace.add(Origin::Field(field));
        for &site in self.uses.puts(field).iter().take(MAX_STEPS) {
            if let Op::Put { from, .. } = self.op(site) {
                trace.follow(Some(Run::from(site).operand(from)));
            }
        }
    }

    fn follow_result(&self, call: Call<'_>, trace: &mut Trace) {
        let program = self.program;
        trace.add(Origin::Call(call.run));
        if !program.is_followed(call.callee) {
            let class = program[call.callee].class;
            let is_fluent = program.prototype(call.callee).returns == class
                && (call.name.starts_with("set") || call.name.starts_with("with"));
            let is_reference = program[class].name.ends_with("Reference");
            if is_fluent || is_reference || PASS_ON.contains(&call.name) {
                let objects = call.parameters().filter(|it| program[it.0].name.contains('.'));
                let mut objects = objects.filter(|it| !program[it.0].name.ends_with("Composer"));
                trace.follow(call.receiver().or_else(|| Some(objects.next()?.1)));
            }
            return;
        }
        for method in self.implementations(call) {
            for site in self.sites_of(method) {
                if let Op::Return { from: Some(from) } = self.op(site) {
                    trace.follow(Some(call.run.entering(site).operand(from)));
                }
            }
        }
    }

    fn implementations(&self, call: Call<'_>) -> Vec<MethodId> {
        let (program, callee) = (self.program, &self.program[call.callee]);
        if !call.is_virtual || program[callee.class].children.is_empty() {
            return vec![call.callee];
        }
        let subtypes = program.subtypes(callee.class);
        self.fuel.spend(subtypes.len().pow(2) / 8);
        let methods = subtypes.into_iter().filter_map(|it| program.method_of(it, callee.signature));
        let methods: Vec<_> = methods.filter(|&method| program.code(method).is_some()).collect();
        if methods.len() <= MAX_IMPLEMENTATIONS { methods } else { vec![call.callee] }
    }

    fn follow_parameter(&self, run: Run, slot: usize, trace: &mut Trace) -> Option<()> {
        let method = run.site.method;
        if let Some(caller) = run.caller() {
            trace.follow(self.call(caller)?.slot(slot));
            return Some(());
        }
        if slot == 0 && !self.program.is_static(method) {
            trace.add(Origin::This(self.program[method].class));
            return Some(());
        }
        let callers = self.callers(method);
        if callers.is_empty() {
            trace.add(Origin::Parameter(method, slot));
        }
        let outer = trace.caller;
        for site in callers.into_iter().take(MAX_STEPS) {
            trace.caller = outer.or((method == trace.start).then_some(site));
            trace.follow(self.call(site).and_then(|call| call.slot(slot)));
        }
        Some(())
    }
}
