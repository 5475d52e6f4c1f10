use std::fmt::Write;

use crate::engine::{Table, Value};

/// The `.decls` file for these tables.
pub fn declarations(tables: &[(String, Table)]) -> String {
    let mut text = "decl-version 2.0\nvar-comparability none\n\n".to_owned();
    for (name, table) in tables {
        let _ = writeln!(text, "ppt {}\nppt-type point", point(name));
        for variable in table.variables() {
            let (name, kind) = (variable_name(variable), type_of(table, variable));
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
    for (name, table) in tables {
        let point = point(name);
        let variables: Vec<_> = table.variables().map(|v| (v, variable_name(v))).collect();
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

fn point(name: &str) -> String {
    match name.contains(":::") {
        true => name.replace('\\', "\\\\").replace(' ', "\\_"),
        false => format!("{}:::POINT", identifier(name)),
    }
}

/// Daikon gives `orig(…)` and brackets meanings of its own.
fn variable_name(name: &str) -> String {
    identifier(&name.replace('@', "."))
}

/// Keeps different names different, in letters that Daikon takes as plain.
fn identifier(name: &str) -> String {
    name.chars().fold(String::new(), |mut text, c| {
        match c {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '.' => text.push(c),
            ' ' => text.push_str("__"),
            _ => drop(write!(text, "${:x}$", u32::from(c))),
        }
        text
    })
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
