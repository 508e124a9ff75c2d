//! HTTP client: downloads a response body within a timeout and a size limit, with redirects and retries.

mod compression;
mod guard;
mod headers;
mod proxy;
mod retry;

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use ureq::config::Config;
use ureq::http::{self, StatusCode, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Body};
use url::Url;

use crate::error::{ErrorCode, PageError};
use guard::RedirectGuard;
use proxy::Proxies;

/// The Fetch standard's limit.
const MAX_REDIRECTS: usize = 20;
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; web-get/", env!("CARGO_PKG_VERSION"), ")");
const ACCEPT: &str = "text/html,application/xhtml+xml,*/*;q=0.8";

pub struct Response {
    /// The final URL, without credentials.
    pub url: Url,
    pub media_type: Option<String>,
    pub charset: Option<String>,
    /// The value of the `Refresh` header.
    pub refresh: Option<String>,
    pub body: Vec<u8>,
}

/// Configuration shared by all clients.
pub struct ClientConfig {
    timeout: Duration,
    max_bytes: u64,
    proxies: Proxies,
    /// Loaded lazily, because reading the system's root certificates takes longer than many requests.
    tls: OnceLock<TlsConfig>,
}

impl ClientConfig {
    pub fn new(timeout: Duration, max_bytes: u64) -> Arc<Self> {
        let proxies = Proxies::new(|name| std::env::var(name).ok());
        Arc::new(Self { timeout, max_bytes, proxies, tls: OnceLock::new() })
    }

    pub fn create_client(self: &Arc<Self>) -> Client {
        Client {
            config: Arc::clone(self),
            guard: RedirectGuard::default(),
            http_agent: OnceLock::new(),
            https_agent: OnceLock::new(),
        }
    }
}

/// The connection pools of one worker thread. Supports one `Session` at a time.
pub struct Client {
    config: Arc<ClientConfig>,
    guard: RedirectGuard,
    http_agent: OnceLock<Agent>,
    https_agent: OnceLock<Agent>,
}

impl Client {
    /// Starts a session for one URL, with a new deadline.
    pub fn start_session(&self) -> Session<'_> {
        self.guard.reset();
        Session { client: self, deadline: Instant::now() + self.config.timeout, redirect_count: 0, last_url: None }
    }

    fn get_agent(&self, needs_tls: bool) -> &Agent {
        let slot = if needs_tls { &self.https_agent } else { &self.http_agent };
        slot.get_or_init(|| {
            let mut config = Config::builder()
                .http_status_as_error(false)
                .max_redirects(0)
                .user_agent(USER_AGENT)
                .accept(ACCEPT)
                .accept_encoding(compression::ACCEPT_ENCODING);
            if needs_tls {
                config = config.tls_config(self.config.tls.get_or_init(load_tls_config).clone());
            }
            Agent::with_parts(config.build(), DefaultConnector::new(), self.guard.clone())
        })
    }
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc")]
fn load_tls_config() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    TlsConfig::builder()
        .root_certs(RootCerts::from(roots.iter().map(|der| Certificate::from_der(der).to_owned())))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}

/// All requests made for one URL. They share a deadline and a redirect count.
pub struct Session<'a> {
    client: &'a Client,
    deadline: Instant,
    redirect_count: usize,
    /// The URL of the latest request, with its credentials.
    last_url: Option<Url>,
}

