use super::assert_audit;

#[test]
fn finds_packages_named_outside_imports() {
    let manifest = r#"{"scripts": {"build": "tsc && run-s a b", "unused-name": "true"}, "prettier": {},
        "description": "uses left-pad", "overrides": {"left-pad": "1"},
        "dependencies": {"left-pad": "1", "pino-pretty": "1", "debug": "1"},
        "devDependencies": {"typescript": "5", "npm-run-all": "4", "prettier": "3", "eslint": "8", "sass": "1",
            "eslint-plugin-react": "7", "eslint-plugin-vue": "9", "cssnano": "1", "unused-name": "1", "wrangler": "3"}}"#;
    assert_audit(
        &[
            ("package.json", manifest),
            (".eslintrc.json", r#"{"plugins": ["react"]}"#),
            (".github/workflows/ci.yml", "steps:\n  - run: npx wrangler deploy\n"),
            ("postcss.config.js", "module.exports = { plugins: { cssnano: {} } };\n"),
            ("README.md", "Does not use left-pad.\n"),
            ("src/a.js", "log({ target: 'pino-pretty', level: 'debug' });\n"),
            ("src/a.scss", "a { color: red }\n"),
        ],
        "cssnano referenced, debug unused, eslint referenced, eslint-plugin-react referenced, eslint-plugin-vue unused,
         left-pad unused, npm-run-all referenced, pino-pretty referenced, prettier referenced, sass referenced,
         typescript referenced, unused-name unused, wrangler referenced",
    );
}

#[test]
fn reads_peers_and_executables_from_each_lock_file() {
    let manifest = r#"{"scripts": {"a": "run-it"}, "dependencies": {"host": "1", "@x/peer": "1", "other": "1"}}"#;
    let lock_files = [
        ("package-lock.json", r#"{"packages": {"node_modules/host": {"peerDependencies": {"@x/peer": "1"}}}}"#),
        ("pnpm-lock.yaml", "packages:\n\n  host@1.0.0:\n    peerDependencies:\n      '@x/peer': ^1\n"),
        ("yarn.lock", "\"host@npm:1\":\n  version: 1\n  peerDependencies:\n    \"@x/peer\": 1\n"),
        (
            "bun.lock",
            "{\n  \"host\": [\"host@1.0.0\", \"\", { \"peerDependencies\": { \"@x/peer\": \"1\" } }, \"\"],\n}",
        ),
        ("node_modules/host/package.json", r#"{"peerDependencies": {"@x/peer": "1"}}"#),
    ];
    for lock_file in lock_files {
        let files = [("package.json", manifest), ("a.js", "import 'host';\n"), lock_file];
        assert_audit(&files, "@x/peer referenced, host used, other unused");
    }
    let lock_file = r#"{"packages": {"node_modules/other": {"bin": {"run-it": "cli.js"}}}}"#;
    assert_audit(
        &[("package.json", manifest), ("package-lock.json", lock_file)],
        "@x/peer unused, host unused, other referenced",
    );
}

#[test]
fn relates_type_packages_to_their_modules() {
    let manifest = r#"{"dependencies": {"koa": "2", "@a/b": "1"}, "devDependencies": {"@types/koa": "2", "@types/node": "1",
        "@types/estree": "1", "@types/express": "4", "@types/left-pad": "1", "@types/a__b": "1"}}"#;
    let code = "import 'koa';\nimport '@a/b/c';\nimport { Node } from 'estree';\nimport express from 'express';\n";
    assert_audit(
        &[("package.json", manifest), ("a.ts", code)],
        "@a/b used, @types/a__b referenced, @types/estree used, @types/express referenced, @types/koa referenced,
         @types/left-pad unused, @types/node referenced, express undeclared, koa used",
    );
}

