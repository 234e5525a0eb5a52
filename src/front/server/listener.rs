//! Accepts connections, and ends those that fall silent, such as a phone's that left the network.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutStream;

pub(super) struct Listener {
    pub tcp: TcpListener,
    /// How long a connection may send nothing.
    pub read_timeout: Duration,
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
