"""Documents as LaTeX that compiles with pdfLaTeX, XeLaTeX or LuaLaTeX, whatever the columns are called."""

import unicodedata
from urllib.parse import quote

from gdcore.export.document import Block, Formulas, Grid, Heading, Link, Text
from gdcore.markup import COMMANDS, to_latex

SPECIAL = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\textquotedbl{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    # Braces keep these from joining into ligatures, or from being read as an argument of \\.
    **{letter: f"{{{letter}}}" for letter in "[]*-"},
    **{letter: f"${command}$" for letter, command in COMMANDS.items() if not letter.isascii()},
    **{letter: f"$_{digit}$" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "√": r"$\surd$",
}
PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,iftex,url}
\ifPDFTeX
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
%s\fi
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\renewcommand{\arraystretch}{1.5}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\begin{document}
"""
# pdfLaTeX stops at a letter that it has no font for, so it is told to print that letter's code instead.
STAND_IN = "\\ifcsname u8:\\detokenize{{{0}}}\\endcsname\\else\\DeclareUnicodeCharacter{{{1:04X}}}{{[U+{1:04X}]}}\\fi\n"


def escape(text: str) -> str:
    letters = unicodedata.normalize("NFC", text)
    return "".join(SPECIAL.get(letter, letter) if letter.isprintable() else " " for letter in letters)


def _grid(grid: Grid) -> str:
    def maths(row: list[str]) -> str:
        return " & ".join(f"${to_latex(cell)}$" if cell else r"\hphantom{00000000}" * bool(row[0]) for cell in row)

    body = [maths(row) + r" \\ \hline" for row in (grid.symbols, *grid.rows)]
    top = (
        rf"\medskip\fitted{{\renewcommand{{\arraystretch}}{{1.5}}\begin{{tabular}}{{|{'r|' * len(grid.names)}}} \hline"
    )
    return "\n".join(
        [top, " & ".join(escape(name[:60]) for name in grid.names) + r" \\", *body, r"\end{tabular}}\medskip"]
    )


def _block(block: Block) -> str:
    match block:
        case Heading(text, new_page):
            return "\\clearpage\n" * new_page + rf"\section*{{{escape(text)}}}"
        case Text(text):
            return escape(text)
        case Link(text, address):
            safe = quote(address, ":/?=&[]").replace("%", r"\%")
            return rf"{{\small {escape(text)} \url{{{safe}}}}}"
        case Formulas(lines, room):
            return "\n\n".join(f"${to_latex(line)}$" + r"\vspace{2em}" * room for line in lines)
        case Grid():
            return _grid(block)


def to_latex_document(blocks: list[Block]) -> str:
    body = "\n\n".join(map(_block, blocks))
    stand_ins = "".join(STAND_IN.format(letter, ord(letter)) for letter in sorted(set(body)) if not letter.isascii())
    return PREAMBLE % stand_ins + body + "\n\\end{document}\n"
