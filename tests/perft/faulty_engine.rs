//! A small chess engine that shares no code with Tabiya, and has one fault of the test's choice.

use std::io;

/// Names the fault, and tells this test program to be the engine.
pub const FAULT: &str = "PLANTED_FAULT";

/// Names its command if that is not `go perft`, which then starts a search. With `perft`, it prints
/// only a total.
pub const DIALECT: &str = "PERFT_DIALECT";

type Square = (i8, i8);
type Move = (Square, Square, Option<char>);

const STRAIGHT: [Square; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const DIAGONAL: [Square; 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
const KNIGHT: [Square; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const CORNERS: [(char, Square); 4] = [('K', (7, 0)), ('Q', (0, 0)), ('k', (7, 7)), ('q', (0, 7))];

#[derive(Clone)]
struct Engine<'a> {
    fault: &'a str,
    board: [[char; 8]; 8],
    white: bool,
    /// The corners whose rooks may castle.
    rights: Vec<Square>,
    passed: Option<Square>,
}

fn square(name: &str) -> Square {
    ((name.as_bytes()[0] - b'a') as i8, (name.as_bytes()[1] - b'1') as i8)
}

fn name((from, to, promotion): Move) -> String {
    let letters = |(file, rank): Square| [(b'a' + file as u8) as char, (b'1' + rank as u8) as char];
    letters(from).into_iter().chain(letters(to)).chain(promotion).collect()
}

fn squares() -> impl Iterator<Item = Square> {
    (0..64).map(|index| (index % 8, index / 8))
}

impl<'a> Engine<'a> {
    fn new(fault: &'a str, fen: &[&str]) -> Self {
        let mut board = [['.'; 8]; 8];
        for (rank, text) in board.iter_mut().zip(fen[0].rsplit('/')) {
            let expand = |it: char| it.to_digit(10).map_or(vec![it], |gap| vec!['.'; gap as usize]);
            rank.copy_from_slice(&text.chars().flat_map(expand).collect::<Vec<_>>());
        }
        let rights = CORNERS.iter().filter(|it| fen[2].contains(it.0)).map(|it| it.1).collect();
        let passed = (fen[3] != "-").then(|| square(fen[3]));
        Self { fault, board, white: fen[1] == "w", rights, passed }
    }

    fn at(&self, (file, rank): Square) -> Option<char> {
        self.board.get(rank as usize)?.get(file as usize).copied()
    }

    fn put(&mut self, (file, rank): Square, piece: char) -> char {
        std::mem::replace(&mut self.board[rank as usize][file as usize], piece)
    }

    fn is_of(&self, at: Square, white: bool) -> bool {
        self.at(at).is_some_and(|piece| piece != '.' && piece.is_uppercase() == white)
    }

    fn is(&self, at: Square, kind: char) -> bool {
        self.at(at).is_some_and(|piece| piece.eq_ignore_ascii_case(&kind))
    }

    fn attacks(&self, from: Square) -> Vec<Square> {
        let up = if self.is_of(from, true) { 1 } else { -1 };
        let (steps, range) = match self.at(from).unwrap().to_ascii_lowercase() {
            'p' => (vec![(-1, up), (1, up)], 1),
            'n' => (KNIGHT.to_vec(), 1),
            'b' => (DIAGONAL.to_vec(), 7),
            'r' => (STRAIGHT.to_vec(), 7),
            kind => ([STRAIGHT, DIAGONAL].concat(), if kind == 'q' { 7 } else { 1 }),
        };
        let mut attacked = Vec::new();
        for (files, ranks) in steps {
            for to in (1..=range).map(|times| (from.0 + files * times, from.1 + ranks * times)) {
                attacked.extend(self.at(to).map(|_| to));
                if !self.is(to, '.') {
                    break;
                }
            }
        }
        attacked
    }

    fn is_attacked(&self, at: Square, by_white: bool) -> bool {
        squares().any(|from| self.is_of(from, by_white) && self.attacks(from).contains(&at))
    }

    fn pawn_targets(&self, from: Square) -> Vec<Square> {
        let (up, home) = if self.white { (1, 1) } else { (-1, 6) };
        let ahead = (1..=1 + i8::from(from.1 == home)).map(|times| (from.0, from.1 + up * times));
        let takes = |&to: &Square| self.is_of(to, !self.white) || self.passed == Some(to);
        let captures = self.attacks(from).into_iter().filter(takes);
        ahead.take_while(|&to| self.is(to, '.')).chain(captures).collect()
    }

    fn castling_targets(&self, king: Square) -> Vec<Square> {
        let target = |&(rook, rank): &Square| {
            let way = if rook == 7 { 1 } else { -1 };
            let last_tested = if self.fault == "b1-must-be-safe" && rook == 0 { 3 } else { 2 };
            let is_safe = |times| {
                (self.fault == "through-check" && times == 1)
                    || !self.is_attacked((4 + way * times, rank), !self.white)
            };
            let is_clear = (rook.min(4) + 1..rook.max(4)).all(|file| self.is((file, rank), '.'));
            let is_ours = king == (4, rank) && self.white == (rank == 0);
            (is_ours && is_clear && (0..=last_tested).all(is_safe)).then_some((4 + 2 * way, rank))
        };
        self.rights.iter().filter_map(target).collect()
    }

    fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for from in squares().filter(|&from| self.is_of(from, self.white)) {
            let is_pawn = self.is(from, 'p');
            let mut targets = if is_pawn { self.pawn_targets(from) } else { self.attacks(from) };
            if self.is(from, 'k') {
                targets.extend(self.castling_targets(from));
            }
            for to in targets.into_iter().filter(|&to| !self.is_of(to, self.white)) {
                let is_unchecked =
                    self.fault == "pinned-en-passant" && is_pawn && self.passed == Some(to);
                if !is_unchecked && self.after((from, to, None)).king_is_capturable() {
                    continue;
                }
                if is_pawn && to.1 % 7 == 0 {
                    let kinds = if self.fault == "no-bishop-promotion" { "qrn" } else { "qrnb" };
                    moves.extend(kinds.chars().map(|kind| (from, to, Some(kind))));
                } else {
                    moves.push((from, to, None));
                }
            }
        }
        moves
    }

    fn king_is_capturable(&self) -> bool {
        let is_king = |&at: &Square| self.is(at, 'k') && self.is_of(at, !self.white);
        squares().find(is_king).is_some_and(|king| self.is_attacked(king, self.white))
    }

    fn after(&self, (from, to, promotion): Move) -> Self {
        let mut next = Self { white: !self.white, ..self.clone() };
        let piece = next.put(from, '.');
        let cased = |kind: char| if self.white { kind.to_ascii_uppercase() } else { kind };
        next.put(to, promotion.map_or(piece, cased));
        if self.is(from, 'p') && self.passed == Some(to) && self.fault != "victim-stays" {
            next.put((to.0, from.1), '.');
        }
        let is_double_step = self.is(from, 'p') && from.1.abs_diff(to.1) == 2;
        next.passed = is_double_step.then_some((from.0, (from.1 + to.1) / 2));
        if self.is(from, 'k') && from.0.abs_diff(to.0) == 2 {
            let rook = next.put((if to.0 == 6 { 7 } else { 0 }, from.1), '.');
            next.put(((from.0 + to.0) / 2, from.1), rook);
        }
        next.rights.retain(|&rook| {
            let king_moves =
                self.is(from, 'k') && from == (4, rook.1) && self.white == (rook.1 == 0);
            !king_moves && rook != from && (rook != to || self.fault == "right-kept")
        });
        next
    }

    fn count(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            _ => self.moves().into_iter().map(|mv| self.after(mv).count(depth - 1)).sum(),
        }
    }

    fn divide(&mut self, depth: u32, is_listed: bool) {
        let mut total = 0;
        for mv in self.moves() {
            let count = self.after(mv).count(depth - 1);
            match self.fault {
                _ if !is_listed => {}
                "no-total" => println!("move {} - {count}", name(mv).to_uppercase()),
                _ => println!("{}: {count}", name(mv)),
            }
            if self.fault == "rights-not-restored" && depth > 1 {
                self.rights = self.after(mv).rights;
            }
            total += count;
        }
        if self.fault != "no-total" {
            let slip = u64::from(self.fault == "wrong-total" && depth > 1);
            println!("\nNodes searched: {}\nNodes/second: 1000", total + slip);
        }
    }
}

#[test]
#[ignore = "this is the engine that other tests start"]
fn speak_uci() {
    let Ok(fault) = std::env::var(FAULT) else { return };
    let (mut engine, dialect) = (None, std::env::var(DIALECT).unwrap_or("go perft".into()));
    for line in io::stdin().lines().map(Result::unwrap) {
        match (&line.split(' ').collect::<Vec<_>>()[..], fault.as_str()) {
            (["uci"], _) => println!("\nid name Faulty\nuciok"),
            (["isready"], _) => println!("readyok"),
            (["position", "fen", rest @ ..], _) => {
                engine =
                    Some(rest.iter().skip(7).fold(Engine::new(&fault, rest), |engine, text| {
                        engine.after((square(text), square(&text[2..]), text.chars().nth(4)))
                    }));
            }
            (["go", "perft", "2"], "crash") => std::process::exit(3),
            (["go", "perft", "2"], "hang") => std::thread::park(),
            ([command @ .., depth], _) if command.join(" ") == dialect => {
                engine.as_mut().unwrap().divide(depth.parse().unwrap(), dialect != "perft");
            }
            (["go", ..], _) => println!("info depth 1 score cp 9 pv e2e4\nbestmove e2e4"),
            _ => break,
        }
    }
}
