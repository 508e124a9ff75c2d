use super::{assert_refused, assert_renamed};

#[test]
fn renames_imports_exports_and_annotations() {
    let text = r#"--- app/__init__.py
from .models import «User» as «User»
__all__ = ["«User»"]
--- app/models.py
class «User»:
    """A User."""
    def copy(self) -> "«User»": ...
--- app/models.pyi
class «User»: ...
--- main.py
import app.models
from app import *
from app import «User» as Account
print(f"{«User»!r}", Account(), app.models.«User», dict(User=1), "User")
def f(User): return User
"#;
    assert_eq!(
        assert_renamed("app.models.User Person", text),
        ["text_occurrences models.py:2", "text_occurrences main.py:4"]
    );
}

#[test]
fn renames_overrides_mixins_and_protocols() {
    assert_renamed(
        "Base.store keep",
        "--- a.py
class Base:
    def «store»(self): pass
class Mixin:
    def «store»(self): pass
class Other:
    def store(self): pass
Other().store()
--- b.py
from a import Base, Mixin
class Both(Mixin, Base): pass
--- c.py
from b import Both
class Child(Both):
    def «store»(self): super().«store»()
",
    );
    assert_renamed(
        "Sink.drain empty",
        "--- a.py
from typing import Protocol
class Sink(Protocol):
    def «drain»(self): ...
class Pipe:
    def «drain»(self): ...
def use(sink: Sink): sink.«drain»()
use(Pipe())
",
    );
}

#[test]
fn renames_the_keyword_arguments_of_a_field() {
    assert_renamed(
        "Point.width size",
        "--- a.py
@dataclass
class Point:
    «width»: int
class Box:
    def __init__(self, width): self.width = width
print(Point(«width»=1).«width», Box(width=2).width)
",
    );
    let text = "--- a.py\nclass Box:\n    def __init__(self, width): self.«width» = width\nBox(width=2).«width»\n";
    assert_renamed("Box.width size", text);
}

#[test]
fn renames_all_accessors_and_assignments() {
    assert_renamed(
        "A.size length",
        "--- a.py
class A:
    @property
    def «size»(self): return 1
    @«size».setter
    def «size»(self, value): pass
A().«size» = 2
",
    );
    assert_renamed(
        "a.LIMIT MAX",
        "--- a.py\n«LIMIT» = 1\n«LIMIT» += 1\ndef f():\n    global «LIMIT»\n    «LIMIT» = 3\n",
    );
}

#[test]
fn refuses_conflicts() {
    assert_refused("f g", &["name_conflict a.py:2"], "--- a.py\ndef f(): pass\ndef g(): pass\n");
    assert_refused("f len", &["name_conflict b.py:2"], "--- a.py\ndef f(): pass\n--- b.py\nfrom a import f\nlen([])\n");
    assert_refused("f _f", &["name_conflict b.py:2"], "--- a.py\ndef f(): pass\n--- b.py\nfrom a import *\nf()\n");
    let text =
        "--- a.py\nclass A:\n    def f(self): pass\n--- b.py\nfrom a import A\nclass B(A):\n    def g(self): pass\n";
    assert_refused("A.f g", &["name_conflict b.py:3"], text);
    assert_renamed("f g", "--- a.py\ndef «f»(): pass\ndef h(g): return g\n«f»()\n");
}

#[test]
fn refuses_a_name_that_other_code_depends_on() {
    let text = "--- a.py\nimport json\nclass A(json.JSONEncoder):\n    def default(self, o): pass\n    def __len__(self): pass\n";
    assert_refused("A.default x", &["external_name a.py:3"], text);
    assert_refused("A.__len__ x", &["external_name a.py:4"], text);
    let text = "--- a.py\ntry:\n    from fast import loads\nexcept ImportError:\n    def loads(): pass\n";
    assert_refused("a.loads x", &["external_name a.py:2"], text);
    assert_refused(
        "A.f x",
        &["unresolved_uses a.py:3"],
        "--- a.py\nclass A:\n    def f(self): pass\ngetattr(A(), 'f')\n",
    );
}

#[test]
fn renames_quoted_types_and_refuses_an_entry_point() {
    assert_renamed("a.Node Item", "--- a.py\nclass «Node»: pass\nALL = List['«Node»']\nx = None  # type: «Node»\n");
    let text = "--- pyproject.toml\n[project.scripts]\napp = 'cli:run'\n--- cli.py\ndef run(): pass\n";
    assert_refused("cli.run start", &["external_name pyproject.toml:"], text);
}

#[test]
fn refuses_a_method_whose_name_is_computed() {
    let text =
        "--- a.py\nclass A:\n    def visit_if(self): pass\n    def run(self, kind): getattr(self, f'visit_{kind}')()\n";
    assert_refused("A.visit_if x", &["external_name a.py:2"], text);
}
