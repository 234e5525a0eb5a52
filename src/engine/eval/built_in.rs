//! The networks that are built into the program.

use std::sync::{Arc, OnceLock};

use super::features::Extras;
use super::network::Network;
use crate::rules::variant::{AnyPosition, Variants};

/// The blocks in the hidden layer of the network for chess, and what else it has.
pub(super) const BUILT_IN: (usize, Extras) = (256 / super::rows::LANES, Extras::AllAttacks);

#[cfg(custom_network)]
const CHESS: &[u8] = include_bytes!(env!("TABIYA_NETWORK"));
#[cfg(not(custom_network))]
const CHESS: &[u8] = include_bytes!("../../../assets/tabiya.nnue");

const VARIANTS: [(&str, &[u8]); 7] = [
    ("3check", include_bytes!("../../../assets/variants/3check.nnue")),
    ("antichess", include_bytes!("../../../assets/variants/antichess.nnue")),
    ("atomic", include_bytes!("../../../assets/variants/atomic.nnue")),
    ("crazyhouse", include_bytes!("../../../assets/variants/crazyhouse.nnue")),
    ("horde", include_bytes!("../../../assets/variants/horde.nnue")),
    ("kingofthehill", include_bytes!("../../../assets/variants/kingofthehill.nnue")),
    ("racingkings", include_bytes!("../../../assets/variants/racingkings.nnue")),
];

impl Network {
    /// The network for chess.
    pub fn embedded() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        unpacked(&NETWORK, CHESS)
    }

    /// A small network for chess that has only the inputs which variants have too. Much of what it
    /// knows holds in any of them, so starting from it saves many games.
    pub fn starting_point() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        unpacked(&NETWORK, include_bytes!("../../../assets/variants/start.nnue"))
    }

    /// The network for a position's rules, if there is one.
    pub fn built_in_for(position: &AnyPosition) -> Option<Arc<Self>> {
        static NETWORKS: [OnceLock<Arc<Network>>; VARIANTS.len()] =
            [const { OnceLock::new() }; VARIANTS.len()];
        let AnyPosition::Fairy(fairy) = position else { return Some(Self::embedded()) };
        // A user's file may give one of these names to other rules.
        if !Variants::is_built_in(fairy.army()) {
            return None;
        }
        let mut variants = VARIANTS.iter().zip(&NETWORKS);
        let ((_, bytes), network) = variants.find(|((name, _), _)| *name == fairy.army().name())?;
        Some(unpacked(network, bytes))
    }
}

/// Each is unpacked when it is first needed, so that starting is quick.
fn unpacked(network: &OnceLock<Arc<Network>>, bytes: &[u8]) -> Arc<Network> {
    let unpack = || Arc::new(Network::from_bytes(bytes).expect("a built-in network is sound"));
    network.get_or_init(unpack).clone()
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
