"""Generates source files with matches, each with reference results that parenthesize every substitution."""

import json
import random
import re
from dataclasses import dataclass

from .syntax import BASH, TSX, Language, StringRule, split_entries

STRING_PARTS = ["a", "b c", "'", '"', "\\", "\n", "\t", "{k}", "${k}", "$k", "`", "%s", "<b>", "&amp;", "#", "é", "7"]
SWAPPED_QUOTES = str.maketrans("'\"", "\"'")
INNERMOST_SITE = re.compile(r"⟦([^⟦⟧]*)‖([^⟦⟧]*)⟧")


@dataclass(frozen=True)
class Case:
    pattern: str
    template: str
    source: str
    # The first of these that the judge accepts is the right result. If there is none, the rewrite must be refused.
    references: tuple[str, ...]


def fill_holes(text: str, values: list[str]) -> str:
    parts = text.split("§")
    return parts[0] + "".join(value + part for value, part in zip(values, parts[1:], strict=True))


def substitute_variables(template: str, values: dict[str, str]) -> str:
    return re.sub(r"\$(MATCH|A|B|\$)", lambda variable: values.get(variable[1], "$"), template)


class CaseGenerator:
    def __init__(self, language: Language, seed: int) -> None:
        self.language = language
        self.random = random.Random(seed)

    def choose_entry(self, table: str) -> str:
        return self.random.choice(split_entries(table))

    def generate_expression(self, depth: int) -> str:
        if depth == 0 or self.random.random() < 0.3:
            return self.choose_entry(self.language.atoms)
        if self.language is not BASH and self.random.random() < 0.08:
            return self.generate_site(depth - 1)
        expression = self.choose_entry(self.language.expressions)
        return fill_holes(expression, [self.generate_expression(depth - 1) for _ in range(expression.count("§"))])

    def generate_site(self, depth: int) -> str:
        return f"⟦{self.generate_expression(depth)}‖{self.generate_expression(depth)}⟧"

    def embed_in_file(self, code: str) -> str:
        """Returns a file with `code` as an operand of up to two expressions, in a random position."""
        for _ in range(0 if self.language is BASH else self.random.choice([0, 1, 1, 2])):
            expression = self.choose_entry(self.language.expressions)
            operands = [self.generate_expression(0) for _ in range(expression.count("§"))]
            operands[self.random.randrange(len(operands))] = code
            code = fill_holes(expression, operands)
        statement = self.choose_entry(self.language.positions).replace("§", code)
        return self.language.file.replace("¶", "\n").replace("§", statement)

    def generate_case(self) -> Case:
        choice = self.random.random()
        if choice < 0.12:
            return self.generate_string_case(self.random.choice(self.language.string_rules))
        template = self.choose_entry(self.language.templates)
        if self.language is TSX and choice < 0.22 and "await" not in template:
            return self.generate_element_case(template)
        marked = self.embed_in_file(self.generate_site(self.random.choice([1, 1, 2])))
        # A rewrite does not make the enclosing function asynchronous.
        if "await" in template and re.search(r"=>|export default|function \(", marked):
            return self.generate_case()
        # Nested f-strings need alternating quotes, which the references lack.
        if template.startswith('f"') and marked.count("⟦") > 1:
            return self.generate_case()
        pattern = "id $A $B" if self.language is BASH else "id($A, $B)"
        source = expand_sites(marked, pattern, "§", "§")
        if self.language is BASH:
            return Case(pattern, template, source, (expand_sites(marked, template, "{ §; }", "§"),))
        reference = add_jsx_braces(template)
        # A statement is not always valid in parentheses, and a line that starts with one continues the previous line.
        terminated = (
            marked.replace("\n⟦", "\n;⟦")
            if self.language.extension in ("js", "tsx") and "{\n⟦" not in marked
            else marked
        )
        references = [expand_sites(terminated, reference, "(§)", "(§)")]
        if self.language.extension == "py":
            # Before Python 3.12, a string inside an f-string needs the other kind of quote.
            references.append(expand_sites(marked, reference.translate(SWAPPED_QUOTES), "(§)", "(§)"))
        if re.search(r"(\n|\) )⟦.*⟧;", marked) and self.language.extension == "java":
            references.append(expand_sites(marked, reference, "(§)", "(§)", outermost_group="§"))
            references.append(expand_sites(marked, reference, "§", "§" if template == "$A" else "(§)"))
        return Case(pattern, template, source, tuple(references))

    def generate_element_case(self, template: str) -> Case:
        """Returns a case whose match is a JSX element, as a child or an attribute value."""
        values = {name: expand_sites(self.generate_expression(1), "f($A, $B)", "§", "§") for name in "AB"}
        pattern = "<Id a={$A} b={$B} />"
        file = self.embed_in_file(self.random.choice(["<q>¤</q>", "<q>t ¤ u</q>", "<q k=¤ />", "<q>\n  ¤\n</q>"]))
        replacement = substitute_variables(
            add_jsx_braces(template), {name: f"({code})" for name, code in values.items()}
        )
        source = file.replace("¤", substitute_variables(pattern, values))
        # As a child or a value, a template in braces is an expression container and not an object.
        references = (file.replace("¤", replacement if template.startswith("{") else f"{{({replacement})}}"),)
        return Case(pattern, template, source, references)

    def generate_string_case(self, rule: StringRule) -> Case:
        value = "".join(self.random.choices(STRING_PARTS, k=self.random.randint(1, 3)))
        if self.language is BASH:
            literal, pattern = '"' + re.sub(r'([$`"\\])', r"\\\1", value) + '"', 'id "$A"'
        else:
            literal, pattern = json.dumps(value, ensure_ascii=False), 'id("$A")'
        file = self.language.file.replace("¶", "\n").replace("§", "§" if self.language is BASH else "w = §;")
        is_representable = not (rule.unrepresentable and re.search(rule.unrepresentable, value))
        references = (file.replace("§", rule.reference.replace("§", literal)),) if is_representable else ()
        return Case(pattern, rule.template, file.replace("§", pattern.replace('"$A"', literal)), references)


def add_jsx_braces(template: str) -> str:
    return re.sub(
        r"(?<=[>=t]) ?(\$[AB])(?=[<>])", lambda match: match[0].replace(match[1], f"{{{match[1]}}}"), template
    )


def expand_sites(marked: str, template: str, group: str, capture_group: str, outermost_group: str = "") -> str:
    """Replaces each marked site with `template`, enclosing it in `group` and each capture in `capture_group`."""
    while site := INNERMOST_SITE.search(marked):
        values = {"A": capture_group.replace("§", site[1]), "B": capture_group.replace("§", site[2])}
        values["MATCH"] = f"id {site[1]} {site[2]}"
        site_group = outermost_group if outermost_group and marked.count("⟦") == 1 else group
        marked = (
            marked[: site.start()]
            + site_group.replace("§", substitute_variables(template, values))
            + marked[site.end() :]
        )
    return marked
