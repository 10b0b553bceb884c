//! `slidebox serve`: a local page, on the real engine.

mod api;
mod http;
mod searches;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use serde::Serialize;
use slidebox_search::Cancel;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time;

use self::http::Visitor;
use self::searches::Searches;
use crate::args::ServeArgs;
use crate::output::failure::Failure;
use crate::output::status::Status;
use crate::output::{Output, Page, Record};

const MOST_CONNECTIONS: usize = 64;
/// The time that a request has for its head, and again for its body.
const PATIENCE: Duration = Duration::from_secs(10);
const MOST_HEAD_BYTES: usize = 32 << 10;

#[derive(Serialize)]
struct Listening {
    url: String,
}

impl Record for Listening {
    fn text(&self, _: Page) -> String {
        format!("Slidebox is at {} until you press Ctrl-C.\n", self.url)
    }
}

pub fn run(args: &ServeArgs, output: &mut Output) -> io::Result<Status> {
    let address = SocketAddr::new(args.host, args.port);
    let listener = match TcpListener::bind(address) {
        Ok(listener) => listener,
        Err(error) => {
            return output
                .fail(&Failure::new(format!("cannot listen on {address}: {error}; try another --port")));
        }
    };
    listener.set_nonblocking(true)?;
    output.emit(&Listening { url: format!("http://{}/", listener.local_addr()?) })?;
    if !args.host.is_loopback() {
        output.remark("Anyone who can reach that address can run searches on this machine.\n");
    }
    let searches = Arc::new(Searches::new(args));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let connections = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        while let Ok(permit) = Arc::clone(&connections).acquire_owned().await {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let conversation = converse(stream, Arc::clone(&searches));
                    tokio::spawn(async move {
                        conversation.await.ok();
                        drop(permit);
                    });
                }
                // Such as running out of descriptors, which passes.
                Err(_) => time::sleep(Duration::from_millis(100)).await,
            }
        }
        Ok(Status::Complete)
    })
}

/// Serves one connection. When it closes, any search that it began is stopped.
async fn converse(stream: TcpStream, searches: Arc<Searches>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let visitor = Visitor { searches, own_address: stream.local_addr()?.ip(), has_gone: Cancel::new() };
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MOST_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service_fn(|request| visitor.respond(request)))
        .await;
    visitor.has_gone.cancel();
    connection.map_err(io::Error::other)
}
