"""A document as an article, as beamer slides, or as macros for notes that already exist."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from radproof.files import MARK
from radproof.printing.glyphs import escape
from radproof.printing.render import to_latex
from radproof.reports.notes.blocks import Block, Definition, Document, Entry, Heading, Prose
from radproof.reports.notes.typeset import HELPERS, Page, label

ARTICLE, SLIDES, UNKNOWN_PAGE = Page(room=40, safe=36), Page(room=38, safe=32), Page(room=32, safe=12)
RESULTS, ASIDES = ("Theorem", "Lemma", "Corollary", "Proposition", "Conjecture"), ("Counterexample", "Remark")

_HEADER = f"% {MARK}. Edit the theorem file, not this one.\n"
_PACKAGES = r"""\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb,amsthm,graphicx}
\allowdisplaybreaks
\emergencystretch=4em
\tolerance=2000
"""
# The PDF has the mark too, uncompressed, so that a later run knows it for ours.
_STAMP = rf"\ifdefined\pdfinfo\pdfinfo{{/Origin ({MARK})}}\fi"
_ARTICLE = r"""\documentclass[11pt]{article}
\usepackage[a4paper,textwidth=40em,vmargin=27mm]{geometry}
\usepackage{microtype,xcolor}
"""
_LINKS = r"""\usepackage[colorlinks,allcolors=blue!45!black,hypertexnames=false,bookmarksnumbered]{hyperref}
\parindent=0pt \parskip=5pt plus 2pt
\clubpenalty=10000 \widowpenalty=10000 \raggedbottom
"""
_BEAMER = r"""\documentclass[aspectratio=169,10pt]{beamer}
\parskip=6pt
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}[frame number]
\setbeamertemplate{frametitle continuation}[from second][(continued)]
"""
_MACROS = r"""% Load amsmath, amssymb, amsthm and graphicx, and then \input this file.
%   \radstatement{name}  \radproof{name}  \raddefinition{notation}  \radbody{name}: with no heading
%   In mathematics: \radclaim{name}  \radbound{name}  \radconstant{name}{C}
\makeatletter
\providecommand{\rad@use}[2]{\@ifundefined{rad@#1@\detokenize{#2}}%
  {\PackageError{radproof}{There is no #1 for \detokenize{#2}}{Check the name, and that it is proved.}}%
  {\csname rad@#1@\detokenize{#2}\endcsname}}
\providecommand{\rad@set}[3]{\long\expandafter\gdef\csname rad@#1@\detokenize{#2}\endcsname{#3}}
% Your environment if you have it, and a plain heading if not: environment, heading, title, body.
\providecommand{\rad@env}[4]{\@ifundefined{#1}%
  {\par\medskip\noindent\textbf{#2}\if\relax\detokenize{#3}\relax\else\ (#3)\fi.
   {\let\label\@gobble#4}\par\medskip}%
  {\if\relax\detokenize{#3}\relax\begin{#1}#4\end{#1}\else\begin{#1}[{#3}]#4\end{#1}\fi}}
\providecommand{\radstatement}[1]{\rad@use{statement}{#1}}
\providecommand{\radproof}[1]{\rad@use{proof}{#1}}
\providecommand{\raddefinition}[1]{\rad@use{definition}{#1}}
\providecommand{\radbody}[1]{\rad@use{body}{#1}}
\providecommand{\radclaim}[1]{\ensuremath{\rad@use{claim}{#1}}}
\providecommand{\radbound}[1]{\ensuremath{\rad@use{bound}{#1}}}
\providecommand{\radconstant}[2]{\ensuremath{\rad@use{constant}{#1@#2}}}
"""
_SECTIONS = ("part", "section", "subsection")


def _proof(page: Page, entry: Entry) -> str:
    body = page.paragraphs(entry.proof)
    # The end-of-proof sign belongs on a closing display's last line, unless its number is there.
    for ending in (" \\]", "\n\\end{align*}"):
        start = body.removesuffix(ending)
        if start != body and r"\tag" not in start.rpartition("\n")[2]:
            body = rf"{start} \qedhere{ending}"
    return f"\\begin{{proof}}\n{body}\n\\end{{proof}}"


def _article_block(block: Block) -> str:
    page = ARTICLE
    match block:
        case Heading(level, number, title):
            command, plain = _SECTIONS[level], page.line([piece for piece in title if isinstance(piece, str)])
            if not number:
                return rf"\{command}*{{{page.line(title)}}}"
            return rf"\renewcommand{{\the{command}}}{{{number}}}\{command}[{{{plain}}}]{{{page.line(title)}}}"
        case Prose(paragraphs):
            return page.paragraphs(paragraphs)
        case Definition(_, body):
            return f"\\begin{{definition}}\n{page.paragraph(body)}\n\\end{{definition}}"
    key, kind, number = block.reference
    name, note = kind.lower(), f"[{{{page.line(block.title)}}}]" * bool(block.title)
    lines = [
        rf"\renewcommand{{\the{name}}}{{{escape(number)}}}",
        rf"\begin{{{name}}}{note}\label{{rad:{label(key)}}}",
        page.paragraphs(block.body),
        rf"\end{{{name}}}",
    ]
    return "\n".join([*lines, _proof(page, block)] if block.proof else lines)


def _whole(opening: str, title: str, preamble: str, body: list[str]) -> str:
    start = [_HEADER + opening + HELPERS + _STAMP, preamble, rf"\title{{{title}}}\author{{}}\date{{}}"]
    return "\n\n".join(filter(None, [*start, r"\begin{document}", *body, "\\end{document}\n"]))


def article(notes: Document, preamble: str = "") -> str:
    """`preamble` is the user's own LaTeX, for the macros that a mapping of the notation uses."""
    kinds = dict.fromkeys((*RESULTS, *(entry.reference.kind for entry in notes.entries)))
    theorems = [rf"\newtheorem{{{kind.lower()}}}{{{escape(kind)}}}" for kind in kinds if kind not in ASIDES]
    asides = [rf"\newtheorem{{{kind.lower()}}}{{{kind}}}" for kind in ASIDES]
    environments = [
        *theorems,
        r"\theoremstyle{definition}",
        *asides,
        r"\newtheorem*{definition}{Definition}",
        "",
    ]
    body = [r"\maketitle\vspace{-4em}"]
    if notes.abstract:
        body.append(f"\\begin{{abstract}}\\noindent\n{ARTICLE.paragraphs(notes.abstract)}\n\\end{{abstract}}")
    if any(isinstance(block, Heading) and block.level == 0 for block in notes.blocks):
        body.append(r"\setcounter{tocdepth}{0}\tableofcontents")
    opening = _ARTICLE + _PACKAGES + _LINKS + "\n".join(environments)
    return _whole(opening, ARTICLE.line(notes.title), preamble, [*body, *map(_article_block, notes.blocks)])


def _frames(notes: Document) -> Iterator[tuple[str, list[str]]]:
    """A frame for each statement with the prose and definitions that lead to it, and one for its proof."""
    page = SLIDES
    section, lead = page.line(notes.title), [page.paragraphs(notes.abstract)]
    for block in notes.blocks:
        match block:
            case Heading(_, _, title):
                yield section, lead
                section, lead = page.line(title), []
            case Prose(paragraphs):
                lead.append(page.paragraphs(paragraphs))
            case Definition(_, body):
                lead.append(rf"\structure{{Definition.}} {page.paragraph(body)}")
            case Entry((_, kind, number)):
                name, note = escape(f"{kind} {number}"), f" ({page.line(block.title)})" * bool(block.title)
                yield (
                    section,
                    [*lead, rf"\structure{{\textbf{{{name}}}{note}.}} {page.paragraphs(block.body)}"],
                )
                yield f"Proof of {name}", [page.paragraphs(block.proof)]
                lead = []
    yield section, lead


def slides(notes: Document, preamble: str = "") -> str:
    frames = [
        "\n\n".join([rf"\begin{{frame}}[allowframebreaks=0.9]\frametitle{{{title}}}", *parts, r"\end{frame}"])
        for title, parts in _frames(notes)
        if any(parts)
    ]
    return _whole(_BEAMER + _PACKAGES, SLIDES.line(notes.title), preamble, [r"\frame{\titlepage}", *frames])


def macros(notes: Document, environments: Mapping[str, str]) -> str:
    """`environments` has the user's name for an environment, by its heading."""
    page, lines = UNKNOWN_PAGE, [_HEADER + HELPERS + _MACROS]

    def define(what: str, key: str, content: str) -> None:
        lines.append(f"\\rad@set{{{what}}}{{{key}}}{{%\n{content}}}")

    def wrapped(kind: str, title: str, content: str) -> str:
        name = environments.get(kind, kind.lower())
        return rf"\rad@env{{{name}}}{{{escape(kind)}}}{{{title}}}{{{content}}}"

    definitions: dict[str, list[str]] = {}
    for block in notes.blocks:
        if isinstance(block, Definition):
            definitions.setdefault(block.key, []).append(page.paragraph(block.body))
    for key, bodies in definitions.items():
        define("definition", key, wrapped("Definition", "", "\n\n".join(bodies)))
    for entry in notes.entries:
        key, kind, _ = entry.reference
        define("body", key, page.paragraphs(entry.body))
        content = rf"\label{{rad:{label(key)}}}\radbody{{{key}}}"
        define("statement", key, wrapped(kind, page.line(entry.title), content))
        if entry.proof:
            define("proof", key, _proof(page, entry))
        for what, box in entry.formulas.items():
            define(what, key, to_latex(box).strip())
        for name, box in entry.constants.items():
            if name.isidentifier():
                define("constant", f"{key}@{name}", to_latex(box).strip())
    return "\n".join([*lines, "\\makeatother\n"])
