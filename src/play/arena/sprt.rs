//! The sequential probability ratio test, which ends a match as soon as the evidence is enough.
//!
//! This is Michel Van den Bergh's generalised test (GSPRT), as fishtest and OpenBench run it. Each
//! hypothesis stands for the likeliest distribution of pair scores that meets it exactly.

use std::array;
use std::str::FromStr;

use super::statistics::{NORMALISED_ELO, Pentanomial};

/// The test's error rates hold for large samples, so it decides nothing on fewer pairs.
const FEWEST_PAIRS: u64 = 100;
const LARGEST_BOUND: f64 = 1000.0;
/// What a pair can score.
const SCORES: Vector = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands for a count of zero, so that no score is impossible.
const UNSEEN: f64 = 0.001;

/// A number for each of the five scores.
type Vector = [f64; 5];

/// What a test's bounds measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EloModel {
    /// The lead in standard deviations, so that a test takes as long at any draw rate.
    #[default]
    Normalised,
    /// The mean score, as ratings do.
    Logistic,
}

/// Which bound a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hypothesis {
    H0,
    H1,
}

/// A test between two differences in Elo, written `ELO0,ELO1[,ALPHA,BETA]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
    pub model: EloModel,
}

impl Sprt {
    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, results: &Pentanomial) -> f64 {
        if results.pairs() == 0 {
            return 0.0;
        }
        let counts = results.0.map(|count| (count as f64).max(UNSEEN));
        let [h0, h1] =
            [self.elo0, self.elo1].map(|elo| self.model.likeliest(normalise(counts), elo));
        dot(counts, array::from_fn(|i| (h1[i] / h0[i]).ln()))
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn thresholds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The hypothesis that these results are enough to accept, if any.
    pub fn decide(&self, results: &Pentanomial) -> Option<Hypothesis> {
        let (lower, upper) = self.thresholds();
        match self.llr(results) {
            _ if results.pairs() < FEWEST_PAIRS => None,
            llr if llr <= lower => Some(Hypothesis::H0),
            llr => (llr >= upper).then_some(Hypothesis::H1),
        }
    }
}

impl EloModel {
    /// The distribution with this Elo under which the `shares` that were seen are likeliest.
    fn likeliest(self, shares: Vector, elo: f64) -> Vector {
        match self {
            Self::Logistic => {
                let mean = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
                constrained(shares, SCORES.map(|score| score - mean))
            }
            // This constraint is not linear, so its tangent is solved until the answer settles.
            Self::Normalised => (0..10).fold([0.2; 5], |guess, _| {
                constrained(shares, tangent(guess, elo / NORMALISED_ELO))
            }),
        }
    }
}

/// The linear form, near `guess`, of the constraint that the mean lies `lead` deviations above ½.
fn tangent(mut guess: Vector, lead: f64) -> Vector {
    loop {
        let mean = dot(guess, SCORES);
        let deviation = dot(guess, SCORES.map(|score| (score - mean).powi(2))).sqrt();
        let spread = |score: f64| deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0;
        let weights = SCORES.map(|score| score - 0.5 - lead * spread(score));
        if weights.iter().any(|weight| weight * lead.signum() > 0.0) {
            return weights;
        }
        // Beyond about 230 Elo no distribution meets it, until the guess leans the same way.
        guess = guess.map(|share| share / 2.0);
        guess[if lead > 0.0 { 4 } else { 0 }] += 0.5;
    }
}

/// The likeliest distribution for `shares` among those that give `weights` a mean of 0.
fn constrained(shares: Vector, weights: Vector) -> Vector {
    let tilted = |multiplier: f64| array::from_fn(|i| shares[i] / (1.0 + multiplier * weights[i]));
    let extreme = |pick: fn(f64, f64) -> f64| -1.0 / weights.into_iter().fold(0.0, pick);
    // Bisection for the Lagrange multiplier. The mean falls as the multiplier grows.
    let (mut low, mut high) = (extreme(f64::max), extreme(f64::min));
    for _ in 0..64 {
        let middle = low.midpoint(high);
        *if dot(tilted(middle), weights) > 0.0 { &mut low } else { &mut high } = middle;
    }
    normalise(tilted(low.midpoint(high)))
}

fn normalise(counts: Vector) -> Vector {
    let total: f64 = counts.iter().sum();
    counts.map(|count| count / total)
}

