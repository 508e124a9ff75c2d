//! Resolves Swift imports, assuming that each target has a directory of the same name.

use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::names::{NameSet, take_segments};
use crate::project_cache::ProjectCache;
use crate::{Importer, Provenance, Resolve};

/// Toolchain modules and common Apple frameworks.
static PLATFORM: NameSet = NameSet::new(
    "ARKit AVFoundation AVKit Accelerate Android AppIntents AppKit AudioToolbox AuthenticationServices CFNetwork CarPlay
     CloudKit Cocoa Combine CommonCrypto Compression Contacts CoreAudio CoreBluetooth CoreData CoreFoundation CoreGraphics
     CoreImage CoreLocation CoreML CoreMedia CoreMotion CoreServices CoreText CoreVideo CryptoKit Darwin Dispatch
     Distributed EventKit Foundation FoundationEssentials FoundationNetworking FoundationXML GameKit Glibc HealthKit IOKit
     ImageIO Intents JavaScriptCore LocalAuthentication MapKit MediaPlayer MessageUI Metal MetalKit MobileCoreServices Musl
     NaturalLanguage Network OSLog ObjectiveC Observation PDFKit PackageDescription PackagePlugin PassKit Photos PhotosUI
     QuartzCore QuickLook RealityKit RegexBuilder SafariServices SceneKit Security Speech SpriteKit StoreKit Swift
     SwiftData SwiftUI Synchronization System SystemConfiguration Testing UIKit UniformTypeIdentifiers UserNotifications
     Vision WASILibc WatchKit WebKit WidgetKit WinSDK XCTest _Concurrency os simd ucrt",
);

#[derive(Default)]
pub struct Swift {
    source_roots: ProjectCache<Vec<PathBuf>>,
}

impl Swift {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, file: &Importer) -> impl Resolve + use<'a> {
        let read = |top_level: &Path| {
            disk.expand_patterns(top_level, &[".", "Sources", "Source", "Tests", "Packages", "Packages/*/Sources"])
        };
        let roots = self.source_roots.find_nearest(disk, file.directory, &["Package.swift", ".xcodeproj"], &read);
        move |module: &str| {
            let top_level = take_segments(module, '.', 1);
            let is_target = |root: &Path| {
                [top_level, &format!("{top_level}.xcodeproj")]
                    .iter()
                    .any(|directory| disk.list_directory(root).has_directory(directory))
            };
            if PLATFORM.contains(top_level) {
                Provenance::new_stdlib(top_level)
            } else if roots.iter().any(|directory| is_target(directory)) {
                Provenance::new_local(top_level)
            } else {
                Provenance::new_external(top_level)
            }
        }
    }
}
