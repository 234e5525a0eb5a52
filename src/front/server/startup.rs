//! Starts the server, and accepts its connections.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::time::Duration;

use anyhow::Context as _;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio_io_timeout::TimeoutStream;

use super::routes::router;
use crate::support::crew::STACK_BYTES;
use crate::support::open_files;
use crate::tools::hosting::context::Context;
use crate::tools::hosting::lobby::Lobby;
use crate::tools::hosting::settings::Settings;
use crate::tools::hosting::store::Store;

/// Three missed heartbeats.
const READ_TIMEOUT: Duration = Duration::from_secs(50);
/// How many games can wait for the disk at once. A file system syncs them together.
const DISK_THREADS: usize = 64;

/// A server that holds its port and its data folder, and has yet to answer.
pub(crate) struct Server {
    settings: Settings,
    store: Store,
    tcp: TcpListener,
    address: SocketAddr,
    runtime: Runtime,
}

impl Server {
    pub fn bind(settings: Settings) -> anyhow::Result<Self> {
        open_files::raise_limit();
        let store = Store::open(&settings.data).with_context(|| {
            format!("cannot keep games in {} (--data)", settings.data.display())
        })?;
        let runtime = Builder::new_multi_thread()
            .max_blocking_threads(DISK_THREADS + settings.engine_threads)
            // The engine searches on these threads too.
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()?;
        let (host, port) = (settings.host.trim_matches(['[', ']']), settings.port);
        let tcp = runtime
            .block_on(TcpListener::bind((host, port)))
            .with_context(|| format!("cannot listen on {host} (--host), port {port} (--port)"))?;
        Ok(Self { address: tcp.local_addr()?, settings, store, tcp, runtime })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until Ctrl-C.
    pub fn run(self) -> anyhow::Result<()> {
        let routes = router(Lobby::new(Context::new(self.settings, self.store)));
        let served = self.runtime.block_on(async {
            tokio::select! {
                ended = axum::serve(Listener { tcp: self.tcp, read_timeout: READ_TIMEOUT }, routes) => ended,
                interrupted = tokio::signal::ctrl_c() => interrupted,
            }
        });
        self.runtime.shutdown_background();
        Ok(served?)
    }
}

/// Ends connections that fall silent, such as a phone's that left the network.
struct Listener {
    tcp: TcpListener,
    /// How long a connection may send nothing.
    read_timeout: Duration,
}

impl axum::serve::Listener for Listener {
    type Io = Pin<Box<TimeoutStream<TcpStream>>>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        let (stream, address) = axum::serve::Listener::accept(&mut self.tcp).await;
        // A move must not wait to share a packet.
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_read_timeout(Some(self.read_timeout));
        (Box::pin(stream), address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[tokio::test]
    async fn a_silent_connection_is_closed() {
        let tcp = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = std::net::TcpStream::connect(tcp.local_addr().unwrap()).unwrap();
        client.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let listener = Listener { tcp, read_timeout: Duration::from_millis(20) };
        tokio::spawn(axum::serve(listener, axum::Router::new()).into_future());
        let read = tokio::task::spawn_blocking(move || client.read(&mut [0]));
        assert_eq!(read.await.unwrap().unwrap(), 0);
    }
}
