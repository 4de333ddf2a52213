"""Tells JavaScript from prose that happens to stand where MDX expects code.

This is no parser. It finds what an edit of text leads to: two words in a row, an open quotation mark or
bracket, or an operator with nothing to work on.
"""

import re

_TOKEN = re.compile(
    r"""
      (?P<space>    \s++ | //[^\n]*+ | /\*.*?\*/ )
    | (?P<string>   "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+' | `(?:[^`\\]++|\\.)*+` )
    | (?P<number>   \d[\d_]*+ (?:\.\d*+)? (?:e[+-]?\d++|[xbo][\da-fA-F]++|n)? | \.\d++ )
    | (?P<word>     [\w$]++ )
    | (?P<opener>   [(\[{] )
    | (?P<closer>   [)\]}] )
    | (?P<operator> => | \.\.\. | \+\+ | -- | [-+*%&|^!~?:;,.=<>]  | /(?!\*) )
    | (?P<other>    . )
    """,
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = frozenset(
    {"as", "async", "await", "case", "class", "const", "default", "delete", "do", "else", "export", "extends"}
    | {"from", "function", "get", "import", "in", "instanceof", "let", "new", "of", "return", "set", "static"}
    | {"throw", "typeof", "var", "void", "with", "yield"}
)
_CAN_START = frozenset({"!", "~", "+", "-", "++", "--", "..."})
_CAN_END = frozenset({"++", "--", ";"})
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_DECLARATION = re.compile(
    r"""
      import \s*+ (?: ["'] | [^"';]+? \bfrom \s*+ ["'] )
    | export \s*+ (?: [{*] | /\* | (?:const|let|var|function|default|class|async) \b )
    """,
    re.VERBOSE,
)


def is_expression(code: str) -> bool:
    """Whether this could stand between the braces of an MDX expression. Nothing at all may."""
    tokens = [token for token in _TOKEN.finditer(code) if token.lastgroup != "space"]
    if not tokens:
        return True
    if tokens[0].lastgroup == "operator" and tokens[0][0] not in _CAN_START | {"<", "/"}:
        return False
    return _is_plausible(tokens, is_statement=False)


def is_module_code(code: str) -> bool:
    """Whether a block that starts with `import` or `export` could be what MDX takes it for."""
    tokens = [token for token in _TOKEN.finditer(code) if token.lastgroup != "space"]
    return _DECLARATION.match(code) is not None and _is_plausible(tokens, is_statement=True)


def _is_plausible(tokens: list[re.Match[str]], *, is_statement: bool) -> bool:
    awaited: list[str] = []
    operand: re.Match[str] | None = None
    has_a_condition = False
    for token in tokens:
        kind = token.lastgroup
        if operand is None and token[0] in ("<", "/"):
            return True  # JSX and regular expressions hold any text, so the rest cannot be judged
        if kind == "other" or _follows_directly(operand, token, may_end_a_line=is_statement or bool(awaited)):
            return False
        if kind == "opener":
            awaited.append(_CLOSER_OF[token[0]])
        elif kind == "closer" and (not awaited or awaited.pop() != token[0]):
            return False
        has_a_condition = has_a_condition or token[0] == "?"
        if token[0] in (":", ";") and not (awaited or has_a_condition or is_statement):
            return False
        is_operand = kind in ("string", "number", "word", "closer") and token[0] not in _KEYWORDS
        operand = token if is_operand else None
    last = tokens[-1]
    return not awaited and (last.lastgroup != "operator" or last[0] in _CAN_END)


def _follows_directly(operand: re.Match[str] | None, token: re.Match[str], *, may_end_a_line: bool) -> bool:
    """Whether two values stand side by side, as words do."""
    if operand is None or operand.lastgroup == "closer" or token[0] in _KEYWORDS or token[0].startswith("`"):
        return False
    if may_end_a_line and "\n" in token.string[operand.end() : token.start()]:
        return False
    return token.lastgroup in ("string", "number", "word")
