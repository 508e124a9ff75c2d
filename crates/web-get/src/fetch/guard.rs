//! Rejects redirects from a public host to a loopback, private or link-local address.
//!
//! `RedirectPolicy::filter_addresses` implements the rule without I/O. `RedirectGuard` applies it inside the DNS
//! resolver, so the checked addresses are the ones used to connect.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ureq::Proxy;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use url::{Host, Url};

use crate::error::{ErrorCode, PageError};

#[derive(Debug, PartialEq)]
pub struct PrivateRedirectError;

impl fmt::Display for PrivateRedirectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a public host redirected to a loopback, private or link-local address")
    }
}

impl std::error::Error for PrivateRedirectError {}

impl From<PrivateRedirectError> for PageError {
    fn from(error: PrivateRedirectError) -> Self {
        ErrorCode::RedirectRefused.with_message(error.to_string())
    }
}

/// The state of one redirect chain.
#[derive(Debug, Default)]
struct RedirectPolicy {
    has_public_hop: bool,
    /// Whether a public host precedes the current URL in the redirect chain.
    requires_public: bool,
}

impl RedirectPolicy {
    fn record_redirect(&mut self) {
        self.requires_public = self.has_public_hop;
    }

    /// Returns the subset of `addresses` that may be connected to. Fails if it is empty.
    fn filter_addresses<A>(
        &mut self,
        mut addresses: Vec<A>,
        is_public: impl Fn(&A) -> bool,
    ) -> Result<Vec<A>, PrivateRedirectError> {
        addresses.retain(|address| is_public(address) || !self.requires_public);
        self.has_public_hop |= addresses.iter().any(is_public);
        if addresses.is_empty() { Err(PrivateRedirectError) } else { Ok(addresses) }
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => is_public_v4(v4),
        IpAddr::V6(v6) => match extract_embedded_v4(v6) {
            Some(v4) => is_public_v4(v4),
            // Only 2000::/3 is global unicast.
            None => v6.segments()[0] & 0xe000 == 0x2000,
        },
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    // In order: this network, multicast and reserved; carrier-grade NAT; protocol assignments; benchmarking.
    let special =
        matches!(address.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
    !(special || address.is_loopback() || address.is_private() || address.is_link_local())
}

/// Returns the IPv4 address embedded in an IPv4-mapped, NAT64 or 6to4 address.
fn extract_embedded_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            Some(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)))
        }
        _ => None,
    }
}

/// Classifies `host` by its literal address or domain suffix, for requests whose DNS resolution the proxy performs.
fn is_public_host(host: &Host<&str>) -> bool {
    match *host {
        Host::Ipv4(address) => is_public(address.into()),
        Host::Ipv6(address) => is_public(address.into()),
        Host::Domain(name) => name
            .trim_end_matches('.')
            .rsplit_once('.')
            .is_some_and(|(_, suffix)| !matches!(suffix, "localhost" | "localdomain" | "local" | "internal")),
    }
}

/// Whether the target host is resolved on this machine: without a proxy, or with `socks4://` or `socks5://`.
fn is_resolved_locally(proxy: Option<&Proxy>) -> bool {
    proxy.is_none_or(Proxy::resolve_target)
}

/// Redirect state shared between a client and the resolvers of its agents.
#[derive(Clone, Debug, Default)]
pub struct RedirectGuard(Arc<Mutex<RedirectPolicy>>);

impl RedirectGuard {
    pub fn reset(&self) {
        *self.lock_state() = RedirectPolicy::default();
    }

    pub fn record_redirect(&self) {
        self.lock_state().record_redirect();
    }

    /// Must be called before each request. A host that is resolved locally is checked later, by its addresses.
    pub fn check_request(&self, url: &Url, proxy: Option<&Proxy>) -> Result<(), PrivateRedirectError> {
        if !is_resolved_locally(proxy) {
            self.lock_state().filter_addresses(Vec::from_iter(url.host()), is_public_host)?;
        }
        Ok(())
    }

    /// Returns the allowed subset of `resolved`, the result of a DNS lookup for `uri`.
    fn filter_lookup(
        &self,
        uri: &Uri,
        proxy: Option<&Proxy>,
        resolved: ResolvedSocketAddrs,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        // The proxy is user-configured and often has a private address.
        if !is_resolved_locally(proxy) || proxy.is_some_and(|proxy| proxy.uri() == uri) {
            return Ok(resolved);
        }
        let allowed = self.lock_state().filter_addresses(resolved.to_vec(), |address| is_public(address.ip()));
        let mut addresses = self.empty();
        for address in allowed.map_err(|error| ureq::Error::Other(Box::new(error)))? {
            addresses.push(address);
        }
        Ok(addresses)
    }

