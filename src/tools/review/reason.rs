//! Says in one sentence why a move is bad. Each claim is read off the best line or the refutation.

use super::judgement::centipawns;
use super::material::{Balance, EVEN, Material, wins_exchange};
use super::pv::Pv;
use crate::formats::score::Score;
use crate::rules::board::{Kind, Move};
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};
use crate::tools::pieces::{blueprint, indefinite, listed};

/// `best` is the PV of `position`, and `refutation` that of the position after `played`.
pub(super) fn reason(position: &AnyPosition, played: Move, best: &Pv, refutation: &Pv) -> String {
    let mut after = position.clone();
    after.make(played);
    let material = Material::new(position);
    let case = Case { position, after, played, best, refutation, material };
    let predicate = case.game_end().or_else(|| case.material()).unwrap_or_else(|| case.decline());
    format!("{} {predicate}.", san(position, played))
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

    fn game_end(&self) -> Option<String> {
        // The search calls every forced win a mate, but a variant may have other ways to win.
        let rules = blueprint(&Variant::of(self.position)).rules;
        let is_mate = !(rules.check_counting || rules.can_end_without_mate());
        let win = if is_mate { "mate" } else { "a win" };
        let mate = |moves, first: String| match moves {
            1 => format!("{win} with {first}"),
            _ => format!("{win} in {moves}, starting with {first}"),
        };
        Some(match (self.best.score, self.refutation.score, self.reply()) {
            (_, Score::Centipawns(0), None) if is_mate && self.after.legal_moves().is_empty() => {
                "draws the game by stalemate".into()
            }
            (_, Score::Centipawns(0), None) => "draws the game at once".into(),
            (_, _, None) => "loses the game at once".into(),
            (_, Score::Mate(moves @ 1..), Some(reply)) => format!("allows {}", mate(moves, reply)),
            (Score::Mate(moves @ 1..), ..) => format!("misses {}", mate(moves, self.best_move())),
            _ => return None,
        })
    }

    /// Names the greater of what the move loses and what the best move would have won.
    fn material(&self) -> Option<String> {
        let actual = self.material.balance(&[&[self.played], &self.refutation.line[..]].concat());
        let possible = self.material.balance(&self.best.line);
        if !self.material.counts() || possible.gain - actual.gain <= EVEN {
            None
        } else if -actual.gain > EVEN && -actual.gain + EVEN >= possible.gain {
            self.loss(&actual)
        } else if possible.gain > EVEN {
            self.missed_gain(&possible)
        } else {
            None
        }
    }

    fn loss(&self, balance: &Balance) -> Option<String> {
        let (line, reply) = (&self.refutation.line, self.reply()?);
        if let Some(targets) = self.fork(&self.after, line, &balance.lost) {
            return Some(format!("allows {reply}, a fork of {targets}"));
        }
        if let Some(&kind) = balance.promoted[1].first() {
            let piece = indefinite(&self.material.name(kind));
            return Some(format!("allows {reply}, and a pawn goes on to become {piece}"));
        }
        let victim = self.after.board().victim(line[0]);
        let hung = victim.filter(|kind| balance.lost.first() == Some(kind));
        match hung.filter(|_| balance.won.is_empty() && wins_exchange(&self.after, line[0])) {
            Some(kind) => Some(format!("hangs {} to {reply}", self.material.names(&[kind]))),
            None => {
                Some(format!("loses {} after {reply}", self.trade(&balance.lost, &balance.won)?))
            }
        }
    }

    fn missed_gain(&self, balance: &Balance) -> Option<String> {
        let best = self.best_move();
        if let Some(targets) = self.fork(self.position, &self.best.line, &balance.won) {
            return Some(format!("misses {best}, a fork of {targets}"));
        }
        if let Some(&kind) = balance.promoted[0].first() {
            let piece = indefinite(&self.material.name(kind));
            return Some(format!("misses {best}, with which a pawn becomes {piece}"));
        }
        Some(format!("misses {best}, which wins {}", self.trade(&balance.won, &balance.lost)?))
    }

    /// `a rook for a knight`.
    fn trade(&self, taken: &[Kind], given: &[Kind]) -> Option<String> {
        let [more, less] = [taken, given].map(|kinds| self.material.names(kinds));
        (!taken.is_empty())
            .then(|| if given.is_empty() { more } else { format!("{more} for {less}") })
    }

    /// The two targets, if the line's first move attacks both and the same piece then takes one of
    /// them, which is among the `gains` of the line.
    fn fork(&self, position: &AnyPosition, line: &[Move], gains: &[Kind]) -> Option<String> {
        let &[attack, _, capture, ..] = line else { return None };
        let mut forked = position.clone();
        forked.make(attack);
        let kind_on = |square| forked.board().piece_at(square).map(|piece| piece.kind());
        let targets = self.material.targets(&forked, attack.to());
        let (attacker, taken) = (kind_on(attack.to())?, kind_on(capture.to())?);
        let worth = |kind| if kind == Kind::KING { i32::MAX } else { self.material.value(kind) };
        // The other target is too dear to lose, or the defence shows that it was threatened.
        let is_threatened = |square, kind| {
            worth(kind).saturating_sub(EVEN) > worth(attacker) || square == line[1].from()
        };
        let others = targets.into_iter().filter(|&square| square != capture.to());
        let others = others.filter_map(|it| kind_on(it).filter(|&kind| is_threatened(it, kind)));
        let other = others.max_by_key(|&kind| worth(kind))?;
        let is_fork = capture.from() == attack.to()
            && line[1].to() != attack.to()
            && targets.contains(capture.to())
            && gains.contains(&taken);
        is_fork.then(|| match [other, taken].map(|kind| self.material.name(kind)) {
            [name, _] if other == taken => format!("two {name}s"),
            names => listed(&names, "and"),
        })
    }

    /// With no tactic in the lines, all that they show is the change in the evaluation.
    fn decline(&self) -> String {
        let side = self.position.side_to_move();
        let was = standing(centipawns(self.best.score));
        let now = standing(-centipawns(self.refutation.score));
        let reply = self.reply().unwrap_or_default();
        match centipawns(self.best.score) {
            _ if was != now => format!("leaves {side} {now} after {reply}, instead of {was}"),
            1.. => format!("loses part of {side}'s advantage after {reply}"),
            _ => format!("makes things harder for {side} after {reply}"),
        }
    }
}

