//! `slidebox serve`

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use serde::Serialize;
use slidebox_web::{Solver, serve};

use crate::args::ServeArgs;
use crate::output::failure::Failure;
use crate::output::status::Status;
use crate::output::{Output, Page, Record};

#[derive(Serialize)]
struct Listening {
    url: String,
    /// The bytes for each search.
    memory: u64,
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
    // "Every address" is not one that a browser can open.
    let host = match args.host {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        host => host,
    };
    let memory = args.memory();
    output.emit(&Listening {
        url: format!("http://{}/", SocketAddr::new(host, listener.local_addr()?.port())),
        memory,
    })?;
    if !args.host.is_loopback() {
        output.remark(
            "Anyone who can reach this machine can open that port at its IP address, and run searches.\n",
        );
    }
    serve(listener, Solver::new(memory, args.timeout)).map(|()| Status::Complete)
}