    fn lock_state(&self) -> MutexGuard<'_, RedirectPolicy> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Resolver for RedirectGuard {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        self.filter_lookup(uri, config.proxy(), DefaultResolver::default().resolve(uri, config, timeout)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PUBLIC: &str = "203.0.113.7";

    /// Simulates a redirect chain. Each of `hops` lists a host's addresses; returns the allowed ones of the last hop.
    fn simulate_redirects(hops: &[&[&str]]) -> Result<Vec<String>, PrivateRedirectError> {
        let mut policy = RedirectPolicy::default();
        hops.iter().try_fold(Vec::new(), |_, hop| {
            policy.record_redirect();
            policy.filter_addresses(hop.iter().map(ToString::to_string).collect(), |text| {
                is_public(text.parse().unwrap())
            })
        })
    }

    #[test]
    fn rejects_redirect_from_public_to_private_address() {
        let private_addresses = "127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 \
                      255.255.255.255 ::1 :: fe80::1 fd00::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1::";
        for address in private_addresses.split_whitespace() {
            assert_eq!(simulate_redirects(&[&[PUBLIC], &[address]]), Err(PrivateRedirectError), "{address}");
            assert_eq!(
                simulate_redirects(&[&["10.0.0.1"], &[PUBLIC], &[address]]),
                Err(PrivateRedirectError),
                "{address}"
            );
            assert!(simulate_redirects(&[&[address]]).is_ok(), "{address} is allowed as the initial URL");
            assert!(simulate_redirects(&[&["127.0.0.1"], &[address], &[PUBLIC]]).is_ok(), "{address}");
        }
    }

    #[test]
    fn allows_redirect_between_public_addresses() {
        for address in ["198.51.100.1", "172.32.0.1", "100.128.0.1", "2001:db8::1", "::ffff:203.0.113.9"] {
            assert_eq!(simulate_redirects(&[&[PUBLIC], &[address]]), Ok(vec![address.to_owned()]));
        }
    }

    #[test]
    fn keeps_only_public_addresses_of_mixed_host() {
        assert_eq!(simulate_redirects(&[&[PUBLIC], &["10.0.0.1", PUBLIC]]), Ok(vec![PUBLIC.to_owned()]));
        assert_eq!(simulate_redirects(&[&["10.0.0.1", PUBLIC], &["10.0.0.1"]]), Err(PrivateRedirectError));
    }

    #[test]
    fn checks_locally_resolved_addresses_behind_socks_proxy() {
        for proxy_url in ["socks5://10.0.0.9:1080", "socks4://10.0.0.9:1080"] {
            let (guard, proxy) = (RedirectGuard::default(), Proxy::new(proxy_url).unwrap());
            let is_allowed = |uri: &Uri, address: &str| {
                let mut resolved = guard.empty();
                resolved.push((address.parse::<IpAddr>().unwrap(), 80).into());
                guard.filter_lookup(uri, Some(&proxy), resolved).is_ok()
            };
            let target = Uri::from_static("http://example.com/");
            assert!(is_allowed(&target, PUBLIC));
            guard.record_redirect();
            assert!(!is_allowed(&target, "10.0.0.1"), "{proxy_url}");
            assert!(!is_allowed(&Uri::from_static("http://10.0.0.9:1080/"), "10.0.0.9"), "{proxy_url}");
            assert!(is_allowed(proxy.uri(), "10.0.0.9") && is_allowed(&target, PUBLIC), "{proxy_url}");
        }
    }

    #[test]
    fn checks_host_names_if_proxy_resolves_them() {
        for proxy_url in ["socks5h://10.0.0.9:1080", "http://10.0.0.9:3128"] {
            let (guard, proxy) = (RedirectGuard::default(), Proxy::new(proxy_url).unwrap());
            let check_url = |url| guard.check_request(&Url::parse(url).unwrap(), Some(&proxy));
            assert_eq!(check_url("http://example.com/"), Ok(()));
            guard.record_redirect();
            assert_eq!(check_url("http://localhost/"), Err(PrivateRedirectError), "{proxy_url}");
        }
    }

    #[test]
    fn classifies_proxied_hosts_by_name() {
        let is_allowed = |host| is_public_host(&Url::parse(&format!("http://{host}/")).unwrap().host().unwrap());
        for host in ["localhost", "LOCALHOST.", "app.localhost", "wiki", "db.internal", "2130706433", "0x7f.1", "[::1]"]
        {
            assert!(!is_allowed(host), "{host}");
        }
        assert!(is_allowed("example.com") && is_allowed(PUBLIC));
    }
}
