//! Tests how the declarations in manifests and configuration files decide an origin.

use ast_find_packages::Ecosystem;

use crate::assert_resolutions;

#[test]
fn prefers_tsconfig_aliases_to_builtins() {
    assert_resolutions(
        Ecosystem::Npm,
        r#"
--- tsconfig.json {"compilerOptions": {"baseUrl": "src", "paths": {"stream": ["shim"], "os": ["missing"]}}}
--- src/constants.ts
--- src/shim.ts
--- src/util/text.ts
--- src/a.ts
"#,
        "
        src/a.ts constants local -
        src/a.ts stream local -
        src/a.ts node:constants stdlib constants
        src/a.ts util stdlib util
        src/a.ts os stdlib os",
    );
}

#[test]
fn links_workspace_member_only_if_range_allows() {
    let members = r#"
--- libs/a/package.json {"name": "a", "version": "1.2.0"}
--- libs/b/package.json {"name": "b", "version": "2.0.0"}
--- libs/c/package.json {"name": "c"}
--- libs/app/package.json {"dependencies": {"a": "^1.0.0", "b": "^1.0.0", "c": "npm:other@1"}}
--- libs/app/x.js
"#;
    for (root, origin) in [
        (r#"--- package.json {"workspaces": ["libs/*"]}"#, "local"),
        ("--- pnpm-workspace.yaml packages: [libs/*]", "external"),
        ("--- pnpm-workspace.yaml packages: [libs/*]\nlinkWorkspacePackages: deep", "local"),
        ("--- pnpm-workspace.yaml packages: [libs/*]\n--- .npmrc link-workspace-packages = true", "local"),
    ] {
        let expected =
            format!("libs/app/x.js a {origin} a\nlibs/app/x.js b external b\nlibs/app/x.js c external other");
        assert_resolutions(Ecosystem::Npm, &format!("{root}{members}"), &expected);
    }
}

#[test]
fn expands_catalogs() {
    assert_resolutions(
        Ecosystem::Npm,
        r#"
--- pnpm-workspace.yaml
packages: [libs/*]
catalog:
  vue2: &vue npm:vue@2
  a: ^1
catalogs:
  old: { legacy: *vue, near: "workspace:*" }
--- libs/a/package.json {"name": "a", "version": "1.0.0"}
--- libs/app/package.json
{"dependencies": {"vue2": "catalog:", "a": "catalog:default", "legacy": "catalog:old", "near": "catalog:old"}}
--- libs/app/x.js
"#,
        "
        libs/app/x.js vue2 external vue
        libs/app/x.js a external a
        libs/app/x.js legacy external vue
        libs/app/x.js near local near",
    );
}

#[test]
fn does_not_treat_schemes_as_packages() {
    assert_resolutions(
        Ecosystem::Npm,
        r#"--- package.json {"dependencies": {"cloudflare": "4", "vike": "1"}} --- a.js"#,
        "
        a.js cloudflare:workers stdlib cloudflare:workers
        a.js cloudflare external cloudflare
        a.js astro:content external astro
        a.js vike:routes external vike
        a.js data-text:./a.css local -",
    );
}

#[test]
fn reads_python_requirements_from_every_manifest() {
    let sources = "\n--- alembic/env.py\n--- libs/core/src/shared/__init__.py\n--- a.py";
    for manifests in [
        "--- Pipfile [dev-packages]\nAlembic = '*'\n[docs]\ncore = { path = 'libs/core', editable = true }",
        "--- requirements.txt -r deps/a.txt # all\n-e ./libs/core[test]\n--- deps/a.txt --requirement=b.txt\n\
         --- deps/b.txt -ra.txt\nalembic==1 \\\n  --hash=sha256:0",
        "--- requirements.txt --editable libs/core\n-e git+https://me@example.com/a.git@v1#egg=alembic",
        "--- manage.py\n--- requirements/base.txt alembic @ https://example.com/a.zip\ncore @ file:libs/core",
        "--- pyproject.toml tool.uv.dev-dependencies = ['alembic; os_name != \"nt\"']\n\
         tool.pdm.dev-dependencies.a = ['-e file:///${PROJECT_ROOT}/libs/core#egg=core']",
    ] {
        let expected = "a.py alembic external alembic\na.py shared local shared";
        assert_resolutions(Ecosystem::Python, &format!("{manifests}{sources}"), expected);
    }
    let constraints = "--- requirements.txt -c pins.txt\n# alembic\n--- pins.txt alembic==1";
    assert_resolutions(Ecosystem::Python, &format!("{constraints}{sources}"), "a.py alembic local alembic");
}

#[test]
fn matches_crate_by_suffix_of_its_name() {
    assert_resolutions(
        Ecosystem::Cargo,
        "--- Cargo.toml package.name = 'a'\ndependencies = { tiny-bip39 = '1', a-util = '1', b-util = '1' }\n--- a.rs",
        "a.rs bip39::Seed external tiny-bip39\na.rs util::X external util",
    );
}

#[test]
fn attributes_unknown_module_to_imported_prelude() {
    assert_resolutions(
        Ecosystem::Cargo,
        "--- Cargo.toml package.name = 'a'\ndependencies.proptest = '1'\n--- a.rs use {proptest::prelude::*, log::info};",
        "a.rs prop::collection external proptest\na.rs log::info external log",
    );
}
