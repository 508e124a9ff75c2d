use super::assert_audit;

fn build_manifest(tables: &str) -> String {
    let lines =
        tables.split(' ').map(|it| if it.starts_with('[') { format!("{it}\n") } else { format!("{it} = '1'\n") });
    format!("[package]\nname = 'app'\nedition = '2021'\n{}", lines.collect::<String>())
}

#[test]
fn finds_crates_in_paths_attributes_and_macros() {
    let manifest =
        build_manifest("[dependencies] a-b attr derive in-macro md-5 quoted comment time [dev-dependencies] doc");
    let code = r#"
        /// ```
        /// doc::f();
        /// ```
        #[attr::main] #[derive(derive::X)]
        struct S<'a> { #[serde(with = "quoted")] a: &'a u8 }
        use std::time;
        // comment::f();
        fn f() -> ::a_b::T { let _ = ('"', '\''); println!("{}", in_macro::f(md5::g(), time::Instant::now())); }"#;
    assert_audit(
        &[("Cargo.toml", &manifest), ("src/lib.rs", code)],
        "a-b used, attr used, comment unused, derive used, doc referenced, in-macro used, md-5 used, quoted used, time unused",
    );
}

#[test]
fn reports_only_certain_crates_as_undeclared() {
    let code = "mod a; mod b; use std::{fmt, io::{self}}; use missing_one::X; table! { users }\n\
        #[macro_export] macro_rules! m { () => { expanded::f() } } pub use m;\n\
        macro_rules! n { () => { rand::f() } }\n\
        fn f() { a::g(); fmt::f(); io::f(); u8::MAX; users::id; Vec::<u8>::new(); log::info!(); app::f(); }";
    assert_audit(
        &[
            ("Cargo.toml", &build_manifest("[dependencies]")),
            ("Cargo.lock", "[[package]]\nname = \"missing-one\"\n"),
            ("src/lib.rs", code),
            ("src/a.rs", "use super::*; fn g() { fmt::f(); b::h(); }"),
            ("src/b.rs", "use std::io::prelude::*; fn h() { from_glob::f(); }"),
            ("tests/ui/fail.rs", "use not_compiled::X;"),
        ],
        "log undeclared, missing-one undeclared, rand undeclared",
    );
}

#[test]
fn reports_development_crates_only_in_unconditional_code() {
    let code = "use wrong::X; #[cfg(test)] mod helpers; #[cfg(test)] use gated::Y;\n\
        #[cfg(all(test, unix))] mod tests { use inline::Z; } #[test] fn t() { function::f(); }";
    assert_audit(
        &[
            (
                "Cargo.toml",
                &build_manifest("[dev-dependencies] wrong gated inline function module [build-dependencies] cc"),
            ),
            ("build.rs", "fn main() { cc::Build::new(); }"),
            ("src/lib.rs", code),
            ("src/helpers.rs", "use module::W;"),
        ],
        "cc used, function used, gated used, inline used, module used, wrong misplaced",
    );
}

#[test]
fn audits_workspace_with_features_and_macros() {
    let member = "[package]\nname = 'a'\n[lib]\npath = '../shared/a.rs'\n[features]\ntls = ['dep:optional']\n[dependencies]\n\
        macros.path = '../macros'\nshared.workspace = true\nexpanded = '1'\nz-sys = '1'\n\
        optional = { version = '1', optional = true }\nkey = { package = 'real', version = '1' }\n";
    assert_audit(
        &[
            (
                "Cargo.toml",
                "[workspace]\nmembers = ['a', 'macros']\n[workspace.dependencies]\nshared = '1'\nspare = '1'\n",
            ),
            ("a/Cargo.toml", member),
            ("shared/a.rs", "macros::m!(shared::X, key::Y);"),
            ("macros/Cargo.toml", "[package]\nname = 'macros'\n"),
            ("macros/src/lib.rs", "#[macro_export] macro_rules! m { () => { ::expanded::f() } }"),
        ],
        "spare unused, a:expanded referenced, a:key used, a:macros used, a:optional referenced, a:shared used,
         a:z-sys referenced",
    );
}
