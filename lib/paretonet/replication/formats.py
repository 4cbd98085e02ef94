"""Figures and tables as the bytes of their files, the same each time."""

import io
import re
import textwrap
import unicodedata
from typing import Any

import pandas as pd

_TEX = {
    **{sign: "\\" + sign for sign in "%&#_${}"},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "},
    **{"[": "{[}", "*": "{*}"},  # either would be an option of the line break before it
    **{"−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "≠": r"$\ne$", "∞": r"$\infty$"},
    **{"→": r"$\to$", "√": r"$\surd$", "∈": r"$\in$", "′": "$'$", "\u2009": r"\,", "\u202f": r"\,"},
    **{sign: sign for sign in "–—‘’“”…"},
}


def picture(figure: Any) -> dict[str, bytes]:
    png, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=160, metadata={"Software": None})
    figure.savefig(
        pdf, format="pdf", dpi=200, metadata=dict.fromkeys(["CreationDate", "Creator", "Producer"])
    )
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


def csv(frame: pd.DataFrame) -> bytes:
    return _flat(frame).to_csv(index=False, float_format="%.6g", lineterminator="\n").encode()


def markdown(frame: pd.DataFrame, caption: str) -> str:
    header, *rows = ([cell.replace("|", r"\|").replace("\n", " ") for cell in row] for row in _cells(frame))
    rule = ["--:" if numeric else ":--" for numeric in _numeric(frame)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows]) + f"\n{caption}\n"


def latex(frame: pd.DataFrame, caption: str, label: str) -> str:
    """A float that needs booktabs and graphicx. A table that is wider than the text shrinks to fit."""
    header, *rows = _cells(frame)
    columns = ["r" if numeric else "l" for numeric in _numeric(frame)]
    heads = []
    for side, head, *cells in zip(columns, header, *rows, strict=True):
        words = textwrap.wrap(head, max([10, *map(len, cells)]), break_long_words=False)
        heads.append(
            rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(map(tex, words)) + r"\end{tabular}"
        )
    lines = [
        r"\begin{table}\centering\small\setlength\tabcolsep{4pt}",
        rf"\caption{{{tex(caption)}}}\label{{tab:{label}}}\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(columns)}}}",
        r"\toprule",
        " & ".join(heads) + r" \\",
        r"\midrule",
        *(" & ".join(map(tex, row)) + r" \\" for row in rows),
        *[r"\bottomrule", r"\end{tabular}}", r"\end{table}"],
    ]
    return "\n".join(lines) + "\n"


def tex(text: str) -> str:
    """Text for pdflatex. What stands between two dollar signs is mathematics already."""
    parts = re.split(r"(\$[^$\s](?:[^$]*[^$\s])?\$)", text)
    return "".join(part if i % 2 else "".join(map(_tex_sign, part)) for i, part in enumerate(parts))


def _tex_sign(sign: str) -> str:
    if sign in _TEX or ord(sign) < 0x180:
        return _TEX.get(sign, sign)
    name = unicodedata.name(sign, "").replace("LAMDA", "LAMBDA").split()
    if name[:2] == ["GREEK", "SMALL"] or sign in "ΓΔΘΛΞΠΣΦΨΩ":
        return f"$\\{name[-1].lower() if sign.islower() else name[-1].title()}$"
    if "SUBSCRIPT" in name or "SUPERSCRIPT" in name:
        plain = unicodedata.normalize("NFKC", sign).replace("−", "-")
        return f"${'_' if 'SUBSCRIPT' in name else '^'}{{{plain}}}$"
    raise ValueError(f"pdflatex cannot set {sign!r}; write it as mathematics, between dollar signs")


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """One row of headings, and the index as columns unless it only counts the rows."""
    if frame.columns.nlevels > 1:
        frame = frame.set_axis([" ".join(map(str, names)).strip() for names in frame.columns], axis=1)
    counts_rows = frame.index.names == [None] and frame.index.dtype.kind == "i"
    return frame if counts_rows else frame.reset_index(names=[name or " " for name in frame.index.names])


def _numeric(frame: pd.DataFrame) -> list[bool]:
    return [dtype.kind in "iuf" for dtype in _flat(frame).dtypes]


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    def text(value: Any) -> str:
        if pd.isna(value) is True:
            return ""
        return (
            f"{value:.0f}"
            if isinstance(value, float) and abs(value) >= 1000
            else (f"{value:.4g}" if isinstance(value, float) else str(value))
        )

    flat = _flat(frame)
    return [[text(value) for value in row] for row in [flat.columns, *flat.itertuples(index=False)]]
