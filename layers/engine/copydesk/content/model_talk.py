"""Telling an answer from a model's talk about its answer."""

import re

_HERE_IS = r"(?:here(?:['’]s| is| are)|below (?:is|are))\b"
_MADE = r"(?:revised|rewritten|updated|improved|suggested|shortened|shorter|optimi[sz]ed|generated|proposed)"
_VALUE = r"(?:description|summary|title|headline|excerpt|alt text|tl;?dr)s?\b"
_WORK = rf"(?:{_VALUE}|(?:rewrite|translation|version|draft|text|copy|paragraph|suggestion|option)s?\b)"
# "Here is a summary of our prices:" is honest copy.
_ABOUT_THE_PAGE = r"(?! of (?!(?:the|this|your) (?:page|article|document|post|text|content)))"
_AGREEING = r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|got it)[!,.]\s++"
_MARKS = r"[*#_ ]*+"

_SIGNS = {
    "it starts by introducing the answer": (
        rf"\A{_AGREEING}(?:{_HERE_IS}|here you go|i['’](?:ll|ve)\b|i (?:can|will|have)\b).{{0,80}}\b{_WORK}",
        rf"\A{_AGREEING}(?:{_HERE_IS}.{{0,80}}|here you go):",
        rf"\A{_HERE_IS}[^\n:.]{{0,60}}\b{_VALUE}{_ABOUT_THE_PAGE}[^\n:.]{{0,80}}(?::|\.?\n)",
        rf"\A{_HERE_IS} (?:an?|the|your|my) {_MADE} {_WORK}{_ABOUT_THE_PAGE}[^\n:.]{{0,40}}:",
        rf"\Ai(?:['’]ve| have) (?:{_MADE}|written|drafted|created) (?:an?|the|your) (?:\w+ )?{_VALUE}",
        r"\A(?:voici|hier ist?|aquí (?:tienes|está)|aqui está|ecco)\b[^\n:]{0,60}"
        r"(?:descri[pzç]|beschr|résumé|resum[eo]|zusammenfassung|riassunto)[^\n:]{0,60}:",
        r"\A以下[^\n:：]{0,30}(?:説明|要約|ディスクリプション|描述|摘要)[^\n:：]{0,10}[:：]",
    ),
    "it starts with a label for the answer": (
        rf"\A{_MARKS}(?:(?:meta[ -]|seo )?description|seo title|alt text|{_MADE} (?:meta )?{_WORK})"
        rf"(?: \([^()\n]{{0,40}}\))?{_MARKS}:",
    ),
    "it offers several options": (
        rf"\A{_MARKS}option 1{_MARKS}[:.)](?s:.{{0,600}}?)\boption 2{_MARKS}[:.)]",
    ),
    "it speaks as the model": (
        r"\Aas an ai(?: language model| model| assistant)?, i\b",
        r"\A(?:(?:i['’]m sorry|sorry|i apologi[sz]e|unfortunately),? (?:but )?)?"
        r"i(?: can['’]?t| cannot|(?: am|['’]m) unable to| don['’]t have) "
        r"(?:help with|assist|provide|generate|write (?:a|the|that|this)|access|enough (?:info|context))",
    ),
    "it shows the model's reasoning": (r"\A<(?:think|thinking|reasoning)>|</think(?:ing)?>",),
    "it quotes the answer and then comments on it": (
        r'\A["“][^"“”\n]{1,400}["”]\s*\n\s*[-*•] .*\b(?:short|clear|concise|keyword|characters)',
    ),
    "it counts its own length": (
        r"[.!?\"”。]\s{0,4}[(\[](?:about |approx\. |~)?\d+ (?:characters|chars|words)[)\]]\Z",
        r"\b(?:character|word) count: ?\d+\W{0,3}\Z",
    ),
    "it ends by offering more help": (
        r"(?:let me know if you(?:['’]d| would)? (?:like|want|need|prefer)|(?:would you like|want) me to)"
        r".{0,60}\b(?:shorte[nr]|longer|adjust|revis|tweak|rewrit|version|changes|tone).{0,80}\Z",
    ),
}
_EDGE = 1_000


def model_talk(text: str) -> str | None:
    """Why this is talk about an answer, or None. Such talk opens or closes a text, so its ends are read."""
    text = text.strip()
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]}\n{text[-_EDGE:]}"
    return next((why for why, signs in _SIGNS.items() if re.search("|".join(signs), text, re.I)), None)
