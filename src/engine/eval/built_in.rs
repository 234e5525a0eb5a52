//! The networks that are built into the program.

use std::sync::{Arc, OnceLock};

use super::features::Extras;
use super::network::Network;
use crate::rules::variant::{AnyPosition, Variants};

/// The blocks in the hidden layer of the network for chess, and what else it has.
pub(super) const BUILT_IN: (usize, Extras) = (512 / super::rows::LANES, Extras::Standard);

#[cfg(custom_network)]
const CHESS: &[u8] = include_bytes!(env!("TABIYA_NETWORK"));
#[cfg(not(custom_network))]
const CHESS: &[u8] = include_bytes!("../../../assets/tabiya.nnue");

/// Each variant's name and network. A Web Worker holds none, and fetches one when it needs it.
macro_rules! variants {
    ($($name:literal),*) => {
        [$(($name, match cfg!(web_worker) {
            true => &[],
            false => include_bytes!(concat!("../../../assets/variants/", $name, ".nnue")),
        })),*]
    };
}

const VARIANTS: [(&str, &[u8]); 7] = variants![
    "3check",
    "antichess",
    "atomic",
    "crazyhouse",
    "horde",
    "kingofthehill",
    "racingkings"
];

impl Network {
    /// The network for chess.
    pub fn embedded() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        unpacked(&NETWORK, CHESS)
    }

    /// A small network for chess that has only the inputs which variants have too. Much of what it
    /// knows holds in any of them, so starting from it saves many games.
    #[cfg(feature = "cli")]
    pub fn starting_point() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        unpacked(&NETWORK, include_bytes!("../../../assets/variants/start.nnue"))
    }

    /// The network for a position's rules, if there is one.
    pub fn built_in_for(position: &AnyPosition) -> Option<Arc<Self>> {
        static NETWORKS: [OnceLock<Option<Arc<Network>>>; VARIANTS.len()] =
            [const { OnceLock::new() }; VARIANTS.len()];
        let AnyPosition::Fairy(fairy) = position else { return Some(Self::embedded()) };
        // A user's file may give one of these names to other rules.
        if !Variants::is_built_in(fairy.army()) {
            return None;
        }
        let mut variants = VARIANTS.iter().zip(&NETWORKS);
        let (&(name, bytes), network) =
            variants.find(|((name, _), _)| *name == fairy.army().name())?;
        network.get_or_init(|| of_variant(name, bytes)).clone()
    }
}

/// Each is unpacked when it is first needed, so that starting is quick.
fn unpacked(network: &OnceLock<Arc<Network>>, bytes: &[u8]) -> Arc<Network> {
    network.get_or_init(|| unpack(bytes)).clone()
}

fn unpack(bytes: &[u8]) -> Arc<Network> {
    Arc::new(Network::from_bytes(bytes).expect("a built-in network is sound"))
}

#[cfg(not(web_worker))]
fn of_variant(_: &str, bytes: &[u8]) -> Option<Arc<Network>> {
    Some(unpack(bytes))
}

#[cfg(web_worker)]
fn of_variant(name: &str, _: &[u8]) -> Option<Arc<Network>> {
    crate::support::host::load(&format!("networks/{name}.nnue"), |bytes| {
        let network = Network::from_bytes(bytes).map_err(|error| error.to_string())?;
        match network.features.name() {
            found if found == name => Ok(Arc::new(network)),
            found => Err(format!("it is for {found}")),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::eval::FeatureSet;

    #[test]
    fn each_network_serves_its_own_rules_and_no_others_of_that_name() {
        for (name, _) in VARIANTS {
            let mut variants = Variants::default();
            let variant = variants.get(name).unwrap();
            let network = Network::built_in_for(&variant.start()).unwrap();
            assert_eq!(network.features, FeatureSet::of(&variant));

            variants.load_text(format!("[{name}:chess]\ncastling = false")).unwrap();
            assert!(Network::built_in_for(&variants.get(name).unwrap().start()).is_none());
        }
    }
}
