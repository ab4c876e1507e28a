"""Common LaTeX commands and environments, classified by their content."""

import re

# TeX's limit on the arguments of a command.
MAX_ARGUMENT_COUNT = 9

TITLES = frozenset(
    "title subtitle part chapter section subsection subsubsection paragraph subparagraph caption subcaption "
    "frametitle framesubtitle author captionof subcaptionbox subfloat subfigure addchap addsec".split()
)
# The optional argument of a title is its short form, except for an author's affiliation keys.
TITLES_WITH_SHORT_FORM = TITLES - {"author"}
# A new sentence starts after these.
BREAKS = frozenset("item par footnote footnotetext thanks marginpar todo note".split())
# The number of braced arguments before the prose argument.
BEFORE_TEXT = {
    **dict.fromkeys(
        "emph textbf textit textsl textsc textsf textrm textup textmd textnormal text underline uline ul hl mbox "
        "fbox makebox enquote alert em bf it sl sc rm sf bfseries itshape scshape noindent centering tiny small "
        "footnotesize normalsize large Large LARGE huge Huge quad qquad newline linebreak hfill hyperref".split(),
        0,
    ),
    **dict.fromkeys("href textcolor colorbox color foreignlanguage parbox hyperlink raisebox".split(), 1),
    **dict.fromkeys("multicolumn multirow resizebox".split(), 2),
}
LETTERS = {"ss": "ß", "ae": "æ", "oe": "œ", "o": "ø", "aa": "å", "l": "ł"}
TYPEWRITER = ("tt", "ttfamily")
# Everything from one of these commands to its closing pattern is code. The end of a group also ends `makeatletter`, so
# a blank line closes it too.
CODE_SWITCHES = {
    "makeatletter": r"\\makeatother|(?=\n[ \t]*\n)",
    "ExplSyntaxOn": r"\\ExplSyntaxOff",
    "iffalse": r"\\fi\b",
}

DEFINITION = re.compile(
    r"[egx]?def|(?:re)?new(?:command|environment|theorem|counter|length|columntype|tcolorbox)|providecommand"
    r"|(?:Declare|New|Renew|Provide)[A-Z]\w+|lstnewenvironment|lstdefine\w+|\w+setup|(?:lst|tikz|pgfplots|tcb)set"
)
# Commands that add no text to the sentence.
INVISIBLE = re.compile(
    r"label|index|glossary|nocite|[hv]space|documentclass|usepackage|RequirePackage|use\w+|input|include\w*|\w*style"
    r"|bibliography|addbibresource|graphicspath|geometry|definecolor|(?:set|addto)\w+|addcontentsline|bibitem"
    r"|lstinputlisting|inputminted|(?:top|mid|cmid|bottom)?rule|[hc]line"
)
# Commands that are part of the sentence, but whose arguments are not prose.
CODE = re.compile(r"\w*[cC]ite\w*|\w*ref|texttt|code|lstinline|mintinline|ensuremath|SI|si|qty|num|[gG]ls\w*|ce")

MATH_ENVIRONMENT = re.compile(
    r"(?:equation(?:array)?|(?:fl|xx?)?align(?:ed)?(?:at)?|gather(?:ed)?|multlined?|\w*eqnarray\w*|\w*math|mathpar"
    r"|empheq|d(?:group|array|series)|(?:sub)?numcases|[dr]*cases|split|[pbBvV]?(?:small)?matrix|prooftree|tikzcd|CD)\*?"
)
CODE_ENVIRONMENT = re.compile(
    r"(?i)(?:\w*(?:verbatim|code|picture)\w*|\w+listing|minted|alltt|comment|filecontents|algorithmic|circuitikz"
    r"|forest|asy|Sinput|Soutput)\*?"
)
# Environments whose arguments are layout options.
LAYOUT_ENVIRONMENT = re.compile(
    r"(?:\w*tab(?:ular|le)\w*|\w*figure|thebibliography|minipage|multicols|list|columns?)\*?"
)
