//! One small project for each language. Each has a second declaration with the same name as the one searched for.

pub type Fixture = &'static [(&'static str, &'static str)];

pub const ALL: [Fixture; 6] = [PYTHON, JAVASCRIPT, TYPESCRIPT, GO, JAVA, RUST];

pub const PYTHON: Fixture = &[
    ("pyproject.toml", "[project]\nname = \"app\"\n"),
    ("app/__init__.py", "from .models import make_user as build\n"),
    (
        "app/models.py",
        "class Base:\n    def save(self): pass\nclass User(Base):\n    pass\nclass Admin(User):\n    pass\n\
         def make_user() -> User:\n    return User()\n",
    ),
    ("app/files.py", "class File:\n    def save(self): pass\nFile().save()\n"),
    ("app/compat.py", "from app import build\ncreate = build\n"),
    ("main.py", "from app.compat import create\nuser = create()\nuser.save()\n"),
];

pub const JAVASCRIPT: Fixture = &[
    ("package.json", "{}"),
    (
        "lib/store.js",
        "class Base {\n  save() {}\n}\nclass Store extends Base {\n  constructor() { super(); }\n}\n\
         module.exports = { Store };\n",
    ),
    (
        "lib/open.js",
        "const { Store } = require('./store');\nfunction open() { return new Store(); }\nmodule.exports = open;\n",
    ),
    ("lib/file.js", "class File {\n  save() {}\n}\nnew File().save();\n"),
    ("main.js", "const connect = require('./lib/open');\nconst store = connect();\nstore.save();\n"),
];

pub const TYPESCRIPT: Fixture = &[
    ("package.json", "{}"),
    (
        "src/api.ts",
        "export interface Loader { load(): void }\nexport class Api implements Loader {\n  load() {}\n}\n\
         export function connect(): Api { return new Api(); }\nexport default function reset() {}\n",
    ),
    ("src/index.ts", "export { connect as open, default as clear } from './api';\n"),
    ("src/cache.ts", "class Cache {\n  load() {}\n}\nnew Cache().load();\n"),
    ("main.ts", "import { open as start, clear } from './src';\nfunction run() {\n  start().load();\n}\nclear();\n"),
];

pub const GO: Fixture = &[
    ("go.mod", "module example.com/m\n"),
    (
        "store/db.go",
        "package store\ntype Closer interface{ Close() error }\ntype DB struct{}\n\
         func (d *DB) Close() error { return nil }\nfunc Open() *DB { return &DB{} }\n",
    ),
    (
        "store/file.go",
        "package store\ntype File struct{}\nfunc (f File) Close() {}\nfunc use() {\n\tFile{}.Close()\n\tOpen()\n}\n",
    ),
    ("main.go", "package main\nimport s \"example.com/m/store\"\nfunc main() {\n\tdb := s.Open()\n\tdb.Close()\n}\n"),
];

pub const JAVA: Fixture = &[
    ("pom.xml", "<project/>"),
    ("com/x/Entity.java", "package com.x;\npublic interface Entity {}\n"),
    (
        "com/x/User.java",
        "package com.x;\npublic class User implements Entity {\n  public void save() {}\n  public User() { this(1); }\n  \
         User(int id) {}\n}\n",
    ),
    (
        "com/x/Admin.java",
        "package com.x;\nclass Admin extends User {\n  Admin() { super(); }\n  void run() { save(); }\n}\n",
    ),
    ("com/y/File.java", "package com.y;\nclass File {\n  void save() { save(); }\n}\n"),
    ("com/y/Main.java", "package com.y;\nimport com.x.*;\nclass Main {\n  void run(User user) { user.save(); }\n}\n"),
];

pub const RUST: Fixture = &[
    ("Cargo.toml", "[package]\nname = \"my-crate\"\n"),
    ("src/lib.rs", "mod app;\nmod file;\nmod list;\npub use list::create as build;\n"),
    (
        "src/list.rs",
        "pub trait Reset {}\npub struct List(u8);\nimpl Reset for List {}\nimpl List {\n    pub fn clear(&self) {}\n    \
         fn new() -> Self { Self(0) }\n}\npub fn create() -> List { List::new() }\n",
    ),
    ("src/file.rs", "struct File;\nimpl File {\n    fn clear(&self) { self.clear() }\n}\n"),
    ("src/app.rs", "fn run() {\n    let list = crate::build();\n    list.clear();\n}\n"),
];
