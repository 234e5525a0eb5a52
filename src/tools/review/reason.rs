//! Says in one sentence why a move is bad. Each claim is read off the best line or the refutation.

use super::judgement::centipawns;
use super::material::{Balance, EVEN, Material, wins_exchange};
use super::pv::Pv;
use super::tactic::{Attack, Tactic};
use crate::formats::score::Score;
use crate::rules::board::{Kind, Move};
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};
use crate::tools::pieces::{blueprint, indefinite, listed};

/// Without a tactic, material explains a fault only if it is this share, in percent, of the score lost.
const LEAST_SHARE: i32 = 25;
/// Beyond this, a score grows much faster than the material behind it.
const MOST_TO_EXPLAIN: i32 = 600;
/// In plies from the start of a line.
const LATEST_PROMOTION: usize = 4;
/// With this score for the opponent, a pin or its like is the point even if it has yet to win anything.
const DECISIVE: i32 = 250;

/// Why a move is bad.
pub(super) struct Reason {
    pub sentence: String,
    pub tactic: Option<Tactic>,
    /// Whether the point is what the best move would have done, and not what this one allows.
    pub is_missed: bool,
}

/// What follows the move in the sentence, and the tactic that it names.
type Claim = (String, Option<Tactic>);

/// `best` is the PV of `position`, and `refutation` that of the position after `played`.
pub(super) fn reason(position: &AnyPosition, played: Move, best: &Pv, refutation: &Pv) -> Reason {
    let mut after = position.clone();
    after.make(played);
    let material = Material::new(position);
    let case = Case { position, after, played, best, refutation, material };
    let claim = case.game_end().or_else(|| case.material());
    let ((predicate, tactic), is_missed) = claim.unwrap_or_else(|| (case.decline(), false));
    Reason { sentence: format!("{} {predicate}.", san(position, played)), tactic, is_missed }
}

struct Case<'a> {
    position: &'a AnyPosition,
    after: AnyPosition,
    played: Move,
    best: &'a Pv,
    refutation: &'a Pv,
    material: Material<'a>,
}

