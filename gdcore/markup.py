"""Formulas, written once and rendered as HTML, LaTeX or plain text.

A formula is Unicode text with _{sub} and ^{super} scripts. It holds symbols and numbers only: a
user's column name never enters one.
"""

import html
import re

SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")
SCIENTIFIC = re.compile(r"(?<![A-Za-z])(\d+(?:\.\d+)?)e(-?\d+)")
WORD = re.compile(r"too large| \(all rows\)|[A-Za-z]{3,}")
SUBSCRIPTS = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")
COMMANDS = {
    **{"α": r"\alpha", "β": r"\beta", "δ": r"\delta", "η": r"\eta", "λ": r"\lambda", "Σ": r"\sum"},
    **{"×": r"\times", "·": r"\cdot", "←": r"\leftarrow", "→": r"\to", "≈": r"\approx", "…": r"\dots"},
    **{"−": "-", "ŷ": r"\hat{y}", "½": r"\tfrac{1}{2}", "²": "^{2}", "′": "'", "÷": r"\div", ";": r";\quad"},
}


def to_html(formula: str) -> str:
    return SCRIPT.sub(lambda found: _tag(*found.groups()), html.escape(formula.replace("; ", ";\u2003"), quote=False))


def _tag(mark: str, text: str) -> str:
    return f"<sub>{text}</sub>" if mark == "_" else f"<sup>{text}</sup>"


def to_latex(formula: str) -> str:
    """For use in maths mode."""
    formula = WORD.sub(r"\\text{\g<0>}", formula)
    formula = SCIENTIFIC.sub(r"\1{\\times}10^{\2}", formula)
    # A command that ends in a letter needs a space before whatever follows.
    latex = "".join(
        COMMANDS[letter] + " " * COMMANDS[letter][-1].isalpha() if letter in COMMANDS else letter for letter in formula
    )
    return " ".join(latex.split())


def to_text(formula: str) -> str:
    """Scripts that Unicode has no letters for are left out if they only decorate, as in M_{w}(d)."""
    return SCRIPT.sub(lambda found: _script(*found.groups()), formula)


def _script(mark: str, text: str) -> str:
    if mark == "^":
        return f"^{text}"
    lowered = text.translate(SUBSCRIPTS)
    return "" if any(letter.isascii() and letter.isalpha() for letter in lowered) else lowered
