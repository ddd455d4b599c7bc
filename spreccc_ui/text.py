"""Users' and depositors' text, kept from being read as markup."""

import html
import re


def literal(text: str) -> str:
    """For Streamlit's Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    # Addresses, emoji names and arrows are found after unescaping; a word joiner breaks them up.
    return re.sub(r"(\\[:@](?=\S)|(?<=www)\\\.|\\[-<>~](?=\\[->=]))", "\u2060\\1\u2060", escaped)


def hover(text: str) -> str:
    """For Plotly's labels."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")
