//! `scripts/Makefile`, on a project that only prints how it was built.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

const FILES: [(&str, &str); 6] = [
    ("scripts/Makefile", include_str!("../scripts/Makefile")),
    ("scripts/my nets/a  b.nnue", "weights"),
    (
        "Cargo.toml",
        "[package]\nname = 'tabiya'\nversion = '0.0.0'\n[features]\ncli = []\nsyzygy = []",
    ),
    ("Cargo.lock", "version = 4\n[[package]]\nname = 'tabiya'\nversion = '0.0.0'"),
    (".cargo/config.toml", "[target.'cfg(unix)']\nrustflags = ['--cfg', 'configured']"),
    (
        "src/main.rs",
        r#"fn main() {
            let network = include_str!(env!("TABIYA_NETWORK"));
            print!("{network} {} {}", cfg!(custom_network), cfg!(configured));
        }"#,
    ),
];

#[test]
fn a_network_with_spaces_in_its_path_is_built_in_and_other_flags_are_kept() {
    let root = tempfile::Builder::new().prefix("open bench").tempdir().unwrap();
    for (name, text) in FILES {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let scripts = root.path().join("scripts");
    for flags in [None, Some("--cfg configured")] {
        let mut make = Command::new("make");
        make.current_dir(&scripts).args(["EXE=built", "EVALFILE=my nets/a  b.nnue"]);
        make.env_remove("RUSTFLAGS").envs(flags.map(|flags| ("RUSTFLAGS", flags)));
        let made = make.output().expect("make is installed");
        assert!(made.status.success(), "{made:?}");
        let said = Command::new(scripts.join("built")).output().unwrap().stdout;
        assert_eq!(String::from_utf8(said).unwrap(), "weights true true");
    }
}
