"""The expression kinds, syntactic positions and templates that are crossed for each language.

`§` is a hole. Each table is text with one entry per `¦` or line; `¶` is a line break inside an entry.
"""

import re
from dataclasses import dataclass, replace


def split_entries(table: str) -> list[str]:
    return [entry.strip().replace("¶", "\n") for entry in re.split(r"[¦\n]", table) if entry.strip()]


@dataclass(frozen=True)
class StringRule:
    """A template for the pattern `id("$A")`. In `reference`, `§` is an ordinary literal with the captured value."""

    template: str
    reference: str
    # A regex for the values that the template's kind of string cannot have.
    unrepresentable: str = ""


@dataclass(frozen=True)
class Language:
    extension: str
    # A whole file, with a hole for its statements.
    file: str
    atoms: str
    expressions: str
    # Statements with a hole for an expression. `§;` and `§¶` are positions that admit no parentheses in some languages.
    positions: str
    templates: str
    string_rules: tuple[StringRule, ...]


ARITHMETIC = "§ + § ¦ § - § ¦ § * § ¦ §-§ ¦ §/§ ¦ § % § ¦ § << § ¦ § >> § ¦ § < § ¦ § > § ¦ § == § ¦ § & § ¦ § | § ¦ § ^ § ¦ -§ ¦ (§) ¦ f(§) ¦ "
LOGIC = "§ && § ¦ § || § ¦ !§ ¦ "
COMMON_TEMPLATES = """
    $A ¦ $A + $B ¦ $B - $A ¦ $A * $B ¦ $A-$B ¦ $A/$B ¦ -$A ¦ $A == $B ¦ $A < $B ¦ $A & $B ¦ $A << 1 ¦ g($B, $A) ¦ $A + $A
    $A[$B] ¦ $A.m ¦
"""
LOGIC_TEMPLATES = "$A && $B ¦ $A || $B ¦ !$A ¦ "

PYTHON = Language(
    "py",
    "async def main():¶    §¶",
    """a ¦ b ¦ 1 ¦ 2.5 ¦ 's' ¦ "t" ¦ None ¦ [] ¦ {} ¦ x.y""",
    ARITHMETIC
    + """§ and § ¦ § or § ¦ not § ¦ § ** § ¦ § in § ¦ § is not § ¦ § if § else § ¦ lambda: § ¦ await § ¦ ~§ ¦ §.p ¦ §[§]
    §(1) ¦ [§, §] ¦ {§} ¦ {1: §} ¦ (§, §) ¦ (w := §) ¦ [§ for i in §] ¦ (yield §) ¦ (§ +¶ §)""",
    """§ ¦ v = § ¦ v += § ¦ v = §, 1 ¦ return § ¦ assert §, 1 ¦ raise § from e ¦ if §: pass ¦ while §: pass ¦ for i in §: pass
    with § as c: pass ¦ v = f(*§) ¦ v = f(k=§) ¦ v = [*§] ¦ v = {**§} ¦ v = d[§:] ¦ v = {§: 1} ¦ v = [i for i in § if c]
    v = [i for i in c if §] ¦ v = f"{§}" ¦ v = f'{§!r:>3} z' ¦ v = lambda k=§: 1 ¦ def h(k=§): pass ¦ v: int = §""",
    COMMON_TEMPLATES
    + """$A and $B ¦ $A or $B ¦ not $A ¦ $A ** $B ¦ $A in $B ¦ $A if $B else None ¦ lambda: $A ¦ await $A ¦ $A($B) ¦ {$A}
    {'k': $A} ¦ [$A for i in $B] ¦ [*$A, $B] ¦ {**$A} ¦ f"{$A}" ¦ g($A, "x") ¦ $A.m($B)""",
    (
        StringRule("g('$A')", "g(§)"),
        StringRule('g("""$A""")', "g(§)"),
        StringRule('g(r"$A")', "g(§)", r'["\n]|(?<!\\)(\\\\)*\\$'),
        StringRule('g(f"{v}$A")', 'g(f"{v}" §)'),
        StringRule("g(f'$A{v}')", 'g(§ f"{v}")'),
    ),
)

