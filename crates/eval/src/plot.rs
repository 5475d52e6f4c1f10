//! Line charts of a share against a number, as SVG.

use std::fmt::Write;

const LEFT: f64 = 56.0;
const TOP: f64 = 16.0;
const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 300.0;
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];
pub(crate) const QUARTERS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Places are shares of an axis, from 0 to 1.
pub(crate) struct Chart {
    svg: String,
    lines: usize,
}

impl Chart {
    /// `ticks` are the places along the bottom, each with its number.
    pub(crate) fn new([across, up]: [&str; 2], ticks: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut svg = String::from(concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 366" font-family="sans-serif" font-size="13">"#,
            r##"<rect width="780" height="366" fill="#fff"/>"##,
        ));
        let mut rule = |[x1, y1, x2, y2]: [f64; 4], [x, y]: [f64; 2], anchor: &str, label: f64| {
            let _ = writeln!(
                svg,
                r##"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="#ddd"/><text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{label}</text>"##
            );
        };
        for share in QUARTERS {
            rule([LEFT, y(share), x(1.0), y(share)], [LEFT - 6.0, y(share) + 4.0], "end", share);
        }
        for (place, label) in ticks {
            rule([x(place), TOP, x(place), y(0.0)], [x(place), y(0.0) + 18.0], "middle", label);
        }
        let _ = write!(
            svg,
            r#"<text x="296" y="356" text-anchor="middle">{across}</text><text transform="translate(14 166) rotate(-90)" text-anchor="middle">{up}</text>"#
        );
        Self { svg, lines: 0 }
    }

    /// Adds a line from the origin.
    pub(crate) fn line(&mut self, name: &str, points: impl Iterator<Item = [f64; 2]>) {
        let path: String = points.map(|[a, b]| format!("L{:.1} {:.1}", x(a), y(b))).collect();
        let colour = COLOURS[self.lines % COLOURS.len()];
        let dashes = if self.lines < COLOURS.len() { "none" } else { "5 3" };
        let key = TOP + 10.0 + 20.0 * self.lines as f64;
        let name = name.replace('&', "&amp;").replace('<', "&lt;");
        let _ = writeln!(
            self.svg,
            r#"<path d="M{LEFT} {}{path}M550 {key}h20" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/><text x="576" y="{}">{name}</text>"#,
            y(0.0),
            key + 4.0
        );
        self.lines += 1;
    }

    pub(crate) fn finish(self) -> String {
        self.svg + "</svg>\n"
    }
}

fn x(share: f64) -> f64 {
    LEFT + WIDTH * share
}

fn y(share: f64) -> f64 {
    TOP + HEIGHT * (1.0 - share)
}