fn standing(centipawns: i32) -> &'static str {
    match centipawns {
        250.. => "winning",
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
        reason(&position, played.line.remove(0), &best, &played)
    }

    #[test]
    fn each_kind_of_fault_gets_its_sentence() {
        let (level, up) = (Centipawns(0), Centipawns(400));
        let fork = "r3k3/7p/8/3N4/8/8/7P/4K3";
        for (fen, played, best, sentence) in [
            (
                "6k1/5ppp/8/8/8/8/8/R3K3 b - -",
                ("Kh8 Ra8#", Mate(1)),
                ("h6", Centipawns(-500)),
                "Kh8 allows mate with Ra8#.",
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
                "h3 misses Rxd5, which wins a knight.",
            ),
            (
                "7k/8/8/p7/8/8/8/4K3 w - -",
                ("Kf2 a4 Ke2 a3 Kd2 a2 Kc2 a1=Q", up),
                ("Kd2 a4 Kc3", level),
                "Kf2 leaves White losing after a4, instead of level.",
            ),
            // The line stops before the recapture, and so proves no loss.
            (
                "4k3/7p/2n5/8/8/2P2N2/7P/4K3 w - -",
                ("Nd4 Nxd4", Centipawns(60)),
                ("Kd2 Kd7", level),
                "Nd4 leaves White slightly worse after Nxd4, instead of level.",
            ),
        ] {
            assert_eq!(explain("chess", fen, played, best), sentence);
        }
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
