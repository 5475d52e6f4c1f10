//! The components that an app declares, and the intents that reach them.

use crate::resources::{Attribute, Document, Element, Table, Value};

#[derive(Default)]
pub(crate) struct Manifest {
    pub(crate) package: String,
    pub(crate) version: Option<String>,
    /// Where an alias is launched, its target.
    pub(crate) launcher: Option<String>,
    pub(crate) activities: Vec<String>,
    /// Each action of an intent filter, with the activity, service or receiver that has it.
    actions: Vec<(String, String)>,
}

impl Manifest {
    /// Android's limit is 223, and each class's name may repeat it.
    const MAX_PACKAGE_BYTES: usize = 255;

    /// Adds the components of a base APK or of a split.
    pub(crate) fn add(&mut self, document: &Document, table: &Table) {
        let text = |element: &Element, attribute| table.text(element.get(attribute)?);
        if self.package.is_empty() {
            let package = text(document.root(), Attribute::Package);
            self.package =
                package.filter(|it| it.len() <= Self::MAX_PACKAGE_BYTES).unwrap_or_default();
            self.version = text(document.root(), Attribute::VersionName);
        }
        for (at, component) in document.elements.iter().enumerate() {
            let naming = match component.name.as_str() {
                "activity" | "service" | "receiver" => Attribute::Name,
                "activity-alias" => Attribute::TargetActivity,
                _ => continue,
            };
            // Components do not nest, so no element is looked at for two of them.
            if document.ancestors(at).count() != 2 {
                continue;
            }
            let Some(class) = text(component, naming).map(|name| self.full_name(&name)) else {
                continue;
            };
            let named = |kind: &'static str| {
                let inside = document.descendants(at).iter().filter(move |it| it.name == kind);
                inside.filter_map(|it| text(it, Attribute::Name))
            };
            let launches = named("action").any(|it| it == "android.intent.action.MAIN")
                && named("category").any(|it| it.ends_with("LAUNCHER") || it.ends_with(".HOME"))
                && component.get(Attribute::Enabled) != Some(&Value::Number(0));
            if launches && self.launcher.is_none() {
                self.launcher = Some(class.clone());
            }
            self.actions.extend(named("action").map(|action| (action, class.clone())));
            if component.name == "activity" {
                self.activities.push(class);
            }
        }
    }

    /// The components whose filters have this action.
    pub(crate) fn receivers_of(&self, action: &str) -> impl Iterator<Item = &str> {
        let own =
            self.actions.iter().filter(move |it| it.0 == action && !action.starts_with("android."));
        own.map(|(_, class)| class.as_str())
    }

    pub(crate) fn actions_of(&self, class: &str) -> impl Iterator<Item = &str> {
        self.actions.iter().filter(move |it| it.1 == class).map(|(action, _)| action.as_str())
    }

    pub(crate) fn full_name(&self, class: &str) -> String {
        match class.find('.') {
            Some(0) => format!("{}{class}", self.package),
            None => format!("{}.{class}", self.package),
            Some(_) => class.to_owned(),
        }
    }
}
