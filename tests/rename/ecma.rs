use super::{assert_refused, assert_renamed};

#[test]
fn renames_exports_overloads_and_shorthands() {
    assert_renamed(
        "a.ts#load fetchAll",
        "--- a.ts
export function «load»(a: string): void;
export function «load»(a: number): void;
export function «load»(a: unknown) {}
export const api = { «load→load: fetchAll» };
--- index.ts
export { «load», «load» as get, api } from './a';
--- b.ts
import { «load» as run, get, api } from './index';
import * as all from './index';
const { «load→fetchAll: load» } = all;
run(1); get(1); api.load(1); load(1); all.«load»(1); all['«load»'](1);
load: for (;;) break load;
",
    );
}

#[test]
fn renames_commonjs_exports() {
    assert_renamed(
        "a.js#parse read",
        "--- a.js
function «parse»() {}
module.exports = { «parse» };
--- b.js
const { «parse» } = require('./a');
const { «parse»: other } = require('./a');
exports.«parse» = «parse»;
--- c.js
require('./b').«parse»(JSON.parse('1'));
",
    );
    assert_renamed("rules x", "--- a.js\nconst «rules» = [];\nmodule.exports = { «rules→rules: x» };\n");
    assert_renamed("main start", "--- a.js\nmodule.exports = function «main»() { «main»(); };\n");
    assert_renamed(
        "Cache Store",
        "--- a.js
class «Cache» {}
module.exports = «Cache»;
--- b.js
const «Cache» = require('./a');
/** @param {«Cache»} a @throws {«Cache»} @returns {keyof «Cache»} */
function f(a) { return new «Cache»(); }
",
    );
}

#[test]
fn renames_components_and_merged_declarations() {
    let text = "--- a.tsx
export interface «Card» { a: 1 }
export function «Card»() {}
export const x = <«Card»><«Card» /></«Card»>;
";
    assert_renamed("Card Tile", text);
    assert_refused("Card tile", &["name_conflict a.tsx:3"], text);
    assert_renamed("label text", "--- a.jsx\nexport const «label» = () => <label>{«label»}</label>;\n");
}

#[test]
fn renames_structural_implementers_and_literals() {
    assert_renamed(
        "Saver.save store",
        "--- a.ts
export interface Saver { «save»(): void }
export class Declared implements Saver { «save»() {} }
export class Implicit { «save»() {} }
export const create = () => class Anonymous { «save»() {} };
export class Unrelated { save() {} }
export const literal: Saver = { «save»() {} };
export function use(saver: Saver) { saver.«save»(); new Unrelated().save(); }
--- b.ts
import { Implicit, use } from './a';
use(new Implicit());
",
    );
    let text = "--- a.ts\ninterface A { save(): void }\nconst all: A[] = [{ save() {} }];\ntype B = Pick<A, 'save'>;\nexport {};\n";
    assert_refused("A.save store", &["unresolved_uses a.ts:2,3", "external_name a.ts:1"], text);
}

#[test]
fn renames_fields() {
    assert_renamed(
        "A.size length",
        "--- a.ts\nexport class A { constructor(public «size»: number) { «size»; } }\nconst { «size→length: size» = 1 } = new A(1);\n",
    );
    assert_renamed("A.#a #b", "--- a.js\nclass A { «#a» = 1; a() { return this.«#a» && «#a» in this; } }\n");
}

#[test]
fn refuses_conflicts_and_external_members() {
    assert_refused("f fetch", &["name_conflict a.js:2"], "--- a.js\nexport function f() {}\nfetch('u');\n");
    let text = "--- a.js\nexport function f() {}\n--- b.js\nexport function g() {}\n--- c.js\nexport { f } from './a';\nexport { g } from './b';\n";
    assert_refused("f g", &["name_conflict b.js:1", "name_conflict c.js:2"], text);
    let text = "--- a.ts\nimport { Component } from 'react';\nclass A extends Component { componentDidMount() {} }\n";
    assert_refused("A.componentDidMount x", &["external_name a.ts:2"], text);
    assert_refused("f g", &["unresolved_uses b.js:1"], "--- a.js\nfunction f() {}\n--- b.js\nf();\n");
}

#[cfg(feature = "all-languages")]
#[test]
fn renames_in_templates() {
    assert_renamed(
        "a.js#title heading",
        r#"--- a.js
export const «title» = 1;
--- A.vue
<script setup>import { «title» } from './a';</script>
<template><p :id="«title»" title="a">{{ «title» }}</p></template>
--- B.svelte
<script>import { «title» } from './a';</script>
<p id={«title»}>{«title»}</p>
"#,
    );
    let text =
        "--- a.js\nexport const «MyCard» = 1;\n--- A.vue\n<script setup>import { «MyCard» } from './a';</script>\n";
    assert_renamed("MyCard Tile", &format!("{text}<template><«MyCard»></«MyCard»></template>\n"));
    assert_refused("MyCard Tile", &["unresolved_uses A.vue:2"], &format!("{text}<template><my-card /></template>\n"));
}

#[test]
fn refuses_uses_that_only_seem_to_be_external() {
    let text =
        "--- a.js\nexport class A { save() {} }\n--- b.js\n/** @param {A} a */\nexport function f(a) { a.save(); }\n";
    assert_refused("A.save x", &["unresolved_uses b.js:2"], text);
    let text = "--- a.ts\nexport function load() {}\n--- b.ts\nvi.mock('./a', () => ({ load: vi.fn() }));\n";
    assert_refused("a.ts#load x", &["unresolved_uses b.ts:1"], text);
    assert_renamed("Row Line", "--- a.ts\nexport type «Row» = 1;\n--- b.ts\nlet a: import('./a').«Row»;\n");
}
