//! A verdict in words, and what to try after a miss.

use reenact_crash::{Clues, Condition};
use reenact_replay::{Conclusion, Miss, Outcome, Tally};

pub(crate) fn headline(conclusion: Conclusion) -> &'static str {
    match conclusion {
        Conclusion::Reproduced => "Reproduced",
        Conclusion::Flaky => "Reproduced, but flaky",
        _ => "Not reproduced",
    }
}

pub(crate) fn summary(outcome: &Outcome) -> String {
    let Tally { hits, tries } = outcome.replays;
    let cost = outcome.search_cost;
    let steps = match outcome.steps().len() {
        0 => "Launching the app raised".to_owned(),
        1 => "One step raised".to_owned(),
        count => format!("{count} steps raised"),
    };
    let kept = if outcome.script.is_some() {
        " The crash was raised once; its steps are not verified."
    } else {
        ""
    };
    let is_vague = outcome.crash.app_frames(Some(&outcome.package)).is_empty();
    let doubt = if !outcome.had_trace {
        " The report has no trace to compare with: check that this is the crash that it means."
    } else if is_vague {
        " The given trace has no frame of the app, so a like crash from elsewhere would match too."
    } else {
        ""
    };
    let which = if outcome.had_trace { "the same" } else { "this" };
    let lead =
        outcome.lead.as_ref().map(|name| format!(" The way began with the scenario {name}."));
    let lead = lead.unwrap_or_default();
    let (place, caveat) = if outcome.device.starts_with("jvm:") {
        (" on the JVM", " A miss on the JVM proves nothing about a phone.")
    } else {
        ("", "")
    };
    let confirmation = outcome.confirmation.as_ref().map(|(device, proof)| {
        let Tally { hits, tries } = proof.tally();
        format!(" On {device}, {hits} of {tries} replays raised it.")
    });
    let confirmation = confirmation.unwrap_or_default();
    match outcome.miss {
        None | Some(Miss::Unverified) if outcome.miss.is_none() || !confirmation.is_empty() => {
            format!(
                "{steps} {which} crash{place} in {hits} of {tries} replays from a clean start.\
             {confirmation}{lead}{doubt}"
            )
        }
        Some(Miss::Budget) => format!("The budget ran out after {cost} actions.{caveat}"),
        Some(Miss::Unverified) => {
            format!("The search raised the crash, but none of {tries} replays did.{caveat}")
        }
        Some(Miss::Interrupted) => {
            format!("The work was interrupted after {} actions.{kept}", outcome.total_cost)
        }
        Some(Miss::DeviceLost) => {
            format!("The device was lost after {} actions.{kept}", outcome.total_cost)
        }
        _ => format!("Everything within reach was tried, in {cost} actions.{caveat}"),
    }
}

pub(crate) fn next_steps(outcome: &Outcome) -> Vec<String> {
    let Some(miss) = outcome.miss else { return Vec::new() };
    let coverage = &outcome.coverage;
    let mut advice = Vec::new();
    let mut add = |applies: bool, text: &str| advice.extend(applies.then(|| text.to_owned()));
    add(miss == Miss::DeviceLost, "Check the device with reenact doctor, and run again.");
    let clues = Clues::of(&outcome.crash, Some(&outcome.package), &[]);
    let came_by_link = clues.conditions().contains(&Condition::DeepLink);
    let links = "Let the search open the manifest's links: --deep-links, with --apk.";
    add(
        came_by_link && !coverage.links_allowed,
        &format!("The trace shows that a link opened the app. {links}"),
    );
    add(
        matches!(miss, Miss::Budget | Miss::Interrupted),
        "Search for longer with --timeout and --max-actions. With --library DIR, the next search starts from what this one learned.",
    );
    add(
        miss == Miss::Unverified,
        "The crash may depend on timing, the network or stored data. Try the script with reenact replay --times 30.",
    );
    add(
        !outcome.cleared_data,
        "The app's data was kept between tries. Allow --clear-data for true clean starts.",
    );
    if matches!(miss, Miss::Budget | Miss::Exhausted) {
        let reached = coverage.crash_page.as_ref().and_then(|(_, reached)| *reached);
        add(
            reached != Some(true),
            "If the crash's page lies behind a login or needs data, give a set-up script and inputs with --config.",
        );
        add(
            reached == Some(true),
            "The crash's page was reached, so the crash needs something more: certain data, an account or an Android version. Give inputs with --config, or try the reporter's kind of device.",
        );
        add(!coverage.links_allowed && !came_by_link && reached == Some(false), links);
        add(
            outcome.crash.looks_obfuscated(),
            "The trace looks obfuscated, so its names could not guide the search. Give --mapping.",
        );
        add(
            !outcome.had_trace,
            "The report has no trace. Ask for one, or give more of the steps with --hint.",
        );
        add(true, "Check that the installed build is the one that crashed.");
        if !coverage.avoided.is_empty() {
            let names = coverage.avoided.join("”, “");
            add(
                true,
                &format!(
                    "“{names}” was never touched: it is under never_touch, or may pay, call or delete. List it under may_touch in --config to allow it."
                ),
            );
        }
    }
    advice
}
