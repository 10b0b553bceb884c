//! Accepts connections, within limits.

mod routes;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use slidebox_search::Cancel;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

pub use self::routes::MOST_SEARCHES;
use self::routes::{Client, router};
use crate::protocol::Solver;

const MOST_CONNECTIONS: usize = 64;
/// The time that a request has for its head, and again for its body.
const REQUEST_TIME: Duration = Duration::from_secs(10);
const MOST_HEAD_BYTES: usize = 32 << 10;

/// Serves the page until the process ends.
///
/// # Errors
/// If the system refuses what it needs to begin.
pub fn serve(listener: TcpListener, solver: Solver) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let router = router(solver);
    let connections = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        while let Ok(permit) = Arc::clone(&connections).acquire_owned().await {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let connection = serve_connection(stream, router.clone());
                    tokio::spawn(async move { drop((connection.await, permit)) });
                }
                // Such as running out of descriptors, which passes.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
        Ok(())
    })
}

/// When the connection closes, any search that it began is stopped.
async fn serve_connection(stream: TcpStream, router: Router) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let client = Client { server_address: stream.local_addr()?.ip(), has_gone: Cancel::new() };
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIME)
        .max_buf_size(MOST_HEAD_BYTES)
        .serve_connection(
            TokioIo::new(stream),
            TowerToHyperService::new(router.layer(Extension(client.clone()))),
        )
        .await;
    client.has_gone.cancel();
    connection.map_err(io::Error::other)
}
