//! A screen from the `View Hierarchy` of `dumpsys activity`, for when no dump can be had.
//!
//! A line reads `android.widget.Button{14fac8a VFED..C. ... 64,136-1472,328 #7f0c0076 app:id/go}`:
//! the class, flags by position, bounds within the parent, and the id. It has no text, and
//! neither dialogs nor how far a view has scrolled.

use reenact_ui::{Flag, Point, Rect, Screen, View, Widget};

const MAX_DEPTH: usize = 256;
const MAX_VIEWS: usize = 20_000;
const SCROLLERS: [&str; 5] = ["ScrollView", "RecyclerView", "ListView", "GridView", "ViewPager"];

/// A view whose children are still being read. `None` if it is hidden.
struct Open {
    indent: usize,
    view: Option<(View, Point)>,
}

/// `top` is one activity's part of the dump, which starts with its component.
pub(super) fn outline(top: &str) -> Option<Screen> {
    let package = top.split('/').next()?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = top.lines().skip_while(|line| line.trim() != "View Hierarchy:");
    let margin = indent(lines.next()?);
    let window = View::new("android.widget.FrameLayout", Rect::default());
    let mut open = vec![Open { indent: margin, view: Some((window, Point::default())) }];
    let mut size = Rect::default();
    for line in lines.take_while(|line| indent(line) > margin).take(MAX_VIEWS) {
        close(&mut open, indent(line));
        let origin = open.last()?.view.as_ref().map(|(_, origin)| *origin);
        let view =
            origin.filter(|_| open.len() < MAX_DEPTH).and_then(|at| view(line.trim(), at, package));
        if let Some((_, bounds)) = view.as_ref().filter(|_| size.is_empty()) {
            size = *bounds;
        }
        let view = view.map(|(view, bounds)| (view, Point::new(bounds.left, bounds.top)));
        open.push(Open { indent: indent(line), view });
    }
    close(&mut open, margin + 1);
    let (content, _) = open.pop()?.view.filter(|_| !size.is_empty())?;
    Some(Screen::new([View::new("android.widget.FrameLayout", size)
        .package(package)
        .child(content)]))
}

/// The dump, with the bounds of the widgets that lie below its lower edge.
///
/// `uiautomator` cuts bounds to a display size that leaves out the system's bars, and so may end
/// above a row of tabs. A widget that is cut away whole is found in the outline by its id.
pub(super) fn uncut(dump: Screen, outline: &Screen) -> Screen {
    let (cut, whole) = (dump.bounds(), outline.bounds());
    if (cut.left, cut.top) != (whole.left, whole.top) || cut.bottom >= whole.bottom {
        return dump;
    }
    let only = |screen: &Screen, id: &str| {
        let mut same = screen.widgets().filter(|it| it.id() == id);
        same.next().filter(|_| same.next().is_none()).map(Widget::bounds)
    };
    let lost = |widget: Widget<'_>| {
        let is_lost = widget.bounds().is_empty() && widget.takes_touch();
        let found =
            is_lost.then(|| only(&dump, widget.id()).and(only(outline, widget.id()))).flatten();
        found.filter(|it| it.top >= cut.bottom && it.bottom <= whole.bottom)
    };
    if dump.widgets().find_map(lost).is_none() {
        return dump;
    }
    dump.map_bounds(|widget| match widget.parent() {
        None => Rect { bottom: whole.bottom, ..widget.bounds() },
        Some(_) => lost(widget).unwrap_or(widget.bounds()),
    })
}

/// Hands each view that is indented at least this far to its parent.
fn close(open: &mut Vec<Open>, indent: usize) {
    while let Some(done) = open.pop_if(|last| last.indent >= indent) {
        if let Some((parent, (child, _))) = open.last_mut().zip(done.view) {
            parent.view = parent.view.take().map(|(view, origin)| (view.child(child), origin));
        }
    }
}

fn view(line: &str, origin: Point, package: &str) -> Option<(View, Rect)> {
    // Android 7 to 13 write the root as `DecorView@d2252f5[Main]`.
    let Some((class, fields)) = line.split_once('{') else {
        let bounds = Rect::new(origin.x, origin.y, origin.x, origin.y);
        return Some((View::new("android.widget.FrameLayout", bounds), bounds));
    };
    let fields: Vec<_> = fields.split([' ', '}']).collect();
    let flags = fields.get(1).filter(|flags| flags.starts_with('V'))?.as_bytes();
    let (first, second) = fields.get(3)?.split_once(',').and_then(|(left, rest)| {
        // A minus sign may start a number as well as part two of them.
        let dash = rest.get(1..)?.find('-')? + 1;
        Some(((left, &rest[..dash]), rest[dash + 1..].split_once(',')?))
    })?;
    let place = |(x, y): (&str, &str)| {
        Some((origin.x.saturating_add(x.parse().ok()?), origin.y.saturating_add(y.parse().ok()?)))
    };
    let ((left, top), (right, bottom)) = (place(first)?, place(second)?);
    let bounds = Rect::new(left, top, right, bottom);
    let id = fields.iter().find(|field| field.contains(":id/")).unwrap_or(&"");
    let view = View::new(class, bounds)
        .resource_id(
            id.strip_prefix("app:").map_or((*id).to_owned(), |id| format!("{package}:{id}")),
        )
        .flag(Flag::Enabled, flags.get(2) == Some(&b'E'))
        .flag(Flag::Clickable, flags.get(6) == Some(&b'C'))
        .flag(Flag::LongClickable, flags.get(7) == Some(&b'L'))
        .flag(Flag::Scrollable, SCROLLERS.iter().any(|kind| class.ends_with(kind)));
    Some((view, bounds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_add_up_and_hidden_views_take_their_children() {
        let top = "a.b/.Main 1 pid=2
    View Hierarchy:
      DecorView@d2252f5[Main]
        android.widget.LinearLayout{1 V.E...... ........ 0,100-1080,1900}
          android.widget.FrameLayout{2 G.E...... ........ 0,0-10,10}
            android.widget.Button{3 VFED..C.. ........ 0,0-10,10 #7f01 app:id/hidden}
          android.widget.Button{4 VFED..C.. ........ -5,-20-200,80 #7f02 app:id/play}
    Looper (main, tid 2) {fcc85d5}";
        let screen = outline(top).unwrap();
        let [offer] = screen.offers() else { panic!("{:?}", screen.offers()) };
        let button = screen.widget(offer.widget()).unwrap();
        assert_eq!(
            (button.resource_id(), button.bounds()),
            ("a.b:id/play", Rect::new(-5, 80, 200, 180))
        );
        assert_eq!(outline("a.b/.Main 1 pid=2\n"), None);
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn shared_dump_of_an_old_phone_has_its_button() {
        let dump = crate::android::shared_dumpsys("top-old");
        let top = crate::android::activities::Top::find(&dump, None).unwrap();
        let screen = outline(top.text).unwrap();
        let button = screen.widgets().find(|widget| widget.id() == "start_btn").unwrap();
        assert_eq!(button.bounds(), Rect::new(64, 460, 1472, 652));
        assert!(button.is(Flag::Clickable));
    }
}
