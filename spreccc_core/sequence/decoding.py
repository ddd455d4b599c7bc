"""Bytes that a user gives us, as text."""

from spreccc_core.errors import InputError
from spreccc_core.sequence.records import MAX_INPUT_BYTES


def decode(content: bytes, name: str) -> str:
    if len(content) > MAX_INPUT_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_INPUT_BYTES // 10**6} MB. Split it.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text. Save it as plain text in UTF-8.") from error
