"""Prose extraction for each markup. The word `hidden` marks text that must be masked."""

import pytest

from foreword.text.markup import detect_document_markup, detect_file_markup, resolve_markup
from foreword.text.tokens import CURSOR, END, tokenize

EXAMPLES = {
    "markdown": {
        "Type &lt;code&gt; here\n\nnext": "Type code here | next",
        "Pass <script-name> or <code-group>this</code-group>\n\nnext": "Pass or this | next",
        "Press <kbd>hidden. Go\n\nnext": "Press <code> | Go | next",
        "A <!-- hidden\n\nnext": "A | next",
        "Press \\` first, for n<N and m>M": "Press first , for n N and m M",
        "From $5 a head or US$50, and $n$ or $a + hidden$": "From <num> a head or US <num> , and <code> or <code>",
        "$$\nhidden\n+ hidden\n\n    hidden\n$$\nafter": "<code> | after",
        "so $$\nhidden\n$$\n\nafter": "so <code> | after",
        "We have \\( a + hidden \\) and \\[hidden^2\\] but \\[sic\\]": "We have <code> and <code> but sic",
        "\\[\nhidden\n\\]\n\n\\begin{align}\nhidden\n\\end{align}": "<code> | <code>",
        "See [[hidden hidden]] or ![[hidden#hidden|this]] #hidden/hidden": "See <code> or | this <code>",
        "a %%hidden%% b\n\n%%\nhidden\n\nhidden\n%%\nafter": "a b | after",
        "## Plan\n\t- one\n\t  two\n\t\t- three\n\n\t- four\n- five": "Plan | one two | three | four | five",
        "# Plan\n\n\n\t\t1. one\n\t- two\n# Next\n    * three": "Plan | one | two | Next | three",
        "# Plan\nfolded:: true\n\t- one\n\t- two": "Plan | folded : : true | one | two",
        "# Plan\n\thidden\n# Next\n\n    - hidden\n\nSo\n\n\t- hidden": "Plan | Next | So",
        "```\n# hidden\n\t- hidden\n```\nafter": "after",
        "See @fig-hidden, [-@sec:hidden.hidden; @{hidden}] or \\@ref(tab:hidden). Next": "See <code> , <code> -- "
        "<code> or <code> | Next",
        "un*believ*able": "unbelievable",
        "text\n[hidden]: hidden": "text",
        "{% highlight sh %}\nhidden\n\nhidden\n{% endhighlight %}\nafter": "after",
        '::: {.hidden title="hidden"}\nshown\n:::\n\n# Title {#hidden}': "shown | Title",
        '=== "Linux"\n\n    !!! hidden "Mind"\n        shown\n\n            hidden': "Linux | Mind | shown",
        "Term\n\n:   !!! hidden\n\n        shown": "Term | shown",
        "<details>\n```\nhidden\n\nhidden\n```\n</details>\n\nafter": "after",
        "> [!hidden]\n> **Ann**'s well\\-known :hidden: note ^hidden": "Ann's well - known note",
    },
    "mdx": {
        "---\nhidden: 1\n---\nimport hidden from 'x'\nexport const a = {\n\n  hidden\n}\n\nshown": "shown",
        '<Tabs\n  hidden={{a: "}"}}>\n  <Tab>\n\n    shown {hidden} here\n  </Tab>': "shown <code> here",
        "<Tab>\n  ```js\n  hidden\n\n  ```\n  - shown `{` too": "shown <code> too",
        "{/* hidden\n\nhidden */}\n# Title\nopen {hidden\n\nnext": "Title | open | next",
    },
    "commit": {
        "Fix it\n; hidden\nJJ: hidden\n\nWhy\n; ------ >8 ------\nhidden": "Fix it | Why",
        "Fix it\nJJ: ignore-rest\nhidden": "Fix it",
    },
    "mail": {
        "To: hidden,\n hidden\nSubject: Re: [hidden] Long\n subject\n\nHi\n> From: hidden": "Long subject | Hi",
        "Content-Transfer-Encoding: quoted-printable\n\nA caf=C3=A9 sto=\nry": "A café story",
        "Note: no headers": "Note : no headers",
        'Content-Type: multipart/x;\n boundary="b"\n\n--b\n\nshown\n--b\nContent-Type: text/html\n\nhidden': "shown",
        "See\ndiff --git a b\n+hidden\n hidden\n\nThanks": "See | Thanks",
    },
    "latex": {
        "\\section{Notes}\\label{hidden}\nI \\emph{do}~so % hidden\ntoo": "Notes | I do so too",
        "In \\cite[hidden]{hidden} and \\cref{hidden hidden}, \\verb|hidden|": "In <code> and <code> , <code>",
        "If $hidden\\$$ or \\[hidden\\] costs \\$5\n\nopen $hidden\n\nnext": "If <code> or <code> costs <num> "
        "| open <code> | next",
        "\\begin{lstlisting}\nhidden $\n\nhidden\n\\end{lstlisting}\nafter": "after",
        "\\begin{figure}[hidden]\\includegraphics{hidden}\\caption{A view}\\end{figure}": "A view",
        "\\newcommand{\\a}[1]{hidden\n\nhidden}\n\\def\\b#1{hidden}\n\\title{Shown}": "Shown",
        "\\href{hidden}{a link}, \\mine{hidden} and \\mine{two words}": "a link , <code> and two words",
        "caf\\'e, Stra\\ss e, na\\\"{\\i}ve {\\tt hidden}": "café , Straße , naïve <code>",
        "\\begin{itemize}\\item one\\footnote{A note.}\\item two\\end{itemize}": "one | A note | two",
        'M{\\"u}ller gro{\\ss}e': "Müller große",
        "\\caption[A {]} \\cite[hidden]{hidden} view]{Long [sic] one} after": "A <code> view | Long sic one | after",
        "\\section[Short]{Long}\\author[hidden]{Ann}\\captionof{hidden}[One]{Two}": "Short | Long | Ann | One | Two",
        "\\subfloat[Left]{\\includegraphics{hidden}}\\caption[open\n\nnext] one": "Left | open | next one",
        "so \\begin{empheq}[hidden]{align}\nhidden\n\\end{empheq} or \\begin{numcases}{a} hidden": "so <code> or "
        "<code>",
        "open \\cite{hidden\n\nnext": "open <code> | next",
    },
    "rst": {
        "Title\n=====\nRun *this*::\n\n    hidden\n\n    hidden\n\nafter": "Title | Run this : : | after",
        ".. code-block:: hidden\n\n   hidden\n\n.. note:: Mind\n   this\n\n   too": "Mind this | too",
        ".. figure:: hidden\n   :width: hidden\n   :alt: A view\n\n   Caption": "A view | Caption",
        ".. hidden\n\n   hidden\n.. _hidden:\n\n>>> hidden\nhidden\n\nafter": "after",
        "``hidden`` :func:`hidden` `a link <hidden>`_ |hidden| [hidden]_": "<code> <code> a link <code>",
        "- one::\n\n    hidden\n\n  more\n\n:param hidden: two\n:type a: hidden": "one : : | more | two",
        "open ``hidden\n\nnext": "open <code> | next",
    },
    "asciidoc": {
        "= Title\n:hidden: hidden\n\n// hidden\n.Cap\n----\nhidden\n\nhidden\n----\nafter": "Title | Cap | after",
        "Title\n-----\nshown\n\n hidden\n\n[source]\nhidden\n\n====\nNOTE: Mind\n====": "Title | shown | Mind",
        "`hidden` {hidden} <<hidden,here>> link:hidden[there] stem:[hidden]": "<code> <code> here there <code>",
        "term::\n\n  meaning\n\n* one\n* two\ninclude::hidden[]": "term | meaning | one | two",
    },
    "org": {
        "#+title: Notes\n#+hidden: hidden\n* TODO Plan :hidden:\n:PROPERTIES:\n:a: hidden\n:END:\nshown": "Notes | "
        "Plan | shown",
        "#+BEGIN_SRC sh\nhidden\n\nhidden\n#+END_SRC\n#+begin_quote\nshown\n#+end_quote\n: hidden": "shown",
        "~hidden~ =a hidden= [[hidden][a link]] [cite:@hidden] $hidden$": "<code> <code> a link <code> <code>",
        "#+begin_src\nhidden\n* Heading\n- [ ] a = b": "Heading | a b",
    },
    "typst": {
        '#import "hidden": *\n#set text(\n  hidden: 1,\n\n)\n= Title <hidden>\nshown // hidden': "Title | shown",
        "I #emph[do] @hidden, $hidden$ `hidden` #hidden.a(hidden) so": "I do <code> , <code> <code> <code> so",
        '#figure(image("hidden ["), caption: [A *view*], hidden: 1)\n- one': "A view | one",
        "```\nhidden\n\n```\n/* hidden /* a */\n\nhidden */ #if hidden [yes] else [no]": "yes | no",
        "open #f(hidden\n\nThe next": "open <code> | The next",
    },
    "python": {
        '#!hidden\nhidden = "# hidden"  # one\n# sentence\nhidden()\n# two': "one sentence | two",
        'def hidden():\n    """Sum.\n\n    >>> hidden\n    hidden\n\n    :param hidden: a `hidden`\n    """': "Sum "
        "| a <code>",
        'hidden = """\n# hidden\n\nhidden\n"""\nf(\n    """hidden""")\n# noqa: hidden\n# hidden = 1': "",
        'def hidden():\n    """Not closed yet': "Not closed yet",
    },
    "rust": {"/// We look\n/// forward\n/// ```\n/// hidden\n/// ```\n#[hidden]\nfn hidden() {}": "We look forward"},
    "typescript": {"/**\n * Sum\n * up\n * @param hidden more\n */\nhidden(`\n\n// hidden ${a}`)": "Sum up | more"},
    "typescriptreact": {"a = <p>Don't hide</p>;\n// It's shown": "It's shown"},
    "c": {'#include <hidden>\nint hidden; /* one */ char *a = "hidden"; /* two\n\nthree': "one | two | three"},
    "shellscript": {"cat <<END\n# hidden\n\n# hidden\nEND\necho $#hidden # shown": "shown"},
    "lua": {"--[[ one\n\ntwo ]]\nhidden() -- three": "one | two | three"},
}


