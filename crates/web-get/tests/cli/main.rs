//! Tests of the real binary against servers that they start on loopback.

mod batch;
mod classifier;
mod extraction;
mod headers;
mod http;
mod markdown;
mod media;
mod parsing;
mod support;
