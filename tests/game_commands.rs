//! `tabiya pgn`, `tabiya play` and `tabiya analyse`, run as users run them.

#![cfg(feature = "cli")]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tabiya::pgn::Record;
use tempfile::TempDir;

const TABIYA: &str = env!("CARGO_BIN_EXE_tabiya");
const PEOPLE: &str = "play --white human --black human";
const SCHOLAR: &str =
    "[White \"A <b>\"]\n[Black \"B\"]\n1. e4 {Mine.} e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0";

/// A folder to run commands in.
struct Folder(TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(TABIYA);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.start(arguments);
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

fn run(arguments: &str, input: &str) -> Run {
    Folder::with(&[]).run(arguments, input)
}

/// The output of a game in which these lines, separated by commas, are typed.
fn play(arguments: &str, lines: &str) -> String {
    let run = run(arguments, &lines.replace(", ", "\n"));
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    run.out
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    let mut rest = text;
    for phrase in phrases {
        rest = rest
            .split_once(phrase)
            .unwrap_or_else(|| panic!("no '{phrase}' in order in:\n{text}"))
            .1;
    }
}

fn last_record(output: &str) -> Record {
    output[output.rfind("[Event ").unwrap()..].parse().unwrap()
}

fn objects(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn pgn_counts_converts_and_reports() {
    let folder = Folder::with(&[("a.pgn", "1. e4 e5 *\n\n1. d4\nKe7 *\n\n1. e4 a6 2. e5 d5 *")]);
    let counted = folder.run("pgn a.pgn", "");
    assert_eq!((counted.status, counted.out.as_str()), (1, "a.pgn: 3 games, 1 faulty, 6 plies\n"));
    assert!(counted.err.starts_with("a.pgn:4: game 2, move 1... Ke7: Ke7 is illegal: "));
    assert_says(&folder.run("pgn a.pgn --to fen", "").out, &["w KQkq - 0 2\n", "w KQkq d6 0 3\n"]);
    assert_eq!(run("pgn - --to uci", "1. e4 e5 *").out, "position startpos moves e2e4 e7e5\n");
    let counts = objects(&run("pgn - --json", SCHOLAR).out);
    assert_eq!(counts, [json!({"file": "-", "games": 1, "faulty": 0, "plies": 7})]);
}

#[test]
fn pgn_names_the_files_that_it_cannot_use_and_reads_the_rest() {
    let folder =
        Folder::with(&[("a.zip", "PK\x03\x04"), ("b.txt", "Dear Sir"), ("c.pgn", SCHOLAR)]);
    let run = folder.run("pgn a.zip b.txt absent.pgn c.pgn", "");
    assert_says(
        &run.err,
        &["cannot read a.zip", "b.txt holds no PGN game", "absent.pgn", "3 of 4"],
    );
    assert!(run.status == 2 && run.out.starts_with("c.pgn: 1 game,"));
}

#[test]
fn a_game_is_played_to_mate_with_mistakes_on_the_way() {
    let out = play(
        PEOPLE,
        "e2e4, e4, hello, 1... e5, moves g1, nf3, Nc6, d3, d6, Nd2, undo, undo, undo, undo, bc4, nc6, qh5, nf6, qxf7, a6",
    );
    assert_says(
        &out,
        &["e4 is illegal: ", "'hello' is neither", "Ne2 Nf3 Nh3", "could be Nbd2 or Nfd2"],
    );
    assert_says(
        &out,
        &[
            " 8  r  .  b  q !k! b  .  r",
            "[Q]",
            "4. Qxf7#",
            "took p",
            "White wins by checkmate: 1-0",
            "game is over",
        ],
    );
    assert!(!out.contains('\x1b'));
    assert_eq!(last_record(&out).moves().len(), 7);
}

#[test]
fn every_ending_is_announced_by_name() {
    let shuffle = "Nf3, Nf6, Ng1, Ng8, Nf3, Nf6, Ng1, Ng8";
    for (fen, lines, words) in [
        ("", "e4, f5, Qh5", "Check."),
        ("", shuffle, "Draw by threefold repetition: 1/2-1/2"),
        ("", "e4, resign", "White wins by resignation"),
        ("", "draw, no, e4, draw, yes", "Draw by agreement"),
        ("7k/8/8/8/8/8/8/K5Q1 w - - 0 1", "Qg6", "Draw by stalemate"),
        ("7k/8/8/8/8/8/8/K5Q1 w - - 99 80", "Qg2", "Draw by the fifty-move rule"),
        ("7k/4P3/8/8/8/8/8/K7 w - - 0 1", "e8, e8n", "Draw by insufficient material"),
    ] {
        let start = if fen.is_empty() { String::new() } else { format!("--fen '{fen}'") };
        assert_says(&play(&format!("{PEOPLE} {start}"), lines), &[words]);
    }
}

#[test]
fn undo_takes_back_a_whole_turn_against_an_engine_and_one_move_between_people() {
    for (arguments, lines, plies) in [
        ("play --depth 1", "undo, e4, Ke2, undo", 2),
        ("play --level 0", "e4, Ke2, undo, undo, redo", 2),
        ("play --white random", "undo, resign", 1),
        ("play --black random", "e4, resign, undo, d4", 2),
        (PEOPLE, "e4, e5, d4, undo, undo, undo, redo", 1),
        (PEOPLE, "f3, e5, g4, Qh4, undo", 3),
    ] {
        assert_eq!(
            last_record(&play(arguments, lines)).moves().len(),
            plies,
            "{arguments}: {lines}"
        );
    }
}

#[test]
fn the_other_commands_leave_the_game_alone() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
    let out =
        play(&format!("play --fen '{fen}'"), "help, hint, flip, fen, moves h4, redo, quit, Ra8");
    assert_says(
        &out,
        &["resign", "Hint: ", "h  g  f", fen, "no move from h4", "nothing to redo", "unfinished"],
    );
    assert_eq!(last_record(&out).moves().len(), 0);
}

#[test]
fn a_saved_game_resumes_with_its_notes_and_clocks() {
    let stored = "[White \"Ann\"]\n[TimeControl \"7200\"]\n1. e4 {[%clk 1:00:00] Mine.} (1. d4) e5 {[%clk 1:30:00]} *";
    let folder = Folder::with(&[("a.pgn", stored), ("two.pgn", "1. e4 *\n1. d4 *")]);
    let out = folder
        .run(&format!("{PEOPLE} --pgn a.pgn"), "Nf3\nsave two.pgn\nsave no/b.pgn\nsave a.pgn")
        .out;
    assert_says(
        &out,
        &["1:30:00", "Ann  1:00:00", "exists already", "cannot write", "Saved to a.pgn."],
    );
    assert_says(&folder.read("a.pgn"), &["Ann", "Mine.", "( 1. d4 )", "2. Nf3", "[%clk "]);
    assert_eq!(folder.read("two.pgn"), "1. e4 *\n1. d4 *");
    assert_says(&folder.run("play --pgn two.pgn", "").err, &["choose one with --game"]);
    assert_says(&folder.run(&format!("{PEOPLE} --pgn two.pgn --game 2"), "").out, &["1. d4 *"]);
}

#[test]
fn engines_play_any_variant_to_its_end() {
    for variant in ["chess960", "knightmate"] {
        let arguments = format!("play --white random --black random --seed 1 --variant {variant}");
        let record = last_record(&play(&arguments, ""));
        assert!(
            record.result() != "*" && record.tag("Variant").unwrap().eq_ignore_ascii_case(variant)
        );
    }
}

#[test]
fn a_flag_falls_while_nothing_is_typed() {
    let mut child = Folder::with(&[]).start("play --tc 0.2");
    let mut out = String::new();
    child.stdout.take().unwrap().read_to_string(&mut out).unwrap();
    assert_says(&out, &["Black wins on time", "time forfeit"]);
    assert!(child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_game() {
    let mut child = Folder::with(&[]).start(&format!("{PEOPLE} --moves 'e4 c5'"));
    let mut out = BufReader::new(child.stdout.take().unwrap());
    let mut text = String::new();
    out.read_line(&mut text).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    out.read_to_string(&mut text).unwrap();
    assert_says(&text, &["unfinished", "1. e4 c5 *"]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_position_gets_a_table_of_lines_scored_for_white() {
    let fen = "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 30";
    let out = run(&format!("analyse '{fen}' --depth 4 --lines 2"), "").out;
    assert_says(&out, &["Score", "-M1", "30... Ra1#\n", "30... ", "nodes"]);
    let report = &objects(&run(&format!("analyse --fen '{fen}' --depth 4 --json"), "").out)[0];
    assert_eq!(
        (&report["lines"][0]["move"], report["lines"].as_array().unwrap().len()),
        (&json!("a8a1"), 3)
    );
    let [network, by_hand] = ["minimax", "minimax,EvalFile=none"].map(|engine| {
        objects(&run(&format!("analyse --depth 4 --json --engine {engine}"), "").out)
    });
    assert_ne!(network, by_hand);
    assert_eq!(run("analyse --moves 'f3 e5 g4 Qh4'", "").out, "Black wins by checkmate\n");
}

#[test]
fn a_suite_is_marked_by_moves_mates_and_points() {
    let (mating, mated) = ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "7k/8/6K1/8/8/8/8/R7 b - -");
    let suite = format!(
        "Title\n{mating} bm Ra7 Ra8; c0 \"a=b\";\n{mating} am Ra8;\n{mating} bm #1;\n{mating} dm -1;\n{mated} bm #-1;\n\
         {mating} bm Ra7; c0 \"Ra7=10, Ra8#=4\";\n{mating} c8 \"10 3\"; c9 \"a1a8 a1a7\";\n{mating} bm Qh1;\n{mating}"
    );
    for engine in ["minimax", TABIYA] {
        let run = run(&format!("analyse - --depth 5 --json --engine '{engine}'"), &suite);
        let mut rows = objects(&run.out);
        let total = rows.pop().unwrap()["total"].take();
        let solved: Vec<_> = rows.iter().map(|row| row["solved"].clone()).collect();
        assert_eq!(json!(solved), json!([true, false, true, false, true, false, null, null]));
        assert_eq!(
            json!([total["solved"], total["points"], total["most_points"]]),
            json!([3, 14, 20])
        );
        assert_eq!(
            (run.status, run.err.as_str()),
            (1, "-:9: bm: Qh1 is illegal: White has no queen\n")
        );
    }
}

#[test]
fn a_game_is_annotated_summarised_and_plotted() {
    let folder = Folder::with(&[("a.pgn", SCHOLAR)]);
    let run = folder.run("analyse a.pgn --depth 4 --plot a.svg", "");
    let record: Record = run.out.parse().unwrap();
    let plies = record.main_line().plies();
    assert_eq!(
        (plies[5].nags(), plies[5].eval(), plies[6].eval()),
        (&[4][..], Some(tabiya::Score::Mate(1)), None)
    );
    assert_eq!(plies[5].variations().len(), 1);
    assert_says(&run.out, &["Annotator", "Mine.", "[%eval #1]", "Blunder. ", " was best."]);
    assert_says(&run.err, &["Blunders", "A <b>", "\n  B "]);
    assert_says(&folder.read("a.svg"), &["<svg", "A &lt;b&gt;", "<polygon", "<circle", "</svg>"]);
    assert_eq!(folder.run("analyse - --depth 4", &run.out).out, run.out);
}

#[test]
fn a_review_gives_reasons_and_accuracy_for_the_chosen_game() {
    let games =
        format!("{SCHOLAR}\n\n1. Ke2 *\n\n1. f3 e5 2. g4?! $17 {{Blunder. e4 was best.}} Qh4# 0-1");
    let run = run("analyse - --game 3 --lines 3 --depth 5 --json", &games);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let [game] = &objects(&run.out)[..] else { panic!("{}", run.out) };
    let fault = game["faults"].as_array().unwrap().last().unwrap();
    assert_eq!(
        json!([game["game"], fault["move"], fault["judgement"], fault["reason"]]),
        json!([3, "2. g4", "blunder", "g4 allows mate with Qh4#."])
    );
    assert!(game["white"]["accuracy"].as_f64() < game["black"]["accuracy"].as_f64());
    let record: Record = game["pgn"].as_str().unwrap().parse().unwrap();
    let blunder = &record.main_line().plies()[2];
    assert_eq!((blunder.nags(), blunder.variations().len()), (&[6, 17][..], 3));
    assert_eq!(blunder.comments()[0], "Blunder. e4 was best.");
}

#[test]
fn several_files_are_analysed_together_if_they_are_of_one_kind() {
    let suite = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;";
    let marked = "[White \"B\"] 1. e4?! e5 *";
    let folder =
        Folder::with(&[("a.pgn", SCHOLAR), ("b.pgn", marked), ("a.epd", suite), ("b.epd", suite)]);
    let run = |arguments: &str| folder.run(&format!("analyse --depth 4 {arguments}"), "");
    let games = objects(&run("a.pgn b.pgn --json").out);
    let places: Vec<_> = games.iter().map(|game| [&game["file"], &game["game"]]).collect();
    assert_eq!(json!(places), json!([["a.pgn", 1], ["b.pgn", 1]]));
    assert_says(&run("a.pgn b.pgn").err, &["b.pgn\nGame 1", "are not counted: 1", "All games"]);
    assert_says(&run("a.epd b.epd").out, &["Solved: 2 of 2"]);
    assert_says(&run("a.pgn a.epd").err, &["one is EPD and the other PGN"]);
    assert_says(&run("a.pgn b.pgn --game 1").err, &["write --games"]);
    let slip = run("a.pgn c.pgn");
    assert!(slip.out.is_empty() && slip.err.contains("cannot open c.pgn"), "{}", slip.err);
}

#[test]
fn a_review_of_release_0_2_is_reviewed_again_with_nothing_lost() {
    let old = include_str!("fixtures/review-v1.pgn");
    let [before, after]: [Record; 2] =
        [old, &run("analyse - --depth 2", old).out].map(|text| text.parse().unwrap());
    for (before, after) in before.main_line().plies().iter().zip(after.main_line().plies()) {
        let kept = after.comments().concat().replace("%oldeval", "%eval");
        assert!(before.comments().iter().all(|it| kept.contains(it)), "{kept}");
        assert!(
            after.nags().starts_with(before.nags())
                && after.variations().len() >= before.variations().len()
        );
    }
    assert_eq!(after.main_line().plies()[5].nags(), [4]);
}

#[test]
fn a_stored_line_that_is_taken_back_stays_as_a_variation() {
    let stored = "1. e4 e5! {Solid.} (1... c5 {Sharp.}) 2. Nf3 {Mine.} (2. f4) *";
    let line = "e5 $1 { Solid. }";
    let rest = "2. Nf3 { Mine. } ( 2. f4 )";
    let sicilian = "( 1... c5 { Sharp. } )";
    for (typed, expected) in [
        ("undo, undo, e6", format!("1. e4 e6 ( 1... {line} {rest} ) {sicilian} *")),
        ("undo, undo", format!("1. e4 ( 1. e4 {line} {sicilian} {rest} ) *")),
        ("undo, save a.pgn, redo", format!("1. e4 {line} {sicilian} {rest} *")),
        (
            "d6, save a.pgn, undo, f5",
            format!("1. e4 {line} {sicilian} {rest} 2... f5 ( 2... d6 ) *"),
        ),
        ("undo, undo, undo", stored.into()),
    ] {
        let folder = Folder::with(&[("a.pgn", stored)]);
        let typed = format!("{typed}, save a.pgn").replace(", ", "\n");
        folder.run(&format!("{PEOPLE} --pgn a.pgn"), &typed);
        let saved = folder.read("a.pgn").replace('\n', " ");
        assert!(saved.trim_end().ends_with(&expected), "{typed}: {saved}");
    }
}

#[test]
fn calls_that_cannot_be_carried_out_say_why() {
    let folder = Folder::with(&[("a.pgn", SCHOLAR), ("b.txt", "Dear Sir")]);
    for (arguments, words) in [
        ("analyse a.pgn --plot b.txt", "must end in .svg"),
        ("analyse a.pgn --plot no/a.svg", "cannot write"),
        ("analyse a.pgn --game 2", "has no game 2"),
        ("analyse --game 2", "--game needs a PGN file"),
        ("analyse b.txt", "neither EPD positions nor PGN games"),
        ("analyse a/b/c/d/e/f/g.epd", "cannot open"),
        ("analyse '8/8/8/8/8/8/8/8 w - -'", "0 kings"),
        ("analyse --engine random", "--engine takes"),
        ("analyse --hash 0", "from 1 to"),
        ("play --level 21", "0..=20"),
        ("play --black random --level 2", "are for minimax"),
        ("play --black no-such-engine", "cannot be started"),
        ("play --pgn a.pgn --game 2", "has no game 2"),
    ] {
        let run = folder.run(arguments, "");
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(words),
            "{arguments}: {}",
            run.err
        );
    }
}

#[test]
fn resuming_a_game_never_costs_its_file_a_result_or_a_name() {
    let files = [("won.pgn", "1. e4 e5 0-1"), ("named.pgn", "[Black \"Bo\"]\n1. e4 e5 *")];
    let folder = Folder::with(&files);
    for (name, text) in files {
        let run = folder.run(&format!("play --pgn {name}"), &format!("save {name}"));
        assert_says(&run.out, &["exists already"]);
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn a_save_changes_only_its_own_game() {
    let legacy = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [(&str, &str, Encode, &str); 3] = [
        ("\u{feff}", "\n", &|text| text.into(), ""),
        ("", "\r\n", &legacy, "--encoding windows-1251"),
        ("\u{feff}", "\r\n", &utf16, ""),
    ];
    for (mark, end, encode, flag) in forms {
        let bytes = |text: &str| encode(&text.replace('\n', end));
        let above = format!("{mark}Мои лучшие партии\n{{Заметка}}\n\n1.d4  1-0\n\n");
        let (below, added) = ("\n\n{Конец}\n", "\n[Round \"9\"]\n1.c4   0-1");
        let folder = Folder::with(&[]);
        let path = folder.0.path().join("a.pgn");
        fs::write(&path, bytes(&format!("{above}[White \"Карпов\"]\n1.e4 *{below}"))).unwrap();

        let mut child = folder.start(&format!("{PEOPLE} --pgn a.pgn --game 2 {flag}"));
        let mut out = BufReader::new(child.stdout.take().unwrap());
        out.read_line(&mut String::new()).unwrap();
        fs::File::options().append(true).open(&path).unwrap().write_all(&bytes(added)).unwrap();
        child.stdin.take().unwrap().write_all(b"e5\nsave a.pgn\nNf3\nsave a.pgn\n").unwrap();
        let said = std::io::read_to_string(out).unwrap();
        assert!(child.wait().unwrap().success() && said.matches("Saved to").count() == 2, "{said}");

        let game = "[White \"Карпов\"]\n[Black \"Human\"]\n1. e4 e5 2. Nf3 *".parse::<Record>();
        let expected = format!("{above}{}{below}{added}", game.unwrap().to_string().trim_end());
        assert_eq!(fs::read(&path).unwrap(), bytes(&expected));
    }
}

#[test]
fn a_save_that_would_cost_other_text_is_refused() {
    let fen = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n";
    for text in ["1. d4 * 1. e4 *", &fen.repeat(2)] {
        let folder = Folder::with(&[("a.pgn", text)]);
        let out = folder.run(&format!("{PEOPLE} --pgn a.pgn --game 2"), "save a.pgn").out;
        assert!(out.contains("Not saved") && folder.read("a.pgn") == text, "{out}");
    }
    let folder = Folder::with(&[("a.pgn", "1. e4 *")]);
    let mut child = folder.start(&format!("{PEOPLE} --pgn a.pgn"));
    let mut out = BufReader::new(child.stdout.take().unwrap());
    out.read_line(&mut String::new()).unwrap();
    fs::write(folder.0.path().join("a.pgn"), "1. e4 c5 *").unwrap();
    child.stdin.take().unwrap().write_all(b"save a.pgn\n").unwrap();
    assert_says(&std::io::read_to_string(out).unwrap(), &["has been changed"]);
    assert!(child.wait().unwrap().success() && folder.read("a.pgn") == "1. e4 c5 *");
}

#[test]
fn a_code_page_must_be_named_only_where_text_is_shown() {
    let folder = Folder::with(&[]);
    folder.write("a.pgn", b"[White \"Dvo\xf8\xe1k\"]\n[Black \"B\"]\n1. e4 {+1.50/9} 1-0");
    folder.write("a.epd", b"4k3/8/8/8/8/8/8/R3K3 w - - id \"Dvo\xf8\xe1k\"; D1 15");
    for command in [
        "pgn a.pgn --to pgn",
        "analyse a.pgn --depth 1",
        "analyse a.epd --depth 1",
        "ratings a.pgn",
        &format!("{PEOPLE} --pgn a.pgn"),
    ] {
        let bare = folder.run(command, "");
        assert_eq!((bare.status, bare.out.as_str()), (2, ""), "{command}");
        assert_says(&bare.err, &[":1: the text is not UTF-8", "--encoding windows-1252"]);
        assert_says(&folder.run(&format!("{command} --encoding cp1250"), "").out, &["Dvořák"]);
    }
    for command in [
        "pgn a.pgn",
        "pgn a.pgn --to fen",
        "pgn a.pgn --to uci",
        "net import a.pgn --output a.games",
        "perft 1 --suite a.epd",
        "match random random --games 2 --openings a.pgn",
        "match random random --games 2 --openings a.epd",
    ] {
        let run = folder.run(command, "");
        assert_eq!(run.status, 0, "{command}: {}", run.err);
    }
    assert_eq!(folder.run("pgn a.pgn --encoding klingon", "").status, 2);
    assert_says(&run("pgn -", "1\0.\0e\x004\0").err, &["-:1: ", "--encoding utf-16le"]);
    assert_says(&run("pgn - --encoding utf-16le", "1\0.\0e\x004\0").out, &["1 ply"]);
}

#[test]
fn archives_are_read_whole_or_reported() {
    let game = b"[Result \"1-0\"]\n1. e4 e5 1-0\n";
    let gzip = |bytes: &[u8]| packed(flate2::read::GzEncoder::new(bytes, Default::default()));
    let bzip2 = packed(bzip2::read::BzEncoder::new(&game[..], Default::default()));
    let zstd =
        ruzstd::encoding::compress_to_vec(&game[..], ruzstd::encoding::CompressionLevel::Fastest);
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab";
    let files = [("1.pgn.bz2", &bzip2[..]), ("x/._2.pgn", b"1. e9"), ("2.pgn", game)];
    let (tar, zip) = (tar_of(&files), zip_of(&files));
    // The header of `zstd --long=31`, and the game as one raw block.
    let block = ((game.len() as u32) << 3 | 1).to_le_bytes();
    let long_window = [b"\x28\xb5\x2f\xfd\0\xa8", &block[..3], game].concat();
    let folder = Folder::with(&[]);
    let count = |bytes: &[u8]| {
        fs::write(folder.0.path().join("a"), bytes).unwrap();
        folder.run("pgn a", "")
    };
    let frames = [skippable, &zstd[..], skippable, &zstd].concat();
    let streams = [gzip(game).repeat(2), bzip2.repeat(2), frames, long_window.repeat(2)];
    for archive in streams.into_iter().chain([gzip(&tar), tar.clone(), gzip(&zip), zip.clone()]) {
        assert_eq!(count(&archive).out, "a: 2 games, 0 faulty, 4 plies\n");
    }
    let mut flipped = zstd.clone();
    *flipped.last_mut().unwrap() ^= 1;
    let nested = (0..5).fold(game.to_vec(), |bytes, _| gzip(&bytes));
    let cut_tar = &tar[..tar.len() - 1024 - 512 + 5];
    for damaged in [&gzip(game)[..30], &bzip2[..30], &zstd[..20], &flipped, cut_tar, &zip[..90]] {
        let run = count(damaged);
        assert!(run.status == 2 && run.err.contains("damaged or cut off"), "{}", run.err);
    }
    assert_says(&count(&nested).err, &["nested beyond the limit"]);
    assert_says(&count(b"\xfd7zXZ\0").err, &["unxz"]);
}

fn tar_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for &(name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

/// Each size comes after its file, as macOS writes it.
fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new_stream(Vec::new());
    for &(name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn each_file_of_an_archive_has_its_own_byte_order_mark() {
    let marked = "\u{feff}[White \"Dvořák\"] 1. e4 *\n";
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files =
        [("a", &utf16[..]), ("b", b"[White \"Dvo\xf8\xe1k\"] 1. d4 *"), ("c", marked.as_bytes())];
    let folder = Folder::with(&[]);
    for archive in [tar_of(&files), zip_of(&files)] {
        folder.write("all", &archive);
        assert_eq!(folder.run("pgn all", "").out, "all: 3 games, 0 faulty, 3 plies\n");
        let written = folder.run("pgn all --to pgn --encoding windows-1250", "").out;
        assert_eq!(written.matches("Dvořák").count(), 3, "{written}");
    }
}

#[test]
fn output_that_goes_to_a_file_in_use_is_refused_before_it_starts() {
    let folder = Folder::with(&[("a.pgn", SCHOLAR), ("b.pgn", SCHOLAR)]);
    let path = folder.0.path().join("a.pgn");
    fs::hard_link(&path, folder.0.path().join("link.pgn")).unwrap();
    for arguments in [
        "pgn b.pgn a.pgn --to pgn",
        "pgn link.pgn",
        "pgn - --to pgn",
        "analyse a.pgn --depth 1",
        "ratings a.pgn",
        "net import a.pgn --output a.games",
    ] {
        let mut command = Command::new(TABIYA);
        command.args(arguments.split(' ')).current_dir(&folder.0);
        if arguments.contains(" - ") {
            command.stdin(fs::File::open(&path).unwrap());
        }
        let run =
            command.stdout(fs::File::options().append(true).open(&path).unwrap()).output().unwrap();
        assert_says(
            &String::from_utf8_lossy(&run.stderr),
            &["and standard output are the same file"],
        );
        assert_eq!((run.status.code(), folder.read("a.pgn").as_str()), (Some(2), SCHOLAR));
    }
}

#[test]
fn import_leaves_out_contradictions_and_games_that_it_has() {
    let games = [
        "e4 {book} e5 {-3.90/11} Nf3 {+4.10/12 0.05s, n=4000, sd=17} 1-0",
        "d4 {+0.10/9} d5 {+M4/20} c4 {unknown} 0-1",
        "c4 {+0.05/9} c5 {0.00/9} 1/2-1/2",
        "f3 {+0.10/9} e5 {+0.10/9} g4 {+0.10/9} Qh4# {unknown} 0-1",
        "[Termination \"adjudication\"] g3 {+0.10/9} 0-1",
        // Lost on time when ahead, when level and when mating; and drawn when winning.
        "a3 {+5.00/9} a6 {-5.00/9} 0-1",
        "b3 {+0.10/9} b6 {-0.10/9} 1-0",
        "h3 {-2.00/9} h6 {+2.00/9} h4 {+M2/9} 0-1",
        "a4 {-6.00/9} a5 {+6.00/9} 1/2-1/2",
    ];
    let folder = Folder::with(&[("a.pgn", &games.join("\n\n"))]);
    let contradicted = "4 skipped: the result contradicts the last scores\n";
    let first = folder.run("net import - --output a.games", &games.join("\n\n"));
    assert_eq!(first.out, format!("5 games imported\n{contradicted}"));
    let stored = || fs::read(folder.0.path().join("a.games")).unwrap();
    let before = stored();
    let again = folder.run("net import a.pgn --output a.games", "").out;
    assert_eq!(
        again,
        format!("0 games imported\n5 skipped: already in the data file\n{contradicted}")
    );
    assert_eq!(stored(), before);
}

#[test]
fn import_asks_whose_scores_to_take() {
    let game = |white, black| {
        format!("[White \"{white}\"][Black \"{black}\"] e4 {{+0.05/9}} e5 {{0.00/9}} 1/2-1/2\n")
    };
    let folder =
        Folder::with(&[("a.pgn", &game("Fish", "Fish")), ("b.pgn", &game("Tabiya", "Tabiya"))]);
    for (flag, cure) in [
        ("", "'Fish', 'Tabiya'; say whose to take with --player"),
        ("--player Tabia", "no name holds 'Tabia'"),
    ] {
        let run = folder.run(&format!("net import a.pgn b.pgn --output a.games {flag}"), "");
        assert_says(&run.err, &[cure]);
        assert!(run.status == 2 && !folder.0.path().join("a.games").exists());
    }
    let run = folder.run("net import a.pgn b.pgn --output a.games --player Tabiya", "");
    assert_eq!(run.out, "1 games imported\n1 skipped: no scores\n");
}

fn packed(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_control_of_unequal_periods_is_kept_and_not_misread() {
    let tag = "[TimeControl \"40/7200:3600\"]";
    let folder = Folder::with(&[("a.pgn", &format!("{tag}\n1. e4 {{[%clk 1:00:00]}} *"))]);
    assert_says(&folder.run(&format!("{PEOPLE} --pgn a.pgn"), "e5").out, &[tag]);
}

#[test]
#[cfg(unix)]
fn a_plot_replaces_only_a_plain_file() {
    let folder = Folder::with(&[("a.pgn", SCHOLAR)]);
    let path = folder.0.path().join("a.svg");
    let _socket = std::os::unix::net::UnixListener::bind(&path).unwrap();
    assert_says(&folder.run("analyse a.pgn --depth 1 --plot a.svg", "").err, &["not a plain file"]);
    assert!(path.exists() && !path.is_file());
}

#[test]
fn a_variant_castles_from_a_shuffled_start_and_a_dropped_right_is_named() {
    let fen = "8/8/8/8/8/8/2k5/rR4K1 w Q - 0 1";
    let uci = |chess960: bool| {
        let options = format!(
            "setoption name UCI_Chess960 value {chess960}\nsetoption name UCI_Variant value atomic"
        );
        run("", &format!("{options}\nposition fen {fen}\nd\n")).out
    };
    assert!(uci(true).contains("rR4K1 w B - 0 1") && !uci(true).contains("dropped"));
    assert_says(&uci(false), &["info string castling 'Q' is dropped", "rR4K1 w - - 0 1"]);
    let shuffled = run("perft 1 --divide --variant atomic --fen '4k3/8/8/8/8/8/8/1R4K1 w Q -'", "");
    assert!(shuffled.out.contains("g1b1: 1") && shuffled.err.is_empty(), "{}", shuffled.out);

    let sloppy = "4k3/8/8/8/8/8/8/4K2R w KQk -";
    let folder = Folder::with(&[
        ("a.pgn", &format!("[FEN \"{sloppy}\"] *")),
        ("a.epd", &format!("{sloppy} ;D1 15")),
    ]);
    for command in [
        &format!("perft 1 --fen '{sloppy}'"),
        "pgn a.pgn",
        "perft 1 --suite a.epd",
        "analyse a.epd --depth 1",
    ] {
        assert_says(&folder.run(command, "").err, &["castling 'Qk' is dropped"]);
    }
}