JAVASCRIPT = Language(
    "js",
    "async function* main() {¶§¶}¶",
    "a ¦ b ¦ 1 ¦ 2.5 ¦ 's' ¦ `t` ¦ /r/ ¦ null ¦ this ¦ [] ¦ {} ¦ x.y ¦ x?.y ¦ i++ ¦ --i ¦ function () {} ¦ class {} ¦ new C",
    ARITHMETIC
    + LOGIC
    + """§ ?? § ¦ § ** § ¦ § in § ¦ § instanceof § ¦ § ? § : § ¦ () => § ¦ async k => { § } ¦ await § ¦ yield § ¦ typeof §
    +§ ¦ §.p ¦ §?.p ¦ §[§] ¦ §(1) ¦ §`q` ¦ new C(§) ¦ [§, §] ¦ {k: §} ¦ (§, §) ¦ w = § ¦ w += § ¦ `${§}`""",
    """§; ¦ v = §; ¦ let v = §, u; ¦ return §; ¦ throw §; ¦ if (§) z(); ¦ if (c) §; else z(); ¦ for (let v = §;;); ¦ for (v of §);
    for (§;;); ¦ v = c¶§¶ ¦ z()¶§¶z() ¦ v = () => §; ¦ f(...§); ¦ v = {...§}; ¦ v = {[§]: 1}; ¦ v = new (§);
    class K extends § {} ¦ switch (c) { case §: z() } ¦ let {v = §} = c; ¦ }¶export default §;¶{""",
    COMMON_TEMPLATES
    + LOGIC_TEMPLATES
    + """$A ?? $B ¦ $A ** $B ¦ $A in $B ¦ $A ? $B : null ¦ () => $A ¦ await $A ¦ typeof $A ¦ $A($B) ¦ new $A($B) ¦ $A?.m
    [$A, $B] ¦ {k: $A} ¦ {...$A, ...$B} ¦ `${$A}` ¦ $A`q` ¦ $A.m($B) ¦ w = $A ¦ function () { return $A }""",
    (
        StringRule("g('$A')", "g(§)"),
        StringRule("g(`$A`)", "g(§)"),
        StringRule("g(`${v}$A`)", "g(`${v}` + §)"),
    ),
)

TSX = replace(
    JAVASCRIPT,
    extension="tsx",
    atoms=JAVASCRIPT.atoms + " ¦ <i /> ¦ <b>t</b> ¦ <>{a}</>",
    expressions=JAVASCRIPT.expressions + " ¦ § as T ¦ § satisfies T ¦ §! ¦ f<T>(§) ¦ <p k={§} /> ¦ <p>{§}</p>",
    positions=JAVASCRIPT.positions + " ¦ v = <p>{§}</p>; ¦ v = <p k={§} {...c} />; ¦ let v: T = §; ¦ v = <p {...§} />;",
    templates=JAVASCRIPT.templates + " ¦ $A as T ¦ $A! ¦ <p>$A</p> ¦ <p k=$A>t $B</p> ¦ <p k={$A}>{$B}</p>",
    string_rules=(
        *JAVASCRIPT.string_rules,
        StringRule('<p k="$A" />', "<p k={§} />"),
        StringRule("<p>$A</p>", "<p>{§}</p>"),
    ),
)

