//! Betza notation: lower-case prefixes, an atom in upper case, and perhaps a range.

use std::iter::Peekable;

use super::leg::{Gait, Leg, Purpose, Step, UNLIMITED, all_ways};

/// No piece needs more characters, and the limit bounds the work that a file can cause.
const LENGTH_LIMIT: usize = 100;

/// Why Betza notation was refused.
///
/// ```
/// use tabiya::fairy::Movement;
///
/// let error = Movement::betza("WzB").unwrap_err();
/// assert_eq!(error.offset(), 1);
/// assert_eq!(error.to_string(), "the prefix 'z' (crooked moves) is not supported");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct BetzaError {
    offset: usize,
    reason: String,
}

impl BetzaError {
    /// How many characters come before the fault.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

fn fault<T>(offset: usize, reason: impl Into<String>) -> Result<T, BetzaError> {
    Err(BetzaError { offset, reason: reason.into() })
}

/// A character and its offset.
type Symbol = (usize, char);

pub(super) fn parse(text: &str) -> Result<Vec<Leg>, BetzaError> {
    if text.chars().nth(LENGTH_LIMIT).is_some() {
        return fault(LENGTH_LIMIT, format!("a movement has at most {LENGTH_LIMIT} characters"));
    }
    let mut symbols = text.chars().enumerate().filter(|(_, c)| !c.is_whitespace()).peekable();
    let mut legs = Vec::new();
    while let Some(&(start, _)) = symbols.peek() {
        let prefixes = Prefixes::read(&mut symbols)?;
        let Some(letter) = symbols.next() else {
            return fault(start, "no atom, such as W, F or N, follows these prefixes");
        };
        let mut atom = Atom::named(letter)?;
        atom.read_range(&mut symbols);
        legs.extend(prefixes.apply(&atom).or_else(|reason| fault(start, reason))?);
    }
    Ok(legs)
}

struct Atom {
    letter: char,
    leaps: &'static [Step],
    range: u8,
}

impl Atom {
    fn named((offset, letter): Symbol) -> Result<Self, BetzaError> {
        let leaps: &[Step] = match letter {
            'W' | 'R' => &[(1, 0)],
            'F' | 'B' => &[(1, 1)],
            'K' | 'Q' => &[(1, 0), (1, 1)],
            'D' => &[(2, 0)],
            'N' => &[(2, 1)],
            'A' => &[(2, 2)],
            'H' => &[(3, 0)],
            'C' | 'L' => &[(3, 1)],
            'Z' | 'J' => &[(3, 2)],
            'G' => &[(3, 3)],
            _ => {
                let (letter, atoms) = (letter.escape_debug(), "W F D N A H C L Z J G K R B Q");
                return fault(offset, format!("'{letter}' is not one of the atoms {atoms}"));
            }
        };
        Ok(Self { letter, leaps, range: if "RBQ".contains(letter) { UNLIMITED } else { 1 } })
    }

    /// A doubled atom rides, and a number limits the ride; 0 is no limit.
    fn read_range(&mut self, symbols: &mut Peekable<impl Iterator<Item = Symbol>>) {
        if symbols.next_if(|&(_, next)| next == self.letter).is_some() {
            self.range = UNLIMITED;
        }
        let digits = std::iter::from_fn(|| symbols.next_if(|(_, next)| next.is_ascii_digit()));
        let digits = digits.map(|(_, digit)| digit as u8 - b'0');
        if let Some(number) = digits.reduce(|tens, digit| tens.min(UNLIMITED) * 10 + digit) {
            self.range = if number == 0 { UNLIMITED } else { number.min(UNLIMITED) };
        }
    }
}

#[derive(Default)]
struct Prefixes {
    flags: String,
    gait: Option<Gait>,
    /// A single letter counts as that letter twice.
    directions: Vec<[char; 2]>,
}

impl Prefixes {
    fn read(symbols: &mut Peekable<impl Iterator<Item = Symbol>>) -> Result<Self, BetzaError> {
        let mut prefixes = Self::default();
        while let Some((offset, letter)) = symbols.next_if(|(_, next)| next.is_ascii_lowercase()) {
            match letter {
                'm' | 'c' | 'i' | 'e' => prefixes.flags.push(letter),
                'n' => prefixes.set_gait(offset, Gait::Lame)?,
                'p' => prefixes.set_gait(offset, Gait::Cannon)?,
                'g' => prefixes.set_gait(offset, Gait::Grasshopper)?,
                'f' | 'b' | 'v' | 'l' | 'r' | 's' | 'h' => {
                    let second = symbols.next_if(|&(_, next)| form_a_pair(letter, next));
                    prefixes.directions.push([letter, second.map_or(letter, |(_, next)| next)]);
                }
                _ => return fault(offset, unsupported(letter)),
            }
        }
        Ok(prefixes)
    }

