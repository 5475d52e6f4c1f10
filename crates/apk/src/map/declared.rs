//! The widgets that layouts, menus, preference screens and navigation graphs declare.

use rustc_hash::FxHashMap;

use crate::Apk;
use crate::program::ClassId;
use crate::resources::{Attribute, Document, Element, ResourceId, Table};

/// An element of an XML resource.
#[derive(Clone, Copy)]
pub(crate) struct Widget<'a> {
    pub(crate) file: ResourceId,
    document: &'a Document,
    at: usize,
    table: &'a Table,
}

#[derive(Default)]
pub(crate) struct Declared<'a> {
    /// Those of the manifest whose code is there.
    pub(crate) activities: Vec<ClassId>,
    pub(crate) launcher: Option<ClassId>,
    by_id: FxHashMap<ResourceId, Vec<Widget<'a>>>,
    by_key: FxHashMap<String, Vec<Widget<'a>>>,
    by_handler: FxHashMap<String, Vec<Widget<'a>>>,
    /// By the class that they are, show or open.
    by_class: FxHashMap<ClassId, Vec<Widget<'a>>>,
    /// By the file that they include, or the destination that they lead to.
    by_target: FxHashMap<ResourceId, Vec<Widget<'a>>>,
    by_file: FxHashMap<ResourceId, Vec<Widget<'a>>>,
    /// Every id, in lower case and without `_`.
    by_plain_name: FxHashMap<String, ResourceId>,
    pub(crate) intents: Vec<Widget<'a>>,
}

const TARGETS: [Attribute; 9] = [
    Attribute::Layout,
    Attribute::ActionLayout,
    Attribute::DialogLayout,
    Attribute::HeaderLayout,
    Attribute::Menu,
    Attribute::NavGraph,
    Attribute::Graph,
    Attribute::Destination,
    Attribute::StartDestination,
];

impl<'a> Declared<'a> {
    pub(super) fn new(apk: &'a Apk) -> Self {
        let class = |name: &String| apk.program.class_named(name);
        let mut declared = Self {
            activities: apk.manifest.activities.iter().filter_map(class).collect(),
            launcher: apk.manifest.launcher.as_ref().and_then(class),
            ..Self::default()
        };
        for (file, document) in &apk.documents {
            for at in 0..document.elements.len() {
                declared.add(apk, Widget { file: *file, document, at, table: &apk.table });
            }
        }
        declared
    }

    fn add(&mut self, apk: &Apk, widget: Widget<'a>) {
        self.by_file.entry(widget.file).or_default().push(widget);
        if let Some(id) = widget.id() {
            let known = self.by_id.entry(id).or_default();
            if known.is_empty() {
                self.by_plain_name.extend(apk.table.name(id).map(|name| (plain(&name), id)));
            }
            known.push(widget);
        }
        if let Some(key) = widget.text(Attribute::Key) {
            self.by_key.entry(key).or_default().push(widget);
        }
        if let Some(handler) = widget.text(Attribute::OnClick) {
            self.by_handler.entry(handler).or_default().push(widget);
        }
        for target in TARGETS.iter().filter_map(|&it| widget.element().reference(it)) {
            self.by_target.entry(target).or_default().push(widget);
        }
        let naming =
            [Attribute::Name, Attribute::Class, Attribute::Fragment, Attribute::TargetClass];
        let mut names: Vec<_> = naming.iter().filter_map(|&it| widget.text(it)).collect();
        names.push(widget.tag().to_owned());
        if widget.tag() == "intent" {
            self.intents.push(widget);
            let action = widget.text(Attribute::Action);
            names.extend(apk.manifest.receivers_of(&action.unwrap_or_default()).map(Into::into));
        }
        for name in names.iter().filter(|name| name.contains('.')) {
            let name = apk.manifest.full_name(name);
            let name = apk.mapping.as_ref().and_then(|it| it.class(&name)).unwrap_or(name);
            if let Some(class) = apk.program.class_named(&name) {
                self.by_class.entry(class).or_default().push(widget);
            }
        }
    }

    pub(crate) fn widgets(&self) -> impl Iterator<Item = Widget<'a>> {
        self.by_file.values().flatten().copied()
    }

    pub(crate) fn with_id(&self, id: ResourceId) -> &[Widget<'a>] {
        self.by_id.get(&id).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn with_key(&self, key: &str) -> &[Widget<'a>] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn with_handler(&self, method: &str) -> &[Widget<'a>] {
        self.by_handler.get(method).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn naming(&self, class: ClassId) -> &[Widget<'a>] {
        self.by_class.get(&class).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn pointing_at(&self, target: ResourceId) -> &[Widget<'a>] {
        self.by_target.get(&target).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn in_file(&self, file: ResourceId) -> &[Widget<'a>] {
        self.by_file.get(&file).map_or(&[], Vec::as_slice)
    }

    /// The id `save_button` for `saveButton`, as a binding class names its fields.
    pub(crate) fn id_called(&self, name: &str) -> Option<ResourceId> {
        self.by_plain_name.get(&plain(name)).copied()
    }
}

fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

impl<'a> Widget<'a> {
    pub(crate) fn tag(self) -> &'a str {
        &self.element().name
    }

    /// That of its file: `layout`, `menu`, `xml` or `navigation`.
    pub(crate) fn kind(self) -> &'a str {
        self.table.kind(self.file).unwrap_or_default()
    }

    pub(crate) fn id(self) -> Option<ResourceId> {
        self.element().reference(Attribute::Id)
    }

    pub(crate) fn text(self, attribute: Attribute) -> Option<String> {
        self.table.text(self.element().get(attribute)?).filter(|text| !text.trim().is_empty())
    }

    /// Its own, or else the first that a small container shows.
    pub(crate) fn label(self) -> Option<String> {
        const MAX_DESCENDANTS: usize = 6;
        let own = |widget: Self| {
            [Attribute::Title, Attribute::Text, Attribute::ContentDescription, Attribute::Hint]
                .into_iter()
                .find_map(|attribute| widget.text(attribute))
        };
        let inside = self.at + 1..self.element().end;
        let is_small = inside.len() <= MAX_DESCENDANTS;
        own(self).or_else(|| inside.filter(|_| is_small).find_map(|at| own(Self { at, ..self })))
    }

    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        self.document.ancestors(self.at).map(move |at| Self { at, ..self })
    }

    pub(crate) fn element(self) -> &'a Element {
        &self.document.elements[self.at]
    }

    /// As in `layout/main`.
    pub(crate) fn file_name(self) -> String {
        format!("{}/{}", self.kind(), self.table.name(self.file).unwrap_or_default())
    }
}
