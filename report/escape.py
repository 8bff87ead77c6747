"""Users' text stays text. Markdown would fetch an image in a column name."""

import re

JOINER = "\u2060"  # invisible, and breaks up patterns that are looked for after escapes are removed
LINKS_AND_SHORTCODES = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[<>~-])(?=[-=>])", re.IGNORECASE)
# Only what could be markup, because a screen reader is given a label with its backslashes.
MARKUP = re.compile(r"[\\`*\[\]<>#|~$&]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]|(?<=\d)[.)](?= |$)")


def for_markdown(text: str) -> str:
    unlinked = LINKS_AND_SHORTCODES.sub(JOINER, " ".join(text.split()))
    return MARKUP.sub(r"\\\g<0>", unlinked)
