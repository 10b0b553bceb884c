//! `slidebox serve`

use std::io;
use std::net::{SocketAddr, TcpListener};

use serde::Serialize;
use slidebox_web::{Solver, serve};

use crate::args::ServeArgs;
use crate::input::builtin;
use crate::output::failure::Failure;
use crate::output::status::Status;
use crate::output::{Output, Page, Record};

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
    output.emit(&Listening { url: format!("http://{}/", listener.local_addr()?) })?;
    if !args.host.is_loopback() {
        output.remark("Anyone who can reach that address can run searches on this machine.\n");
    }
    serve(listener, Solver::new(args.memory, args.timeout), builtin::BOARDS).map(|()| Status::Complete)
}
