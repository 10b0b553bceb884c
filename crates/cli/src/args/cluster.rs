//! The flags that spread a search over several machines. Doc comments here are the `--help` text.

use std::fs;
use std::time::Duration;

use clap::Args;
use slidebox_search::Search;

use super::{ADVANCED, units};

#[derive(Args, Default)]
pub struct ClusterFlags {
    /// Share the search among the processes in this file, one host:port a line; the network must be trusted
    #[arg(long, value_name = "FILE", requires = "rank", value_parser = read_hosts)]
    #[arg(help_heading = ADVANCED, hide_short_help = true)]
    hosts: Option<Hosts>,
    /// This process's place in that file, from 0; rank 0 prints the result
    #[arg(long, value_name = "N", requires = "hosts", help_heading = ADVANCED, hide_short_help = true)]
    rank: Option<usize>,
    /// Wait this long for a process to arrive, or for one that falls silent [default: 60s]
    #[arg(long, value_name = "TIME", requires = "hosts", value_parser = units::parse_duration)]
    #[arg(help_heading = ADVANCED, hide_short_help = true)]
    peer_timeout: Option<Duration>,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "the flag is there only to be refused"))]
struct Hosts(Vec<String>);

impl ClusterFlags {
    pub fn is_shared(&self) -> bool {
        self.hosts.is_some()
    }

    /// Whether another process prints the result.
    pub fn is_follower(&self) -> bool {
        self.rank.is_some_and(|rank| rank > 0)
    }

    pub fn apply<'a>(&self, search: Search<'a>) -> Search<'a> {
        match (&self.hosts, self.rank) {
            #[cfg(feature = "cluster")]
            (Some(Hosts(hosts)), Some(rank)) => {
                use slidebox_search::Cluster;
                search
                    .cluster(self.peer_timeout.into_iter().fold(Cluster::new(hosts, rank), Cluster::timeout))
            }
            _ => search,
        }
    }
}

fn read_hosts(path: &str) -> Result<Hosts, String> {
    if !cfg!(feature = "cluster") {
        return Err("this build cannot share a search; install it with `--features cluster`".to_owned());
    }
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?.replace("\r\n", "\n");
    let mut hosts = Vec::new();
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let entries = lines.map(|line| line.split('#').next().unwrap_or(line).trim());
    for (line, number) in entries.zip(1..).filter(|(line, _)| !line.is_empty()) {
        let is_port = |port: &str| port.parse::<u16>().is_ok_and(|port| port > 0);
        let is_host = |host: &str| !host.is_empty() && host.chars().all(|letter| letter.is_ascii_graphic());
        if !line.rsplit_once(':').is_some_and(|(host, port)| is_host(host) && is_port(port)) {
            return Err(format!("line {number} is not a host and a port, as in node1:7600"));
        }
        if hosts.iter().any(|host| host == line) {
            return Err(format!("line {number} repeats {line}; each process needs a port of its own"));
        }
        hosts.push(line.to_owned());
    }
    if hosts.is_empty() { Err("it lists no hosts".to_owned()) } else { Ok(Hosts(hosts)) }
}
