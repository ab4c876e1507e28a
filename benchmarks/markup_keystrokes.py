"""CPU time per keystroke and ghost text request for each markup, in the middle of a 2 kB and a 1 MB document."""

import statistics
import time

from foreword import Position, Predictor
from foreword.text.markup import Markup, detect_document_markup

TYPED_TEXT = (
    "We looked at the results of the first week, and most of them were better than we had expected. Please let me "
    "know if you have any questions about the second part, which will be ready at the end of the month. "
)
PROSE = "The harbour office opens at nine, and the first boats leave soon after the tide has turned."
# By language id: a section template, in which P stands for a line of prose, and the prefix of a prose line.
SECTIONS = {
    "plaintext": ("P\nP\n\n- P\n\n", ""),
    "markdown": ("## Boats\n\nP `code` and $x^2$.\n\n- P [A link](to.md)\n\n```sh\nmake all\n```\n\n", ""),
    "mdx": ('## Boats\n\n<Tab name="a">\n  P {value}\n</Tab>\n\n```sh\nmake all\n```\n\nP\n\n', ""),
    "gitcommit": ("P\nP\n# A comment\n\n", ""),
    "mail": ("> P\n> P\n\nP\n\n", ""),
    "latex": ("\\section{Boats}\nP \\cite{a} $x^2$\n\\begin{align}\nx &= y\n\\end{align}\nP\n\n", ""),
    "rst": ("Boats\n-----\n\nP ``code``::\n\n    make all\n\n.. note::\n\n   P\n\n", ""),
    "asciidoc": ("== Boats\n\nP `code`\n\n----\nmake all\n----\n\n* P\n\n", ""),
    "org": ("* Boats\nP ~code~\n#+begin_src sh\nmake all\n#+end_src\n- P\n\n", ""),
    "typst": ('= Boats\nP $x^2$\n#figure(image("a.png"), caption: [P])\n\n', ""),
    "python": ('def boats(tide):\n    """P"""\n    # P\n    return [boat for boat in tide]\n\n', "# "),
}
SHORT_LENGTH, LONG_LENGTH = 2_000, 1_000_000


def measure_key_times(predictor: Predictor, markup: Markup, section: str, line_prefix: str, size: int) -> list[float]:
    half = section * (size // len(section) // 2)
    draft = predictor.open(f"{half}{line_prefix}\n\n{half}", markup)
    cursor, times = Position(half.count("\n"), len(line_prefix)), []
    while draft.read_on(1000):
        pass
    draft.ghost(cursor)
    for key in TYPED_TEXT * 2:
        start = time.thread_time()
        draft.edit(cursor, cursor, key)
        cursor = Position(cursor.line, cursor.column + 1)
        draft.ghost(cursor)
        times.append(1000 * (time.thread_time() - start))
    return times


def main() -> None:
    print("| Language | Short, mean ms | 1 MB, mean ms | Ratio |\n|---|--:|--:|--:|")
    with Predictor(learn=False) as predictor:
        for language, (section, line_prefix) in SECTIONS.items():
            markup = detect_document_markup(language, "")
            assert markup
            # The first run only warms the caches.
            _, short_ms, long_ms = (
                statistics.mean(measure_key_times(predictor, markup, section.replace("P", PROSE), line_prefix, size))
                for size in (SHORT_LENGTH, SHORT_LENGTH, LONG_LENGTH)
            )
            print(f"| {language} | {short_ms:.2f} | {long_ms:.2f} | {long_ms / short_ms:.1f} |")


if __name__ == "__main__":
    main()
