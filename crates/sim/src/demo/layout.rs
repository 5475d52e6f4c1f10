//! Gives the app's widgets their places, in windows shaped as AppCompat shapes them.

use reenact_ui::{Flag, Rect, Screen, View};

use super::PACKAGE;
use super::node::{Flow, Handler, Node, column, icon, label, row};
use super::pages::{Content, Dialog, Overlay, Page, Window};
use super::state::State;

const FRAME: &str = "android.widget.FrameLayout";
/// The short side of every display, in density-independent pixels.
const SHORT_SIDE: i32 = 411;
const STATUS_BAR: i32 = 24;
const TOOLBAR: i32 = 56;
const MARGIN: i32 = 16;
const GAP: i32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Display {
    width: i32,
    height: i32,
}

/// A screen, and what each of its widgets does.
#[derive(Clone, Debug)]
pub(super) struct Drawn {
    pub(super) screen: Screen,
    pub(super) bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Binding {
    pub(super) item: usize,
    pub(super) tap: Option<Handler>,
    pub(super) hold: Option<Handler>,
    pub(super) edit: Option<Handler>,
    pub(super) list: Option<Viewport>,
}

/// The part of a list that is in view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewport {
    pub(super) first: usize,
    /// The first row in view once the list is scrolled to its end.
    pub(super) last_first: usize,
    pub(super) row_height: u32,
}

impl Drawn {
    pub(super) fn plain(screen: Screen) -> Self {
        Self { screen, bindings: Vec::new() }
    }
}

impl Display {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let side = |pixels: u32| pixels.clamp(240, 16_384).cast_signed();
        Self { width: side(width), height: side(height) }
    }

    /// Draws the top window alone, as a dump has it.
    pub(super) fn draw(self, page: Page, state: &State) -> Drawn {
        let Self { width, height } = self;
        let (width, height) = if state.phone.landscape { (height, width) } else { (width, height) };
        let display = Rect::new(0, 0, width, height);
        let mut canvas = Canvas { display, first_row: state.session.first_row, bindings: vec![] };
        let (mut activity, mut package) = (page.activity(), PACKAGE);
        let window = match page.window(state) {
            Window::Page(content) => canvas.page(page, content),
            Window::Menu(items) => canvas.menu(items),
            Window::Dialog(dialog) => canvas.dialog(dialog),
            Window::Prompt(prompt) => canvas.floating(prompt),
        };
        let mut fragment = page.fragment();
        if matches!(state.overlay, Some(Overlay::Permission(_))) {
            package = "com.android.permissioncontroller";
            activity = format!("{package}.permission.ui.GrantPermissionsActivity");
            fragment = None;
        }
        let screen = Screen::new([window.package(package)])
            .with_activity(activity)
            .with_fragments(fragment.map(str::to_owned))
            .with_rotation(state.phone.landscape.into());
        Drawn { screen, bindings: canvas.bindings }
    }
}

/// Views must be made in document order, which is the order of `bindings`.
struct Canvas {
    display: Rect,
    first_row: usize,
    bindings: Vec<Binding>,
}

impl Canvas {
    fn px(&self, dp: i32) -> i32 {
        dp * self.display.width().min(self.display.height()) / SHORT_SIDE
    }

    fn group(&mut self, class: &'static str, id: &str, bounds: Rect) -> View {
        self.place(Node::new(class, id, 0), bounds)
    }

    fn page(&mut self, page: Page, content: Content) -> View {
        let Rect { right, bottom, .. } = self.display;
        let (top, below_bar) = (self.px(STATUS_BAR), self.px(STATUS_BAR + TOOLBAR));
        let window = self.group(FRAME, "", self.display);
        let frame = self.group(FRAME, "android:id/content", Rect::new(0, top, right, bottom));
        let toolbar = self.toolbar(page, &content, Rect::new(0, top, right, below_bar));
        let body = self.group(FRAME, "container", Rect::new(0, below_bar, right, bottom));

        let margin = self.px(MARGIN);
        let area = Rect::new(margin, below_bar + margin, right - margin, bottom - margin);
        let mut blocks = content.body;
        let mut views = Vec::new();
        if right > bottom && blocks.len() > 1 {
            let list = blocks.iter().position(|block| block.flow == Flow::List);
            let second = match list {
                Some(list) => vec![blocks.remove(list)],
                None => blocks.split_off(blocks.len().div_ceil(2)),
            };
            views = self.stack(blocks, Rect { right: (right - margin) / 2, ..area }, GAP);
            views.extend(self.stack(second, Rect { left: (right + margin) / 2, ..area }, GAP));
        } else {
            views.extend(self.stack(blocks, area, GAP));
        }
        window.child(frame.child(toolbar).child(body.children(views)))
    }

