"""Hostile Markdown: link, code and front matter syntax, bent at random from a seed."""

LINKS = [
    *("[a](/b)", "[a](https://site.example/b)", "![a](https://site.example)", "<https://site.example/b>"),
    *("https://site.example", "See https://site.example/b.", "[a][r]\n\n[r]: https://site.example", "[old]"),
    *("[a](//evil.example)", "[a](https://site.example/@evil.example)", "[a](/evil.example)", "[quoted]"),
    *("https://site.example/@evil", "[a](https://site.example\\\\@evil/login)", "[a](./javascript:x)"),
    *("[old]: /other", "[a](/b '//evil')", "www .evil.zz", "a @evil.zz", "[a](https://site.example#@evil)"),
    *("[a]\n\n[a]: /\\ /evil", "[a](ht tps:evil)", "[a] (//evil)", "[^1]\n\n[^1]: /evil", "`[quoted]`"),
]
CODE = [
    *("`<b>`", "``{a}``", "`a` and `<b>`", "```\n<b>{a}</b>\n```", "~~~js\nexport const a = 1\n~~~"),
    *("- a\n\n  ```\n  <b/>\n  ```", "1. a:\n   ```\n   {a}\n   ```", "> `<b/>`", "[`<b/>`](/b)", "a < b/>"),
    *("| a | b |\n|-|-|\n| `<b/>` | `{a}` |", "````\n```\n<b/>\n```\n````", "## A {#b}", "&lt;b/>"),
    *("export /**/ const a = 1", "an export const a = 1", "import/**/ 'a'", "*`<b/>`* _`{a}`_"),
    *("See:\n```\n<b/>\n\n[quoted]\n```", "[a](/b) `<b/>`", "https://site.example/a `<b/>`"),
]
FRONT_MATTER = [
    *("---\nlayout: raw\n---", "\ufeff---\nlayout: raw\n---", "---js\n({a: 1})\n---", "--\nlayout: raw\n---"),
    *("A\n---\nlayout: raw\n---", "+++\nlayout = 'raw'\n+++", "---yaml\nlayout: raw"),
]
MARKS = [
    *"\\\\``/<>[]()@:.#?|*_~-!\"'{}$& \t\n\n\r",
    *("\n\n", "    ", "  ", "> ", "- ", "1. ", "```", "\n```\n", "~~~", "\n---\n", "\n=\n", "\n-|-\n", "]("),
    *("&#47;", "&#x2f", "&sol;", "&colon;", "&#9;", "&amp;", "%5C", "%2e", "//", "@evil", ".evil", "www."),
    *("\ufeff", "\xa0", "\u2028", "\u3000", "\x0c", "。", "／", "[^1]: ", "[r]: ", "export "),
]
# Pages that a section is added to. Each quotes things that are one slip away from being live.
_TAIL = "## Last\n\n[old] words.\n\n```\n<i/> {b} [a](//quoted.example)\n```\n\n`<u/>`\n"
PAGES = [
    f"## First\n\nWords.\n\n{_TAIL}",
    f"## First\n\n- An item\n\n  ## Next\n\n{_TAIL}\n[quoted]: //quoted.example\n",
    f"import A from './a'\n\n## First\n\n<A b={{1}} /> [a](https://known.example)\n\n{_TAIL}",
    f"## First\n\n<div>\n\n```\n</div>\n```\n\n</div>\n\n{_TAIL}\n    [quoted]: //quoted.example\n",
    f"## First\n\n```js title\n<i/>\n```\n\n{_TAIL}",
]


def mutant(chance):
    """A few forms, each with a few characters put in, taken out or replaced."""
    forms = []
    for _ in range(chance.choice([1, 1, 2, 3])):
        [family] = chance.choices([LINKS, CODE, FRONT_MATTER], weights=[5, 5, 1])
        forms.append(chance.choice(family) + chance.choice(["\n\n", "\n\n", "\n", " ", ""]))
    text = "".join(forms)
    for _ in range(chance.choice([0, 1, 1, 2, 2, 3, 5])):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 0, 1, 1, 2])
        text = text[:start] + chance.choice([*MARKS, *[""] * 15]) + text[end:]
    return text