#[test]
fn reports_development_packages_only_in_production_code() {
    let manifest = r#"{"main": "dist/index.js", "peerDependencies": {"peer": "1"},
        "devDependencies": {"runtime": "1", "shapes": "1", "runner": "1", "helper": "1", "peer": "1"}}"#;
    assert_audit(
        &[
            ("package.json", manifest),
            ("src/index.ts", "import 'runtime';\nimport 'peer';\nimport type { A } from 'shapes';\n"),
            ("src/index.test.ts", "import 'runner';\n"),
            ("support/a.ts", "import 'helper';\n"),
        ],
        "helper used, peer used, runner used, runtime misplaced, shapes used",
    );
}

#[test]
fn audits_each_workspace_member() {
    assert_audit(
        &[
            ("package.json", r#"{"workspaces": ["p/*"], "devDependencies": {"runner": "1", "root": "1", "own": "1"}}"#),
            ("p/a/package.json", r#"{"name": "a", "dependencies": {"own": "1", "b": "*", "sibling": "1"}}"#),
            ("p/a/index.js", "import 'own';\nimport 'b';\nimport 'root';\nimport 'a/self';\n"),
            ("p/a/a.test.js", "import 'runner';\n"),
            ("p/a/esm/package.json", r#"{"type": "module"}"#),
            ("p/a/test/fixtures/x/package.json", r#"{"dependencies": {"fake": "1"}}"#),
            ("p/a/test/fixtures/x/index.js", "import 'missing';\n"),
            ("p/b/package.json", r#"{"name": "b"}"#),
            ("p/b/index.js", "import 'sibling';\nimport 'a';\n"),
        ],
        "p/a:b used, p/a:own used, p/a:root undeclared, p/a:sibling unused, p/b:a undeclared, p/b:sibling undeclared,
         own unused, root used, runner used",
    );
}

#[test]
fn does_not_take_other_modules_for_undeclared_packages() {
    let code = "import 'node:fs';\nimport 'path';\nimport 'virtual:x';\nimport '@/a';\nimport '@ui/button';\nimport 'lib/a';\n\
        import '#x';\nimport 'vscode';\nimport 'buffer';\nimport 'renamed';\ntry { require('optional'); } catch {}\n";
    assert_audit(
        &[
            (
                "package.json",
                r##"{"imports": {"#x": "mapped"}, "dependencies": {"mapped": "1", "buffer": "6", "renamed": "npm:y@1"}}"##,
            ),
            ("tsconfig.json", r#"{"compilerOptions": {"paths": {"lib/*": ["./src/*"]}}}"#),
            ("vite.config.js", "export default { resolve: { alias: { '@ui': '/src/ui' } } };\n"),
            ("src/a.ts", code),
        ],
        "buffer used, mapped used, renamed used",
    );
}

#[test]
fn reads_components_and_style_sheets() {
    assert_audit(
        &[
            ("package.json", r#"{"dependencies": {"in-vue": "1", "in-astro": "1", "in-css": "1", "in-fence": "1"}}"#),
            ("a.vue", "<script setup>\nimport 'in-vue';\n</script>\n"),
            ("a.astro", "---\nimport {\n  a,\n} from 'in-astro';\nimport b from 'missing';\n---\n"),
            ("a.css", "@import 'in-css/base.css';\n"),
            ("a.mdx", "```js\nimport a from 'in-fence';\n```\n"),
        ],
        "in-astro used, in-css referenced, in-fence unused, in-vue used, missing undeclared",
    );
}

#[test]
fn keeps_dependencies_of_bundled_members() {
    assert_audit(
        &[
            ("package.json", r#"{"workspaces": ["*"]}"#),
            ("a/package.json", r#"{"name": "a", "dependencies": {"x": "1", "y": "1"}, "devDependencies": {"b": "*"}}"#),
            ("a/index.js", "import 'b';\n"),
            ("b/package.json", r#"{"name": "b", "dependencies": {"x": "1"}}"#),
            ("b/index.js", "import 'x';\n"),
        ],
        "a:b misplaced, a:x referenced, a:y unused, b:x used",
    );
}
