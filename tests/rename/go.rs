use super::{assert_refused, assert_renamed};

#[test]
fn renames_a_type_with_its_embedded_fields() {
    assert_renamed(
        "store.DB Database",
        r#"--- go.mod
module m
--- store/db.go
package store
type «DB» struct{}
func (d *«DB») Get() {}
--- main.go
package main
import "m/store"
type app struct{ *store.«DB» }
type other struct{ DB int }
func f() { a := app{«DB»: &store.«DB»{}}; a.«DB».Get(); _ = other{DB: 1}.DB }
"#,
    );
}

#[test]
fn renames_keys_generic_calls_and_platform_variants() {
    let text = "--- a.go\npackage m\nconst «max» = 1\ntype M map[int]int\ntype S struct{ max int }\n\
        var a, b, c = M{«max»: 1}, [...]int{«max»: 1}, S{max: «max»}\n";
    assert_renamed("a.go:2 limit", text);
    assert_renamed(
        "a.F G",
        "--- go.mod\nmodule m\n--- a/a_linux.go\npackage a\nfunc «F»[T any](T) {}\n--- a/a_windows.go\npackage a\n\
         func «F»[T any](T) {}\n--- b.go\npackage m\nimport \"m/a\"\nfunc f() { a.«F»[int](1) }\n",
    );
}

#[test]
fn renames_the_methods_of_an_interface() {
    assert_renamed(
        "File.Save Store",
        "--- a.go
package m
type Saver interface { «Save»(n int); Name() string }
type File struct{}
func (File) «Save»(n int) {}
func (File) Name() string
type part struct{}
func (part) «Save»(n int) {}
type other struct{}
func (other) Save(n int) {}
--- b.go
package m
type whole struct {
	part
}
func (whole) Name() string
",
    );
}

#[test]
fn refuses_conflicts_and_external_interfaces() {
    let text = "--- go.mod\nmodule m\n--- a/a.go\npackage a\nfunc F() {}\ntype T struct{ N int }\nfunc (T) String() string\nfunc (T) Get()\n\
        --- a/b.go\npackage a\nimport \"fmt\"\nfunc g() { fmt.Println() }\n--- c.go\npackage m\nimport \"m/a\"\nvar _ = a.F\n";
    assert_refused("a.F f", &["name_conflict c.go:3"], text);
    assert_refused("a.g fmt", &["name_conflict b.go:3"], text);
    assert_refused("T.Get N", &["name_conflict a.go:3"], text);
    assert_refused("T.N n", &["name_conflict a.go:3"], text);
    assert_refused("T.String Text", &["external_name a.go:4"], text);
    assert_refused("a.g init", &["bad_usage :"], text);
}

#[test]
fn refuses_a_method_of_a_type_that_is_converted_to_an_external_interface() {
    let text = "--- go.mod\nmodule m\n--- a.go\npackage m\ntype T struct{}\nfunc (*T) «Name»() {}\nfunc f(t T) { t.«Name»() }\n";
    assert_renamed("T.Name Title", text);
    for code in ["var _ x.Plugin = (*T)(nil)", "func New() (x.Plugin, error) { return &T{}, nil }"] {
        let text = format!("{text}--- b.go\npackage m\nimport \"example.com/x\"\n{code}\n");
        assert_refused("T.Name Title", &["external_name a.go:3"], &text);
    }
}

#[test]
fn refuses_a_method_of_an_interface_that_the_project_does_not_implement() {
    assert_refused(
        "file.Fd Handle",
        &["external_name a.go:2"],
        "--- a.go\npackage m\ntype file interface { Fd() uintptr }\n",
    );
}