    fn toolbar(&mut self, page: Page, content: &Content, bounds: Rect) -> View {
        let mut bar = self.group("android.view.ViewGroup", "toolbar", bounds);
        let side = bounds.height();
        let mut left = self.px(MARGIN);
        if page != Page::Home {
            let up =
                icon("", "Navigate up").on_tap("ui.BaseActivity.onSupportNavigateUp", |s, _| {
                    s.finish();
                    Ok(())
                });
            bar = bar.child(self.place(up, Rect { right: side, ..bounds }));
            left += side;
        }
        let (top, bottom) = (bounds.top + side / 4, bounds.bottom - side / 4);
        let title = Rect::new(left, top, bounds.right - 2 * side, bottom);
        bar = bar.child(self.place(label("", content.title), title));
        if !content.menu.is_empty() {
            let more = Node { class: "android.widget.ImageView", ..icon("", "More options") };
            let more = more.on_tap("ui.BaseActivity.onPrepareOptionsMenu", |state, _| {
                state.toggle_menu();
                Ok(())
            });
            bar = bar.child(self.place(more, Rect { left: bounds.right - side, ..bounds }));
        }
        bar
    }

    fn menu(&mut self, items: Vec<Node>) -> View {
        let (right, top) = (self.display.right - self.px(4), self.px(STATUS_BAR + 4));
        let height = self.px(items.iter().map(|item| item.height).sum());
        let bounds = Rect::new(right - self.px(196), top, right, top + height);
        let window = self.group(FRAME, "", bounds);
        let items = Node::new("android.widget.ListView", "", 0).holding(Flow::Down, items);
        window.child(self.place(items, bounds))
    }

    fn dialog(&mut self, dialog: Dialog) -> View {
        let title = column("topPanel", [Node { height: 48, ..label("alertTitle", dialog.title) }]);
        let buttons = column("buttonPanel", [row(dialog.buttons)]);
        self.floating(column("parentPanel", [title, column("contentPanel", dialog.body), buttons]))
    }

    fn floating(&mut self, panel: Node) -> View {
        let (centre, padding) = (self.display.centre(), self.px(MARGIN));
        let half_width = self.px(176);
        let half_height = (self.px(panel.height) / 2 + padding).min(centre.y - padding);
        let (left, top) = (centre.x - half_width, centre.y - half_height);
        let bounds = Rect::new(left, top, centre.x + half_width, centre.y + half_height);
        let inner = Rect::new(
            left + padding,
            top + padding,
            bounds.right - padding,
            bounds.bottom - padding,
        );
        let window = self.group(FRAME, "", bounds);
        let frame = self.group(FRAME, "android:id/content", bounds);
        window.child(frame.child(self.place(panel, inner)))
    }

    /// One below another. A list takes the room that is left; on a short display all shrink.
    fn stack(&mut self, nodes: Vec<Node>, area: Rect, gap: i32) -> Vec<View> {
        let wanted = self.px(nodes.iter().map(|node| node.height + gap).sum()).max(1);
        let spare = (area.height() - wanted).max(0);
        let fitted = |pixels: i32| pixels * area.height().min(wanted) / wanted;
        let mut top = area.top;
        let mut views = Vec::new();
        for node in nodes {
            let height = if node.flow == Flow::List { spare } else { fitted(self.px(node.height)) };
            views.push(self.place(node, Rect { top, bottom: top + height, ..area }));
            top += height + fitted(self.px(gap));
        }
        views
    }

    fn across(&mut self, nodes: Vec<Node>, area: Rect) -> Vec<View> {
        let gap = self.px(GAP);
        let shares = nodes.iter().map(|node| node.weight).sum::<i32>().max(1);
        let edge = |share: i32| area.left + (area.width() + gap) * share / shares;
        let mut before = 0;
        let mut views = Vec::new();
        for node in nodes {
            let (left, right) = (edge(before), edge(before + node.weight) - gap);
            before += node.weight;
            let inset = (area.height() - self.px(node.height)).max(0) / 2;
            let bounds = Rect::new(left, area.top + inset, right, area.bottom - inset);
            views.push(self.place(node, bounds));
        }
        views
    }

    fn place(&mut self, node: Node, bounds: Rect) -> View {
        let Node { item, tap, hold, edit, children, .. } = node;
        let index = self.bindings.len();
        self.bindings.push(Binding { item, tap, hold, edit, list: None });
        let view = View::new(node.class, bounds).resource_id(node.id).text(node.text);
        let view = view.description(node.description).hint(node.hint);
        let view = node.flags.into_iter().fold(view, |view, (flag, on)| view.flag(flag, on));
        match node.flow {
            Flow::Across => view.children(self.across(children, bounds)),
            Flow::Down => view.children(self.stack(children, bounds, 0)),
            Flow::List => {
                let row_height = self.px(children.first().map_or(1, |row| row.height)).max(1);
                let in_view = (bounds.height() / row_height).max(1) as usize;
                let last_first = children.len().saturating_sub(in_view);
                let first = self.first_row.min(last_first);
                let row_height = row_height.cast_unsigned();
                self.bindings[index].list = Some(Viewport { first, last_first, row_height });
                let rows = children.into_iter().skip(first).take(in_view).collect();
                view.flag(Flag::Scrollable, last_first > 0).children(self.stack(rows, bounds, 0))
            }
        }
    }
}
