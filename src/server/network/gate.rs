//! A SOCKS5 proxy on loopback that all of a job's traffic goes through.
//!
//! It resolves each name itself and connects to the very address that it checked. So the policy holds alike for
//! redirects, subresources, workers and WebSockets, and for a name whose address changes between two looks.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::select_ok;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;
use url::{Host, Url};

use super::policy::Policy;
use crate::scope::is_localhost;
use crate::settings::Domain;
use crate::{Error, Result};

const VERSION: u8 = 5;
const CONNECT: u8 = 1;
const MOST_REFUSALS: usize = 20;
/// How long one address has to itself before the next is tried as well.
const HEAD_START: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
enum Reply {
    Connected = 0,
    NotAllowed = 2,
    Unreachable = 4,
    Refused = 5,
}

/// Open until it is dropped.
pub struct Gate {
    pub address: SocketAddr,
    keeper: Arc<Keeper>,
    _task: AbortOnDropHandle<()>,
}

struct Keeper {
    policy: Policy,
    fence: Option<Vec<Domain>>,
    refusals: Mutex<Vec<Error>>,
}

impl Gate {
    /// With a `fence`, no other host is reached, or even looked up.
    pub async fn open(policy: Policy, fence: Option<Vec<Domain>>) -> Result<Self> {
        let failed =
            |error| Error::new(format!("cannot listen on loopback: {error}"), "Check the limit on open files.");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let keeper = Arc::new(Keeper { policy, fence, refusals: Mutex::default() });
        let task = tokio::spawn(keeper.clone().attend(listener));
        Ok(Self { address, keeper, _task: AbortOnDropHandle::new(task) })
    }

    /// The first few places that were refused, and why.
    pub fn refusals(&self) -> Vec<Error> {
        self.keeper.refusals.lock().unwrap().clone()
    }
}

impl Keeper {
    async fn attend(self: Arc<Self>, mut listener: TcpListener) {
        let mut connections = JoinSet::new();
        loop {
            // Unlike tokio's, this `accept` waits out a shortage of file descriptors.
            let (client, _) = axum::serve::Listener::accept(&mut listener).await;
            connections.spawn(self.clone().relay(client));
            while connections.try_join_next().is_some() {}
        }
    }

    async fn relay(self: Arc<Self>, mut client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        let (host, port) = read_request(&mut client).await?;
        let site = self.connect(&host, port).await;
        let reply = site.as_ref().map_or_else(|reply| *reply, |_| Reply::Connected);
        client.write_all(&[VERSION, reply as u8, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
        let Ok(mut site) = site else { return Ok(()) };
        site.set_nodelay(true)?;
        copy_bidirectional(&mut client, &mut site).await.map(drop)
    }

    async fn connect(&self, host: &Host, port: u16) -> Result<TcpStream, Reply> {
        let place = Url::parse(&format!("http://{host}:{port}")).map_err(|_| Reply::Unreachable)?;
        if self.fence.as_ref().is_some_and(|fence| !fence.iter().any(|domain| domain.contains(&place))) {
            return Err(Reply::NotAllowed);
        }
        let addresses: Vec<SocketAddr> = match host {
            Host::Domain(name) if is_localhost(name) => {
                vec![(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()]
            }
            _ => lookup_host(format!("{host}:{port}")).await.map_err(|_| Reply::Unreachable)?.collect(),
        };
        let permitted: Vec<_> = addresses.iter().filter(|address| self.policy.check(host, **address).is_ok()).collect();
        if permitted.is_empty() {
            self.note(addresses.iter().find_map(|address| self.policy.check(host, *address).err()));
            return Err(Reply::NotAllowed);
        }
        let attempt = |(address, turn): (&SocketAddr, u32)| {
            let address = *address;
            Box::pin(async move {
                if turn > 0 {
                    tokio::time::sleep(HEAD_START * turn).await;
                }
                TcpStream::connect(address).await
            })
        };
        match select_ok(permitted.into_iter().zip(0..).map(attempt)).await {
            Ok((site, _)) => Ok(site),
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => Err(Reply::Refused),
            Err(_) => Err(Reply::Unreachable),
        }
    }

    fn note(&self, refusal: Option<Error>) {
        let mut refusals = self.refusals.lock().unwrap();
        let is_news =
            |new: &Error| refusals.len() < MOST_REFUSALS && refusals.iter().all(|known| known.cause != new.cause);
        let news = refusal.filter(is_news);
        refusals.extend(news);
    }
}

/// The greeting and the request of RFC 1928.
async fn read_request(client: &mut TcpStream) -> io::Result<(Host, u16)> {
    let invalid = || io::Error::from(ErrorKind::InvalidData);
    if client.read_u8().await? != VERSION {
        return Err(invalid());
    }
    let _methods = read_counted(client).await?;
    client.write_all(&[VERSION, 0]).await?;
    let host = match client.read_u32().await?.to_be_bytes() {
        [VERSION, CONNECT, _, 1] => Host::Ipv4(client.read_u32().await?.into()),
        [VERSION, CONNECT, _, 4] => Host::Ipv6(client.read_u128().await?.into()),
        [VERSION, CONNECT, _, 3] => {
            let name = String::from_utf8(read_counted(client).await?).map_err(|_| invalid())?;
            name.parse().map(Host::Ipv6).or_else(|_| Host::parse(&name)).map_err(|_| invalid())?
        }
        _ => return Err(invalid()),
    };
    Ok((host, client.read_u16().await?))
}

async fn read_counted(client: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}
