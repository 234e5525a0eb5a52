//! The sequential probability ratio test, which ends a match as soon as the evidence is enough.

use std::str::FromStr;

use super::statistics::{NORMALISED_ELO, Pentanomial};

/// The ratio is an approximation that overshoots on a few lopsided pairs.
const FEWEST_PAIRS: u64 = 100;

/// Which bound a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hypothesis {
    H0,
    H1,
}

/// A test between two differences in normalised Elo, written `ELO0,ELO1[,ALPHA,BETA]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
}

impl Sprt {
    /// The log-likelihood ratio: the pairs, times the gap between the bounds, times the lead over
    /// their midpoint.
    pub fn llr(&self, results: &Pentanomial) -> f64 {
        let (low, high) = (self.elo0 / NORMALISED_ELO, self.elo1 / NORMALISED_ELO);
        let ratio = |lead: f64| results.pairs() as f64 * (high - low) * (lead - low.midpoint(high));
        results.lead().map_or(0.0, ratio)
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
        if [alpha, beta].iter().any(|&rate| rate <= 0.0 || rate >= 0.5) {
            return Err("error rates must lie between 0 and 0.5");
        }
        Ok(Self { elo0, elo1, alpha, beta })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sprt(text: &str) -> Sprt {
        text.parse().unwrap()
    }

    #[test]
    fn the_ratio_matches_published_tests() {
        // Three tests of Reckless and one of Stockfish: as published, and by this formula.
        let cases = [
            ([13, 318, 728, 408, 29], "0,5", 2.91, "2.920"),
            ([438, 3724, 6748, 3649, 471], "-5,0", 2.90, "2.899"),
            ([412, 1763, 3176, 1796, 461], "0,5", 1.19, "1.194"),
            ([372, 17511, 39320, 17934, 399], "0,2", 2.93, "2.934"),
        ];
        for (counts, bounds, published, computed) in cases {
            let llr = sprt(bounds).llr(&Pentanomial(counts));
            assert!((llr - published).abs() < 0.015, "{llr} against {published}");
            assert_eq!(format!("{llr:.3}"), computed);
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
        assert_eq!(decide([0, 0, 1000, 0, 0]), Some(Hypothesis::H0));
    }

    #[test]
    fn senseless_tests_are_refused() {
        for text in ["", "5", "5,0", "1,1", "0,inf", "nan,1", "0,5,0.1", "0,5,0,0.1", "0,5,5,5"] {
            assert!(text.parse::<Sprt>().is_err(), "{text}");
        }
    }
}
