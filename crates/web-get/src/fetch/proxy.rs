//! Selects the proxy for a URL from environment variables, as curl does. ureq's selection ignores the URL scheme.

use std::net::IpAddr;

use ureq::Proxy;
use url::Url;

use crate::error::{ErrorCode, PageError};

/// A proxy, or the name of the environment variable whose value is invalid.
type Setting = Option<Result<Proxy, &'static str>>;

pub struct Proxies {
    http: Setting,
    https: Setting,
    no_proxy: Vec<String>,
}

impl Proxies {
    pub fn new(get_variable: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name: &str| {
            [name, &name.to_uppercase()]
                .into_iter()
                .find_map(|name| get_variable(name).filter(|value| !value.is_empty()))
        };
        let setting = |name| value(name).map(|value| Proxy::new(&value).map_err(|_| name));
        let no_proxy = value("no_proxy").unwrap_or_default().to_ascii_lowercase();
        Self {
            http: setting("http_proxy").or_else(|| setting("all_proxy")),
            https: setting("https_proxy").or_else(|| setting("all_proxy")),
            no_proxy: no_proxy.split([',', ' ']).filter(|entry| !entry.is_empty()).map(str::to_owned).collect(),
        }
    }

    /// Returns the proxy for `url`. An invalid setting is an error, because a direct connection would bypass the proxy.
    pub fn select_proxy(&self, url: &Url) -> Result<Option<&Proxy>, PageError> {
        let setting = if url.scheme() == "https" { &self.https } else { &self.http };
        match setting {
            _ if self.no_proxy.iter().any(|entry| matches_no_proxy(entry, url)) => Ok(None),
            None => Ok(None),
            Some(Ok(proxy)) => Ok(Some(proxy)),
            Some(Err(name)) => {
                Err(ErrorCode::Network.with_message(format!("environment variable {name} is not a valid proxy URL")))
            }
        }
    }
}

/// Whether a `no_proxy` entry matches the host of `url`: `*`, a domain with its subdomains, an address or a CIDR block.
fn matches_no_proxy(entry: &str, url: &Url) -> bool {
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let entry = entry.strip_suffix(&port).unwrap_or(entry).trim_matches(['[', ']']);
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']', '.']);
    entry == "*"
        || match host.parse() {
            Ok(address) => is_in_cidr_block(entry, address).unwrap_or(false),
            Err(_) => host
                .strip_suffix(entry.trim_matches(['*', '.']))
                .is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.')),
        }
}

fn is_in_cidr_block(block: &str, address: IpAddr) -> Option<bool> {
    let (network, prefix) = block.split_once('/').unwrap_or((block, "128"));
    let shared_bits = match (network.parse().ok()?, address) {
        (IpAddr::V4(network), IpAddr::V4(address)) => (network.to_bits() ^ address.to_bits()).leading_zeros(),
        (IpAddr::V6(network), IpAddr::V6(address)) => (network.to_bits() ^ address.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(network.parse() == Ok(address) || shared_bits >= prefix.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select_proxy_host(variables: &[(&str, &str)], url: &str) -> Option<String> {
        let proxies = Proxies::new(|name| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned()));
        proxies.select_proxy(&Url::parse(url).unwrap()).unwrap().map(|proxy| proxy.host().to_owned())
    }

    #[test]
    fn selects_variable_by_scheme() {
        let variables = [("HTTPS_PROXY", "http://secure:1"), ("all_proxy", "socks5h://any:1"), ("http_proxy", "")];
        assert_eq!(select_proxy_host(&variables, "https://example.com").as_deref(), Some("secure"));
        assert_eq!(select_proxy_host(&variables, "http://example.com").as_deref(), Some("any"));
        assert_eq!(select_proxy_host(&variables[..1], "http://example.com"), None);
    }

    #[test]
    fn matches_no_proxy_domains_addresses_and_cidr_blocks() {
        let variables = [("all_proxy", "proxy:1"), ("NO_PROXY", "Example.com, .corp,10.0.0.0/8,::1,127.0.0.1,dev:81")];
        for host in ["example.com", "a.example.com", "corp", "a.corp", "10.9.8.7", "[::1]", "127.0.0.1:8", "dev:81"] {
            assert_eq!(select_proxy_host(&variables, &format!("http://{host}/")), None, "{host}");
        }
        for host in ["notexample.com", "11.0.0.1", "127.0.0.2", "dev"] {
            assert!(select_proxy_host(&variables, &format!("http://{host}/")).is_some(), "{host}");
        }
    }
}
