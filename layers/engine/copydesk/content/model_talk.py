"""Tells a model's answer from its talk about the answer, such as "Sure! Here is the description:"."""

import re

# How much is read at each end of a long text.
_EDGE_CHARS = 1_000

# The patterns are verbose, so a space that must match is written `[ ]`.
_HERE_IS = r"(?: here (?: ['’]s | [ ]is | [ ]are ) | below[ ] (?: is | are ) ) \b"
_MADE = r"""(?:
    revised | rewritten | updated | improved | suggested | shortened | shorter | optimi[sz]ed | generated
    | proposed
)"""
_VALUE = r"(?: description | summary | title | headline | excerpt | alt[ ]text | tl;?dr ) s? \b"
_WORK = rf"""(?:
    {_VALUE}
    | (?: rewrite | translation | version | draft | text | copy | paragraph | suggestion | option ) s? \b
)"""
# "Here is a summary of our prices:" is honest copy, and "a summary of the page" is not.
_ABOUT_THE_PAGE = r"""(?!
    [ ]of[ ] (?! (?: the | this | your ) [ ] (?: page | article | document | post | text | content ) )
)"""
_AGREEING = r"""
    (?: sure (?: [ ]thing )? | certainly | of[ ]course | absolutely | okay | ok | got[ ]it ) [!,.] \s++
"""
_EMPHASIS = r"[*#_ ]*+"

_INTRODUCTION = rf"""
    # Sure! I have written a summary
    \A {_AGREEING}
    (?: {_HERE_IS} | here[ ]you[ ]go | i['’] (?: ll | ve ) \b | i[ ] (?: can | will | have ) \b )
    .{{0,80}} \b {_WORK}
    # Of course, here it is:
  | \A {_AGREEING} (?: {_HERE_IS} .{{0,80}} | here[ ]you[ ]go ) :
    # Here is a short description:
  | \A {_HERE_IS} [^\n:.]{{0,60}} \b {_VALUE} {_ABOUT_THE_PAGE} [^\n:.]{{0,80}} (?: : | \.?\n )
    # Here is the revised text:
  | \A {_HERE_IS} [ ] (?: an? | the | your | my ) [ ] {_MADE} [ ] {_WORK} {_ABOUT_THE_PAGE} [^\n:.]{{0,40}} :
    # I have drafted a new title
  | \A i (?: ['’]ve | [ ]have ) [ ] (?: {_MADE} | written | drafted | created ) [ ] (?: an? | the | your ) [ ]
    (?: \w+[ ] )? {_VALUE}
    # The same in French, German, Spanish, Portuguese and Italian
  | \A (?: voici | hier[ ]ist? | aquí[ ] (?: tienes | está ) | aqui[ ]está | ecco ) \b [^\n:]{{0,60}}
    (?: descri[pzç] | beschr | résumé | resum[eo] | zusammenfassung | riassunto ) [^\n:]{{0,60}} :
    # and in Japanese and Chinese
  | \A 以下 [^\n:：]{{0,30}} (?: 説明 | 要約 | ディスクリプション | 描述 | 摘要 ) [^\n:：]{{0,10}} [:：]
"""
_LABEL = rf"""
    # **Meta description (150 characters):**
    \A {_EMPHASIS}
    (?: (?: meta[ -] | seo[ ] )? description | seo[ ]title | alt[ ]text | {_MADE} [ ] (?: meta[ ] )? {_WORK} )
    (?: [ ] \( [^()\n]{{0,40}} \) )? {_EMPHASIS} :
"""
_OPTIONS = rf"\A {_EMPHASIS} option[ ]1 {_EMPHASIS} [:.)] (?s: .{{0,600}}? ) \b option[ ]2 {_EMPHASIS} [:.)]"
_AS_THE_MODEL = r"""
    \A as[ ]an[ ]ai (?: [ ]language[ ]model | [ ]model | [ ]assistant )? ,[ ]i \b
    # Sorry, but I cannot help with that
  | \A (?: (?: i['’]m[ ]sorry | sorry | i[ ]apologi[sz]e | unfortunately ) ,?[ ] (?: but[ ] )? )?
    i (?: [ ]can['’]?t | [ ]cannot | (?: [ ]am | ['’]m ) [ ]unable[ ]to | [ ]don['’]t[ ]have ) [ ]
    (?: help[ ]with | assist | provide | generate | write[ ] (?: a | the | that | this ) | access
      | enough[ ] (?: info | context ) )
"""
_REASONING = r"\A < (?: think | thinking | reasoning ) > | </think (?: ing )? >"
_QUOTED_WITH_NOTES = r"""
    \A ["“] [^"“”\n]{1,400} ["”] \s* \n                                    # the answer, in quotation marks
    \s* [-*•][ ] .* \b (?: short | clear | concise | keyword | characters )  # and a bullet that praises it
"""
_OWN_LENGTH = r"""
    # … in town. (about 150 characters)
    [.!?"”。] \s{0,4} [(\[] (?: about[ ] | approx\.[ ] | ~ )?
    \d+ [ ] (?: characters | chars | words ) [)\]] \Z
  | \b (?: character | word ) [ ]count: [ ]? \d+ \W{0,3} \Z
"""
_OFFER = r"""
    (?: let[ ]me[ ]know[ ]if[ ]you (?: ['’]d | [ ]would )? [ ] (?: like | want | need | prefer )
      | (?: would[ ]you[ ]like | want ) [ ]me[ ]to )
    .{0,60} \b (?: shorte[nr] | longer | adjust | revis | tweak | rewrit | version | changes | tone )
    .{0,80} \Z
"""

# Left as text, so that a function that never checks a model's answer does not compile them.
_SIGNS = {
    "it starts by introducing the answer": _INTRODUCTION,
    "it starts with a label for the answer": _LABEL,
    "it offers several options": _OPTIONS,
    "it speaks as the model": _AS_THE_MODEL,
    "it shows the model's reasoning": _REASONING,
    "it quotes the answer and then comments on it": _QUOTED_WITH_NOTES,
    "it counts its own length": _OWN_LENGTH,
    "it ends by offering more help": _OFFER,
}


def model_talk(text: str) -> str | None:
    """Why this is talk about an answer, or None. Such talk opens or closes a text, so its ends are read."""
    text = text.strip()
    if len(text) > 2 * _EDGE_CHARS:
        text = f"{text[:_EDGE_CHARS]}\n{text[-_EDGE_CHARS:]}"
    for reason, sign in _SIGNS.items():
        if re.search(sign, text, re.IGNORECASE | re.VERBOSE):
            return reason
    return None