GO = Language(
    "go",
    "package p¶func main() {¶§¶}¶",
    """a ¦ b ¦ 1 ¦ 2.5 ¦ "s" ¦ `t` ¦ nil ¦ x.y ¦ T{} ¦ p.T{1} ¦ []int{1} ¦ func() {} ¦ <-c ¦ &x ¦ *x ¦ []byte(s)""",
    ARITHMETIC + LOGIC + "§ &^ § ¦ ^§ ¦ +§ ¦ *§ ¦ &§ ¦ <-§ ¦ §.p ¦ §[§] ¦ §[1:] ¦ §(1) ¦ §.(T) ¦ T{§} ¦ §<§ ¦ §&§",
    """v = § ¦ v := § ¦ v, u = §, 1 ¦ var v = § ¦ return § ¦ if § { z() } ¦ if v := §; c { z() } ¦ for § { z() }
    for v := §; c; v++ { z() } ¦ for range § { z() } ¦ switch § { } ¦ switch c { case §: } ¦ c <- § ¦ f(§...) ¦ v = T{k: §}
    defer f(§) ¦ v = d[§:]""",
    COMMON_TEMPLATES
    + LOGIC_TEMPLATES
    + "*$A ¦ &$A ¦ <-$A ¦ $A<$B ¦ $A&$B ¦ $A($B) ¦ $A.(T) ¦ T{$A} ¦ T{$A}.m($B) ¦ $A.m($B)",
    (StringRule("g(`$A`)", "g(§)", "`"), StringRule('g(1, "$A")', "g(1, §)")),
)

JAVA = Language(
    "java",
    "class M { void main() {¶§¶} }¶",
    """a ¦ b ¦ 2.5 ¦ "s" ¦ 'c' ¦ null ¦ this ¦ x.y ¦ i++ ¦ --i ¦ T::m ¦ T.class ¦ new int[1] ¦ new T() {}""",
    ARITHMETIC
    + LOGIC
    + """§ instanceof T ¦ § ? § : § ¦ () -> § ¦ (T) § ¦ (int) § ¦ +§ ¦ ~§ ¦ §.p ¦ §.m(§) ¦ §[§] ¦ new T(§) ¦ w = § ¦ w += §
    switch (§) { default -> 1; }""",
    """§; ¦ v = §; ¦ T v = §, u; ¦ return §; ¦ throw §; ¦ if (§) z(); ¦ if (c) §; else z(); ¦ for (T v : §); ¦ for (; §;);
    assert § : 1; ¦ v = () -> §; ¦ T[] v = {§}; ¦ v = new T[§]; ¦ synchronized (§) {} ¦ v = switch (c) { default -> §; };""",
    COMMON_TEMPLATES
    + LOGIC_TEMPLATES
    + "$A instanceof T ¦ $A ? $B : null ¦ () -> $A ¦ (T) $A ¦ (int) $A ¦ $A.m($B) ¦ $A::m ¦ new T($A) ¦ w = $A ¦ new int[$A]",
    (StringRule('g(1, "$A")', "g(1, §)"),),
)

RUST = Language(
    "rs",
    "async fn main() {¶§¶}¶",
    """a ¦ b ¦ 1 ¦ 2.5 ¦ "s" ¦ x.y ¦ x.0 ¦ p::q ¦ S { k: 1 } ¦ m!(1) ¦ [1] ¦ () ¦ { 1 } ¦ unsafe { u() } ¦ loop {} ¦ async { 1 }
    .. ¦ return""",
    ARITHMETIC
    + LOGIC
    + """§ as T ¦ §..§ ¦ ..§ ¦ &§ ¦ &mut § ¦ *§ ¦ §? ¦ §.await ¦ §.p ¦ §.m(§) ¦ §[§] ¦ §(1) ¦ || § ¦ move |k| § ¦ (§, §) ¦ w = §
    w += § ¦ return § ¦ §.. ¦ if § { 1 } else { 2 } ¦ match § { _ => 1 } ¦ S { k: § }""",
    """§; ¦ § ¦ let v = §; ¦ v = §; ¦ return §; ¦ if § { z() } ¦ while § { z() } ¦ for v in § { z() } ¦ match § { _ => {} }
    match c { _ => §, } ¦ match c { _ if § => {} } ¦ if let Some(v) = § { z() } ¦ let Some(v) = § else { return };
    let v = [§; 2]; ¦ let v = S { ..§ }; ¦ z(); § ¦ let v = || §;""",
    COMMON_TEMPLATES
    + LOGIC_TEMPLATES
    + """$A as T ¦ $A..$B ¦ &$A ¦ *$A ¦ $A? ¦ $A.await ¦ $A($B) ¦ $A.m($B) ¦ || $A ¦ S { k: $A } ¦ unsafe { g($A) } ¦ { $A }
    if $A { $B } else { 0 } ¦ match $A { _ => $B } ¦ w = $A""",
    (StringRule('g(r"$A")', "g(§)", '"'), StringRule('g(r#"$A"#)', "g(§)"), StringRule('g(1, "$A")', "g(1, §)")),
)

