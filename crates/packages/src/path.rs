//! Resolves imports of a file path or URL: shell, style sheets and Nix.

use crate::disk::Disk;
use crate::names::{is_explicit_path, split_url, take_segments};
use crate::npm::{Npm, extract_package};
use crate::{Importer, Provenance, Resolve};

pub fn create_resolver<'a>(npm: &'a Npm, disk: &'a Disk, file: &Importer) -> impl Resolve + use<'a> {
    let is_stylesheet = file
        .path
        .extension()
        .is_some_and(|it| ["css", "scss", "sass", "less"].iter().any(|name| it.eq_ignore_ascii_case(name)));
    let (npm, directory) = (npm.create_resolver(disk, file), file.directory.to_owned());
    move |module: &str| {
        if let Some((host, _)) = split_url(module).filter(|(host, _)| !host.is_empty()) {
            return Provenance::new_external(host);
        }
        if let Some(channel) = module.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
            return Provenance::new_external(take_segments(channel, '/', 1));
        }
        if !is_stylesheet || is_explicit_path(module) {
            return Provenance::RELATIVE;
        }
        if module.starts_with("sass:") {
            return Provenance::new_stdlib(module);
        }
        match module.strip_prefix('~').or_else(|| module.strip_prefix("pkg:")).and_then(extract_package) {
            Some(package) => npm.find_declared_package(package).unwrap_or_else(|| Provenance::new_external(package)),
            None if disk.has_file(&directory, module) => Provenance::RELATIVE,
            None => npm.find_declared_package(module).unwrap_or(Provenance::RELATIVE),
        }
    }
}
