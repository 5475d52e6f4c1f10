//! The share reproduced against cost, as SVG.

use std::fmt::Write;

use crate::Results;

const LEFT: f64 = 56.0;
const TOP: f64 = 16.0;
const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 300.0;
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];

impl Results {
    /// A plot with one line for each strategy: the share reproduced by each cost, on a log axis.
    pub fn to_svg(&self) -> String {
        let most = self.budget.max(2) as f64;
        let x = |cost: f64| LEFT + WIDTH * cost.max(1.0).ln() / most.ln();
        let y = |share: f64| TOP + HEIGHT * (1.0 - share);
        let (right, bottom) = (LEFT + WIDTH, TOP + HEIGHT);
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
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            rule([LEFT, y(share), right, y(share)], [LEFT - 6.0, y(share) + 4.0], "end", share);
        }
        let ticks = (0..19).flat_map(|power| [1.0, 3.0].map(|digit| digit * 10_f64.powi(power)));
        for cost in ticks.take_while(|&cost| cost <= most) {
            rule([x(cost), TOP, x(cost), bottom], [x(cost), bottom + 18.0], "middle", cost);
        }
        svg +=
            r#"<text x="296" y="356" text-anchor="middle">Cost of the search, in actions</text>"#;
        svg += r#"<text transform="translate(14 166) rotate(-90)" text-anchor="middle">Share reproduced</text>"#;

        for (number, trials) in self.by_strategy().enumerate() {
            let mut costs: Vec<u64> =
                trials.iter().filter(|t| t.reproduced).map(|t| t.search_cost).collect();
            costs.sort_unstable();
            let (mut line, mut count) = (format!("M{LEFT} {bottom}"), 0);
            for equal in costs.chunk_by(|a, b| a == b) {
                count += equal.len();
                let _ = write!(
                    line,
                    "H{:.1}V{:.1}",
                    x(equal[0] as f64),
                    y(count as f64 / trials.len() as f64)
                );
            }
            let colour = COLOURS[number % COLOURS.len()];
            let dashes = if number < COLOURS.len() { "none" } else { "5 3" };
            let key = TOP + 10.0 + 20.0 * number as f64;
            let name = trials[0].strategy.replace('&', "&amp;").replace('<', "&lt;");
            let _ = writeln!(
                svg,
                r#"<path d="{line}H{right}M550 {key}h20" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/><text x="576" y="{}">{name}</text>"#,
                key + 4.0
            );
        }
        svg + "</svg>\n"
    }
}
