//! `tabiya match` as its users run it, with built-in players and misbehaving stand-ins.

#![cfg(feature = "cli")]

#[cfg(unix)]
mod check;
#[cfg(unix)]
mod foreign;
mod resume;
mod tournaments;
#[cfg(unix)]
mod tune;

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tabiya::Position;
use tabiya::pgn::{Reader, Record};
use tempfile::TempDir;

/// A scratch folder to run matches in.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        scratch.write("stand_in.sh", include_str!("../fixtures/stand_in.sh"));
        scratch
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command<const N: usize>(&self, players: [&str; N], flags: &str) -> Command {
        self.run("match", players, flags)
    }

    fn run<const N: usize>(&self, name: &str, players: [&str; N], flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command.current_dir(&self.0).arg(name).args(players).args(flags.split_whitespace());
        command
    }

    /// The result of a match whose games go to `games.pgn`.
    fn play<const N: usize>(&self, players: [&str; N], flags: &str) -> Value {
        let _ = fs::remove_file(self.0.path().join("games.pgn"));
        result(self.command(players, &format!("{flags} --json --pgn games.pgn")).output().unwrap())
    }

    /// The games, in the order in which they began.
    fn games(&self) -> Vec<Record> {
        let text = self.read("games.pgn");
        let mut games: Vec<_> = Reader::new(text.as_bytes()).map(Result::unwrap).collect();
        games.sort_by_key(|game| game.tag("Round").unwrap().parse::<u32>().unwrap());
        games
    }

    fn refusal<const N: usize>(&self, players: [&str; N], flags: &str) -> String {
        let output = self.command(players, flags).output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &b""[..]), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

