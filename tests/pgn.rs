//! Reading and writing PGN and SAN through the library.

use std::io::BufReader;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tabiya::notation::{coordinates, parse_san, san};
use tabiya::pgn::{Fault, ReadError, Reader, Record};
use tabiya::{Chess, Clock, Color, Ending, Game, Outcome, Position, Score, Variants};

const CLEAN: &str = r#"[Event "Café"]
[White "Réti"]
[Result "1-0"]

{Before.} 1. e4 Nf6 2. e5 d5 3. exd6 $1 {En passant.} (3. d4 $6 (3. Nf3) 3... Ne4) 3... Qxd6
4. Nf3 Bg4 5. Be2 Nc6 6. O-O O-O-O $14 1-0

[Event "Second"]

1. d4 *
"#;

/// Every game rewritten, or its fault. How the bytes arrive must not matter.
fn read(bytes: &[u8]) -> Vec<String> {
    let in_chunks = |size| -> Vec<String> {
        Reader::new(BufReader::with_capacity(size, bytes))
            .map(|game| game.map_or_else(|error| error.to_string(), |game| game.to_string()))
            .collect()
    };
    assert_eq!(in_chunks(1), in_chunks(8192));
    in_chunks(7)
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn movetext(pgn: &str) -> String {
    let written = pgn.parse::<Record>().unwrap().to_string();
    written.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

/// The fault of `pgn`, which must not spoil the game after it.
fn fault(pgn: &str) -> Fault {
    let text = format!("{pgn}\n\n[Event \"Next\"]\n\n1. d4 {{Fine.}} *");
    let mut games: Vec<_> = Reader::new(text.as_bytes()).collect();
    assert_eq!(games.len(), 2, "{games:?}");
    assert_eq!(games.pop().unwrap().unwrap().tag("Event"), Some("Next"));
    match games.pop().unwrap() {
        Err(ReadError::Game(fault)) => fault,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_writer_gives_export_format() {
    let expected = r#"[Event "Café"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "Réti"]
[Black "?"]
[Result "1-0"]

{ Before. } 1. e4 Nf6 2. e5 d5 3. exd6 $1 { En passant. } ( 3. d4 $6 ( 3. Nf3 )
3... Ne4 ) 3... Qxd6 4. Nf3 Bg4 5. Be2 Nc6 6. O-O O-O-O $14 1-0

"#;
    assert_eq!(read(CLEAN.as_bytes())[0], expected);
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " "),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace('\n', "\n\n  "),
        CLEAN.replace("[Event", "\u{feff}[Event"),
        format!(
            "My games [2024]\n1. Round one (rapid)\n2024-01-02\n% note\n{CLEAN}The end.\n\u{1a}"
        ),
        CLEAN.replace(". ", "."),
        CLEAN.replace(". ", ".\u{a0}"),
        CLEAN.replace("3... ", "3. … "),
        CLEAN.replace("exd6 $1", "exd6 e.p. $1"),
        CLEAN.replace("exd6 $1", "exd6e.p.!").replace(" $6", "?!").replace("$14", "+="),
        CLEAN.replace("Nf", "♘f").replace("Qx", "♛x").replace("Bg", "♝g"),
        CLEAN.replace("O-O-O", "0-0-0").replace("O-O", "0–0"),
        CLEAN.replace("Nf6", "Ng8-f6").replace("Bg4", "c8g4").replace("Be2", "be2"),
        CLEAN.replace("[White \"Réti\"]", "[ White  “Réti” ]"),
        CLEAN.replace("{En passant.}", "; En passant.\n"),
    ];
    let clean = read(CLEAN.as_bytes());
    assert_eq!(clean.len(), 2);
    for text in texts {
        assert_eq!(read(text.as_bytes()), clean, "{text}");
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(read(&utf16(&format!("\u{feff}{CLEAN}"), order)), clean);
    }
}

#[test]
fn annotations_keep_their_places() {
    for text in [
        "1. e4 { a } { b } ( { c } 1. d4 ) { d } ( 1. c4 ) { e } 1... e5 *",
        "1. e4 -- 2. d4 ( $142 2. Nf3 ) ( { only words } ) *",
    ] {
        assert_eq!(movetext(text), text);
    }
    assert_eq!(
        movetext("1. e4 (1. d4 1-0) Z0 1-0 {Resigns.}"),
        "1. e4 ( 1. d4 { 1-0 } ) 1... -- { Resigns. } 1-0"
    );
    assert_eq!(movetext("1. e4 {as in\n[Event \"x\"]\n} *"), "1. e4 { as in [Event \"x\"] } *");
}

#[test]
fn games_need_neither_tags_nor_results() {
    let text =
        "1. {First} e4 e5\n1. d4 d5 2. c4\n\n[Round \"3\"]\n\n[Round \"4\"]\n1. c4 *\ng1f3 g8f6";
    let plies: Vec<_> =
        Reader::new(text.as_bytes()).map(|game| game.unwrap().moves().len()).collect();
    assert_eq!(plies, [2, 3, 0, 1, 2]);
}

#[test]
fn sloppy_tags_keep_their_values() {
    for (written, value) in [
        (r#""a \"b\" \\ c"]"#, r#"a "b" \ c"#),
        (r#""Club "Victory""]"#, r#"Club "Victory""#),
        (r#""Cup \"]"#, r"Cup \"),
        (r#""a ] b[!]"] [Site "c"]"#, "a ] b[!]"),
        (r#""no bracket""#, "no bracket"),
        ("no quotes]", "no quotes"),
    ] {
        let record: Record = format!("[Event {written}\n1. e4 *").parse().unwrap();
        assert_eq!(record.tag("Event"), Some(value));
    }
}

#[test]
fn chess960_is_known_by_any_name_or_by_its_fen() {
    let game = "[FEN \"1rk4r/8/8/8/8/8/8/1RK4R w KQkq - 0 1\"]\n1. O-O O-O-O *";
    for name in ["Chess960", "chess 960", "chess-960", "Fischerandom", "FRC", "From Position", ""] {
        let record: Record = format!("[Variant \"{name}\"]\n{game}").parse().unwrap();
        assert_eq!(record.end().fen(), "2kr3r/8/8/8/8/8/8/1R3RK1 w - - 2 2", "{name}");
    }
}

#[test]
fn clocks_and_evaluations_are_read() {
    let text = "1. e4 {[%clk\n1:02:03.4] [%eval -0.3]} e5 {[%eval #-3,20]} 2. f4 {[%eval 25,18]} *";
    let record: Record = text.parse().unwrap();
    let plies = record.main_line().plies();
    assert_eq!(plies[0].clock(), Some(Duration::from_millis(3_723_400)));
    let evals: Vec<_> = plies.iter().filter_map(|ply| ply.eval()).collect();
    assert_eq!(evals, [Score::Centipawns(-30), Score::Mate(-3), Score::Centipawns(25)]);
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (text, line, words) in [
        ("[Round \"1\"]\n\n1. e4 {a\nb} e5\n2. Ke3 Nc6 1-0", 5, "move 2. Ke3: Ke3 is illegal"),
        ("1. e4 e5 (1... Nf9) *", 1, "move 1... Nf9: 'Nf9' is not a move"),
        ("1. e9 e5 *", 1, "'e9' is not a move"),
        ("1. e4 f5 2. Qh5+ -- *", 1, "in check"),
        ("1. e4\n{oops e5 *", 2, "comment that opens here"),
        ("1. e4\n(1. d4\nd5 *", 2, "variation that opens here"),
        ("[Site \"?\"]\n[Round", 2, "is not a tag"),
        ("1. e4 ) *", 1, "closes no variation"),
        ("[Round \"1\"]\n[FEN \"8/8 w - -\"]\n*", 2, "2 ranks"),
        ("[Variant \"Shogi\"]\n1. e4 *", 1, "no variant 'Shogi'"),
        ("[Event \"two\nlines\"]\n[Site \"?\"]\n1. e4 *", 1, "is not a tag"),
    ] {
        let fault = fault(text);
        assert!(fault.line == line && fault.to_string().contains(words), "{fault:?}");
    }
}

#[test]
fn nesting_to_the_limit_needs_no_stack() {
    let nested = |depth| format!("1. e4 {}{} *", "(1. d4 ".repeat(depth), ")".repeat(depth));
    let work = move || {
        let written = nested(1024).parse::<Record>().unwrap().clone().to_string();
        assert_eq!(written.matches('(').count(), 1024);
        assert!(fault(&nested(1025)).cause.contains("limit of 1,024"));
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_game_may_take_16_mib_and_no_more() {
    let filler = "x".repeat((16 << 20) - 20);
    assert!(format!("1. e4 {{{filler}}} *").parse::<Record>().is_ok());
    let filler = filler + &"x".repeat(1 << 20);
    for text in [format!("1. e4 {{{filler}}} *"), format!("[Event \"{filler}\"]\n1. e4 *")] {
        assert!(fault(&text).cause.contains("limit of 16 MiB"));
    }
}

#[test]
fn a_game_becomes_a_record_with_its_tags() {
    let mut game = Game::from_position(Chess::chess960(0, 0).unwrap());
    game.set_clock(Clock::new("60+1".parse().unwrap()));
    game.end(Outcome::win(Color::Black, Ending::FlagFall(Color::White)));
    let record = Record::from_game(&game);
    let tags: Vec<_> = record.tags().map(|(_, value)| value).collect();
    assert_eq!(tags, ["0-1", "Chess960", "1", &game.start().fen(), "60+1", "time forfeit"]);
}

#[test]
fn loose_san_finds_the_move_or_says_why_not() {
    let position = Chess::from_fen("r3k3/1P6/8/3p4/4P3/2p5/1P1B4/N3K1NR w K - 0 1").unwrap();
    let read =
        |text| parse_san(&position, text).map_or_else(|e| e.to_string(), |mv| san(&position, mv));
    for (text, expected) in [
        ("nf3", "Nf3"),
        ("NF3", "Nf3"),
        ("E5", "e5"),
        ("ed5", "exd5"),
        ("bxc3", "bxc3"),
        ("Bxc3", "Bxc3"),
        ("bf4", "Bf4"),
        ("B4", "b4"),
        ("b8q", "b8=Q+"),
        ("bxa8(N)", "bxa8=N"),
        ("b7a8b", "bxa8=B"),
        ("Nd4", "Nd4 is illegal: no knight can move to d4"),
        ("Qd1", "Qd1 is illegal: White has no queen"),
        ("Nbc2", "Nbc2 is illegal: White has no knight on the b-file"),
        ("0-0-0", "0-0-0 is illegal: White has no right to castle queenside"),
        ("EXD5", "exd5"),
        ("Zf3", "Zf3 is illegal: no piece has the letter Z; the English letters are K Q R B N P"),
        ("zf3", "'zf3' is not a move"),
    ] {
        assert_eq!(read(text), expected);
    }
    for text in ["d5", "b8", "O-O"] {
        assert!(read(text).contains("is illegal: "), "{text}");
    }
    let rooks = Chess::from_fen("4k3/8/8/8/8/8/4K3/R6R w - - 0 1").unwrap();
    let error = parse_san(&rooks, "Rd1").unwrap_err().to_string();
    assert_eq!(error, "Rd1 is ambiguous: it could be Rad1 or Rhd1");
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn games_of_every_variant_read_back(variant: usize, choices in prop::collection::vec(any::<usize>(), 0..150)) {
        let variants = Variants::default();
        let names = variants.names();
        let mut game = Game::from_position(variants.get(names[variant % names.len()]).unwrap().start());
        for choice in choices {
            let (position, moves) = (game.position(), game.legal_moves());
            for &mv in &moves {
                prop_assert_eq!(parse_san(position, &san(position, mv)), Ok(mv));
                prop_assert_eq!(parse_san(position, &coordinates(position, mv)), Ok(mv));
            }
            if moves.is_empty() || game.play_move(moves[choice % moves.len()]).is_err() {
                break;
            }
        }
        let record: Record = Record::from_game(&game).to_string().parse().unwrap();
        prop_assert!(record.moves().eq(game.moves()));
    }
}

const SCRAPS: &[&str] = &[
    "[Event \"a\"]",
    "[",
    "]",
    "\"",
    "\\",
    "{",
    "}",
    "(",
    ")",
    ";",
    "%",
    "\n",
    "\n\n",
    " ",
    "1.",
    "e4 ",
    "e5 ",
    "Nf3",
    "--",
    "$1",
    "!",
    "1-0",
    "*",
    "é",
    "♘",
    "\u{a0}",
    "\r",
];

fn scraps() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(SCRAPS), 0..25).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_is_read_is_written_so_that_it_reads_the_same(text in scraps()) {
        for written in read(text.as_bytes()).into_iter().filter(|game| game.starts_with('[')) {
            prop_assert_eq!(read(written.as_bytes()), [written]);
        }
    }

    #[test]
    fn users_text_stays_text(text in scraps()) {
        let mut record: Record = "1. e4 e5 *".parse().unwrap();
        record.set_tag("White", &text);
        record.plies_mut()[0].add_comment(&text);
        let games: Vec<_> = Reader::new(record.to_string().as_bytes()).map(Result::unwrap).collect();
        prop_assert_eq!((games.len(), games[0].moves().len()), (1, 2));
        for kept in [games[0].tag("White").unwrap(), &games[0].main_line().plies()[0].comments()[0]] {
            prop_assert!(kept.split_whitespace().eq(text.split_whitespace()), "{}", kept);
        }
    }
}

#[test]
fn text_between_games_that_may_hide_one_is_a_fault() {
    for (pgn, cause) in [
        ("1. e4 1-0 {oops\n1. d4 *", "never closed"),
        ("1. e4 1-0\n\n{oops\n1. d4 *", "never closed"),
        ("1. e4 e5 1-0 2. Nf3 Nc6", "do not start at move 1"),
        ("1. e4 e5 1-0\n1) d4 d5 *", "closes no variation"),
    ] {
        let games = read(format!("{pgn}\n\n{CLEAN}").as_bytes());
        assert!(games[0].ends_with("1-0\n\n") && games[1].contains(cause), "{games:?}");
        assert_eq!(games[2..], read(CLEAN.as_bytes()));
    }
    assert!(read(b"{oops\n1. e4 *")[0].contains("never closed"));
}

#[test]
fn the_result_tag_and_the_final_marker_agree_or_are_a_fault() {
    for pgn in ["[Result \"*\"] 1. e4 0-1", "[Result \"0-1\"] 1. e4 *", "1. e4 0-1"] {
        assert!(read(pgn.as_bytes())[0].ends_with("[Result \"0-1\"]\n\n1. e4 0-1\n\n"), "{pgn}");
    }
    assert!(fault("[Result \"1-0\"] 1. e4 0-1").to_string().contains("the Result tag says 1-0"));
}

#[test]
fn a_game_read_under_a_default_variant_is_written_with_its_name() {
    let variants = Variants::default();
    let usual = variants.get("knightmate").unwrap();
    let record = Reader::with_variants(&b"1. Kf3 *"[..], variants, usual).next().unwrap().unwrap();
    assert_eq!(record.to_string().parse::<Record>().unwrap().end().fen(), record.end().fen());
}

#[test]
fn a_comment_is_never_written_so_that_it_reads_as_the_next_game() {
    for comment in ["a\n[B \"c\"]\n{", "a\n[B\n \"c\"] {", "a\n[Event\n{", "{\n[\nB \"c\"] {"] {
        let mut record: Record = "1. e4 e5 *".parse().unwrap();
        record.plies_mut()[0].add_comment(comment);
        assert_eq!(record.to_string().parse::<Record>().unwrap().moves().len(), 2, "{comment}");
    }
}

#[test]
fn a_repeated_event_tag_does_not_split_the_written_game() {
    let written = read(b"[event \"a\"][Event \"b\"][white \"c\"][White \"d\"] 1. e4 *");
    assert!(written[0].contains("[Event \"a\"]") && written[0].contains("[Event2 \"b\"]"));
    assert_eq!(read(written[0].as_bytes()), written);
}

#[test]
fn a_code_page_is_read_when_it_is_given_and_never_guessed() {
    for (code_page, name) in [
        ("windows-1251", "Карпов"),
        ("windows-1250", "Dvořák"),
        ("windows-1253", "Ιωάννης"),
        ("windows-1252", "O’Kelly"),
        ("gbk", "丁立人"),
    ] {
        let text = format!("1. d4 *\n[Site \"?\"]\n[White \"{name}\"]\n1. e4 *\n1. c4 *");
        let encoder = encoding_rs::Encoding::for_label(code_page.as_bytes()).unwrap();
        let bytes = encoder.encode(&text).0;
        let mut given = Reader::with_encoding(&bytes[..], code_page.parse().unwrap());
        assert_eq!(given.nth(1).unwrap().unwrap().tag("White"), Some(name));
        let mut expected = read(text.as_bytes());
        expected[1] = "line 3: the text is not UTF-8".into();
        assert_eq!(read(&bytes), expected);
        assert_eq!(Reader::new(&bytes[..]).lossy().flatten().count(), 3);
    }
}

#[test]
fn only_the_game_whose_text_does_not_decode_is_refused() {
    let refused = |bytes: &[u8]| -> Vec<_> {
        read(bytes)
            .into_iter()
            .map(|game| game.strip_suffix(": the text is not UTF-8").map(String::from))
            .collect()
    };
    let line = |number: u32| Some(format!("line {number}"));
    assert_eq!(refused(b"Caf\xe9\n1. e4 *"), [None]);
    assert_eq!(refused("1. e4 {\u{fffd}} *".as_bytes()), [None]);
    assert_eq!(refused(b"1. e4 {a\n\xe9\n} *\n1. d4 *"), [line(2), None]);
    assert_eq!(refused(b"1. e4 *\n\n{\xe9}\n1. d4 *"), [None, line(3)]);
    assert_eq!(refused(b"1. e4 *\n\n{\xe9}"), [line(3)]);
    let mut greek = Reader::with_encoding(&b"1. e4 {\xff} *"[..], "windows-1253".parse().unwrap());
    assert_eq!(
        greek.next().unwrap().unwrap_err().to_string(),
        "line 1: the text is not windows-1253"
    );
}

#[test]
fn moves_are_read_without_their_code_page_or_not_at_all() {
    let first = |bytes: &'static [u8]| Reader::new(bytes).lossy().next().unwrap();
    let game = first(b"[Result \"1/2-1/2\"] 1. e4 \xb1 e5\xb1 \xbd-\xbd").unwrap();
    assert_eq!((game.moves().len(), game.result()), (2, "1/2-1/2"));
    // A Cyrillic letter for the knight must not leave a pawn's move behind.
    assert!(matches!(first(b"1. e4 e5 2. \xcaf3 *"), Err(ReadError::Encoding(_))));
    assert!(matches!(first(b"1. \xcaf3 *"), Err(ReadError::Encoding(_))));
}

#[test]
fn utf16_with_no_mark_or_joined_to_other_text_is_an_error() {
    let last = |bytes: &[u8]| Reader::new(bytes).lossy().last().unwrap().unwrap_err().to_string();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let (bare, marked) = (utf16(CLEAN, order), utf16(&format!("\u{feff}{CLEAN}"), order));
        assert!(last(&bare).starts_with("line 1: the file has zero bytes"));
        for parts in
            [[CLEAN.as_bytes(), &bare], [CLEAN.as_bytes(), &marked], [&marked, CLEAN.as_bytes()]]
        {
            assert!(last(&parts.concat()).starts_with("line 11: UTF-16 or binary data is joined"));
        }
        let unended = [&marked[..marked.len() - 2], CLEAN.as_bytes()].concat();
        assert!(last(&unended).starts_with("line 10: UTF-16 or binary data is joined"));
        assert_eq!(read(&marked.repeat(2)), read(CLEAN.repeat(2).as_bytes()));
    }
    assert_eq!(
        read(format!("我的对局、ゲームの記録\n{CLEAN}\0\0\0\0").as_bytes()),
        read(CLEAN.as_bytes())
    );
}

#[test]
fn a_game_that_is_cut_off_is_faulty() {
    let whole = "[Result \"1-0\"]\n\n1. e4 {Good.} e5 2. Nf3 (2. f4) Nc6 1-0";
    for end in whole.find(']').unwrap() + 1..whole.len() {
        let games = read(format!("{CLEAN}{}", &whole[..end]).as_bytes());
        assert!(games.len() == 3 && games[2].starts_with("line "), "{games:?}");
    }
    let fault = fault("[Result \"1-0\"]\n\n1. e4 e5\n2. Nf3");
    assert!(fault.line == 4 && fault.cause.contains("cut off"), "{fault:?}");
    assert_eq!(movetext("[Result \"*\"]\n1. e4"), "1. e4 *");
}

#[test]
fn a_repeated_tag_starts_a_new_game() {
    let fens = ["4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "4k3/8/8/8/8/8/8/1R2K3 w - - 0 1"];
    for layout in [
        "[FEN \"@\"]\n",
        "[FEN \"@\"] ",
        "[SetUp \"1\"]\n[ fen \"@\"]\n",
        "[Id \"7\"]\n[FEN \"@\"]\n",
    ] {
        let text = fens.map(|fen| layout.replace('@', fen)).concat();
        let starts = Reader::new(text.as_bytes()).map(|game| game.unwrap().start().fen());
        assert_eq!(starts.collect::<Vec<_>>(), fens, "{text}");
    }
    let annotated = read(b"[Event \"a\"]\n[Annotator \"b\"]\n[Annotator \"c\"]\n1. e4 *");
    assert!(annotated.len() == 1 && annotated[0].matches("Annotator").count() == 2);
}

#[test]
fn moves_may_be_numbered_from_zero_and_glyphs_escaped() {
    for text in ["0. e4 e5 1. Nf3 $14", "0.e4 0...e5\n1.Nf3 \\$14 \\*", "01. e4 e5 02. Nf3\\$14"] {
        assert_eq!(read(text.as_bytes()), read(b"1. e4 e5 2. Nf3 $14 *"), "{text}");
    }
    assert_eq!(
        read(b"0. e4 e5\n1. f4\n0. d4 d5\n0.5-0.5"),
        read(b"1. e4 e5 2. f4 * 1. d4 d5 1/2-1/2")
    );
}

#[test]
fn what_one_game_holds_is_limited_by_name() {
    for (start, part, limit, name) in [
        ("1. e4 ", "(d4)", 50_000, "50,000 variations"),
        ("1. e4 ", "{}", 100_000, "100,000 comments"),
        ("1. e4 ", "$1", 100_000, "100,000 comments and glyphs"),
        ("[A \"b\"]", "{}", 100_000, "100,000 comments"),
        ("[A \"b\"]", "[C \"d\"]", 999, "1,000 tags"),
        ("1. e4 ", "-- ", 249_999, "250,000 plies"),
    ] {
        let game = |count| format!("{start}{} *", part.repeat(count));
        assert!(game(limit).parse::<Record>().is_ok(), "{name}");
        assert!(fault(&game(limit + 1)).cause.contains(name), "{name}");
    }
}

#[test]
fn a_date_is_exported_if_it_can_mean_only_one() {
    let written = |date: &str| {
        let exported = &read(format!("[Date \"{date}\"] 1. e4 *").as_bytes())[0];
        exported.parse::<Record>().unwrap().tag("Date").unwrap().to_owned()
    };
    for typed in ["2020-1-5", "2020/01/05", "2020.1.5", "20200105", "5 Jan 2020", "January 5, 2020"]
    {
        assert_eq!(written(typed), "2020.01.05", "{typed}");
    }
    for (typed, exported) in [
        ("25.12.2020", "2020.12.25"),
        ("12/25/2020", "2020.12.25"),
        ("5/5/2020", "2020.05.05"),
        ("2020", "2020.??.??"),
        ("2020-3", "2020.03.??"),
    ] {
        assert_eq!(written(typed), exported);
    }
    for kept in [
        "01/02/2024",
        "20-1-5",
        "2020-2-30",
        "2020.??.05",
        "????.??.??",
        "1984/85",
        "2010/11",
        "2020-01-05 10:00",
        "",
    ] {
        assert_eq!(written(kept), kept);
    }
}

#[test]
fn another_language_s_piece_is_never_taken_for_a_pawn() {
    for (moves, letter) in [
        ("1. d4 d5 2. Ff4", 'F'),
        ("1. D4 D5 2. FF4", 'F'),
        ("1. d4 d5 2. Dd3", 'D'),
        ("1. d4 e5 2. Dxe5", 'D'),
        ("1. c4 d5 2. Cxd5", 'C'),
        ("1. e4 e5 2. Sf3", 'S'),
        ("1. a4 b5 2. axb5 a6 3. bxa6 Bb7 4. axb7 h6 5. bxa8=D", 'D'),
    ] {
        let cause = fault(&format!("{moves} *")).cause;
        assert!(cause.contains(&format!("no piece has the letter {letter};")), "{cause}");
    }
}

#[test]
fn a_double_forfeit_is_not_castling() {
    let ready = "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7";
    for (moves, expected) in [
        ("0-0".into(), "*".into()),
        ("0-0 {Both absent.}".into(), "{ Both absent. } *".into()),
        (format!("{ready} 0-0"), format!("{ready} *")),
        (format!("{ready} 4. 0-0 {{a}} 0-0 0-0"), format!("{ready} 4. O-O {{ a }} 4... O-O *")),
        (format!("{ready} 4. 0-0 *"), format!("{ready} 4. O-O *")),
    ] {
        let games = read(format!("[Result \"0-0\"]\n\n{moves}\n").repeat(2).as_bytes());
        let tail = format!("[Result \"0-0\"]\n\n{expected}\n\n");
        assert!(games.len() == 2 && games.iter().all(|game| game.ends_with(&tail)), "{games:?}");
    }
}

#[test]
fn the_board_settles_the_result_of_a_game_that_ends_on_it() {
    let (mate, repetition) = ("1. f3 e5 2. g4 Qh4#", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8");
    let stalemate = "[FEN \"7k/8/5K2/6Q1/8/8/8/8 w - - 0 1\"] 1. Qg6";
    let giveaway = "[Variant \"Antichess\"][FEN \"8/8/8/8/8/8/p7/R7 w - - 0 1\"] 1. Rxa2";
    let game = |result, moves| format!("[Result \"{result}\"]\n{moves}");
    for (right, wrong, moves) in [
        ("0-1", "1-0", mate),
        ("0-1", "1/2-1/2", mate),
        ("1/2-1/2", "1-0", stalemate),
        ("0-1", "1-0", giveaway),
    ] {
        assert_eq!(game(right, moves).parse::<Record>().unwrap().result(), right);
        for text in [game(wrong, moves), format!("{moves} {wrong}")] {
            assert!(fault(&text).cause.contains("but the board says"), "{text}");
        }
    }
    assert_eq!(game("½-½", repetition).parse::<Record>().unwrap().result(), "1/2-1/2");
    assert!(fault(&game("1-0", repetition)).cause.contains("cut off"));
    let late = format!("[Termination \"time forfeit\"] {mate} 1-0");
    assert_eq!(late.parse::<Record>().unwrap().result(), "1-0");
}

#[test]
fn a_written_fen_has_its_set_up_tag() {
    let fen = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]";
    for before in ["", "[SetUp \"0\"]", "[Setup \"1\"]"] {
        let written = &read(format!("{before}{fen} *").as_bytes())[0];
        assert!(
            written.contains(&format!("[Result \"*\"]\n[SetUp \"1\"]\n{fen}\n\n")),
            "{written}"
        );
    }
    assert!(!read(b"[FEN \"\"] 1. e4 *")[0].contains("SetUp"));
}

#[test]
fn a_variant_may_start_shuffled() {
    for name in ["Crazyhouse960", "crazyhouse 960", "Crazyhouse Chess960", "Crazyhouse"] {
        let text = format!(
            "[Variant \"{name}\"]\n[FEN \"1rk4r/8/8/8/8/8/8/1RK4R[] w KQkq - 0 1\"]\n1. O-O O-O-O *"
        );
        let record: Record = text.parse().unwrap();
        assert_eq!(record.end().fen(), "2kr3r/8/8/8/8/8/8/1R3RK1[] w - - 2 2", "{name}");
        let again: Record = Record::from_game(&record.to_game()).to_string().parse().unwrap();
        assert_eq!(again.end().fen(), record.end().fen());
    }
}
