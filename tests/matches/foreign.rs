//! The command lines of fastchess and cutechess-cli.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::*;

const TABIYA: &str = env!("CARGO_BIN_EXE_tabiya");
const BOTH: &str = "-engine cmd=./tabiya name=New -engine cmd=tabiya name=Old -each depth=1 tc=inf";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    for name in ["tabiya", "cutechess-cli"] {
        symlink(TABIYA, scratch.0.path().join(name)).unwrap();
    }
    let book = (1..=5).map(|number| format!("4k3/7p/8/8/8/8/P7/4K3 w - - 0 {number}\n"));
    scratch.write("book.epd", &book.collect::<String>());
    scratch
}

/// Its standard output, or else its error.
fn call(scratch: &Scratch, line: &str) -> Result<String, String> {
    let words = shlex::split(line).unwrap();
    let mut command = Command::new(scratch.0.path().join(&words[0]));
    let output = command.current_dir(&scratch.0).args(&words[1..]).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    if output.status.success() { Ok(out) } else { Err(error) }
}

fn starts(scratch: &Scratch) -> Vec<u32> {
    scratch.games().iter().map(|game| game.start().fullmove_number()).collect()
}

#[test]
fn an_openbench_call_prints_what_its_worker_reads() {
    let scratch = scratch();
    let line = format!(
        "tabiya -recover -variant standard -testEnv {BOTH} option.Hash=1 option.Unknown=3 proto=uci \
         -openings file=book.epd format=epd start=5 -maxmoves 2 -event 'A test' -epdout file=ends \
         -sprt elo0=-1 elo1=4 alpha=0.05 beta=0.05 -pgnout file=games.pgn nodes=true seldepth=true"
    );
    let output = call(&scratch, &line).unwrap();
    for expected in [
        "Started game 1 of 4 (New vs Old)\nFinished game 1 (New vs Old): 1/2-1/2 {Draw by adjudication}\n",
        "Started game 2 of 4 (Old vs New)",
        "Results of New vs Old (1 plies, 1MB, book.epd):",
        "Games: 4, Wins: 0, Losses: 0, Draws: 4, Points: 2.0 (50.00 %)",
        "(-2.94, 2.94) [-1.00, 4.00]",
    ] {
        assert!(output.contains(expected), "{output}");
    }
    assert_eq!(starts(&scratch), [5, 5, 1, 1]);
    assert_eq!(scratch.read("ends").lines().count(), 4);
    let game = &scratch.games()[0];
    assert_eq!(game.tag("Event"), Some("A test"));
    let comment = &game.main_line().plies()[0].comments()[0];
    assert!(comment.contains(", n=") && comment.contains(", sd="), "{comment}");

    call(&scratch, &line).unwrap();
    assert_eq!(scratch.games().len(), 8);
    call(&scratch, &format!("{line} append=false")).unwrap();
    assert_eq!(scratch.games().len(), 4);
}

#[test]
fn under_its_name_the_defaults_and_lines_are_those_of_cutechess() {
    let scratch = scratch();
    let entry =
        json!({"name": "Saved", "command": "./tabiya", "options": [{"name": "Hash", "value": 1}]});
    scratch.write("engines.json", &json!([entry]).to_string());
    let line = "cutechess-cli -engine conf=Saved -engine cmd=./tabiya restart=on -each depth=1 \
        -rounds 3 -maxmoves 1 -openings file=book.epd -pgnout games.pgn min";
    let output = call(&scratch, line).unwrap();
    assert!(
        output.contains("Score of Saved vs tabiya: 0 - 0 - 3  [0.500] 3\nElo diff"),
        "{output}"
    );
    assert!(output.ends_with("Finished match\n") && !scratch.read("games.pgn").contains('{'));
    assert_eq!(starts(&scratch), [1, 2, 3]);
}

#[test]
fn a_forfeit_has_the_words_that_scripts_look_for() {
    for (fault, reason) in [
        ("crash", "0-1 {White disconnects}"),
        ("illegal-move", "0-1 {White makes an illegal move}"),
        ("hang", "0-1 {White loses on time}"),
    ] {
        let line = format!(
            "tabiya match -engine cmd=sh 'args=stand_in.sh {fault}' tc={} -engine cmd=./tabiya depth=1 \
             -rounds 1 -games 1",
            if fault == "hang" { "0.1s" } else { "1:00" }
        );
        let output = call(&scratch(), &line).unwrap();
        assert!(output.contains(reason), "{output}");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let scratch = scratch();
    for (flags, cause) in [
        ("-noswap", "-noswap: this flag is not supported"),
        ("-each book=a.bin", "-engine number 1: 'book=a.bin' is not supported"),
        ("-each proto=xboard", "proto: 'xboard' is not supported"),
        ("-each tc=soon", "tc: cannot use 'soon'"),
        ("-tournament knockout", "-tournament: 'knockout' is not supported"),
        ("-draw score=5", "-draw: it needs movecount="),
        ("-rounds", "-rounds: it needs a value"),
        ("-config file=state.json", "--resume"),
        ("-openings file=book.epd start=6", "it has only 5 openings"),
        ("-openings file=book.epd -log file=book.epd", "are the same file"),
    ] {
        let error = call(&scratch, &format!("tabiya match {BOTH} {flags}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_polyglot_book_gives_the_openings() {
    let scratch = Scratch::new();
    let key = tabiya::polyglot::key(&tabiya::Chess::default(), None);
    let entry = [key.to_be_bytes(), [3, 28, 0, 5, 0, 0, 0, 0]].concat();
    fs::write(scratch.0.path().join("book.bin"), entry).unwrap();
    scratch.play(["random", "random"], "--games 2 --max-moves 1 --openings book.bin");
    assert_eq!(scratch.read("games.pgn").matches("1. e4 {book}").count(), 2);
}
