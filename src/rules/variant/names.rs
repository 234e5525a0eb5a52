//! The names that programs and people give to variants.

/// For each variant of Lichess: its name here, its name in PGN, and other canonical spellings.
const LICHESS: [(&str, &str, &[&str]); 7] = [
    ("3check", "Three-check", &["threecheck", "threecheckchess"]),
    ("kingofthehill", "King of the Hill", &["koth"]),
    ("racingkings", "Racing Kings", &["racing", "race"]),
    ("horde", "Horde", &["hordechess"]),
    ("antichess", "Antichess", &["anti"]),
    ("atomic", "Atomic", &["atom", "atomicchess"]),
    ("crazyhouse", "Crazyhouse", &["zh"]),
];

/// The other built-in variants whose name is not simply their title in lower case.
#[cfg(feature = "serve")]
const TITLES: [(&str, &str); 7] = [
    ("nocheckatomic", "No-check Atomic"),
    ("almost", "Almost Chess"),
    ("amazon", "Amazon Chess"),
    ("chigorin", "Chigorin Chess"),
    ("hoppelpoppel", "Hoppel-Poppel"),
    ("newzealand", "New Zealand Chess"),
    ("berolina", "Berolina Chess"),
];

/// The form in which names are compared.
pub(super) fn canonical(name: &str) -> String {
    let plain = name.replace([' ', '-', '_'], "").to_lowercase();
    match plain.as_str() {
        "standard" | "normal" | "classical" | "fromposition" => "chess".into(),
        "960" | "frc" | "dfrc" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
        | "freestyle" => "chess960".into(),
        _ => plain,
    }
}

/// The name that a canonical one stands for, unless a variant has it as its own.
pub(super) fn synonym(canonical: &str) -> Option<&'static str> {
    LICHESS.iter().find(|(_, _, others)| others.contains(&canonical)).map(|&(name, ..)| name)
}

/// The name for a PGN's Variant tag.
pub(super) fn in_pgn(name: &str) -> &str {
    LICHESS.iter().find(|&&(ours, ..)| ours == name).map_or(name, |&(_, tag, _)| tag)
}

/// The name that people read.
#[cfg(feature = "serve")]
pub(crate) fn title(name: &str) -> String {
    let known = TITLES.iter().find(|&&(ours, _)| ours == name);
    let mut letters = known.map_or(in_pgn(name), |&(_, title)| title).chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
