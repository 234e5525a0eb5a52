//! `tabiya check`, on engines with planted faults.

use super::*;

/// Tabiya behind a filter, which forgets `searchmoves`, gives up infinite searches and cannot castle.
const FAULTY: &str = r#"
while read -r line; do
    case $line in
    *searchmoves*) echo "go depth 3" ;;
    "go infinite") echo "go depth 1" ;;
    "position fen"*" KQkq "*) echo "$line" | sed 's/ KQkq / - /' ;;
    *) echo "$line" ;;
    esac
done | "$1"
"#;

fn failures(scratch: &Scratch, engine: &str) -> Vec<Value> {
    let output = scratch.run("check", [engine], "--json").output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let lines = String::from_utf8(output.stdout).unwrap();
    let findings = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    findings.filter(|finding| finding["verdict"] == "failed").collect()
}

#[test]
fn each_planted_fault_is_found_with_its_conversation() {
    let scratch = Scratch::new();
    scratch.write("faulty.sh", FAULTY);
    let failures = failures(&scratch, &format!("sh faulty.sh '{}'", env!("CARGO_BIN_EXE_tabiya")));
    let failure = |trial: &str| failures.iter().find(|finding| finding["trial"] == trial);
    let conversation = &failure("go infinite waits for stop").unwrap()["conversation"];
    assert_eq!(conversation[1], "> go infinite");
    assert!(conversation[2].as_str().unwrap().starts_with("< bestmove"));
    assert_eq!(failure("searchmoves is kept to").unwrap()["breaks"], "protocol");
    assert_eq!(failure("its perft agrees in random positions").unwrap()["breaks"], "rules");
    assert_eq!(failure("it gives its name and author, and readable options"), None);
}

#[test]
fn an_engine_that_cannot_search_is_tried_no_further() {
    let scratch = Scratch::new();
    for (reply, problem) in [("echo bestmove e2e5", "an illegal move"), ("exit 3", "crashed")] {
        let cases =
            format!("uci) echo uciok;; isready) echo readyok;; go*) {reply};; quit) exit;;");
        scratch.write(
            "engine.sh",
            &format!("while read -r line; do case $line in {cases} esac; done"),
        );
        let [failure] = &failures(&scratch, "sh engine.sh")[..] else { panic!("{reply}") };
        assert!(failure["problem"].as_str().unwrap().contains(problem), "{failure}");
    }
}
