//! One-place changes to an app's bytecode, of the kinds that a mutation tool makes.
//!
//! Each overwrites instructions with others of the same length, so nothing else in the class moves.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::MemberRef;
use reenact::profile::Method;

const NOP: u8 = 0x00;
const POP: u8 = 0x57;
const POP2: u8 = 0x58;
/// How the names of calls that save or update begin.
const EFFECTS: [&str; 14] = [
    "add", "apply", "clear", "commit", "delete", "execSQL", "insert", "notify", "put", "refresh",
    "remove", "save", "set", "update",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    FlippedCondition,
    WrongOperator,
    DroppedCall,
}

pub(crate) struct Mutant {
    pub(crate) method: Method,
    pub(crate) change: Change,
    /// For a dropped call, its name.
    pub(crate) detail: String,
    /// Where in the class file the patch goes.
    pub(crate) offset: usize,
    patch: Vec<u8>,
    class: Arc<[u8]>,
}

impl Mutant {
    pub(crate) fn class_file(&self) -> Vec<u8> {
        let mut bytes = self.class.to_vec();
        bytes[self.offset..][..self.patch.len()].copy_from_slice(&self.patch);
        bytes
    }
}

/// Every mutant of these methods.
pub(crate) fn of(jar: &Path, methods: &HashSet<Method>) -> Vec<Mutant> {
    let mut jar = zip::ZipArchive::new(File::open(jar).unwrap()).unwrap();
    let mut mutants = Vec::new();
    for name in methods.iter().map(Method::class).collect::<BTreeSet<_>>() {
        let mut bytes = Vec::new();
        let mut file = jar.by_name(&format!("{}.class", name.replace('.', "/"))).unwrap();
        file.read_to_end(&mut bytes).unwrap();
        let bytes: Arc<[u8]> = bytes.into();
        // Dex allows some things that a class file's rules do not.
        let Ok(class) = cafebabe::parse_class(&bytes) else { continue };
        for declared in &class.methods {
            let method = Method::new(name, &declared.name);
            for attribute in declared.attributes.iter().filter(|_| methods.contains(&method)) {
                let AttributeData::Code(code) = &attribute.data else { continue };
                let start = code.code.as_ptr().addr() - bytes.as_ptr().addr();
                mutants.extend(patches(code).map(|(at, change, detail, patch)| Mutant {
                    method: method.clone(),
                    change,
                    detail,
                    offset: start + at,
                    patch,
                    class: Arc::clone(&bytes),
                }));
            }
        }
    }
    mutants
}

fn patches<'a>(
    code: &'a CodeData<'_>,
) -> impl Iterator<Item = (usize, Change, String, Vec<u8>)> + 'a {
    let instructions = code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes);
    instructions.filter_map(|(at, instruction)| {
        let (call, has_receiver, length) = match instruction {
            Opcode::Invokestatic(call) => (call, false, 3),
            Opcode::Invokevirtual(call) | Opcode::Invokespecial(call) => (call, true, 3),
            Opcode::Invokeinterface(call, _) => (call, true, 5),
            _ => {
                let (change, opcode) = opposite(code.code[*at])?;
                return Some((*at, change, String::new(), vec![opcode]));
            }
        };
        let patch = without_call(call, has_receiver, length, code.code[at + length])?;
        Some((*at, Change::DroppedCall, call.name_and_type.name.to_string(), patch))
    })
}

fn opposite(opcode: u8) -> Option<(Change, u8)> {
    Some(match opcode {
        // From `ifeq` to `if_acmpne`, each condition is followed by its opposite.
        0x99..=0xa6 => (Change::FlippedCondition, 0x99 + ((opcode - 0x99) ^ 1)),
        // `ifnull` and `ifnonnull`.
        0xc6 | 0xc7 => (Change::FlippedCondition, opcode ^ 1),
        // Adding and subtracting, multiplying and dividing, each for four types.
        0x60..=0x6f => (Change::WrongOperator, opcode ^ 4),
        _ => return None,
    })
}

/// Pops what the call would have taken. One whose result is used cannot be dropped.
fn without_call(
    call: &MemberRef<'_>,
    has_receiver: bool,
    length: usize,
    next: u8,
) -> Option<Vec<u8>> {
    let name = &call.name_and_type.name;
    EFFECTS.iter().find(|effect| name.starts_with(**effect))?;
    let (parameters, result) = call.name_and_type.descriptor[1..].split_once(')')?;
    let length = match (result, next) {
        ("V", _) => length,
        (_, POP | POP2) => length + 1,
        _ => return None,
    };
    let slots = slots(parameters)? + usize::from(has_receiver);
    let mut patch = [vec![POP2; slots / 2], vec![POP; slots % 2]].concat();
    (patch.len() <= length).then(|| {
        patch.resize(length, NOP);
        patch
    })
}

/// How much of the stack these parameters take, as in 4 for `J[JLjava/lang/String;`.
fn slots(mut parameters: &str) -> Option<usize> {
    let mut count = 0;
    while !parameters.is_empty() {
        count += if parameters.starts_with(['J', 'D']) { 2 } else { 1 };
        let element = parameters.trim_start_matches('[');
        let end = if element.starts_with('L') { element.find(';')? } else { 0 };
        parameters = element.get(end + 1..)?;
    }
    Some(count)
}

#[test]
fn instructions_get_their_opposites_and_calls_their_sizes() {
    let swapped = [0x99, 0x9c, 0xa6, 0xc7, 0x60, 0x6f].map(|opcode| opposite(opcode).unwrap().1);
    // ifne, iflt, if_acmpeq, ifnull, isub, dmul
    assert_eq!(swapped, [0x9a, 0x9b, 0xa5, 0xc6, 0x64, 0x6b]);
    assert_eq!(slots("J[JLjava/lang/String;"), Some(4));
}
