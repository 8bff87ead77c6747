"""Users' text stays text. Markdown would fetch an image in a column name, and Plotly would draw a link."""

import html
import re

JOINER = "\u2060"  # invisible, and breaks up patterns that are looked for after escapes are removed
LINKS_AND_SHORTCODES = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[<>~-])(?=[-=>])", re.IGNORECASE)
# Only what could be markup, because a screen reader is given a label with its backslashes.
MARKUP = re.compile(r"[\\`*\[\]<>#|~$&]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]|(?<=\d)[.)](?= |$)")


def for_markdown(text: str) -> str:
    unlinked = LINKS_AND_SHORTCODES.sub(JOINER, " ".join(text.split()))
    return MARKUP.sub(r"\\\g<0>", unlinked)


def for_plotly(text: str, longest: int = 44) -> str:
    """Also cut short, so that a long name cannot squeeze the plot away."""
    text = " ".join(text.split())
    text = text if len(text) <= longest else text[: longest // 2] + "…" + text[1 - longest // 2 :]
    return html.escape(text, quote=False).replace("%{", f"%{JOINER}{{")
