//! The networks that are built into the program.

use std::sync::{Arc, OnceLock};

use super::network::Network;
use crate::rules::variant::AnyPosition;

#[cfg(custom_network)]
const CHESS: &[u8] = include_bytes!(env!("TABIYA_NETWORK"));
#[cfg(not(custom_network))]
const CHESS: &[u8] = include_bytes!("../../../assets/tabiya.nnue");

const VARIANTS: [(&str, &[u8]); 0] = [];

impl Network {
    /// The network for chess.
    pub fn embedded() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        unpacked(&NETWORK, CHESS)
    }

    /// The network for a position's rules, if there is one.
    pub fn built_in_for(position: &AnyPosition) -> Option<Arc<Self>> {
        static NETWORKS: [OnceLock<Arc<Network>>; VARIANTS.len()] =
            [const { OnceLock::new() }; VARIANTS.len()];
        let AnyPosition::Fairy(fairy) = position else { return Some(Self::embedded()) };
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
