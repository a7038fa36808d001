//! Which addresses a job may reach. Nothing here touches the network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::scope::is_localhost;
use crate::settings::Domain;
use crate::{Error, Result};

/// It goes with each job, so that a worker follows the server that accepted the job.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    /// Whether other machines can submit jobs.
    pub exposed: bool,
    pub allowed: Vec<Allowed>,
}

/// An entry of the allow-list: a range such as `10.0.0.0/8`, or a host with its subdomains and perhaps a port.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Allowed(Entry);

#[derive(Clone, Debug)]
enum Entry {
    Range(IpNet),
    Host(Domain),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reach {
    Public,
    /// This machine, or its network.
    Private,
    /// Link-local addresses, where clouds hand out credentials, and others that no site has.
    Never,
}

impl Policy {
    /// `host` is what was asked for, and `address` one thing that it resolves to.
    pub fn check(&self, host: &Host, address: SocketAddr) -> Result<()> {
        let (name, port, ip) = (host.to_string(), address.port(), address.ip().to_canonical());
        let is_listed = |Allowed(entry): &Allowed| match entry {
            Entry::Range(range) => range.contains(&ip),
            Entry::Host(domain) => [format!("{name}:{port}"), SocketAddr::new(ip, port).to_string()]
                .iter()
                .any(|place| Url::parse(&format!("http://{place}")).is_ok_and(|url| domain.contains(&url))),
        };
        match reach(ip) {
            Reach::Never => Err(Error::new(
                format!("{name}:{port} is a link-local or reserved address"),
                "No job may reach those. Use another address.",
            )),
            Reach::Private if self.exposed && !self.allowed.iter().any(is_listed) => Err(Error::new(
                format!("{name}:{port} is a loopback or private address, and the server is exposed"),
                format!("If jobs should reach it, start the server with --allow {name}:{port}."),
            )),
            _ => Ok(()),
        }
    }

    /// Refuses early what can be told without a resolver. The gate has the last word.
    pub fn check_url(&self, url: &Url) -> Result<()> {
        let (Some(host), Some(port)) = (url.host(), url.port_or_known_default()) else { return Ok(()) };
        literal(url).map_or(Ok(()), |ip| self.check(&host.to_owned(), (ip, port).into()))
    }
}

fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(ip) => Some(ip.into()),
        Host::Ipv6(ip) => Some(ip.into()),
        Host::Domain(name) => is_localhost(name).then_some(Ipv4Addr::LOCALHOST.into()),
    }
}

fn reach(ip: IpAddr) -> Reach {
    match ip {
        IpAddr::V4(ip) => match ip.octets() {
            // The two single addresses are metadata services of clouds that do not use the link-local one.
            [169, 254, ..] | [100, 100, 100, 200] | [168, 63, 129, 16] | [224..=255, ..] => Reach::Never,
            [0 | 10 | 127, ..] | [172, 16..32, ..] | [192, 168, ..] => Reach::Private,
            [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] => Reach::Private,
            _ => Reach::Public,
        },
        IpAddr::V6(ip) => match ip.segments() {
            _ if ip == Ipv6Addr::LOCALHOST || ip.is_unspecified() => Reach::Private,
            // Ways to write an IPv4 address: mapped, compatible, NAT64 and 6to4.
            [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
            | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
            | [0x2002, high, low, ..] => reach(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into()),
            [0xfe80..0xfec0 | 0xff00..=0xffff, ..] | [0xfd00, 0xec2, ..] => Reach::Never,
            [0x2000..0x4000, ..] => Reach::Public,
            _ => Reach::Private,
        },
    }
}

impl FromStr for Allowed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let range = text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from));
        let entry = range.map(Entry::Range).or_else(|| text.parse().ok().map(Entry::Host));
        entry
            .map(Self)
            .ok_or_else(|| format!("`{text}` is neither a host such as app:3000 nor a range such as 10.0.0.0/8"))
    }
}

impl TryFrom<String> for Allowed {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Allowed> for String {
    fn from(Allowed(entry): Allowed) -> Self {
        match entry {
            Entry::Range(range) => range.to_string(),
            Entry::Host(Domain { host, port: Some(port) }) => format!("{host}:{port}"),
            Entry::Host(Domain { host, port: None }) => host,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy(exposed: bool, allowed: &[&str]) -> Policy {
        let policy = Policy { exposed, allowed: allowed.iter().map(|entry| entry.parse().unwrap()).collect() };
        serde_json::from_value(serde_json::to_value(policy).unwrap()).unwrap()
    }

    fn permits(policy: &Policy, host: &str) -> bool {
        policy.check_url(&format!("http://{host}/").parse().unwrap()).is_ok()
    }

    #[test]
    fn link_local_addresses_are_refused_however_written_and_whatever_is_allowed() {
        let spellings = "169.254.169.254 2852039166 0xa9.0xfe.1.1 [::ffff:169.254.1.1] [64:ff9b::a9fe:101] \
            [2002:a9fe:101::] [fe80::1] [febf::1] [fd00:ec2::254] 100.100.100.200 224.0.0.1 255.255.255.255";
        for host in spellings.split_whitespace() {
            assert!(!permits(&policy(false, &["0.0.0.0/0", "::/0", host]), host), "{host}");
        }
    }

    #[test]
    fn private_addresses_are_refused_only_when_exposed() {
        let private = "localhost app.localhost. 127.1 0.0.0.0 10.1.2.3 172.31.0.1 192.168.0.1 100.64.0.1 [::1] [::] \
            [fd12::1] [::ffff:10.0.0.1] [64:ff9b::7f00:1]";
        for host in private.split_whitespace() {
            assert!(permits(&policy(false, &[]), host) && !permits(&policy(true, &[]), host), "{host}");
        }
        for host in ["172.32.0.1", "100.128.0.1", "203.0.113.9", "[2001:db8::1]", "notlocalhost"] {
            assert!(permits(&policy(true, &[]), host), "{host}");
        }
    }

    #[test]
    fn a_name_is_judged_by_what_it_resolves_to() {
        let policy = policy(true, &["10.1.0.0/16", "staging.test", "192.168.0.5:3000", "::1"]);
        let permits =
            |name: &str, address: &str| policy.check(&Host::Domain(name.into()), address.parse().unwrap()).is_ok();
        assert!(permits("any.test", "10.1.9.9:80") && !permits("any.test", "10.2.0.1:80"));
        assert!(permits("api.staging.test", "10.2.0.1:80") && !permits("mystaging.test", "10.2.0.1:80"));
        assert!(permits("any.test", "192.168.0.5:3000") && !permits("any.test", "192.168.0.5:5432"));
        assert!(permits("any.test", "[::1]:80") && !permits("staging.test", "169.254.0.1:80"));
    }

    #[test]
    fn an_ipv4_address_is_judged_the_same_inside_ipv6() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..20_000 {
            let ip = Ipv4Addr::from(random.u32(..));
            assert_eq!(reach(ip.into()), reach(ip.to_ipv6_mapped().into()), "{ip}");
            assert!(reach(ip.into()) != Reach::Public || !(ip.is_private() || ip.is_loopback() || ip.is_link_local()));
        }
    }
}
