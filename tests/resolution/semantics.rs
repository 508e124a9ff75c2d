//! Rules of single languages, each with the symbol that the language's compiler gives.

use crate::support::TempTree;

/// Asserts the symbol of the last call named `callee`.
#[track_caller]
fn assert_symbol(files: &[(&str, &str)], callee: &str, expected: &str) {
    let tree = TempTree::new(files);
    let run = tree.run(&[&format!("call(callee={callee:?})"), "--fields", "symbol"]);
    assert_eq!(run.extract_field("capture.symbol").last().map(String::as_str), Some(expected), "{files:?}");
}

#[test]
fn resolves_ecma_modules_and_overloads() {
    let library = (
        "a.ts",
        "export function go() {}\nexport namespace N { export function f() {} }\n\
         class A { save() {} }\nclass B { save() {} }\n\
         export function make(x: string): A;\nexport function make(x: number): B;\nexport function make(x: any): any {}\n",
    );
    for (code, callee, expected) in [
        ("async function f() { const { go } = await import('./a'); go() }", "go", "a.ts#go"),
        ("import { N } from './a'; import g = N.f; g()", "g", "a.ts#N.f"),
        ("import { make } from './a'; make(1).save()", "save", "a.ts#B.save"),
    ] {
        assert_symbol(&[library, ("m.ts", code)], callee, expected);
    }
    assert_symbol(&[("d.js", "exports.a = function () {};\nexports.b = () => exports.a();\n")], "a", "d.js#a");
}

#[test]
fn resolves_python_exports_and_class_methods() {
    let library = ("s.py", "__all__ = ['public']\ndef public(): pass\ndef open(): pass\n");
    assert_symbol(&[library, ("m.py", "from s import *\nopen('f')\n")], "open", "builtins.open");
    assert_symbol(&[library, ("m.py", "from s import *\npublic()\n")], "public", "s.public");
    let classes = "class A:\n    @classmethod\n    def make(cls): return cls()\n    def save(self): pass\n\
                   class B(A):\n    def save(self): pass\nclass C(B):\n    def save(self): pass\n";
    assert_symbol(&[("m.py", &format!("{classes}C.make().save()\n"))], "save", "m.C.save");
    assert_symbol(&[("m.py", &format!("{classes}super(B, C()).save()\n"))], "save", "m.A.save");
}

#[test]
fn selects_java_overloads_by_primitive_type() {
    for (parameter_type, argument, expected) in
        [("long", "\"\"", "A.w"), ("String", "1", "A.w"), ("long", "1L", "B.w"), ("boolean", "1", "A.w")]
    {
        let code = format!(
            "class A {{ void w(Object x) {{}} }}\nclass B extends A {{ void w({parameter_type} x) {{}} }}\n\
             class M {{ void m(B b) {{ b.w({argument}); }} }}\n"
        );
        assert_symbol(&[("M.java", &code)], "w", expected);
    }
}

#[test]
fn applies_rust_impls_by_type_argument_and_scope() {
    let items = "trait T { fn f(&self); }\nstruct A;\nstruct B;\nimpl B { fn f(&self) {} }\n\
                 impl T for Box<A> { fn f(&self) {} }\n";
    assert_symbol(&[("lib.rs", &format!("{items}fn g(b: Box<B>) {{ b.f(); }}"))], "f", "crate::B::f");
    assert_symbol(&[("lib.rs", &format!("{items}fn g(a: Box<A>) {{ a.f(); }}"))], "f", "std::boxed::Box::f");
    assert_symbol(&[("lib.rs", "use std::io::prelude::*;\nfn g() { println!(); }")], "println", "std::println");
}

#[test]
fn resolves_names_in_a_rust_loop_without_a_variable() {
    assert_symbol(&[("lib.rs", "fn g() {}\nfn f() { for _ in 0..3 { g(); } }")], "g", "crate::g");
}
