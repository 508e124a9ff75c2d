//! Classifies a JavaScript module specifier by its syntax alone. No I/O.

use crate::names::{NameSet, is_explicit_path, split_url, take_segments};
use crate::{Origin, Provenance};

/// The modules that Node loads without the `node:` prefix.
static BUILTINS: NameSet = NameSet::new(
    "_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _stream_duplex
     _stream_passthrough _stream_readable _stream_transform _stream_wrap _stream_writable _tls_common _tls_wrap assert
     assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
     dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path
     path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream
     stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url
     util util/types v8 vm wasi worker_threads zlib",
);

/// The schemes of modules that a runtime other than Node provides.
static RUNTIME_SCHEMES: NameSet =
    NameSet::new("bun cloudflare cloudflare-internal ext fastly llrt qjs tjs wasi workerd");
const LOCAL_PROTOCOLS: [&str; 4] = ["workspace:", "file:", "link:", "portal:"];

pub enum Specifier<'a> {
    Resolved(Provenance),
    /// A bare specifier, whose resolution depends on the project.
    Bare(&'a str),
}

impl Specifier<'_> {
    pub fn from_module(module: &str) -> Specifier<'_> {
        if module.starts_with("./") || module.starts_with("../") {
            return Specifier::Resolved(Provenance::RELATIVE);
        }
        // Strip the bundler syntax in `loader!module?options`.
        let module = take_segments(module.rsplit('!').next().unwrap_or(module), '?', 1);
        Specifier::Resolved(match (module.split_once(':'), split_url(module)) {
            (Some(("file", _)), _) => Provenance::RELATIVE,
            (_, Some((host, path))) => Provenance::new_external(extract_cdn_package(host, path).unwrap_or(host)),
            _ if is_explicit_path(module) => Provenance::RELATIVE,
            (Some(("node", name)), _) => Provenance::new_stdlib(take_segments(name, '/', 1)),
            (Some((scheme, _)), _) if RUNTIME_SCHEMES.contains(scheme) => Provenance::new_stdlib(module),
            (Some(("npm" | "jsr", name)), _) => Provenance::new_external(extract_versioned_package(name).unwrap_or("")),
            (Some((drive, _)), _) if drive.len() == 1 => Provenance::RELATIVE,
            (Some(("data" | "virtual", _)), _) => Provenance::from_origin(Origin::Local),
            _ => return Specifier::Bare(module),
        })
    }
}

/// Returns `astro` for `astro:content`.
pub fn extract_scheme(module: &str) -> Option<&str> {
    module.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'))
}

/// Returns whether `range`, the value of a dependency in a manifest, refers to a directory.
pub fn is_local_dependency(range: &str) -> bool {
    let is_path = !range.is_empty() && is_explicit_path(range);
    let is_archive = range.ends_with(".tgz") || range.ends_with(".tar.gz");
    !is_archive && (is_path || LOCAL_PROTOCOLS.iter().any(|protocol| range.starts_with(protocol)))
}

pub fn find_builtin(module: &str) -> Option<&str> {
    BUILTINS.contains(module).then(|| take_segments(module, '/', 1))
}

/// Returns the package name in `module`, or `None` for a name that can only be an alias because no registry allows it,
/// such as `@/a`, `~/a` or `$lib`.
pub fn extract_package(module: &str) -> Option<&str> {
    let is_name = |name: &str| name.starts_with(|c: char| c.is_ascii_alphanumeric());
    match module.strip_prefix('@') {
        Some(scoped) => (is_name(scoped) && scoped.contains('/')).then(|| take_segments(module, '/', 2)),
        None => is_name(module).then(|| take_segments(module, '/', 1)),
    }
}

/// Returns the package name without its version: `@scope/x` for `@scope/x@1.2/y`.
pub fn extract_versioned_package(module: &str) -> Option<&str> {
    let package = extract_package(module.trim_start_matches('/'))?;
    Some(take_segments(package, '@', if package.starts_with('@') { 2 } else { 1 }))
}

fn extract_cdn_package<'a>(host: &str, path: &'a str) -> Option<&'a str> {
    extract_versioned_package(match host {
        "esm.sh" | "esm.run" | "unpkg.com" | "cdn.skypack.dev" | "jsr.io" => path,
        "cdn.jsdelivr.net" => path.strip_prefix("npm/")?,
        "deno.land" => path.strip_prefix("x/").unwrap_or(path),
        _ => return None,
    })
}

/// Looks up `module` in `map`: the exact key, or else the matching `*` pattern with the longest prefix. Returns the
/// value and the text matched by `*`.
pub fn find_best_match<'a>(map: &'a serde_json::Value, module: &'a str) -> Option<(&'a serde_json::Value, &'a str)> {
    let wildcard_matches = crate::manifests::iter_entries(map).filter_map(|(key, value)| {
        let (prefix, suffix) = key.split_once('*')?;
        Some((prefix.len(), value, module.strip_prefix(prefix)?.strip_suffix(suffix)?))
    });
    map.get(module).map(|entry| (entry, "")).or_else(|| {
        wildcard_matches.max_by_key(|entry| entry.0).map(|(_, value, wildcard_text)| (value, wildcard_text))
    })
}
