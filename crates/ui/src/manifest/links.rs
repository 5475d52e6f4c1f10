//! A URL that an intent filter would accept.

/// A filter's paths each repeat its scheme and host.
const MAX_URL_BYTES: usize = 2048;

/// How an intent filter matches the path of a URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathRule<'a> {
    /// Any path, or none.
    Any,
    /// `android:path`.
    Literal(&'a str),
    /// `android:pathPrefix`.
    Prefix(&'a str),
    /// `android:pathSuffix`.
    Suffix(&'a str),
    /// `android:pathPattern`, with `.`, `*` and single backslashes.
    Glob(&'a str),
}

/// A URL that a filter with this scheme, host (perhaps with `*` or a port) and path accepts.
///
/// `None` for local files, which would have to exist, for values that the build fills in, and
/// past 2,048 bytes.
pub fn sample_url(scheme: &str, host: Option<&str>, path: PathRule<'_>) -> Option<String> {
    let is_long = scheme.len() + host.map_or(0, str::len) > MAX_URL_BYTES;
    if is_long || matches!(scheme, "" | "*" | "file" | "content") {
        return None;
    }
    // Android ignores a path that has no host.
    let path = match host.map_or(PathRule::Any, |_| path) {
        PathRule::Any => String::new(),
        PathRule::Prefix(prefix) if prefix.len() > 1 && prefix.ends_with('/') => {
            format!("{prefix}1")
        }
        PathRule::Literal(path) | PathRule::Prefix(path) => path.to_owned(),
        PathRule::Suffix(suffix) => format!("/1{suffix}"),
        PathRule::Glob(pattern) => fill(pattern),
    };
    let host = match host.unwrap_or("*") {
        "*" => "example.org".to_owned(),
        host => host.strip_prefix('*').map_or_else(|| host.to_owned(), |end| format!("www{end}")),
    };
    let unfilled = |part: &str| part.starts_with('@') || part.contains("${");
    if [scheme, &host, &path].into_iter().any(unfilled) {
        return None;
    }
    let slash = if path.is_empty() || path.starts_with('/') { "" } else { "/" };
    let path = path.replace('%', "%25").replace(' ', "%20").replace('?', "%3F").replace('#', "%23");
    Some(format!("{scheme}://{host}{slash}{path}")).filter(|url| url.len() <= MAX_URL_BYTES)
}

/// Each wildcard becomes `1`, which passes for an id as well as for a name.
fn fill(pattern: &str) -> String {
    let mut path = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => path.extend(characters.next()),
            '.' if characters.as_str().starts_with('*') => path.push('1'),
            '.' if path.ends_with('/') => path.push('1'),
            '*' => {}
            // Elsewhere a lone dot is mostly meant as one, and matches itself.
            _ => path.push(character),
        }
    }
    path
}