fn result(output: Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The faults that a player has at least one of.
fn faults(result: &Value, player: usize) -> Value {
    let mut faults = result["players"][player]["faults"].as_object().unwrap().clone();
    faults.retain(|_, count| *count != 0);
    faults.into()
}

fn last_comment(game: &Record) -> &str {
    let comment = game.main_line().plies().last().map(|ply| ply.comments()[0].as_str());
    comment.or(game.tag("TerminationDetails")).unwrap()
}

const RANDOMS: [&str; 2] = ["random,name=A", "random,name=B"];

#[test]
fn each_opening_is_played_with_both_colours_and_the_score_adds_up() {
    let scratch = Scratch::new();
    let result = scratch.play(RANDOMS, "--games 61 --depth 1 --seed 3 --concurrency 3");
    let games = scratch.games();
    let half_points = |game: &Record| match (game.result(), game.tag("White") == Some("A")) {
        ("1/2-1/2", _) => 1,
        ("1-0", true) | ("0-1", false) => 2,
        _ => 0,
    };
    let mut pairs = [0; 5];
    for [first, second] in games.as_chunks().0 {
        assert!(first.moves().take(8).eq(second.moves().take(8)));
        assert_eq!((first.tag("White"), second.tag("White")), (Some("A"), Some("B")));
        pairs[half_points(first) + half_points(second)] += 1;
    }
    assert_eq!((&result["games"], &result["pentanomial"]), (&json!(61), &json!(pairs)));
    for (key, points) in [("losses", 0), ("draws", 1), ("wins", 2)] {
        let count = games.iter().filter(|game| half_points(game) == points).count();
        assert!(count > 0 && result[key] == count, "{key}: {count} in {result}");
    }
}

#[test]
fn a_seed_fixes_the_games_at_any_concurrency() {
    let scratch = Scratch::new();
    let endings = |flags: &str| -> Vec<String> {
        scratch.play(RANDOMS, &format!("--games 8 --depth 1 {flags}"));
        scratch.games().iter().map(|game| game.end().fen()).collect()
    };
    assert_eq!(endings("--seed 1"), endings("--seed 1 --concurrency 4"));
    assert_ne!(endings("--seed 1"), endings("--seed 2"));
}

#[test]
fn books_and_variants_set_the_start() {
    let scratch = Scratch::new();
    scratch.write("book.epd", "\u{feff}4k3/8/8/8/8/8/8/R3K3 b Q - id \"rook\";\r\n\r\n");
    scratch.play(RANDOMS, "--games 4 --depth 1 --openings book.epd");
    let fens: Vec<_> = scratch.games().iter().map(|game| game.start().fen()).collect();
    assert_eq!(fens, ["4k3/8/8/8/8/8/8/R3K3 b Q - 0 1"; 4]);

    scratch.write("book.pgn", "[Event \"?\"]\n\n1. e4 c5 2. Nf3 *\n");
    scratch
        .play(RANDOMS, "--games 1 --depth 1 --openings book.pgn --opening-plies 2 --max-moves 3");
    assert!(scratch.read("games.pgn").contains("1. e4 {book} 1... c5 {book} 2. "));
    assert_eq!(scratch.games()[0].moves().len(), 8);

    scratch.play(RANDOMS, "--games 4 --depth 1 --variant chess960 --seed 1");
    let games = scratch.games();
    assert_eq!(games[0].tag("Variant"), Some("Chess960"));
    assert_ne!(games[0].start().fen(), games[2].start().fen());
}

#[test]
fn the_engine_plays_the_same_games_in_its_own_process_as_in_the_runners() {
    let program = env!("CARGO_BIN_EXE_tabiya");
    for variant in ["chess", "chess960"] {
        let scratch = Scratch::new();
        let flags = format!("--games 2 --depth 3 --seed 1 --hash 1 --variant {variant}");
        let [over_uci, built_in] = [program, "minimax"].map(|engine| {
            let result = scratch.play([engine, "random"], &flags);
            assert_eq!((&result["wins"], faults(&result, 0)), (&json!(2), json!({})));
            scratch.games().iter().map(|game| game.end().fen()).collect::<Vec<_>>()
        });
        assert_eq!(over_uci, built_in);
    }
}

#[test]
fn a_lost_game_can_be_adjudicated() {
    let scratch = Scratch::new();
    scratch.write("book.epd", "4k3/pppppppp/8/8/8/8/PPPPPPPP/R2QK3 w - -");
    let players = ["minimax,Hash=1", "minimax,Hash=2"];
    let result = scratch.play(players, "--games 2 --depth 2 --openings book.epd --adjudicate");
    assert_eq!(result["endings"], json!({ "adjudication": 2 }));
    let game = &scratch.games()[1];
    assert_eq!((game.result(), game.tag("White")), ("1-0", Some("Tabiya (Hash=2)")));
}

#[test]
fn a_decided_test_ends_the_match() {
    let result = Scratch::new().play(RANDOMS, "--sprt 100,200 --depth 1 --seed 1 --max-moves 2");
    assert_eq!(
        (&result["sprt"]["accepted"], &result["interrupted"]),
        (&json!("H0"), &json!(false))
    );
    assert!((200..100_000).contains(&result["games"].as_u64().unwrap()), "{result}");
}

#[test]
fn repeated_games_decide_nothing() {
    let scratch = Scratch::new();
    scratch.write("book.pgn", "1. e4 e5 *");
    let flags = "--openings book.pgn --nodes 20 --hash 1 --max-moves 2 --sprt 0,200 --plot llr.svg";
    let result =
        scratch.play(["minimax", "minimax,nodes=1"], &format!("{flags} --sprt-model logistic"));
    assert_eq!(result["repeated_games"], result["games"].as_u64().unwrap() - 2);
    assert_eq!(result["pentanomial"], json!([0, 0, 1, 0, 0]));
    assert!(result["sprt"]["accepted"].is_null() && result["elo_low"].is_null(), "{result}");
    assert!(result["games"].as_u64() < Some(300) && result["interrupted"] == false);
    assert!(scratch.read("llr.svg").contains("LLR for [0, 200]"));
}

#[test]
fn minimax_takes_every_option_that_the_engine_offers() {
    let offer = Command::new(env!("CARGO_BIN_EXE_tabiya")).arg("uci").output().unwrap().stdout;
    let offer = String::from_utf8(offer).unwrap();
    let options = offer.lines().filter_map(|line| {
        let (name, kind) = line.strip_prefix("option name ")?.split_once(" type ")?;
        Some(format!(",{name}={}", kind.split(' ').nth(2).unwrap_or("").replace("<empty>", "")))
    });
    let player = format!("minimax{}", options.collect::<String>());
    assert!(player.contains(",UCI_ShowWDL=false,"), "{player}");
    assert_eq!(
        Scratch::new().play([&player, "random"], "--games 1 --depth 1 --max-moves 1")["games"],
        1
    );
}

#[test]
fn each_player_has_its_own_limits_and_may_ponder() {
    let scratch = Scratch::new();
    let players =
        ["minimax,depth=3".into(), format!("{},depth=2,tc=600+1", env!("CARGO_BIN_EXE_tabiya"))];
    let result = scratch
        .play([&players[0], &players[1]], "--games 2 --ponder --hash 1 --max-moves 15 --seed 1");
    assert_eq!(result["limits"], "depth 3 against tc 600+1, depth 2");
    assert_eq!([faults(&result, 0), faults(&result, 1)], [json!({}), json!({})]);
    let game = &scratch.games()[0];
    assert_eq!(
        ["WhiteTimeControl", "BlackTimeControl"].map(|tag| game.tag(tag).unwrap()),
        ["-", "600+1"]
    );
    let mut plies = game.main_line().plies()[8..].iter().zip(["/3 ", "/2 "].iter().cycle());
    assert!(plies.all(|(ply, depth)| ply.comments()[0].contains(depth)), "{game}");
}

#[test]
fn the_result_is_also_shown_as_text() {
    let flags = "--games 4 --nodes 1 --max-moves 1 --seed 9 --sprt -5,5";
    let output = Scratch::new().command(["random"; 2], flags).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    for line in [
        "random (A) against random (B)\n",
        "nodes 1, seed 9\n",
        "W/D/L    0 / 4 / 0, 50.0%\n",
        "Pairs    [0, 0, 2, 0, 0]",
        "Elo      +0.0 +/- ",
        "LLR      0.00 (-2.94, 2.94) for [-5, 5]: undecided\n",
        "Faults   random (B): none\n",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
}

#[test]
fn an_existing_file_is_never_overwritten() {
    let scratch = Scratch::new();
    for content in ["precious", ""] {
        scratch.write("old.pgn", content);
        assert!(scratch.refusal(RANDOMS, "--pgn old.pgn").contains("old.pgn exists already"));
        assert_eq!(scratch.read("old.pgn"), content);
    }
}

#[test]
fn a_call_that_cannot_be_used_says_why_and_leaves_no_file() {
    let scratch = Scratch::new();
    scratch.write("bad.epd", "4k3/8/8/8/8/8/8/R3K3 w - -\n4k3/8/8/8/8/8/8/R7 w - -\n");
    for (player, flags, expected) in [
        ("no-such-engine", "", "no-such-engine cannot be started"),
        ("human", "", "tabiya play"),
        ("random,Hash=1", "", "random has no option 'Hash'"),
        ("minimax,Style=wild", "", "Style: there is no such option; it offers Hash"),
        ("minimax,Skill Level=21", "", "takes 0 to 20, not '21'"),
        ("minimax,UCI_Elo=1", "", "not '1'"),
        ("minimax,EvalFile=missing.net", "", "missing.net"),
        ("minimax", "--hash 0", "from 1 to"),
        ("random", "--openings bad.epd", "bad.epd: line 2"),
        ("random", "--openings missing.epd", "cannot open missing.epd"),
        ("random", "--variant nonesuch", "no variant 'nonesuch'"),
        ("minimax,nodes=many", "", "nodes takes a whole number"),
        ("sh,dir=missing", "", "there is no folder missing"),
        ("random", "--syzygy missing", "--syzygy gives no tables"),
        ("random", "--plot elo.png", ".svg"),
        ("random", "--games 0", "--games"),
        ("random", "--concurrency 0", "--concurrency"),
        ("random", "--tc 0+0", "not a time control"),
        ("random", "--sprt 5,0", "below the second"),
        ("random", "--resign 600", "600,3"),
        ("random", "--timeout 0", "above 0"),
    ] {
        let error = scratch.refusal([player, "random"], &format!("{flags} --pgn new.pgn"));
        assert!(error.contains(expected), "{error}");
        assert!(!scratch.0.path().join("new.pgn").exists());
    }
}

#[cfg(unix)]
mod stand_ins {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Stdio};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
    use std::time::Duration;

    use super::*;

    /// Games of one move each, which is all that a stand-in knows.
    const SHORT: &str = "--opening-plies 0 --max-moves 1";
    const PATIENCE: Duration = Duration::from_secs(60);

    fn against_random(fault: &str, flags: &str) -> (Value, Vec<Record>) {
        let (scratch, engine) = (Scratch::new(), format!("sh stand_in.sh {fault}"));
        (scratch.play([&engine, "random"], &format!("--games 2 {SHORT} {flags}")), scratch.games())
    }

    /// The fault loses the first game, and a fresh process plays the second.
    fn assert_loses_one_game(fault: &str, flags: &str, counted: &str, reason: &str) {
        let (result, games) = against_random(fault, flags);
        assert_eq!(faults(&result, 0), json!({ counted: 1 }));
        assert_eq!(faults(&result, 1), json!({}));
        assert_eq!([games[0].result(), games[1].result()], ["0-1", "1/2-1/2"]);
        assert!(last_comment(&games[0]).contains(reason), "{}", games[0]);
    }

    #[test]
    fn a_crash_loses_the_game() {
        let reason = "Stand-in crashed (exit status: 3; it said: out of cheese)";
        assert_loses_one_game("crash", "--depth 1", "crashes", reason);
    }

    #[test]
    fn closed_output_loses_the_game() {
        assert_loses_one_game("close-output", "--depth 1", "crashes", "it closed its output");
    }

    #[test]
    fn a_hang_loses_the_game() {
        assert_loses_one_game("hang", "--depth 1 --timeout 4", "hangs", "no bestmove within 4");
    }

    #[test]
    fn a_hang_on_the_clock_loses_on_time() {
        assert_loses_one_game("hang", "--tc 4", "time_losses", "Black wins on time");
    }

    #[test]
    fn a_flood_loses_the_game() {
        assert_loses_one_game("flood", "--depth 1", "floods", "over 200,000 lines");
        assert_loses_one_game("endless-line", "--depth 1", "floods", "a line of over 1 MiB");
    }

    #[test]
    fn an_illegal_move_loses_the_game() {
        assert_loses_one_game("illegal-move", "--depth 1", "illegal_moves", "e2e5");
        assert_loses_one_game("no-move", "--depth 1", "illegal_moves", "names none");
        assert_loses_one_game("garbage", "--depth 1", "illegal_moves", "\\u(1b)[2J");
    }

    #[test]
    fn lesser_faults_cost_no_game() {
        let cases = [
            ("illegal-pv", json!({ "illegal_pvs": 2 })),
            ("exit-after-move", json!({ "crashes": 1 })),
            ("noise", json!({})),
        ];
        for (fault, expected) in cases {
            let (result, games) = against_random(fault, "--depth 1");
            assert_eq!((faults(&result, 0), &result["draws"]), (expected, &json!(2)), "{fault}");
            assert!(last_comment(&games[1]).starts_with("+0.31/12 "));
        }
    }

    #[test]
    fn an_engine_that_cannot_play_is_refused_before_the_first_game() {
        for (engine, flags, expected) in [
            ("sh stand_in.sh mute", "--timeout 0.2", "sent no uciok within 0.2"),
            ("sh missing.sh", "", "missing.sh"),
            ("sh stand_in.sh none,Style=1", "", "no option 'Style'; it offers Hash, Threads"),
            ("sh stand_in.sh none,hash=65", "", "Hash takes 1 to 64, not '65'"),
            ("sh stand_in.sh none", "--threads 5", "Threads takes 1 to 4"),
        ] {
            let error = Scratch::new().refusal([engine, "random"], flags);
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn the_engine_hears_its_options_the_position_and_the_clock() {
        let scratch = Scratch::new();
        let engine = "sh stand_in.sh none,play style=wild,Hash=8,name=Named";
        let flags = format!("--games 1 {SHORT} --tc 40/600+2 --nodes 9 --hash 4 --threads 2");
        assert_eq!(scratch.play([engine, "random"], &flags)["players"][0]["name"], "Named");
        let heard = scratch.read("heard");
        let options = "uci\nsetoption name Threads value 2\nsetoption name Play Style value Wild\n\
            setoption name Hash value 8\nucinewgame\nisready\n";
        assert!(heard.starts_with(options), "{heard}");
        assert!(heard.contains("\nposition startpos\ngo wtime "), "{heard}");
        assert!(heard.contains(" btime 600000 winc 2000 binc 2000 movestogo 40 nodes 9\n"));
    }

    #[test]
    fn an_engine_runs_in_its_folder_and_hears_both_clocks() {
        let scratch = Scratch::new();
        fs::create_dir(scratch.0.path().join("own")).unwrap();
        let players = ["sh ../stand_in.sh none,dir=own,tc=500+1", "random"];
        scratch.play(players, &format!("--games 1 {SHORT} --tc 900+3"));
        assert!(scratch.read("own/heard").contains(" btime 900000 winc 1000 binc 3000\n"));
    }

    #[test]
    fn a_move_within_the_time_margin_stands() {
        let (result, _) = against_random("slow", "--tc 0.01 --time-margin 60000");
        assert_eq!((faults(&result, 0), &result["draws"]), (json!({}), &json!(2)));
        let (_, games) = against_random("slow", "--tc 0.01");
        assert_eq!(games[0].tag("Termination"), Some("time forfeit"));
    }

    #[test]
    fn a_pondering_engine_hears_of_a_hit_a_miss_and_the_end() {
        let scratch = Scratch::new();
        let flags = "--games 1 --opening-plies 0 --max-moves 3 --depth 1";
        let result =
            scratch.play(["sh stand_in.sh script,Ponder=true", "sh stand_in.sh script"], flags);
        assert_eq!((&result["draws"], faults(&result, 0)), (&json!(1), json!({})));
        let expected = "position startpos|go depth 1|position startpos moves a2a3 a7a6|go ponder depth 1|ponderhit|\
            position startpos moves a2a3 a7a6 b2b3 h7h6|go ponder depth 1|stop|\
            position startpos moves a2a3 a7a6 b2b3 b7b6|go depth 1|\
            position startpos moves a2a3 a7a6 b2b3 b7b6 c2c3 c7c6|go ponder depth 1|stop|quit|";
        let heard = scratch.read("heard-pondering").replace('\n', "|");
        assert!(heard.ends_with(expected), "{heard}");
    }

    #[test]
    fn the_engine_hears_the_variant() {
        let heard = |flags: &str| {
            let scratch = Scratch::new();
            scratch.write("more.ini", "[leapers:chess]\nknight = -\ncustomPiece1 = n:NF\n");
            scratch.play(["sh stand_in.sh none", "random"], &format!("--games 1 {SHORT} {flags}"));
            scratch.read("heard")
        };
        assert!(heard("--variant chess960").contains("name UCI_Chess960 value true\nucinewgame"));
        let expected = "VariantPath value more.ini\nsetoption name UCI_Variant value leapers\n";
        assert!(heard("--variant leapers --variant-file more.ini").contains(expected));
    }

    #[test]
    fn each_start_of_a_variant_is_played_with_its_own_castling() {
        let scratch = Scratch::new();
        let book = [
            "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha -",
            "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq -",
        ];
        scratch.write("book.epd", &book.join("\n"));
        let engine =
            scratch.read("stand_in.sh").replace("var chess", "var chess var kingofthehill");
        let flags = "--variant kingofthehill --openings book.epd --games 4 --max-moves 1 --depth 1";
        for seed in 1..=4 {
            let flags = format!("{flags} --seed {seed}");
            scratch.write("stand_in.sh", &engine);
            scratch.write("heard", "");
            scratch.play(["sh stand_in.sh none", "random"], &flags);
            let heard = scratch.read("heard");
            for process in heard.split("uci\n").filter(|it| it.contains("position")) {
                let is_told = process.contains("UCI_Chess960 value true");
                let mut positions = process.lines().filter(|it| it.starts_with("position"));
                assert!(positions.all(|it| it.contains("RK5R") == is_told), "{heard}");
            }
            assert_eq!(heard.matches("position").count(), 4);

            scratch.write("stand_in.sh", &engine.replace("UCI_Chess960", "Other"));
            let refusal = scratch.refusal(["sh stand_in.sh none", "random"], &flags);
            assert!(refusal.contains("has no option 'UCI_Chess960'"), "{refusal}");
        }
    }

    #[test]
    fn a_variant_whose_own_start_is_shuffled_castles_as_chess960() {
        let scratch = Scratch::new();
        scratch.write(
            "a.ini",
            "[odd:chess]\nstartFen = rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1",
        );
        scratch.write("book.pgn", "1. O-O *");
        let flags = "--variant odd --variant-file a.ini --openings book.pgn --games 2 --max-moves 1 --depth 1";
        scratch.play(["sh stand_in.sh none", "random"], flags);
        let heard = scratch.read("heard");
        assert!(
            heard.contains("UCI_Chess960 value true") && heard.contains(" moves b1h1\n"),
            "{heard}"
        );
    }

    #[test]
    fn an_engines_own_book_is_off_unless_it_is_asked_for() {
        for (option, expected) in [("", "false"), (",OwnBook=true", "true")] {
            let scratch = Scratch::new();
            let offer = "echo option name OwnBook type check default true; echo uciok";
            scratch.write("stand_in.sh", &scratch.read("stand_in.sh").replace("echo uciok", offer));
            scratch.play(
                [&format!("sh stand_in.sh none{option}"), "random"],
                &format!("--games 1 {SHORT}"),
            );
            let heard = scratch.read("heard");
            let told: Vec<_> = heard.lines().filter(|line| line.contains("OwnBook")).collect();
            assert_eq!(told, [format!("setoption name OwnBook value {expected}")]);
        }
    }

    /// Starts a match as a terminal would, in a group of its own, and waits for the stand-in to
    /// stall. The channel closes when the stand-in and its child are both gone.
    fn stalled_match(scratch: &Scratch, fault: &str, flags: &str) -> (Child, Receiver<String>) {
        let pipe = scratch.0.path().join("alive");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let (sender, alive) = mpsc::channel();
        std::thread::spawn(move || {
            let lines = BufReader::new(fs::File::open(pipe).unwrap()).lines();
            lines.for_each(|line| sender.send(line.unwrap()).unwrap());
        });
        let flags = format!("{SHORT} --depth 1 --json --pgn games.pgn {flags}");
        let mut command = scratch.command([&format!("sh stand_in.sh {fault}"), "random"], &flags);
        command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        assert_eq!(alive.recv_timeout(PATIENCE).unwrap(), "stalled");
        (child, alive)
    }

    fn signal_group(leader: &Child, signal: &str) {
        let kill = format!("kill -s {signal} -- -{}", leader.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn assert_all_gone(alive: &Receiver<String>) {
        assert_eq!(alive.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
    }

    #[test]
    fn ctrl_c_keeps_the_finished_games_and_forfeits_none() {
        for signal in ["INT", "TERM"] {
            let scratch = Scratch::new();
            let (child, alive) = stalled_match(&scratch, "stall-later", "--games 10");
            signal_group(&child, signal);
            let result = result(child.wait_with_output().unwrap());
            assert_eq!((&result["games"], &result["draws"]), (&json!(2), &json!(2)));
            assert_eq!((&result["interrupted"], faults(&result, 0)), (&json!(true), json!({})));
            assert_eq!(scratch.games().len(), 2);
            assert_all_gone(&alive);
        }
    }

    #[test]
    fn a_hung_engine_is_ended_with_its_children() {
        let scratch = Scratch::new();
        let (child, alive) = stalled_match(&scratch, "stall", "--games 1 --timeout 4");
        assert_eq!(faults(&result(child.wait_with_output().unwrap()), 0), json!({ "hangs": 1 }));
        assert_all_gone(&alive);
    }

    #[test]
    fn no_engine_outlives_a_match_that_is_killed_outright() {
        let scratch = Scratch::new();
        let (mut child, alive) = stalled_match(&scratch, "stall", "--games 1");
        child.kill().unwrap();
        child.wait().unwrap();
        assert_all_gone(&alive);
    }

    #[test]
    fn a_file_serves_one_run_at_a_time_and_outlasts_a_kill() {
        let scratch = Scratch::new();
        let (mut child, _alive) = stalled_match(&scratch, "stall-later", "--games 5");
        let players = ["sh stand_in.sh stall-later", "random"];
        let flags = format!("{SHORT} --depth 1 --json --pgn games.pgn --games 5 --resume");
        assert!(scratch.refusal(players, &flags).contains("another run is writing to it"));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(result(scratch.command(players, &flags).output().unwrap())["draws"], 5);
        let rounds: Vec<_> =
            scratch.games().iter().map(|it| it.tag("Round").unwrap().to_owned()).collect();
        assert_eq!(rounds, ["1", "2", "3", "4", "5"]);
    }
}
