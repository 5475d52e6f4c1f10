//! Finds a trace's frames in the code, by class, method and line.

use reenact_crash::Frame;

use crate::Map;
use crate::code::Site;
use crate::program::MethodId;

/// The most frames of the app that are looked for. A stack overflow repeats its own.
const MAX_FRAMES: usize = 256;

/// A frame, or several that R8 inlined into one method.
pub(super) struct Located {
    /// The outermost of them.
    pub(super) frame: Frame,
    pub(super) found: Found,
    /// Unless it is a library's, or was not found.
    pub(super) method: Option<MethodId>,
    /// The instructions of its line.
    pub(super) sites: Vec<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    Nothing,
    Class,
    Method,
    Line,
}

impl Map<'_> {
    /// `path` and the result go from the innermost frame outward.
    pub(super) fn locate(&self, mut path: &[&Frame]) -> Vec<Located> {
        let mut located = Vec::new();
        let mut left = MAX_FRAMES;
        let mut synthetic = None;
        while let Some(&frame) = path.last() {
            let class = self.program.class_named(frame.class());
            let is_library = class.map_or(reenact_crash::is_library_class(frame.class()), |it| {
                !self.program[it].is_followed
            });
            let mut found = Located {
                frame: frame.clone(),
                found: Found::Nothing,
                method: None,
                sites: Vec::new(),
            };
            let mut taken = 1;
            if !is_library && left > 0 {
                left -= 1;
                let methods = class.iter().flat_map(|&class| &self.program[class].methods);
                let named: Vec<_> = methods
                    .copied()
                    .filter(|&it| &*self.program[it].name == frame.method())
                    .collect();
                let mut exact = self.longest_match(&named, path);
                if exact.is_none() && self.apk.mapping.is_some() {
                    // R8 moves a lambda's body into the class that calls it.
                    exact = self.longest_match(
                        synthetic.get_or_insert_with(|| self.synthetic_methods()),
                        path,
                    );
                }
                found.method = named
                    .iter()
                    .copied()
                    .max_by_key(|&it| self.program.code(it).map_or(0, |it| it.len()));
                found.found = match (&exact, found.method, class) {
                    (Some(_), ..) => Found::Line,
                    (_, Some(_), _) => Found::Method,
                    (.., Some(_)) => Found::Class,
                    _ => Found::Nothing,
                };
                if let Some((length, sites)) = exact {
                    (taken, found.method, found.sites) =
                        (length, sites.first().map(|it| it.method), sites);
                }
            }
            located.push(found);
            path = &path[..path.len() - taken];
        }
        located.reverse();
        located
    }

    /// The original frames of a line of the method, innermost first, if there is a mapping.
    pub(crate) fn restored(&self, method: MethodId, line: u32) -> Option<Vec<Frame>> {
        let mapping = self.apk.mapping.as_ref()?;
        let (class, name) = self.program.stored_name(method)?;
        Some(mapping.frames(&class, &name, line))
    }

    /// The instructions that stand for the most frames at the end of `path`, and how many those are.
    fn longest_match(&self, methods: &[MethodId], path: &[&Frame]) -> Option<(usize, Vec<Site>)> {
        let is_same = |(one, other): (&Frame, &&Frame)| {
            (one.class(), one.method()) == (other.class(), other.method())
                && (one.line() == other.line() || one.line().is_none())
        };
        let line = path.last()?.line();
        let mut best: Option<(usize, Vec<Site>)> = None;
        for &method in methods {
            let mut last = None;
            for (site, stored) in self.code.lines(method) {
                let length = match last.filter(|(line, _)| *line == stored) {
                    Some((_, length)) => length,
                    None if !self.code.fuel.spend(8) => return best,
                    None => match self.restored(method, stored) {
                        Some(frames) => frames
                            .iter()
                            .rev()
                            .zip(path.iter().rev())
                            .take_while(|&pair| is_same(pair))
                            .count(),
                        None => usize::from(Some(stored) == line),
                    },
                };
                last = Some((stored, length));
                match &mut best {
                    Some((most, sites)) if *most == length && sites[0].method == method => {
                        sites.push(site)
                    }
                    Some((most, _)) if *most >= length => {}
                    _ if length > 0 => best = Some((length, vec![site])),
                    _ => {}
                }
            }
        }
        best
    }

    fn synthetic_methods(&self) -> Vec<MethodId> {
        let classes = self.program.defined().iter().map(|&class| &self.program[class]);
        let synthetic = classes.filter(|class| class.is_followed && class.name.contains('$'));
        synthetic.flat_map(|class| class.methods.iter().copied()).collect()
    }
}
