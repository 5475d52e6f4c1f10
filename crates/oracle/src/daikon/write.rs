use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::engine::{Table, Value};

/// The `.decls` file for these tables.
pub fn declarations(tables: &[(String, Table)]) -> String {
    let mut text = "decl-version 2.0\nvar-comparability none\n\n".to_owned();
    for (point, table) in points(tables) {
        let _ = writeln!(text, "ppt {point}\nppt-type point");
        for (variable, name) in table.variables().zip(identifiers(table.variables())) {
            let kind = type_of(table, variable);
            let array = if kind.ends_with("[]") { "  array 1\n" } else { "" };
            let _ =
                writeln!(text, "variable {name}\n  var-kind variable\n{array}  dec-type {kind}");
            let _ = writeln!(text, "  rep-type {kind}\n  comparability 1");
        }
        text.push('\n');
    }
    text
}

/// The `.dtrace` file for these tables. A missing value is `nonsensical`.
pub fn trace(tables: &[(String, Table)]) -> String {
    let mut text = "decl-version 2.0\n\n".to_owned();
    for (point, table) in points(tables) {
        let variables: Vec<_> = table.variables().zip(identifiers(table.variables())).collect();
        for sample in 0..table.len() {
            let _ = writeln!(text, "{point}");
            for (variable, name) in &variables {
                let _ = match table.get(variable, sample) {
                    Some(value) => writeln!(text, "{name}\n{}\n1", literal(&value)),
                    None => writeln!(text, "{name}\nnonsensical\n2"),
                };
            }
            text.push('\n');
        }
    }
    text
}

fn points(tables: &[(String, Table)]) -> impl Iterator<Item = (String, &Table)> {
    let plain = identifiers(tables.iter().map(|(name, _)| name.as_str()));
    tables.iter().zip(plain).map(|((name, table), plain)| match name.contains(":::") {
        true => (name.replace('\\', "\\\\").replace(' ', "\\_"), table),
        false => (format!("{plain}:::POINT"), table),
    })
}

/// Different names in plain letters, since Daikon gives `orig(…)` and brackets meanings of its own.
fn identifiers<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let plain = |name: &str| {
        let parts = name.split(['@', '.']).map(|part| {
            let words = part.split(|c: char| !c.is_ascii_alphanumeric());
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
        });
        let mut base = parts.collect::<Vec<_>>().join(".");
        if !base.starts_with(|c: char| c.is_ascii_alphabetic()) {
            base.insert(0, '_');
        }
        let mut names = std::iter::once(base.clone()).chain((2..).map(|n| format!("{base}_{n}")));
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    names.map(plain).collect()
}

fn type_of(table: &Table, variable: &str) -> String {
    let values: Vec<Value> = (0..table.len()).filter_map(|row| table.get(variable, row)).collect();
    let scalars = || values.iter().flat_map(|v| v.as_list().unwrap_or(std::slice::from_ref(v)));
    let is_int =
        |value: &Value| value.as_number().is_some_and(|n| n.fract() == 0.0 && n.abs() < 2e9);
    let kind = match scalars().next() {
        Some(first) if first.as_flag().is_some() => "boolean",
        Some(first) if first.as_text().is_some() => "java.lang.String",
        _ if scalars().all(is_int) => "int",
        _ => "double",
    };
    let is_list = values.first().is_some_and(|value| value.as_list().is_some());
    format!("{kind}{}", if is_list { "[]" } else { "" })
}

fn literal(value: &Value) -> String {
    if let Some(list) = value.as_list() {
        return format!("[{}]", list.iter().map(literal).collect::<Vec<_>>().join(" "));
    }
    match (value.as_text(), value.as_number()) {
        (Some(text), _) => {
            let text = text.replace('\\', "\\\\").replace('"', "\\\"");
            format!("\"{}\"", text.replace('\n', "\\n").replace('\r', "\\r"))
        }
        (_, Some(number)) => number.to_string(),
        _ => value.to_string(),
    }
}
