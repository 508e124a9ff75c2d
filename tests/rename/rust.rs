use super::{assert_refused, assert_renamed};

#[test]
fn renames_in_use_trees_macros_and_attributes() {
    assert_renamed(
        "app::util::parse read",
        r#"--- Cargo.toml
[package]
name = "app"
--- src/lib.rs
mod util;
pub use util::{«parse», «parse» as other};
macro_rules! all { ($($x:expr),*) => { $( $crate::util::«parse»; )* }; }
struct S { #[serde(default = "util::«parse»")] a: u8 }
fn f<'parse>() { assert_eq!(«parse»(), other(), "{}", "1".parse().unwrap()); }
--- src/util.rs
#[cfg(unix)]
pub fn «parse»() {}
#[cfg(windows)]
pub fn «parse»() {}
"#,
    );
    assert_renamed("MAX LIMIT", "--- lib.rs\nconst «MAX»: u8 = 1;\nfn f() { println!(\"{«MAX»} {{MAX}}\"); }\n");
}

#[test]
fn expands_and_restores_shorthand_fields() {
    assert_renamed(
        "P::x left",
        "--- lib.rs
struct P { «x»: u8 }
fn f(x: u8) -> u8 { let p = P { «x→left: x» }; let P { «ref x→left: ref x» } = p; p.«x» + x }
",
    );
}

#[test]
fn renames_a_trait_method_with_its_implementations() {
    assert_renamed(
        "A::area size",
        "--- lib.rs
trait Shape { fn «area»(&self); }
struct A;
struct B;
impl Shape for A { fn «area»(&self) {} }
impl<T: Shape> Shape for Vec<T> { fn «area»(&self) { T::«area»(&self[0]) } }
impl B { fn area(&self) {} }
fn f(a: &dyn Shape) { a.«area»(); <A as Shape>::«area»(&A); B.area(); }
",
    );
}

#[test]
fn refuses_conflicts_and_external_names() {
    let text = "--- lib.rs
mod file;
#[derive(serde::Serialize)]
struct A { name: u8 }
impl std::fmt::Display for A { fn fmt(&self) {} }
impl A { fn one(&self) {} }
impl A { fn two(&self) {} }
macro_rules! m { ($($a:expr),*) => { $( $a.two(); )* }; }
";
    assert_refused("file x", &["external_name lib.rs:1"], text);
    assert_refused("A::name x", &["external_name lib.rs:3"], text);
    assert_refused("A::fmt x", &["external_name lib.rs:4"], text);
    assert_refused("A::one two", &["name_conflict lib.rs:6"], text);
    assert_refused("A::two x", &["unresolved_uses lib.rs:7"], text);
}

#[test]
fn refuses_to_rename_one_of_several_platform_modules() {
    let text =
        "--- lib.rs\n#[cfg(unix)] mod unix { pub fn «pid»() {} }\n#[cfg(windows)] mod windows { pub fn «pid»() {} }\n";
    assert_refused("unix::pid id", &["unresolved_uses lib.rs:2"], text);
    assert_renamed("unix::pid id --unresolved rename", text);
}

#[test]
fn refuses_a_method_that_a_macro_declares() {
    let text = "--- lib.rs\ntrait T { fn «go»(&self); }\nmacro_rules! m { ($($t:ty),*) => { $(impl T for $t { fn «go»(&self) {} })* } }\n";
    assert_refused("T::go run", &["unresolved_uses lib.rs:2"], text);
    assert_renamed("T::go run --unresolved rename", text);
}
