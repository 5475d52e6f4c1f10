//! The methods and the stopping rule, on small and on simulated crowds.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_crowd::{Answers, AnswersBuilder, Method, Share, SimulatedCrowd, Stopping};

const METHODS: [Method; 4] =
    [Method::Pooled, Method::Majority, Method::DawidSkene, Method::Threshold(Share::PAPER)];

/// Each text is a task, and its letters are the answers of workers 0, 1, ….
fn builder(tasks: &[&str]) -> AnswersBuilder {
    let mut builder = AnswersBuilder::new();
    for (task, letters) in tasks.iter().enumerate() {
        for (worker, letter) in letters.chars().enumerate() {
            builder.add(&task.to_string(), &worker.to_string(), &letter.to_string());
        }
    }
    builder
}

fn labels(answers: &Answers, method: Method) -> String {
    answers.aggregate(method).estimates().map(|it| it.label.unwrap_or("?")).collect()
}

#[test]
fn a_threshold_leaves_close_votes_inconclusive() {
    let answers = builder(&["aaabb", "aaaaaaabbb", "ba", "aabc"]).build();
    let at = |share: &str| labels(&answers, Method::Threshold(share.parse().unwrap()));
    assert_eq!([at("50%"), at("60"), at("0.7"), at("0,8")], ["aa?a", "aa??", "?a??", "????"]);
    assert_eq!(labels(&answers, Method::Majority), "aaaa");
    assert_eq!(answers.aggregate(Method::Majority).get("1").unwrap().confidence, 0.7);
    assert!(["0", "1.5", "101", "NaN", "-1", ""].iter().all(|it| it.parse::<Share>().is_err()));
}

#[test]
fn gold_questions_let_one_careful_worker_outvote_two() {
    let mut tasks = ["aab", "aba", "abb", "aaa", "bab", "bba", "baa", "bbb"].repeat(3);
    tasks.push("abb");
    let mut builder = builder(&tasks);
    for (task, letters) in tasks[..24].iter().enumerate() {
        builder.gold(&task.to_string(), &letters[..1]);
    }
    let answers = builder.build();
    let consensus = answers.aggregate(Method::default());
    assert_eq!(consensus.get("24").unwrap().label, Some("a"));
    let workers: Vec<_> = consensus.workers().collect();
    assert_eq!(
        [workers[0].gold_right, workers[1].gold_right, workers[1].gold_answers],
        [24, 12, 24]
    );
    assert!(workers[0].accuracy > 0.9 && workers[1].accuracy < 0.55);
}

#[test]
fn the_default_beats_a_vote_on_dense_sparse_and_wide_simulated_crowds() {
    for (workers, labels) in [(20, 2), (20, 5), (400, 5), (50, 100), (50, 5000)] {
        let crowd = SimulatedCrowd::new(1500)
            .with_workers(workers)
            .with_labels(labels)
            .with_answers_per_task(3);
        let (answers, truth) = (crowd.answers(), crowd.truth());
        let pooled = answers.aggregate(Method::Pooled);
        let accuracy = pooled.accuracy(&truth).unwrap();
        let by_vote = answers.aggregate(Method::Majority).accuracy(&truth).unwrap();
        assert!(accuracy > by_vote, "{workers} workers, {labels} labels: {accuracy} {by_vote}");
        let confidence = pooled.estimates().map(|it| it.confidence).sum::<f64>() / 1500.0;
        assert!((confidence - accuracy).abs() < 0.08, "{labels} labels: {confidence} {accuracy}");
    }
}

#[test]
fn one_task_with_thousands_of_different_labels_is_no_trouble() {
    let mut builder = AnswersBuilder::new();
    for worker in 0..5000 {
        let label = if worker % 10 == 9 { "common".into() } else { worker.to_string() };
        builder.add("t", &worker.to_string(), &label);
    }
    let answers = builder.build();
    assert_eq!(METHODS.map(|method| labels(&answers, method)), ["common", "common", "common", "?"]);
}

#[test]
fn lone_answers_do_not_look_certain() {
    let answers = builder(&["a", "b"].repeat(50)).build();
    assert!(answers.aggregate(Method::default()).estimates().all(|it| it.confidence < 0.8));
}

#[test]
fn only_doubtful_tasks_stay_open() {
    let answers = builder(&["aaaa", "aa", "aabb", "aaaaabbbbb"]).build();
    let (consensus, stopping) = (answers.aggregate(Method::Majority), Stopping::default());
    let open: Vec<_> = stopping.open(&consensus).map(|it| it.task).collect();
    assert_eq!((open, stopping.remaining(&consensus)), (vec!["1", "2"], 2 + 1..=8 + 6));
    let answers = builder(&["aaaabbbbbb", "abaaaa"]).build();
    let taken =
        stopping.with_confidence(Share::new(0.8).unwrap()).replay(&answers, Method::Majority);
    assert_eq!(taken.iter().map(|it| it.label).collect::<String>(), "aaaaabaaa");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn any_small_crowd_gets_sound_estimates(tasks in prop::collection::vec("[a-c]{1,5}", 0..8)) {
        let tasks: Vec<_> = tasks.iter().map(String::as_str).collect();
        let answers = builder(&tasks).build();
        let mut reversed = AnswersBuilder::new();
        for it in answers.iter().collect::<Vec<_>>().into_iter().rev() {
            reversed.add(it.task, it.worker, it.label);
        }
        let reversed = reversed.build();
        for method in METHODS {
            let consensus = answers.aggregate(method);
            prop_assert!(consensus.estimates().all(|it| it.confidence > 0.0 && it.confidence <= 1.0));
        }
        let found = labels(&answers, Method::Pooled);
        prop_assert!(found.chars().zip(&tasks).all(|(label, given)| given.contains(label)));
        prop_assert_eq!(labels(&reversed, Method::Pooled).chars().rev().collect::<String>(), found);
    }
}