fn dot(left: Vector, right: Vector) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |word: &str| word.trim().parse().ok().filter(|n: &f64| n.is_finite());
        let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
        let [elo0, elo1, alpha, beta] = match numbers.as_deref() {
            Some(&[elo0, elo1]) => [elo0, elo1, 0.05, 0.05],
            Some(&[elo0, elo1, alpha, beta]) => [elo0, elo1, alpha, beta],
            _ => return Err("write two bounds, as in 0,10, or add error rates: 0,10,0.1,0.1"),
        };
        if elo0 >= elo1 {
            return Err("the first bound must be below the second");
        }
        if elo0 < -LARGEST_BOUND || elo1 > LARGEST_BOUND {
            return Err("the bounds must lie from -1000 to 1000");
        }
        if [alpha, beta].iter().any(|&rate| rate <= 0.0 || rate >= 0.5) {
            return Err("error rates must lie between 0 and 0.5");
        }
        Ok(Self { elo0, elo1, alpha, beta, model: EloModel::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sprt(text: &str) -> Sprt {
        text.parse().unwrap()
    }

    #[test]
    fn the_ratio_is_that_of_fishtest() {
        for (counts, bounds, expected) in [
            ([120, 1100, 2500, 1200, 140], "0,5", "2.4595 2.9308"),
            ([60, 480, 900, 420, 40], "0,5", "-2.8552 -5.3544"),
            ([10, 95, 210, 100, 12], "-5,0", "0.3134 0.6572"),
            ([0, 2, 8, 25, 40], "0,5", "1.2501 1.0715"),
            ([1, 3, 10, 30, 56], "0,10", "3.2421 2.7550"),
            ([0, 0, 0, 0, 50], "0,5", "1.0072 0.7144"),
            ([0, 0, 200, 0, 0], "0,5", "-0.0782 -2.8904"),
        ] {
            let llr = |model| Sprt { model, ..sprt(bounds) }.llr(&Pentanomial(counts));
            let [normalised, logistic] = [EloModel::Normalised, EloModel::Logistic].map(llr);
            assert_eq!(format!("{normalised:.4} {logistic:.4}"), expected);
        }
    }

    #[test]
    fn the_widest_bounds_and_longest_matches_give_a_ratio_of_the_right_sign() {
        for model in [EloModel::Normalised, EloModel::Logistic] {
            for (bound, pairs) in [5, 300, 1000].into_iter().flat_map(|it| [(it, 1), (it, 1 << 31)])
            {
                let llr = |bounds: String, counts| {
                    Sprt { model, ..sprt(&bounds) }.llr(&Pentanomial(counts))
                };
                let sweep = llr(format!("0,{bound}"), [0, 0, 0, 0, pairs]);
                let mirrored = llr(format!("-{bound},0"), [pairs, 0, 0, 0, 0]);
                let even = llr(format!("0,{bound}"), [pairs; 5]);
                assert!(
                    sweep > 0.0 && (sweep + mirrored).abs() < 1e-3 * sweep,
                    "{sweep} {mirrored}"
                );
                assert!(even < 0.0 && even.is_finite(), "{even}");
            }
        }
    }

    #[test]
    fn thresholds_follow_from_the_error_rates() {
        let text = |(lower, upper): (f64, f64)| format!("{lower:.2} {upper:.2}");
        assert_eq!(text(sprt("0,5").thresholds()), "-2.94 2.94");
        assert_eq!(text(sprt("0,5,0.05,0.1").thresholds()), "-2.25 2.89");
    }

    #[test]
    fn a_decision_needs_a_threshold_and_enough_pairs() {
        let decide = |counts| sprt("0,20").decide(&Pentanomial(counts));
        assert_eq!(decide([0, 0, 0, 0, 99]), None);
        assert_eq!(decide([0, 0, 0, 0, 100]), Some(Hypothesis::H1));
        assert_eq!(decide([30, 30, 30, 5, 5]), Some(Hypothesis::H0));
        assert_eq!(decide([20, 20, 20, 20, 20]), None);
    }

    #[test]
    fn senseless_tests_are_refused() {
        for text in
            ["", "5", "5,0", "1,1", "0,inf", "0,1001", "nan,1", "0,5,0.1", "0,5,0,0.1", "0,5,5,5"]
        {
            assert!(text.parse::<Sprt>().is_err(), "{text}");
        }
    }
}