    fn set_gait(&mut self, offset: usize, gait: Gait) -> Result<(), BetzaError> {
        match self.gait.replace(gait) {
            None => Ok(()),
            Some(_) => fault(offset, "an atom takes only one of the prefixes 'n', 'p' and 'g'"),
        }
    }

    fn apply(&self, atom: &Atom) -> Result<Vec<Leg>, String> {
        let (moves, captures) = (self.flags.contains('m'), self.flags.contains('c'));
        let purpose = if moves || captures { Purpose { moves, captures } } else { Purpose::BOTH };
        let (gait, initial) = (self.gait.unwrap_or(Gait::Plain), self.flags.contains('i'));
        if matches!(gait, Gait::Cannon | Gait::Grasshopper) && atom.range == 1 {
            return Err("a hopper needs a rider, as in pR or gNN, with a range above 1".into());
        }
        if self.flags.contains('e') && purpose != Purpose::CAPTURE {
            return Err("the prefix 'e' is supported only on a capture, as in fceF".into());
        }
        let en_passant = self.flags.contains('e');
        let leg = |step| Leg { step, range: atom.range, gait, purpose, initial, en_passant };
        Ok(self.steps(atom)?.into_iter().map(leg).collect())
    }

    fn steps(&self, atom: &Atom) -> Result<Vec<Step>, String> {
        let mut steps: Vec<_> = atom.leaps.iter().flat_map(|&(a, b)| all_ways(a, b)).collect();
        let is_straight = matches!(atom.leaps, [(_, 0)]);
        let selects = |[first, second]: [char; 2], step| match is_straight && first != 'h' {
            // A straight atom has nothing between two directions, so `fsW` means `fWsW`.
            true => points(first, step) || points(second, step),
            false => pair_selects(first, second, step),
        };
        for &pair @ [first, second] in &self.directions {
            if !steps.iter().any(|&step| selects(pair, step)) {
                let name: String =
                    [first].into_iter().chain(Some(second).filter(|&c| c != first)).collect();
                return Err(format!("'{name}' names no direction of {}", atom.letter));
            }
        }
        if !self.directions.is_empty() {
            steps.retain(|&step| self.directions.iter().any(|&pair| selects(pair, step)));
        }
        Ok(steps)
    }
}

fn form_a_pair(first: char, second: char) -> bool {
    let crosses = |one, other| "fbvh".contains(one) && "lrsh".contains(other);
    first == second || crosses(first, second) || crosses(second, first)
}

/// Whether a step goes at all in a direction.
fn points(direction: char, (right, forward): Step) -> bool {
    match direction {
        'f' => forward > 0,
        'b' => forward < 0,
        'v' => forward != 0,
        'r' => right > 0,
        'l' => right < 0,
        's' => right != 0,
        _ => false,
    }
}

/// The second letter of a pair is where the step mainly goes, and the first is where it leans.
fn pair_selects(first: char, second: char, step @ (right, forward): Step) -> bool {
    let leans = |direction| match direction {
        'f' | 'b' | 'v' => forward == 0 || points(direction, step),
        _ => right == 0 || points(direction, step),
    };
    // Positive if the leap turns right after its long part, and 0 if it does not turn.
    let turn = right * forward * (forward.abs() - right.abs());
    match (first, second) {
        ('h', 'r') => turn > 0,
        ('h', 'l') => turn < 0,
        ('h', _) => false,
        (_, 'h') => leans(first),
        (_, 'f' | 'b' | 'v') => {
            forward.abs() >= right.abs() && points(second, step) && leans(first)
        }
        _ => right.abs() >= forward.abs() && points(second, step) && leans(first),
    }
}

fn unsupported(letter: char) -> String {
    let meaning = match letter {
        'a' => " (moves in several legs)",
        'd' => " (captures of one's own pieces)",
        'j' => " (leaps that must jump)",
        'k' => " (captures of the king alone)",
        'o' => " (moves around the edge)",
        'q' => " (circular moves)",
        'z' => " (crooked moves)",
        _ => "",
    };
    format!("the prefix '{letter}'{meaning} is not supported")
}
