//! Tests import resolution for JavaScript, TypeScript and Python.

use crate::{Ecosystem, assert_resolutions};

#[test]
fn resolves_specifiers_without_manifest() {
    assert_resolutions(
        Ecosystem::Npm,
        "--- a.js",
        "
        a.js ./a relative -
        a.js .. relative -
        a.js raw-loader!./a.txt?x relative -
        a.js fs/promises stdlib fs
        a.js node:test stdlib test
        a.js test external test
        a.js bun:sqlite stdlib bun:sqlite
        a.js punycode/ external punycode
        a.js @scope/x/y external @scope/x
        a.js npm:@scope/x@1.2/y external @scope/x
        a.js jsr:@std/path@1 external @std/path
        a.js https://esm.sh/preact@10/hooks external preact
        a.js https://me:secret@example.com/a.js external example.com
        a.js @/a local -
        a.js ~/a local -
        a.js #a local -",
    );
}

#[test]
fn resolves_npm_workspace_packages() {
    assert_resolutions(
        Ecosystem::Npm,
        r##"
--- package.json {"name": "top", "workspaces": {"packages": ["libs/**", "!libs/old"]}}
--- pnpm-workspace.yaml
packages:
  # comment
  - 'tools/t-*'
--- tools/t-1/package.json {"name": "tool"}
--- libs/deep/ui/package.json {"name": "@x/ui"}
--- libs/old/package.json {"name": "old"}
--- libs/app/package.json {"name": "app", "imports": {"#dep/*": {"node": "chalk/*"}, "#own": "./a.js"},
  "dependencies": {"@x/ui": "*", "near": "file:../near", "w": "workspace:*", "v3": "npm:vue@3"}}
--- libs/app/a.js
--- node_modules/dep/a.js
"##,
        "
        libs/app/a.js @x/ui/button local @x/ui
        libs/app/a.js @x/other external @x/other
        libs/app/a.js tool local tool
        libs/app/a.js old external old
        libs/app/a.js app/b local app
        libs/app/a.js near local near
        libs/app/a.js w local w
        libs/app/a.js v3 external vue
        libs/app/a.js #dep/x external chalk
        libs/app/a.js #own local -
        node_modules/dep/a.js tool external tool",
    );
}

#[test]
fn resolves_tsconfig_aliases() {
    assert_resolutions(
        Ecosystem::Npm,
        r#"
--- package.json {"dependencies": {"typed": "1"}}
--- tsconfig.json {"references": [{"path": "./tsconfig.app.json"}]}
--- tsconfig.app.json {"extends": ["./conf/base", "./tsconfig.app.json"], /* a cycle */}
--- conf/base.json {"compilerOptions": {"baseUrl": "../src", "paths": { // aliases
  "@gen/*": ["gen/*"], "*": ["../types/*", "shims/*"], "typed": ["../types/typed.d.ts"],
  "react": ["../node_modules/preact"],}}}
--- types/typed.d.ts
--- types/untyped/index.d.ts
--- src/shims/shim.ts
--- src/redux/store.ts
--- src/a.ts
--- other/jsconfig.json {
--- other/a.js
"#,
        "
        src/a.ts @gen/api local -
        src/a.ts shim local -
        src/a.ts redux/store local -
        src/a.ts redux/store.js local -
        src/a.ts redux external redux
        src/a.ts typed external typed
        src/a.ts untyped external untyped
        src/a.ts react external react
        other/a.js shim external shim",
    );
}

#[test]
fn resolves_python_project_imports() {
    assert_resolutions(
        Ecosystem::Python,
        r#"
--- pyproject.toml
project = { name = "my-app", dependencies = ["alembic>=1", "pytest"] }
tool.uv.workspace.members = ["libs/*"]
--- libs/one/setup.cfg
[options]
package_dir =
    = code
--- libs/one/code/one/__init__.py
--- src/app/__init__.py
--- src/app/yaml.py
--- src/app/json.py
--- src/app/compat/types.py
--- src/app/compat/b.py
--- src/google/mine/__init__.py
--- src/parser.py
--- alembic/env.py
--- docker/Dockerfile
--- scripts/random.py
--- scripts/flask.py
--- tests/helpers.py
--- tests/unit/test_a.py
"#,
        "
        src/app/json.py . relative -
        src/app/json.py ..a relative -
        src/app/json.py yaml.parser external yaml
        src/app/json.py os.path stdlib os
        src/app/yaml.py json stdlib json
        src/app/yaml.py urllib2 stdlib urllib2
        src/app/yaml.py annotationlib stdlib annotationlib
        src/app/yaml.py test.support stdlib test
        src/app/yaml.py parser local parser
        src/app/yaml.py helpers external helpers
        src/app/compat/b.py types stdlib types
        tests/unit/test_a.py app.yaml local app
        tests/unit/test_a.py helpers local helpers
        tests/unit/test_a.py tests.helpers local tests
        tests/unit/test_a.py one local one
        tests/unit/test_a.py my_app local my_app
        tests/unit/test_a.py google.mine.x local google
        tests/unit/test_a.py google.protobuf external google
        tests/unit/test_a.py docker external docker
        alembic/env.py alembic external alembic
        scripts/flask.py random local random
        scripts/flask.py flask external flask",
    );
}

#[test]
fn resolves_python_imports_without_manifest() {
    assert_resolutions(
        Ecosystem::Python,
        "
--- far.py
--- p/app/__init__.py
--- p/app/data/a.py
--- p/run.py
--- p/util.py
--- p/tests/test_a.py
--- site-packages/one/__init__.py
--- site-packages/two/__init__.py
",
        "
        p/run.py util local util
        p/run.py far external far
        p/app/__init__.py app.x local app
        p/app/__init__.py util local util
        p/app/data/a.py app local app
        p/tests/test_a.py app local app
        site-packages/one/__init__.py one.a local one
        site-packages/one/__init__.py two external two",
    );
}
