//! Examples for fine-tuning a model on the two questions.

use std::collections::{BTreeSet, VecDeque};

use reenact_ui::{Action, RecordedEdge, Recording};
use serde_json::json;

use super::prompt::{NAVIGATING, Question, choices, page_name};

/// Both questions with their true answers, for each screen of a recording and each activity that
/// it has a way to. Each is one line of JSON in the chat format that fine-tuning services take.
pub fn fine_tuning_pairs(recording: &Recording) -> Vec<String> {
    let states = recording.states();
    let own = states.iter().filter(|state| state.package() == recording.package());
    let activities: BTreeSet<_> = own.filter_map(|state| state.screen().activity()).collect();
    let activities: Vec<String> = activities.into_iter().map(str::to_owned).collect();
    let mut pairs = BTreeSet::new();
    for target in &activities {
        let onward = first_edges(recording, target);
        for edge in onward.iter().flatten() {
            let screen = states[edge.from()].screen().to_dumped();
            let way = std::iter::successors(Some(*edge), |edge| onward[edge.to()]);
            let mut pages = way.filter_map(|edge| states[edge.to()].screen().activity());
            let next =
                page_name(pages.find(|page| Some(*page) != screen.activity()).unwrap_or(target));
            let question = Question::new(&activities, &screen, target);
            pairs.insert((question.next_page(), next.clone()));

            let choices = choices(&screen, screen.offers());
            let tapped =
                edge.step().target(&screen).filter(|_| *edge.step().action() == Action::Tap);
            if let Some((_, name)) =
                choices.iter().find(|(index, _)| tapped.is_some_and(|w| w.index() == *index))
            {
                let names: Vec<_> = choices.iter().map(|(_, name)| name.clone()).collect();
                pairs.insert((question.widget(&next, &names), name.clone()));
            }
        }
    }
    let line = |(prompt, answer): (String, String)| {
        let turns = [("system", NAVIGATING.instruction), ("user", &prompt), ("assistant", &answer)];
        json!({"messages": turns.map(|(role, content)| json!({"role": role, "content": content}))})
            .to_string()
    };
    pairs.into_iter().map(line).collect()
}

/// For each of the app's states, the first edge of a shortest way to the activity.
fn first_edges<'a>(recording: &'a Recording, activity: &str) -> Vec<Option<&'a RecordedEdge>> {
    let states = recording.states();
    let arrived = |state: usize| states[state].screen().activity() == Some(activity);
    let mut onward = vec![None; states.len()];
    let mut queue: VecDeque<usize> = (0..states.len()).filter(|&state| arrived(state)).collect();
    while let Some(state) = queue.pop_front() {
        for edge in
            recording.edges().iter().filter(|edge| edge.to() == state && !arrived(edge.from()))
        {
            if onward[edge.from()].is_none() && states[edge.from()].package() == recording.package()
            {
                onward[edge.from()] = Some(edge);
                queue.push_back(edge.from());
            }
        }
    }
    onward
}