impl Session<'_> {
    pub fn fetch(&mut self, text: &str) -> Result<Response, PageError> {
        match Url::parse(text) {
            Ok(url) if is_http_url(&url) => self.fetch_url(url),
            Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
                Err(ErrorCode::InvalidUrl.with_message("expected a URL that starts with http:// or https://"))
            }
            Err(error) => Err(ErrorCode::InvalidUrl.with_message(format!("invalid URL: {error}"))),
        }
    }

    /// Requests `target`. It inherits the credentials of the previous request if it has the same origin and none of its own.
    pub fn follow_redirect(&mut self, mut target: Url) -> Result<Response, PageError> {
        self.redirect_count += 1;
        if self.redirect_count > MAX_REDIRECTS {
            return Err(
                ErrorCode::TooManyRedirects.with_message(format!("more than {MAX_REDIRECTS} redirects, likely a loop"))
            );
        }
        if !is_http_url(&target) {
            return Err(ErrorCode::RedirectRefused.with_message(format!("redirected to a {}: URL", target.scheme())));
        }
        if let Some(source) = &self.last_url
            && source.origin() == target.origin()
            && target.username().is_empty()
            && target.password().is_none()
        {
            set_credentials(&mut target, source.username(), source.password());
        }
        self.client.guard.record_redirect();
        self.fetch_url(target)
    }

    fn fetch_url(&mut self, url: Url) -> Result<Response, PageError> {
        self.last_url = Some(url.clone());
        let response = self.request_with_retries(&url)?;
        let status = response.status();
        match response.headers().get(header::LOCATION) {
            Some(location) if matches!(status.as_u16(), 301..=303 | 307 | 308) => {
                let target = headers::resolve_location(&url, location);
                drop(response);
                self.follow_redirect(target.map_err(|error| {
                    ErrorCode::RedirectRefused.with_message(format!("invalid Location header: {error}"))
                })?)
            }
            // The request has no `Range` header, so a 206 response would be a truncated document.
            _ if status.is_success() && status != StatusCode::PARTIAL_CONTENT => self.read_body(url, response),
            _ => Err(ErrorCode::HttpStatus.with_message(format!("HTTP {status}"))),
        }
    }

    /// Requests `url`, retrying on status 429 and 503.
    fn request_with_retries(&self, url: &Url) -> Result<http::Response<Body>, PageError> {
        let mut retry_count = 0;
        loop {
            let response = self.send_request(url)?;
            let status = response.status();
            let retry_after = response.headers().get(header::RETRY_AFTER).and_then(|value| value.to_str().ok());
            let Some(delay) = retry::compute_delay(status, retry_after, retry_count, SystemTime::now()) else {
                return Ok(response);
            };
            if delay >= self.remaining_time() {
                let message = format!("HTTP {status}; the retry delay of {delay:.1?} exceeds --timeout");
                return Err(ErrorCode::HttpStatus.with_message(message));
            }
            drop(response);
            thread::sleep(delay);
            retry_count += 1;
        }
    }

    fn send_request(&self, url: &Url) -> Result<http::Response<Body>, PageError> {
        let proxy = self.client.config.proxies.select_proxy(url)?;
        self.client.guard.check_request(url, proxy)?;
        let proxy_needs_tls = proxy.is_some_and(|proxy| proxy.protocol() == ureq::ProxyProtocol::Https);
        let agent = self.client.get_agent(url.scheme() == "https" || proxy_needs_tls);
        let call = |max_idle_age| {
            let config = agent.get(&url[..url::Position::AfterQuery]).config().proxy(proxy.cloned());
            config.timeout_global(Some(self.remaining_time())).max_idle_age(max_idle_age).build().call()
        };
        match call(agent.config().max_idle_age()) {
            // The server may have closed the pooled connection, so retry once on a new connection.
            Err(ureq::Error::Io(error)) if is_disconnect(&error) => call(Duration::ZERO),
            result => result,
        }
        .map_err(|error| self.convert_error(error))
    }

    fn read_body(&self, mut url: Url, response: http::Response<Body>) -> Result<Response, PageError> {
        let codings = compression::parse_codings(response.headers())?;
        let headers::ContentType { media_type, charset } = headers::parse_content_type(response.headers());
        let refresh = headers::decode_refresh(response.headers());
        let (source, limit) = (response.into_body(), self.client.config.max_bytes);
        if source.content_length().is_some_and(|length| length > limit) {
            return Err(self.convert_error(ureq::Error::BodyExceedsLimit(limit)));
        }
        let mut body = Vec::new();
        let mut reader = source.into_with_config().limit(limit).reader();
        reader.read_to_end(&mut body).map_err(|error| self.convert_error(error.into()))?;
        for coding in codings.into_iter().rev() {
            body = compression::decompress_body(&body, coding, limit)?;
            if body.len() as u64 > limit {
                return Err(self.convert_error(ureq::Error::BodyExceedsLimit(limit)));
            }
        }
        // Links are resolved against this URL and must not inherit credentials.
        set_credentials(&mut url, "", None);
        Ok(Response { url, media_type, charset, refresh, body })
    }

    fn remaining_time(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn convert_error(&self, error: ureq::Error) -> PageError {
        use ureq::Error;
        let ClientConfig { timeout, max_bytes, .. } = *self.client.config;
        match error {
            Error::Timeout(_) => {
                ErrorCode::Timeout.with_message(format!("request timed out after {timeout:?}; see --timeout"))
            }
            Error::BodyExceedsLimit(_) => {
                ErrorCode::TooLarge.with_message(format!("the body is larger than {max_bytes} bytes; see --max-bytes"))
            }
            Error::Other(cause) if cause.is::<guard::PrivateRedirectError>() => guard::PrivateRedirectError.into(),
            Error::Http(_) | Error::BadUri(_) => ErrorCode::InvalidUrl.with_message(error.to_string()),
            Error::Tls(_) | Error::Rustls(_) => ErrorCode::Tls.with_message(error.to_string()),
            Error::Io(cause) if cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()) => {
                let roots = self.client.config.tls.get().map(TlsConfig::root_certs);
                let has_no_roots = matches!(roots, Some(RootCerts::Specific(roots)) if roots.is_empty());
                let help = if has_no_roots {
                    "; no root certificates were found: install some or set SSL_CERT_FILE"
                } else {
                    ""
                };
                ErrorCode::Tls.with_message(format!("{cause}{help}"))
            }
            Error::Io(cause) if is_disconnect(&cause) => {
                ErrorCode::Network.with_message("the connection closed before the response was complete")
            }
            Error::Io(cause) => ErrorCode::Network.with_message(cause.to_string()),
            _ => ErrorCode::Network.with_message(error.to_string()),
        }
    }
}

fn set_credentials(url: &mut Url, username: &str, password: Option<&str>) {
    // Both calls succeed on an http URL.
    let _ = (url.set_username(username), url.set_password(password));
}

fn is_http_url(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

fn is_disconnect(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe)
}
