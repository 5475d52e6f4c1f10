//! Finds a built-in command, and holds the plain Unix ones.

use std::time::Duration;

use super::call::{Answer, Call, Failure};
use super::{apk, apps, dumpsys, input, logcat, system};

pub(super) fn run(call: &mut Call<'_>) -> u8 {
    let owned = call.words().to_vec();
    let words: Vec<&str> = owned.iter().map(String::as_str).collect();
    let Some((&name, arguments)) = words.split_first() else { return 0 };
    let answer = match name {
        "am" => apps::am(&mut call.handset(), arguments),
        "pm" => apps::pm(&mut call.handset(), arguments),
        "pidof" => apps::pidof(&call.handset(), arguments),
        "monkey" => apps::monkey(&mut call.handset(), arguments),
        "cmd" => system::cmd(&mut call.handset(), arguments),
        "getprop" => system::getprop(&call.handset(), arguments),
        "settings" => system::settings(&mut call.handset(), arguments),
        "svc" => system::svc(&mut call.handset(), arguments),
        "wm" => system::wm(&mut call.handset(), arguments),
        "screencap" => system::screencap(call, arguments),
        "uiautomator" => system::uiautomator(&mut call.handset(), arguments),
        "dumpsys" => dumpsys::run(&mut call.handset(), arguments),
        "logcat" => logcat::run(call, arguments),
        "log" => logcat::write(call, arguments),
        "input" => input::run(&mut call.unsettled(), arguments),
        "unzip" if call.api_level() >= 28 => apk::unzip(call, arguments),
        "cat" => cat(call, arguments),
        "grep" => grep(call, arguments),
        "date" if arguments == ["+%s"] => Ok(format!("{}\n", call.handset().now().as_secs())),
        "date" => Err(Failure::Unknown),
        "echo" => Ok(arguments.join(" ") + "\n"),
        "rm" => remove(call, arguments),
        "stat" => size(call, arguments),
        "sleep" => sleep(call, arguments),
        "[" => arguments.strip_suffix(&["]"]).map_or(Err(Failure::Unknown), test),
        "test" => test(arguments),
        "true" | ":" | "export" | "wait" => Ok(String::new()),
        "false" => verdict(false),
        "exec" => return call.run_built_in(arguments),
        _ => {
            call.unsettled().rejected.push(words.join(" "));
            Err(Failure::Exit(127, format!("/system/bin/sh: {name}: inaccessible or not found")))
        }
    };
    let (status, message) = match answer {
        Ok(output) => {
            call.print(output);
            return 0;
        }
        Err(Failure::Exit(status, message)) => (status, message),
        Err(Failure::Unknown) => {
            call.unsettled().rejected.push(words.join(" "));
            (255, format!("{name}: unknown command or option: {}", arguments.join(" ")))
        }
    };
    if !message.is_empty() {
        call.print_error(message + "\n");
    }
    status
}

pub(super) fn verdict(holds: bool) -> Answer {
    if holds { Ok(String::new()) } else { Err(Failure::Exit(1, String::new())) }
}

fn missing(command: &str, path: &str) -> Failure {
    Failure::Exit(1, format!("{command}: {path}: No such file or directory"))
}

fn cat(call: &mut Call<'_>, paths: &[&str]) -> Answer {
    while let Some(piece) = paths.is_empty().then(|| call.read()).flatten() {
        call.print(piece);
    }
    for path in paths {
        call.print(call.read_file(path).ok_or_else(|| missing("cat", path))?);
    }
    Ok(String::new())
}

fn size(call: &Call<'_>, arguments: &[&str]) -> Answer {
    let ["-c", "%s", path] = arguments else { return Err(Failure::Unknown) };
    let size = call.unsettled().files.get(*path).map(Vec::len);
    Ok(format!("{}\n", size.ok_or_else(|| missing("stat", path))?))
}

fn remove(call: &Call<'_>, arguments: &[&str]) -> Answer {
    for path in arguments.iter().filter(|argument| !argument.starts_with('-')) {
        if call.unsettled().files.remove(*path).is_none() && !arguments.contains(&"-f") {
            return Err(missing("rm", path));
        }
    }
    Ok(String::new())
}

fn grep(call: &mut Call<'_>, arguments: &[&str]) -> Answer {
    let (pattern, options) = arguments.split_last().ok_or(Failure::Unknown)?;
    let options = options.concat();
    if options.contains(|option| !"-qcvEF".contains(option)) {
        return Err(Failure::Unknown);
    }
    let pattern = if options.contains('F') {
        regex::escape(pattern)
    } else if options.contains('E') {
        (*pattern).to_owned()
    } else {
        regex::escape(pattern).replace(r"\.", ".").replace(r"\*", "*").replace(r"\^", "^")
    };
    let pattern = regex::Regex::new(&pattern).map_err(|_| Failure::Unknown)?;
    let input: Vec<u8> = std::iter::from_fn(|| call.read()).flatten().collect();
    let input = String::from_utf8_lossy(&input);
    let lines: Vec<_> =
        input.lines().filter(|it| pattern.is_match(it) != options.contains('v')).collect();
    if options.contains('c') {
        call.print(format!("{}\n", lines.len()));
    } else if !options.contains('q') {
        call.print(lines.iter().flat_map(|&line| [line, "\n"]).collect::<String>());
    }
    verdict(!lines.is_empty())
}

/// Moves the phone's clock on, and takes no time.
fn sleep(call: &Call<'_>, arguments: &[&str]) -> Answer {
    let [seconds] = arguments else { return Err(Failure::Unknown) };
    let seconds = seconds.parse().ok().filter(|seconds| (0.0..1e6).contains(seconds));
    call.unsettled().pass_time(Duration::from_secs_f64(seconds.ok_or(Failure::Unknown)?));
    Ok(String::new())
}

fn test(arguments: &[&str]) -> Answer {
    let number = |text: &str| text.parse::<i64>().map_err(|_| Failure::Unknown);
    verdict(match *arguments {
        [text] | ["-n", text] => !text.is_empty(),
        ["-z", text] => text.is_empty(),
        [a, "=", b] => a == b,
        [a, "!=", b] => a != b,
        [a, "-eq", b] => number(a)? == number(b)?,
        [a, "-gt", b] | [b, "-lt", a] => number(a)? > number(b)?,
        _ => return Err(Failure::Unknown),
    })
}
