//! What exception messages say, apart from the ids in them.

use crate::names;

/// The runs of characters that could be a qualified name, each with its offset.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(|c: char| !(c.is_alphanumeric() || matches!(c, '.' | '_' | '$')))
        .map(|token| token.trim_matches('.'))
        .filter(|token| !token.is_empty())
        .map(move |token| (token.as_ptr() as usize - text.as_ptr() as usize, token))
}

/// The classes that a message names, other than exceptions, Android's and libraries'.
pub(crate) fn app_classes(message: &str) -> impl Iterator<Item = &str> {
    tokens(message).filter_map(|(_, token)| {
        let mut end = 0;
        let name = token.split('.').find(|segment| {
            end += segment.len() + 1;
            segment.starts_with(char::is_uppercase)
        })?;
        let class = token[..end - 1].split('$').next()?;
        let is_class = class.matches('.').count() >= 2
            && name.contains(char::is_lowercase)
            && class.starts_with(char::is_lowercase)
            && !["Exception", "Error"].iter().any(|end| class.ends_with(end));
        (is_class && !names::is_library_class(class)).then_some(class)
    })
}

/// The first class that is written `org/example/Main` or `Lorg/example/Main;`, with dots.
pub(crate) fn slashed_class(message: &str) -> Option<String> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '/' | '.' | '_' | '$' | '-');
    message.split(|c| !is_part(c)).find_map(|token| {
        let (package, name) = token.strip_prefix('L').unwrap_or(token).rsplit_once('/')?;
        let name = name.split(['$', '.']).next()?;
        // R8's short names change with each build.
        let is_class = package.starts_with(char::is_lowercase)
            && !package.contains(['.', '-'])
            && name.starts_with(char::is_uppercase)
            && name.len() > 3;
        is_class.then(|| format!("{}.{name}", package.replace('/', ".")))
    })
}

/// The action in `Intent { act=android.intent.action.VIEW }`.
pub(crate) fn intent_action(message: &str) -> Option<&str> {
    between(message, "{ act=", " ").next().filter(|action| !action.contains('\n'))
}

/// The activity in `ComponentInfo{package/class}` and its like.
pub(crate) fn component(message: &str) -> Option<String> {
    message.split('{').skip(1).find_map(|inside| full_name(inside.split('}').next()?))
}

/// The class of a component that is written `org.example/.Main` or `org.example/org.example.Main`.
pub(crate) fn full_name(component: &str) -> Option<String> {
    let (package, class) = component.split_once('/')?;
    let name = if class.starts_with('.') { format!("{package}{class}") } else { class.to_owned() };
    (!package.contains(' ') && names::is_package(&name.replace('$', "_"))).then_some(name)
}

/// Whether the words agree once numbers, hashes, paths and quoted values are left out.
///
/// One may stop early, as a cut-off line does.
pub(crate) fn is_alike(a: &str, b: &str) -> bool {
    let (a, b) = (words(a), words(b));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match short.split_last() {
        _ if short == long => true,
        Some((last, start)) => {
            start.len() >= 6 && long.starts_with(start) && long[start.len()].starts_with(last)
        }
        None => false,
    }
}

/// The method or field that ART names in a `NullPointerException`.
pub(crate) fn null_member(message: &str) -> Option<String> {
    let quoted = message.strip_prefix("Attempt to ")?.split_once('\'')?.1.split_once('\'')?.0;
    // A wrap may have left white space in the name.
    let member: String = quoted.split('(').next()?.rsplit('.').next()?.split_whitespace().collect();
    // R8 renames members, and turns null checks into calls of `getClass`.
    (member.len() > 2 && member != "getClass").then_some(member)
}

/// What stands between `start` and the next `end`, for each `start` in the text.
pub(crate) fn between<'a>(
    text: &'a str,
    start: &'a str,
    end: &'a str,
) -> impl Iterator<Item = &'a str> {
    text.match_indices(start)
        .filter_map(move |(at, _)| Some(text[at + start.len()..].split_once(end)?.0))
}

/// The words of a message, without numbers, hashes, paths and quoted values.
pub(crate) fn words(message: &str) -> Vec<&str> {
    let unquoted = message.split('"').step_by(2).flat_map(str::split_whitespace);
    let pieces = unquoted.filter(|word| !word.starts_with('/') && !word.contains("://"));
    let is_id = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit())
            || word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let words = pieces.flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty() && !is_id(word)).collect()
}
