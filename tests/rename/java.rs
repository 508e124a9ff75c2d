use super::{assert_refused, assert_renamed};

#[test]
fn renames_overloads_static_imports_and_method_references() {
    assert_renamed(
        "a.U.parse read",
        "--- a/U.java
package a;
public class U {
    public static int «parse»(int n) { return n; }
    public static int «parse»(String s) { return «parse»(Integer.parseInt(s)); }
}
--- b/X.java
package b;
import a.U;
import static a.U.«parse»;
class X { Object f = (Function<String, Integer>) U::«parse»; int g = «parse»(1); }
",
    );
    let text = "--- A.java\nclass A {\n int size;\n int «size»() { return size; }\n}\n";
    assert_eq!(assert_renamed("A.size length", text), ["hint :"]);
}

#[test]
fn renames_a_class_with_its_constructors() {
    assert_renamed(
        "A.Node Item",
        "--- A.java
public class A {
    static class «Node» { «Node»() {} «Node»(int n) { this(); } }
    Supplier<«Node»> s = «Node»::new;
    A.«Node»[] all = { new «Node»(1) };
}
",
    );
    assert_refused("A B", &["external_name A.java:1"], "--- A.java\npublic class A {}\n");
}

#[test]
fn renames_inherited_implementations() {
    assert_renamed(
        "I.work run2",
        "--- I.java
interface I { void «work»(); }
--- Base.java
class Base { public void «work»() {} }
--- Both.java
class Both extends Base implements I {}
--- Other.java
class Other { void work() { new I() { @Override public void «work»() {} }; } }
",
    );
}

#[test]
fn renames_enum_constants_and_annotation_elements() {
    let text = "--- A.java\nclass A {\n enum E { «ON» }\n static final int ON = 1;\n\
        void f(E e, int n) { switch (e) { case «ON»: } switch (n) { case ON: } }\n}\n";
    assert_renamed("E.ON ENABLED", text);
    assert_renamed("T.level rank", "--- A.java\n@interface T { int «level»(); }\n@T(«level» = 1) class A {}\n");
}

#[test]
fn refuses_conflicts_and_external_overrides() {
    let text = "--- A.java
class A extends ext.Base implements Runnable {
    int count;
    public void run() {}
    @Override void hook() {}
    String text(int total) { return count + total; }
}
";
    assert_refused("A.run x", &["external_name A.java:3"], text);
    assert_refused("A.hook x", &["external_name A.java:4"], text);
    assert_refused("A.count total", &["name_conflict A.java:5"], text);
    assert_refused("A.text toString", &["name_conflict A.java:5"], text);
}

#[test]
fn renames_a_package_private_class_that_a_test_uses() {
    let text = "--- src/main/java/a/Cache.java\npackage a;\nclass «Cache» {}\n--- src/test/java/a/T.java\npackage a;\nclass T { «Cache» c; }\n";
    assert_renamed("a.Cache Store", text);
}

#[test]
fn refuses_a_component_that_a_canonical_constructor_repeats() {
    assert_refused(
        "P.x y",
        &["unresolved_uses P.java:2"],
        "--- P.java\nrecord P(int x) {\n P(int x) { this.x = x; }\n}\n",
    );
}