def format_sentences(prose):
    return " | ".join(filter(None, map(str.strip, " ".join(tokenize(prose)).split(END))))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [(language, *example) for language, examples in EXAMPLES.items() for example in examples.items()],
)
@pytest.mark.parametrize("block_length", [1, 1000])
def test_prose_is_extracted(language, text, expected, block_length, monkeypatch):
    monkeypatch.setattr("foreword.text.blocks.TARGET_BLOCK_LENGTH", block_length)
    markup = detect_document_markup(language, "") or resolve_markup(language)
    prose = markup.extract_prose(text)
    assert len(prose) == len(text)
    assert format_sentences(prose) == expected


@pytest.mark.parametrize(
    ("name", "text", "is_prose"),
    [
        ("markdown", "- [▮] to do", True),
        ("markdown", "A <a ▮", False),
        ("markdown", "See @fig-▮", False),
        ("markdown", "See @fig-a ▮", True),
        ("latex", "\\caption[▮", True),
        ("latex", "See \\▮", False),
        ("latex", "See \\emph{▮", True),
        ("rst", ".. ▮", False),
        ("rst", "See :▮", False),
        ("org", "#+▮", False),
        ("typst", "See #▮", False),
    ],
)
def test_cursor_token_is_kept_only_in_prose(name, text, is_prose):
    assert (CURSOR in tokenize(resolve_markup(name).extract_prose(text.replace("▮", CURSOR)))) == is_prose


@pytest.mark.parametrize(
    ("language", "file_name", "name"),
    [
        ("skill", "SKILL.md", "markdown"),
        ("plaintext", "notes.org", "org"),
        ("markdown", "page.mdx", "mdx"),
        ("markdown", "notes.txt", "markdown"),
        ("", "notes", "plain"),
        ("python", "a.py", "code"),
        ("a-dialect", "a.py", "code"),
        ("html", "a.html", None),
        ("vimwiki", "a.wiki", None),
    ],
)
def test_markup_is_detected_from_language_id_and_file_name(language, file_name, name):
    assert getattr(detect_document_markup(language, file_name), "name", None) == name


def test_file_markup_is_none_for_source_files():
    assert [detect_file_markup(name) for name in ("a.py", "Paper.Rmd")] == [None, resolve_markup("markdown")]
