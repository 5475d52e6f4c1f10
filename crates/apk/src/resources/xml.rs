//! Binary XML: a manifest, a layout, a menu, a preference screen or a navigation graph.

use nom::number::complete::{le_u16, le_u32};

use super::{Chunk, Pool, ResourceId, Value, typed_value};
use crate::bytes::{Budget, parse_at};
use crate::error::Damage;

const START_ELEMENT: u16 = 0x0102;
const END_ELEMENT: u16 = 0x0103;
const RESOURCE_MAP: u16 = 0x0180;
const MAX_DEPTH: usize = 128;

/// The elements in document order.
pub(crate) struct Document {
    pub(crate) elements: Vec<Element>,
}

pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    /// The place after its last descendant.
    pub(crate) end: usize,
    attributes: Vec<(Attribute, Value)>,
}

macro_rules! attributes {
    ($($variant:ident $name:literal $id:literal,)*) => {
        /// The attributes that are kept.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Attribute { $($variant,)* }

        /// Android goes by the number of its own attributes, so obfuscators may drop the names.
        const ATTRIBUTES: &[(Attribute, &str, u32)] = &[$((Attribute::$variant, $name, $id),)*];
    };
}

attributes! {
    Action "action" 0x0101_002d,
    ActionLayout "actionLayout" 0x0101_02fb,
    Class "class" 0,
    ContentDescription "contentDescription" 0x0101_0273,
    Data "data" 0x0101_002e,
    Destination "destination" 0,
    DialogLayout "dialogLayout" 0x0101_01f7,
    Enabled "enabled" 0x0101_000e,
    Fragment "fragment" 0x0101_02e3,
    Graph "graph" 0,
    HeaderLayout "headerLayout" 0,
    Hint "hint" 0x0101_0150,
    Id "id" 0x0101_00d0,
    Key "key" 0x0101_01e8,
    Label "label" 0x0101_0001,
    Layout "layout" 0x0101_00f2,
    Menu "menu" 0,
    Name "name" 0x0101_0003,
    NavGraph "navGraph" 0,
    OnClick "onClick" 0x0101_026f,
    Package "package" 0,
    Resource "resource" 0x0101_0025,
    ShowAsAction "showAsAction" 0x0101_02d9,
    Split "split" 0,
    StartDestination "startDestination" 0,
    TargetActivity "targetActivity" 0x0101_0202,
    TargetClass "targetClass" 0x0101_002f,
    Text "text" 0x0101_014f,
    Title "title" 0x0101_01e1,
    VersionName "versionName" 0x0101_021c,
}

impl Document {
    /// `budget` is charged for the memory that the document takes.
    pub(crate) fn parse(bytes: &[u8], budget: &Budget) -> Result<Self, Damage> {
        let root = Chunk::at(bytes, 0).ok_or("it is not binary XML, or is shorter than it says")?;
        let strings = root.children().find_map(Pool::new).ok_or("its strings are damaged")?;
        let ids = root.children().find(|chunk| chunk.kind == RESOURCE_MAP);
        let ids = ids.map(Chunk::body).unwrap_or_default();
        let mut elements: Vec<Element> = Vec::new();
        let mut open = Vec::new();
        for chunk in root.children() {
            match chunk.kind {
                START_ELEMENT if open.len() == MAX_DEPTH => return Err("it is nested too deep"),
                START_ELEMENT => {
                    let element = Element::parse(chunk.body(), &strings, ids, budget);
                    let element = element.ok_or("an element is damaged, or there are too many")?;
                    elements.push(Element { parent: open.last().copied(), ..element });
                    open.push(elements.len() - 1);
                }
                END_ELEMENT => {
                    let closed = open.pop().ok_or("it ends an element that it did not start")?;
                    elements[closed].end = elements.len();
                    if open.is_empty() {
                        return Ok(Self { elements });
                    }
                }
                _ => {}
            }
        }
        Err("it is cut short")
    }

    pub(crate) fn root(&self) -> &Element {
        &self.elements[0]
    }

    pub(crate) fn descendants(&self, at: usize) -> &[Element] {
        &self.elements[at + 1..self.elements[at].end]
    }

    /// The places of the elements around this one, from the nearest.
    pub(crate) fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.elements[at].parent, |&at| self.elements[at].parent)
    }
}

impl Element {
    fn parse(bytes: &[u8], strings: &Pool<'_>, ids: &[u8], budget: &Budget) -> Option<Self> {
        let (_, name, start, size, count) =
            parse_at(bytes, 0, (le_u32, le_u32, le_u16, le_u16, le_u16))?;
        let name = strings.get(name)?;
        let mut cost = size_of::<Self>() + name.len();
        let mut attributes = Vec::new();
        for number in 0..usize::from(count) {
            let offset = usize::from(start) + number * usize::from(size).max(20);
            let (_, name, _, (kind, data)) =
                parse_at(bytes, offset, (le_u32, le_u32, le_u32, typed_value))?;
            let id = parse_at(ids, (name as usize).saturating_mul(4), le_u32).unwrap_or(0);
            let known = if id >> 24 == 1 {
                ATTRIBUTES.iter().find(|known| known.2 == id)
            } else {
                let name = strings.get(name).unwrap_or_default();
                ATTRIBUTES.iter().find(|known| known.1 == name)
            };
            let Some(&(attribute, ..)) = known else { continue };
            let Some(value) = Value::new(kind, data, strings) else { continue };
            cost += 64 + if let Value::Text(text) = &value { text.len() } else { 0 };
            attributes.push((attribute, value));
        }
        budget.spend(cost).then_some(Self { name, parent: None, end: 0, attributes })
    }

    pub(crate) fn get(&self, attribute: Attribute) -> Option<&Value> {
        self.attributes.iter().find(|(name, _)| *name == attribute).map(|(_, value)| value)
    }

    pub(crate) fn reference(&self, attribute: Attribute) -> Option<ResourceId> {
        match self.get(attribute)? {
            Value::Reference(id) => Some(*id),
            _ => None,
        }
    }
}
