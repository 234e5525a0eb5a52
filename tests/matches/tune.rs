//! `tabiya tune`, on a stand-in whose best values are known.

use serde_json::Value;

use crate::{Scratch, result};

const PARAMETERS: &str = "Width, int, 50, 0, 100, 4, 0.1\nTilt, float, 0, -50, 50, 4, 0.1\n";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("tunable.sh", include_str!("../fixtures/tunable.sh"));
    scratch.write("spsa.txt", PARAMETERS);
    let book = (1..=60).map(|number| format!("6k1/5ppp/8/8/8/1p6/1r3PPP/R5K1 w - - 0 {number}\n"));
    scratch.write("book.epd", &book.collect::<String>());
    scratch
}

fn tune(scratch: &Scratch, flags: &str) -> std::process::Output {
    let flags = format!("spsa.txt --openings book.epd --max-moves 1 --depth 1 {flags}");
    scratch.run("tune", ["sh tunable.sh"], &flags).output().unwrap()
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_tune_finds_the_best_values() {
    let scratch = scratch();
    let result =
        result(tune(&scratch, "--iterations 60 --pairs 4 --seed 1 --json --plot path.svg"));
    let value = |index: usize| result["parameters"][index]["value"].as_f64().unwrap();
    assert!((value(0) - 30.0).abs() <= 4.0 && (value(1) + 20.0).abs() <= 4.0, "{result}");
    assert_eq!(result["games"], Value::from(480));
    let plot = scratch.read("path.svg");
    assert!(plot.contains("Width") && plot.contains("Tilt") && plot.contains("<polyline"));
}

#[test]
fn a_tune_goes_on_from_any_point_as_it_would_have() {
    let scratch = scratch();
    let flags = "--iterations 4 --state state --resume";
    let (whole, state) =
        (tune(&scratch, &format!("{flags} --seed 2")).stdout, scratch.read("state"));
    for cut in [
        state.len() - 1,
        state.find("\n2 ").unwrap() + 5,
        state.find("Tilt").unwrap() + 2,
        state.find("the rules").unwrap(),
    ] {
        scratch.write("state", &state[..cut]);
        assert_eq!(tune(&scratch, &format!("{flags} --concurrency 2")).stdout, whole);
        assert_eq!(scratch.read("state"), state);
    }
    assert!(text(tune(&scratch, &format!("{flags} --pairs 2")).stderr).contains("'pairs 8' where"));

    let whole = text(whole);
    assert!(whole != PARAMETERS && whole.ends_with(", -50, 50, 4, 0.1\n"), "{whole}");
    scratch.write("spsa.txt", &whole);
    assert!(tune(&scratch, "--iterations 1").status.success());
    assert!(text(tune(&scratch, flags).stderr).contains("line 3: it has 'Width, int, 50,"));
    assert_eq!(scratch.read("state"), state);
}

#[test]
fn the_first_version_of_the_state_opens() {
    let scratch = scratch();
    scratch.write("state", include_str!("../fixtures/tune-v1.state"));
    let output = tune(&scratch, "--iterations 2 --state state --resume --short");
    assert_eq!(text(output.stdout), "Width, 48\nTilt, -1.25\n");
    for iterations in [3, 4] {
        let output = tune(&scratch, &format!("--iterations {iterations} --state state --resume"));
        assert!(output.status.success(), "{output:?}");
    }
    let state = scratch.read("state");
    assert!(state.starts_with(include_str!("../fixtures/tune-v1.state")));
    assert_eq!((state.matches("fingerprints: ").count(), state.lines().count()), (1, 9));
}

#[test]
fn a_state_is_refused_and_left_alone_after_any_change() {
    let flags = "--iterations 2 --pairs 1 --state state --resume";
    for (file, added, more_flags, expected) in [
        ("tunable.sh", "# Rebuilt.\n", "", "player 1's argument 1 (tunable.sh)"),
        ("book.epd", "4k3/8/8/8/8/8/8/R3K3 w - -\n", "", "played: the openings;"),
        ("book.epd", "", "--variant kingofthehill", "played: the rules;"),
        ("state", "3 looks good", "", "line 8: "),
    ] {
        let scratch = scratch();
        assert!(tune(&scratch, flags).status.success());
        scratch.write(file, &(scratch.read(file) + added));
        let state = scratch.read("state");
        let said = text(tune(&scratch, &format!("{flags} {more_flags}")).stderr);
        assert!(said.contains(expected) && scratch.read("state") == state, "{said}");
    }
}

#[test]
fn an_engine_that_keeps_failing_gives_no_values() {
    for (fault, words) in [("exit 3", "crashed"), ("echo bestmove 0000", "illegal move")] {
        let scratch = scratch();
        scratch.write(
            "tunable.sh",
            &scratch.read("tunable.sh").replace("echo \"bestmove $move\"", fault),
        );
        let output = tune(&scratch, "--iterations 5 --pairs 1 --state state");
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &b""[..]));
        let said = text(output.stderr);
        assert!(said.contains(words) && said.contains("most games of iteration 1"), "{said}");
        assert!(!scratch.0.path().join("state").exists());
    }
}

#[test]
fn a_tune_stops_when_its_engine_changes_under_it() {
    let scratch = scratch();
    let script = scratch.read("tunable.sh");
    scratch.write("tunable.sh", &format!("[ ! -s state ] || echo '#' >>tunable.sh\n{script}"));
    let output = tune(&scratch, "--iterations 5 --pairs 1 --state state");
    assert_eq!(output.status.code(), Some(2));
    assert!(text(output.stderr).contains("(tunable.sh) has changed during the run"));
    assert!(scratch.read("state").lines().last().unwrap().starts_with("1 "));
}

#[test]
fn a_range_that_the_engine_refuses_stops_the_tune_at_once() {
    let scratch = scratch();
    for (line, expected) in [
        ("Width, int, 50, 0, 101, 4, 0.1", "Width takes 0 to 100, not '101'"),
        ("Depth, int, 5, 0, 9, 1, 0.1", "has no option 'Depth'"),
        ("Width, 50", "spsa.txt: line 1"),
    ] {
        scratch.write("spsa.txt", line);
        let output = tune(&scratch, "--state state");
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &b""[..]));
        assert!(text(output.stderr).contains(expected) && !scratch.0.path().join("state").exists());
    }
}