impl Case<'_> {
    fn best_move(&self) -> String {
        san(self.position, self.best.line[0])
    }

    fn reply(&self) -> Option<String> {
        self.refutation.line.first().map(|&mv| san(&self.after, mv))
    }

    /// The claim, and whether it is of something missed.
    fn game_end(&self) -> Option<(Claim, bool)> {
        // The search calls every forced win a mate, but a variant may have other ways to win.
        let rules = blueprint(&Variant::of(self.position)).rules;
        let is_mate = !(rules.check_counting || rules.can_end_without_mate());
        let win = if is_mate { "mate" } else { "a win" };
        let mate = |verb, moves, position: &AnyPosition, line: &[Move]| {
            let first = san(position, line[0]);
            let attack = Attack::new(&self.material, position, line);
            let tactic = attack.tactic().filter(|_| is_mate).map(|(tactic, _)| tactic);
            let means = tactic.map(|tactic| format!(" ({tactic})")).unwrap_or_default();
            match moves {
                1 => (format!("{verb} {win} with {first}{means}"), tactic),
                _ => (format!("{verb} {win} in {moves}, starting with {first}{means}"), tactic),
            }
        };
        let plain = |text: &str| ((text.into(), None), false);
        Some(match (self.best.score, self.refutation.score, &self.refutation.line[..]) {
            (_, Score::Centipawns(0), []) if is_mate && self.after.legal_moves().is_empty() => {
                plain("draws the game by stalemate")
            }
            (_, Score::Centipawns(0), []) => plain("draws the game at once"),
            (_, _, []) => plain("loses the game at once"),
            (_, Score::Mate(moves @ 1..), line) => {
                (mate("allows", moves, &self.after, line), false)
            }
            (Score::Mate(moves @ 1..), ..) => {
                (mate("misses", moves, self.position, &self.best.line), true)
            }
            _ => return None,
        })
    }

    /// The nearest count of material that shows a tactic, or else that explains the fault.
    fn material(&self) -> Option<(Claim, bool)> {
        let (board, best) = (self.position.board(), self.best.line[0]);
        // What both moves take is no difference between them.
        let skipped = usize::from(board.victim(best).is_some() && best.to() == self.played.to());
        let line = [&[self.played], &self.refutation.line[..]].concat();
        let [actual, possible] =
            [&line, &self.best.line].map(|it| self.material.balances(it, skipped));
        let claims = [0, 1].map(|horizon| {
            let counted =
                |it: &[Balance; 2]| if it[horizon].plies > 0 { horizon } else { 1 - horizon };
            self.difference(&actual[counted(&actual)], &possible[counted(&possible)])
        });
        claims.into_iter().flatten().min_by_key(|((_, tactic), _)| tactic.is_none())
    }

    /// Names what the move loses, unless the best move would have won far more.
    fn difference(&self, actual: &Balance, possible: &Balance) -> Option<(Claim, bool)> {
        let difference = possible.gain - actual.gain;
        let (claim, told, is_missed) = if !self.material.counts() || difference <= EVEN {
            return None;
        } else if -actual.gain > EVEN && -2 * actual.gain >= possible.gain {
            (self.loss(actual)?, actual, false)
        } else if possible.gain > EVEN && 2 * actual.gain < possible.gain {
            (self.missed_gain(possible)?, possible, true)
        } else {
            return None;
        };
        (claim.1.is_some() || self.explains(told, difference)).then_some((claim, is_missed))
    }

    /// A long list of pieces that nearly cancel explains nothing.
    fn explains(&self, told: &Balance, difference: i32) -> bool {
        let score_lost = centipawns(self.best.score) + centipawns(self.refutation.score);
        let pieces = (told.won.len() + told.lost.len()) as i32;
        100 * difference >= LEAST_SHARE * score_lost.min(MOST_TO_EXPLAIN)
            && told.gain.abs() >= EVEN * (pieces - 1)
    }

    fn loss(&self, balance: &Balance) -> Option<Claim> {
        let (line, reply) = (self.refutation.line.get(..balance.plies - 1)?, self.reply()?);
        let attack = Attack::new(&self.material, &self.after, line);
        // A piece that has just taken another is traded, however badly.
        let taken = self.position.board().victim(self.played);
        let is_traded =
            taken.is_some_and(|it| it != Kind::PAWN) && line.first()?.to() == self.played.to();
        let found = self.point_of(&attack, &balance.lost, &balance.won);
        let found = found.filter(|&(tactic, _)| !(is_traded && tactic == Tactic::HangingPiece));
        let trade = self.trade(&balance.lost, &balance.won);
        let victim = self.after.board().victim(*line.first()?);
        let hung = victim.filter(|kind| balance.lost.first() == Some(kind));
        let hung = hung.filter(|_| balance.won.is_empty() && wins_exchange(&self.after, line[0]));
        let text = match (found, hung) {
            (Some((Tactic::Fork, 0)), _) => format!("allows {reply}, {}", self.fork(&attack)?),
            (Some((Tactic::Promotion, _)), _) if !balance.promoted[1].is_empty() => {
                let piece = indefinite(&self.material.name(balance.promoted[1][0]));
                format!("allows {reply}, and a pawn goes on to become {piece}")
            }
            (None | Some((Tactic::HangingPiece, _)), Some(kind)) => {
                format!("hangs {} to {reply}", self.material.names(&[kind]))
            }
            _ => format!("loses {} after {reply}{}", trade?, means(&attack, line, found)),
        };
        let hanging = hung.filter(|&kind| kind != Kind::PAWN).map(|_| Tactic::HangingPiece);
        Some((text, name_of(found).or(hanging)))
    }

    fn missed_gain(&self, balance: &Balance) -> Option<Claim> {
        let (line, best) = (&self.best.line[..balance.plies], self.best_move());
        let attack = Attack::new(&self.material, self.position, line);
        let found = self.point_of(&attack, &balance.won, &balance.lost);
        let trade = self.trade(&balance.won, &balance.lost);
        let text = match found {
            Some((Tactic::Fork, 0)) => format!("misses {best}, {}", self.fork(&attack)?),
            Some((Tactic::Promotion, _)) if !balance.promoted[0].is_empty() => {
                let piece = indefinite(&self.material.name(balance.promoted[0][0]));
                format!("misses {best}, with which a pawn becomes {piece}")
            }
            _ => format!("misses {best}, which wins {}{}", trade?, means(&attack, line, found)),
        };
        Some((text, name_of(found)))
    }

    /// A line that gains, and gives as much as it takes, gains by a promotion.
    fn point_of(
        &self,
        attack: &Attack<'_>,
        taken: &[Kind],
        given: &[Kind],
    ) -> Option<(Tactic, usize)> {
        let [taken, given] =
            [taken, given].map(|it| it.iter().map(|&it| self.material.value(it)).sum::<i32>());
        // A later tactic is seldom the reason why a line ends a mere pawn up.
        let is_the_point = |&(tactic, ply): &(Tactic, usize)| {
            ply == 0
                || tactic == Tactic::Promotion
                || taken - given > self.material.value(Kind::PAWN) + EVEN
        };
        if taken > given { attack.tactic().filter(is_the_point) } else { attack.promotion() }
    }

    /// `a rook for a knight`.
    fn trade(&self, taken: &[Kind], given: &[Kind]) -> Option<String> {
        let [more, less] = [taken, given].map(|kinds| self.material.names(kinds));
        (!taken.is_empty())
            .then(|| if given.is_empty() { more } else { format!("{more} for {less}") })
    }

    fn fork(&self, attack: &Attack<'_>) -> Option<String> {
        Some(
            match attack
                .forked(0)
                .or_else(|| attack.costly_fork())?
                .map(|kind| self.material.name(kind))
            {
                [one, other] if one == other => format!("a fork of two {one}s"),
                names => format!("a fork of {}", listed(&names, "and")),
            },
        )
    }

    /// With no material changing hands, the lines show little but the change in the evaluation.
    fn decline(&self) -> Claim {
        let side = self.position.side_to_move();
        let was = standing(centipawns(self.best.score));
        let now = standing(-centipawns(self.refutation.score));
        let is_decisive =
            was != now && centipawns(self.refutation.score) >= DECISIVE && self.material.counts();
        let attack = Attack::new(&self.material, &self.after, &self.refutation.line);
        let tactic = is_decisive.then(|| attack.slow_tactic()).flatten();
        let means = means(&attack, &self.refutation.line, tactic.map(|tactic| (tactic, 0)));
        let reply = self.reply().unwrap_or_default() + &means;
        let text = match centipawns(self.best.score) {
            _ if was != now => format!("leaves {side} {now} after {reply}, instead of {was}"),
            1.. => format!("loses part of {side}'s advantage after {reply}"),
            _ => format!("makes things harder for {side} after {reply}"),
        };
        (text, tactic)
    }
}

