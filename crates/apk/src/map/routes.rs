//! The graph of the pages that lead to some, and the ways through it.

use petgraph::algo::{astar, dijkstra};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{EdgeRef, Reversed};

use super::{Act, Cause, Map, Reveal, What};
use crate::program::{ClassId, Role};

const MAX_PAGES: usize = 120;
/// How many dialogs and menus may lie between a page and a widget.
const MAX_REVEALS: usize = 4;
/// The cost of a way that is not known, where a step costs 1.
const UNKNOWN: f64 = 30.0;
/// What a step costs more if its widget has no name.
const VAGUE: f64 = 1.5;
/// How much dearer than the best a way may be, and still be worth a try.
const DETOUR: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Node {
    Launch,
    Page(ClassId),
    /// Any of the pages that are wanted.
    Goal,
}

/// One way from a page to another. It has no steps where the one opens the other by itself.
#[derive(Clone)]
pub(crate) struct Edge {
    pub(crate) from: Option<ClassId>,
    pub(crate) to: ClassId,
    pub(crate) steps: Vec<Cause>,
    cost: f64,
}

/// The ways from the launch to some pages.
pub(crate) struct Routes {
    /// With the cost of each pair's cheapest edge.
    graph: DiGraphMap<Node, f64>,
    edges: Vec<Edge>,
}

impl Map<'_> {
    /// A fragment is best opened in the first of `activities` that may hold it.
    pub(crate) fn routes(&self, goals: &[ClassId], activities: &[ClassId]) -> Routes {
        let mut routes = Routes { graph: DiGraphMap::new(), edges: Vec::new() };
        routes.graph.add_node(Node::Launch);
        for &goal in goals {
            routes.graph.add_edge(Node::Page(goal), Node::Goal, 0.0);
        }
        let mut pages = goals.to_vec();
        for at in 0..MAX_PAGES {
            let Some(&to) = pages.get(at) else { break };
            let edges: Vec<_> = self.openers(to).iter().flat_map(|it| self.edges(it, to)).collect();
            if edges.is_empty() {
                routes.add(Edge { from: None, to, steps: Vec::new(), cost: UNKNOWN });
            }
            let host = activities.iter().find(|it| self.activities(to).contains(it));
            let host = host.filter(|_| self.program[to].role != Role::Activity);
            for mut edge in edges {
                if host
                    .zip(edge.from)
                    .is_some_and(|(host, from)| !self.activities(from).contains(host))
                {
                    edge.cost += DETOUR / 2.0;
                }
                pages.extend(edge.from.filter(|from| !pages.contains(from)));
                routes.add(edge);
            }
        }
        routes
    }

    fn edges(&self, cause: &Cause, to: ClassId) -> Vec<Edge> {
        let doubt = -cause.odds.min(1.0).ln();
        match &cause.what {
            What::Launch => vec![Edge { from: None, to, steps: Vec::new(), cost: doubt }],
            What::Opening(from) => {
                vec![Edge { from: Some(*from), to, steps: Vec::new(), cost: doubt + 0.5 }]
            }
            What::Act(_) => {
                let steps = self.approach(cause);
                let pages = steps[0].act().map_or(&[][..], |act| &act.pages);
                let is_vague = |act: &Act| {
                    act.action.needs_widget() && act.id.is_none() && act.label.is_none()
                };
                let vague = steps.iter().filter_map(Cause::act).filter(|act| is_vague(act)).count();
                let cost = doubt + steps.len() as f64 + VAGUE * vague as f64;
                let others = pages.iter().filter(|&&from| from != to);
                others
                    .map(|&from| Edge { from: Some(from), to, steps: steps.clone(), cost })
                    .collect()
            }
        }
    }

    /// The acts that bring the cause's widget onto its page, and then the cause.
    pub(crate) fn approach(&self, cause: &Cause) -> Vec<Cause> {
        let mut steps = vec![cause.clone()];
        while let Some(before) = steps[0].act().and_then(|act| self.revealing(act)) {
            let is_new =
                |step: &Cause| step.act().zip(before.act()).is_none_or(|(a, b)| !a.is_same(b));
            if steps.len() > MAX_REVEALS || !steps.iter().all(is_new) {
                break;
            }
            steps.insert(0, before);
        }
        steps
    }

    fn revealing(&self, act: &Act) -> Option<Cause> {
        match &act.reveal {
            Reveal::Nothing => None,
            Reveal::Act(before) => Some(Cause::new((**before).clone(), 1.0)),
            Reveal::Code(site) => {
                let causes = self.causes_of(*site);
                let first = causes.first()?;
                let is_at_opening = |it: &Cause| it.act().is_none() && it.odds > first.odds / 3.0;
                let is_dialog = act.kind == Some(reenact_crash::Trigger::DialogButton);
                let is_there =
                    causes.iter().take(if is_dialog { 1 } else { usize::MAX }).any(is_at_opening);
                (!is_there && first.act()?.action.needs_widget()).then(|| first.clone())
            }
        }
    }
}

impl Routes {
    fn add(&mut self, edge: Edge) {
        let (from, to) = edge.ends();
        if self.graph.edge_weight(from, to).is_none_or(|&known| edge.cost < known) {
            self.graph.add_edge(from, to, edge.cost);
        }
        self.edges.push(edge);
    }

    /// The cheapest way from the launch, as far as it is known.
    pub(crate) fn best(&self) -> Vec<&Edge> {
        let way =
            astar(&self.graph, Node::Launch, |it| it == Node::Goal, |edge| *edge.weight(), |_| 0.0);
        let nodes = way.map(|(_, nodes)| nodes).unwrap_or_default();
        let between = |pair: &[Node]| {
            let edges = self.edges.iter().filter(|edge| edge.ends() == (pair[0], pair[1]));
            edges.min_by(|one, other| one.cost.total_cmp(&other.cost))
        };
        nodes.windows(2).filter_map(between).collect()
    }

    /// What the cheapest way to any of these pages costs.
    pub(crate) fn costs(&self) -> impl Fn(&[ClassId]) -> f64 + use<> {
        let from_launch = dijkstra(&self.graph, Node::Launch, None, |edge| *edge.weight());
        move |pages| {
            let costs = pages.iter().filter_map(|&page| from_launch.get(&Node::Page(page)));
            costs.copied().fold(UNKNOWN, f64::min)
        }
    }

    /// The edges of the ways that are not much dearer than the best, each with its odds against
    /// one of the best way.
    pub(crate) fn good(&self) -> Vec<(&Edge, f64)> {
        let from_launch = dijkstra(&self.graph, Node::Launch, None, |edge| *edge.weight());
        let to_goal = dijkstra(Reversed(&self.graph), Node::Goal, None, |edge| *edge.weight());
        let Some(best) = from_launch.get(&Node::Goal) else {
            return self.edges.iter().map(|edge| (edge, (-DETOUR / 2.0).exp())).collect();
        };
        let detour = |edge: &Edge| {
            let (from, to) = edge.ends();
            Some(from_launch.get(&from)? + edge.cost + to_goal.get(&to)? - best)
                .filter(|it| *it <= DETOUR)
        };
        self.edges.iter().filter_map(|edge| Some((edge, (-detour(edge)?).exp()))).collect()
    }
}

impl Edge {
    pub(crate) fn is_known(&self) -> bool {
        self.cost < UNKNOWN
    }

    fn ends(&self) -> (Node, Node) {
        (self.from.map_or(Node::Launch, Node::Page), Node::Page(self.to))
    }
}
