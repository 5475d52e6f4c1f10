//! The round trip through a real Label Studio.

use std::path::Path;
use std::process::Command;

use reenact::crowd::review::{Batch, Picture, Task};
use serde_json::{Value, json};

use super::browser::{Browser, ENTER};
use super::server::{Server, wait_for};
use super::{TESTS_PATH, corrected, crowd, project, read, write};
use crate::support::json;

const USER: &str = "owner@example.org";
const PASSWORD: &str = "only-for-this-test";
const TOKEN: &str = "0123456789abcdef";

/// On loopback, with everything that would call home switched off.
fn start(data: &Path) -> Server {
    let mut server = Server::start(|port| {
        let mut command = Command::new(std::env::var("LABEL_STUDIO").unwrap());
        command.args([
            "start",
            "--no-browser",
            "--internal-host",
            "127.0.0.1",
            "--port",
            &port.to_string(),
        ]);
        command.args(["--username", USER, "--password", PASSWORD, "--user-token", TOKEN]);
        command.arg("--enable-legacy-api-token").arg("--data-dir").arg(data);
        command
            .env("LABEL_STUDIO_BASE_DATA_DIR", data)
            .env("XDG_CONFIG_HOME", data)
            .env("XDG_DATA_HOME", data);
        command.envs([
            ("COLLECT_ANALYTICS", "false"),
            ("LATEST_VERSION_CHECK", "false"),
            ("FEATURE_FLAGS_OFFLINE", "true"),
            ("SENTRY_DSN", ""),
            ("FRONTEND_SENTRY_DSN", ""),
        ]);
        command
    });
    server.header = format!("Authorization: Token {TOKEN}");
    server
}

#[test]
#[ignore = "needs Label Studio's program in LABEL_STUDIO, chromium, chromedriver and curl"]
fn label_studio_takes_the_tasks_and_its_exports_become_a_patch() {
    let (folder, ids) = project("");
    let studio = start(&folder.path().join("studio"));
    let create = |title: &str, config: &str, tasks: &str| {
        let project = json!({"title": title, "label_config": config});
        let project = studio.post("/api/projects", project)["id"].take();
        let path = format!("/api/projects/{project}/import?return_task_ids=true");
        (project, studio.post(&path, serde_json::from_str(tasks).unwrap())["task_ids"].take())
    };
    let [config, tasks] =
        ["xml", "json"].map(|it| read(&folder, &format!("review/label-studio.{it}")));
    let (project, tasks) = create("Tests", &config, &tasks);
    let export = |format: &str| {
        studio
            .request(
                "GET",
                &format!("/api/projects/{project}/export?exportType={format}"),
                &Value::Null,
            )
            .unwrap()
    };

    // One answer goes through Label Studio's own form, which proves the config.
    let browser = Browser::start(folder.path());
    browser.open(&format!("{}/user/login/", studio.url));
    browser.click("//input[@name='email']");
    browser.press(USER);
    browser.click("//input[@name='password']");
    browser.press(&format!("{PASSWORD}{ENTER}"));
    wait_for("the login", 60, || {
        (browser.eval("location.pathname.includes('login')") == false).then_some(())
    });
    browser.open(&format!("{}/projects/{project}/data?task={}", studio.url, tasks[0]));
    browser.click("//summary[contains(., 'empty()')]");
    assert_eq!(
        browser.eval("document.querySelector('.review mark').innerText"),
        "assertFalse(pile0.empty())"
    );
    browser.click("//label[contains(., 'the right assertion is')]");
    browser.click("//*[@name='fix']");
    browser.press("assertTrue(pile0.empty());");
    browser.click("//button[normalize-space()='Submit']");
    wait_for("the annotation", 60, || export("JSON_MIN").contains("assertTrue").then_some(()));

    // A claim's pictures must load there too.
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 16"><circle r="9"/></svg>"#;
    let claim = Task::claim("claim", "It holds.").with_picture(Picture::svg("Screen", svg));
    let batch = Batch::new(vec![claim]).unwrap();
    let (other, claims) =
        create("Claims", &batch.label_studio_config(), &batch.label_studio_tasks());
    browser.open(&format!("{}/projects/{other}/data?task={}", studio.url, claims[0]));
    let drawn =
        "[...document.querySelectorAll('.lsf-editor img')].some(it => it.naturalHeight === 540)";
    wait_for("the picture", 60, || (browser.eval(drawn) == true).then_some(()));

    let result = |name: &str, kind: &str, value: Value| json!({"from_name": name, "to_name": "shown", "type": kind, "value": value});
    let choice = |name: &str| result("choice", "choices", json!({"choices": [name]}));
    let fix = result("fix", "textarea", json!({"text": ["EmptyStackException"]}));
    for (task, annotation) in [
        (1, json!({"result": [choice("fine")]})),
        (2, json!({"result": [choice("replace"), fix]})),
        (3, json!({"result": [], "was_cancelled": true})),
    ] {
        studio.post(&format!("/api/tasks/{}/annotations/", tasks[task]), annotation);
    }

    for format in ["CSV", "JSON_MIN", "JSON"] {
        write(&folder, "export", &export(format));
        let grades = json(&mut crowd(&folder, "grade review export"), 0);
        let outcome =
            |at: usize| json!([grades["decisions"][at]["choice"], grades["decisions"][at]["fix"]]);
        let expected = json!([
            ["replace", "assertTrue(pile0.empty())"],
            ["fine", null],
            ["replace", "EmptyStackException"],
            [null, null]
        ]);
        assert_eq!(json!([0, 1, 2, 3].map(outcome)), expected, "{format}");
    }
    let applied = json(&mut crowd(&folder, "apply review/decisions.json --write"), 0);
    assert_eq!(applied["applied"], json!([ids[0], ids[2]]));
    assert_eq!(read(&folder, TESTS_PATH), corrected());
}