/// A pawn that takes long to get through is a passed pawn's due, and no tactic.
fn name_of(found: Option<(Tactic, usize)>) -> Option<Tactic> {
    let is_slow =
        |&(tactic, ply): &(Tactic, usize)| tactic == Tactic::Promotion && ply > LATEST_PROMOTION;
    found.filter(|it| !is_slow(it)).map(|(tactic, _)| tactic)
}

/// ` (pin)`, or for a later move of the line ` (fork with Nc7+)`.
fn means(attack: &Attack<'_>, line: &[Move], found: Option<(Tactic, usize)>) -> String {
    match found {
        None => String::new(),
        Some((tactic, 0)) => format!(" ({tactic})"),
        Some((tactic, ply)) => {
            format!(" ({tactic} with {})", san(&attack.positions[ply], line[ply]))
        }
    }
}

fn standing(centipawns: i32) -> &'static str {
    match centipawns {
        DECISIVE.. => "winning",
        100.. => "clearly better",
        40.. => "slightly better",
        -39.. => "level",
        -99.. => "slightly worse",
        -249.. => "clearly worse",
        _ => "losing",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::score::Score::{Centipawns, Mate};
    use crate::rules::notation::parse_san;
    use crate::rules::variant::Variants;

    /// `played` is the move and then its refutation, whose score is for the opponent.
    fn explain(variant: &str, fen: &str, played: (&str, Score), best: (&str, Score)) -> String {
        let position = Variants::default().get(variant).unwrap().position(fen).unwrap();
        let [mut played, best] = [played, best].map(|(text, score)| {
            let mut position = position.clone();
            let play = |text| parse_san(&position, text).inspect(|&mv| _ = position.make(mv));
            let line = text.split(' ').map(play).collect::<Result<_, _>>().unwrap();
            Pv { rank: 1, line, score, depth: 1, nodes: 1 }
        });
        reason(&position, played.line.remove(0), &best, &played).sentence
    }

    #[test]
    fn each_kind_of_fault_gets_its_sentence() {
        let (level, up) = (Centipawns(0), Centipawns(400));
        let mut wrong = Vec::new();
        let fork = "r3k3/7p/8/3N4/8/8/7P/4K3";
        for (fen, played, best, sentence) in [
            (
                "6k1/5ppp/8/8/8/8/8/R3K3 b - -",
                ("Kh8 Ra8#", Mate(1)),
                ("h6", Centipawns(-500)),
                "Kh8 allows mate with Ra8# (back-rank mate).",
            ),
            (
                "7k/8/8/8/8/8/R7/1R2K3 w - -",
                ("Kd1 Kg7", Centipawns(-900)),
                ("Ra7 Kg8 Rb8#", Mate(2)),
                "Kd1 misses mate in 2, starting with Ra7.",
            ),
            (
                "7k/8/5K2/8/8/8/8/6Q1 w - -",
                ("Qg6", level),
                ("Qg7#", Mate(1)),
                "Qg6 draws the game by stalemate.",
            ),
            (
                "4k3/7p/4p3/8/8/2N5/7P/4K3 w - -",
                ("Nd5 exd5 Kd2 Kd7", up),
                ("Kd2 Kd7", up),
                "Nd5 hangs a knight to exd5.",
            ),
            (
                "4k3/7p/4p3/3n4/8/8/7P/3RK3 w - -",
                ("Rxd5 exd5 Kd2 Kd7", up),
                ("Kd2 Kd7", level),
                "Rxd5 loses a rook for a knight after exd5.",
            ),
            (
                &format!("{fork} b - -"),
                ("h6 Nc7+ Kd7 Nxa8 Kc6", up),
                ("Kd7 Kd2", up),
                "h6 allows Nc7+, a fork of king and rook.",
            ),
            (
                &format!("{fork} w - -"),
                ("h3 Kd7", up),
                ("Nc7+ Kd7 Nxa8 Kc6", up),
                "h3 misses Nc7+, a fork of king and rook.",
            ),
            (
                "4k3/7p/8/3n4/8/8/7P/3RK3 w - -",
                ("h3 Nf6", level),
                ("Rxd5 Ke7 Kd2 Ke6", up),
                "h3 misses Rxd5, which wins a knight (hanging piece).",
            ),
            (
                "7k/8/8/p7/8/8/8/4K3 w - -",
                ("Kf2 a4 Ke2 a3 Kd2 a2 Kc2 a1=Q", up),
                ("Kd2 a4 Kc3", level),
                "Kf2 allows a4, and a pawn goes on to become a queen.",
            ),
            (
                "8/7p/8/3k3r/8/8/7P/R3K3 b - -",
                ("h6 Ra5+ Ke4 Rxh5 Kf4 Kd2", up),
                ("Kc4 Kd2", level),
                "h6 loses a rook after Ra5+ (skewer).",
            ),
            (
                "4k3/7p/8/4n3/8/8/5P1P/4R1K1 b - -",
                ("h6 f4 Kd7 fxe5 Ke6 Kf2", up),
                ("Kd7 f4", Centipawns(-100)),
                "h6 loses a knight after f4 (pin).",
            ),
            (
                "3q2k1/p4pp1/8/8/8/3B4/5PPP/3R2K1 b - -",
                ("a6 Bh7+ Kxh7 Rxd8 Kg6 h3", up),
                ("Qe7 h3", level),
                "a6 loses a queen for a bishop after Bh7+ (discovered attack).",
            ),
            (
                "6k1/5ppp/4b3/8/8/8/PPP2PPP/2K5 b - -",
                ("Bxa2 b3 Kf8 Kb2 Ke7 Kxa2 Kd6", up),
                ("Kf8 Kd2", level),
                "Bxa2 loses a bishop for a pawn after b3 (trapped piece with Kb2).",
            ),
            // The fork's square only looks guarded.
            (
                "8/1R3pk1/8/p5N1/5r2/8/7P/7K b - -",
                ("a4 Ne6+ Kf6 Nxf4 a3 Nd3", up),
                ("Rf6 Kg2", level),
                "a4 loses a rook after Ne6+ (pin).",
            ),
            // Another piece is given up for the forked one.
            (
                "1n2k3/7p/8/3P4/1b6/8/7P/3Q3K b - -",
                ("h6 Qa4+ Nc6 dxc6 Bd6 Kg2", up),
                ("Bd6 Kg2", level),
                "h6 allows Qa4+, a fork of king and bishop.",
            ),
            // The line puts off the capture.
            (
                "4k3/7p/8/4n3/8/8/7P/R5K1 b - -",
                ("h6 Re1 h5 Kg2 h4", up),
                ("Kf7 Kg2", level),
                "h6 leaves Black losing after Re1 (pin), instead of level.",
            ),
            // The fork is carried out after a move in between.
            (
                "6k1/pr1r1pp1/N6p/8/2pp1P1b/P6P/1PP3P1/1R1R2K1 b - -",
                ("Bg3 Nc5 Bxf4 Kf1 Be3 Nxd7 Rxd7 c3 Rd6 cxd4 Bxd4 Rd2 Kh7 a4", Centipawns(130)),
                ("Be7 b4", Centipawns(150)),
                "Bg3 allows Nc5, a fork of two rooks.",
            ),
            // A forked piece sells its life.
            (
                "6k1/7p/8/2n1b3/8/2PP4/7P/6K1 b - -",
                ("h6 d4 Bxd4+ cxd4 Ne6 d5 Nf4", level),
                ("Ne6 Kg2", up),
                "h6 allows d4, a fork of knight and bishop.",
            ),
            // The knight that is attacked too is guarded, so this is no fork. The pawn is pinned.
            (
                "r5k1/2pq1pp1/1bn1b1n1/1p1pP1NQ/3P4/2P1B3/1P4PP/1N3RK1 b - -",
                ("Ra1 Qh7+ Kf8 Qxg6 Ke8 h4 Na5", up),
                ("Bf5 h4", level),
                "Ra1 loses a knight after Qh7+ (pin with Qxg6).",
            ),
            (
                "4Qbk1/2p4p/5r2/pp1P4/1Pb5/K2n3P/P3R1B1/1R6 w - -",
                ("Reb2 axb4+ Rxb4 Ra6#", Mate(2)),
                ("Qe3", level),
                "Reb2 allows mate in 2, starting with axb4+ (pin).",
            ),
            (
                "3qk3/p4p2/8/8/2B5/8/P7/3QK3 b - -",
                ("a6 Bxf7+ Kxf7 Qxd8 Ke6 a3", up),
                ("Qxd1+ Kxd1", Centipawns(-300)),
                "a6 loses a queen and a pawn for a bishop after Bxf7+ (removed defender).",
            ),
            // An even trade is not set against the knight, whether it comes before or after.
            (
                "r2qkb1r/pp3ppp/5n2/2ppn3/6b1/1BPP1N2/PP1N1PPP/R1BQ1RK1 b kq -",
                ("Nxd3 Ba4+ Bd7 Qe2+ Be7 Bxd7+ Qxd7 Qxd3 O-O Re1 Bd6 Nf1", up),
                ("Nc6 h3", level),
                "Nxd3 loses a knight for a pawn after Ba4+ (fork with Qe2+).",
            ),
            (
                "4k3/7p/6p1/1b1n4/8/2N5/7P/3RK3 b - -",
                ("h6 Rxd5 Bc6 Rd4 Kf7 Ne4 Bxe4 Rxe4 Kf6 h3", up),
                ("Nf6 h3", level),
                "h6 hangs a knight to Rxd5.",
            ),
            (
                "r1k5/pppp3p/2n3p1/1b3p2/5P2/1PP1r1NP/PK4P1/2RR4 w q -",
                ("Re1 Rxg3 c4 Rxg2+ Kb1 Ba6 Re8+ Nd8 Rce1 b5", Centipawns(900)),
                ("Nf1 Re2+", Centipawns(-400)),
                "Re1 hangs a knight to Rxg3.",
            ),
            // Both moves take the bishop, so that is not the difference.
            (
                "4k3/7p/8/8/8/2N5/4b2P/K3R3 w - -",
                ("Nxe2 Kd7 Kb2 Kd6", Centipawns(-500)),
                ("Rxe2+ Kd7 Kb2 Kd6", Centipawns(800)),
                "Nxe2 loses part of White's advantage after Kd7.",
            ),
            // The line stops before the recapture, and so proves no loss.
            (
                "4k3/7p/2n5/8/8/2P2N2/7P/4K3 w - -",
                ("Nd4 Nxd4", Centipawns(60)),
                ("Kd2 Kd7", level),
                "Nd4 leaves White slightly worse after Nxd4, instead of level.",
            ),
        ] {
            let found = explain("chess", fen, played, best);
            wrong.extend((found != sentence).then_some(found));
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_variant_s_pieces_fork_under_their_own_names() {
        let (played, best) = (("h6 Ac7+ Kf8 Axa8 Kg7", Centipawns(900)), ("Kd7", Centipawns(-500)));
        assert_eq!(
            explain("amazon", "r3k3/7p/8/8/8/8/2A4P/4K3 b - -", played, best),
            "h6 allows Ac7+, a fork of king and rook."
        );
    }

    #[test]
    fn a_win_by_another_rule_is_not_called_mate() {
        let (played, best) = (("Kh7 Kd4", Mate(1)), ("Kg7", Centipawns(0)));
        assert_eq!(
            explain("kingofthehill", "7k/8/8/8/8/2K5/8/8 b - -", played, best),
            "Kh7 allows a win with Kd4#."
        );
    }
}