C = Language(
    "c",
    "long main_() {¶§¶}¶",
    "a ¦ b ¦ 1 ¦ 'c' ¦ s.m ¦ q->m ¦ *p ¦ p[1] ¦ i++ ¦ --i ¦ sizeof a ¦ sizeof(long) ¦ (long){1}",
    ARITHMETIC
    + LOGIC
    + "§ ? § : § ¦ (char) § ¦ +§ ¦ ~§ ¦ sizeof § ¦ p[§] ¦ (§, §) ¦ w = § ¦ w += § ¦ *(p + §) ¦ §&§ ¦ §+§",
    """§; ¦ w = §; ¦ long v = §, u = 1; w = v; ¦ return §; ¦ if (§) f(1); ¦ if (c) §; else f(1); ¦ for (; §;) f(1); ¦ while (§) f(1);
    switch (§) { default: f(1); } ¦ long v[] = {§, 1}; ¦ w = g(§, 1); ¦ do f(1); while (§);""",
    COMMON_TEMPLATES.replace("$A[$B] ¦ $A.m", "$A[p] ¦ p[$A]")
    + LOGIC_TEMPLATES
    + "$A ? $B : 0 ¦ (char) $A ¦ sizeof $A ¦ w = $A ¦ *(p + $A) ¦ $A&$B ¦ $A+$B ¦ ~$A ¦ $B ? 1 : $A",
    (StringRule('h("$A", 1)', "h(§, 1)"), StringRule('h("x$A", 1)', 'h("x" §, 1)')),
)

BASH = Language(
    "sh",
    "§¶",
    """a ¦ 1 ¦ -f ¦ 'b c' ¦ "d e" ¦ $x ¦ "$x" ¦ ${x}y ¦ a\\ b ¦ $(say z) ¦ "$(say z)" ¦ $((1 + 2)) ¦ k=v ¦ {a,b} ¦ $'t\\t'""",
    "§ ¦ §/§ ¦ §''",
    """§ ¦ § | tag ¦ say p | § ¦ § && say y ¦ § || say n ¦ fail && § ¦ say p || § ¦ ! § ¦ § > out; say o; tag < out ¦ § & wait
    if §; then say y; else say n; fi ¦ if fail; then §; fi ¦ v=$(§); say "$v" ¦ (§); say e ¦ { §; } | tag ¦ for i in 1 2; do §; done
    case a in a) § ;; esac ¦ say "q $(§)" ¦ h() { §; }; h ¦ ! § | tag ¦ fail || § > out; tag < out ¦ §; say "$w" """,
    """say $B $A ¦ fail $A ¦ say --k=$A ¦ say $A/$B ¦ run say $A ¦ say $A | tag ¦ say $A && fail $B ¦ fail $A || say $B
    say $A; fail $B ¦ say $A¶say $B ¦ ! say $A ¦ w=1; say $A ¦ say $A >&2 ¦ if fail; then say $A; else say $B; fi
    (say $A) ¦ say "$$(say $A)" ¦ run $MATCH ¦ $MATCH || say $B""",
    (StringRule("say '$A'", "say §"), StringRule('say 1 "$A"', "say 1 §")),
)

LANGUAGES = {
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "tsx": TSX,
    "go": GO,
    "java": JAVA,
    "rust": RUST,
    "c": C,
    "bash": BASH,
}
