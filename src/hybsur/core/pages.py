"""Small self-contained HTML pages."""

from collections.abc import Iterable
from html import escape

from hybsur.core.storage import STAND_IN_NOTICE

_STYLE = (
    "body{font:15px/1.45 system-ui,sans-serif;margin:2em auto;max-width:70em;padding:0 1em}"
    "table{border-collapse:collapse}td,th{padding:.2em .7em;border-bottom:1px solid #ccc;text-align:left}"
    ".notice{background:#fde9c8;padding:.6em 1em;font-weight:600}"
)


def page(title: str, html_sections: Iterable[str], stand_in: bool) -> str:
    notice = f'<p class="notice">Made from stand-in waveforms: {STAND_IN_NOTICE}.</p>' if stand_in else ""
    head = f'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
    return "\n".join([head, f"<h1>{escape(title)}</h1>", notice, *html_sections, "</html>"])


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A table of plain text."""

    def line(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "\n".join(["<table>", line("th", header), *(line("td", row) for row in rows), "</table>"])
