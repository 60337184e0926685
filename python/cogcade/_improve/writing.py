"""Asking a model to rewrite a prompt."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

Writer: TypeAlias = Callable[[str], str]

PROMPT_LENGTH = 4000
"""A league cuts a prompt here."""
ATTEMPTS = 2

REQUEST = """\
A language model plays a game. On each turn it is sent the rules, its operator's prompt and its \
view, and it answers with one order. It remembers nothing but what its view shows.

<rules>
{rules}
</rules>

This is the prompt so far.

<current>
{prompt}
</current>

These are reports on episodes that it played with that prompt.

{reports}

Write a prompt with which it would score more. Keep what works, and turn what the reports have in \
common into advice that can be followed from one view. Later episodes will differ, so name no \
single turn or place from these. It has the rules already. Use at most {length} characters, and \
put the whole prompt between <prompt> and </prompt>."""


def rewrite(writer: Writer, rules: str, prompt: str, reports: Sequence[str]) -> str | None:
    """None if the writer twice gave no prompt that fits. One is never cut, or guessed at."""
    listed = "\n\n".join(f"<report>\n{report}\n</report>" for report in reports)
    request = REQUEST.format(rules=rules, prompt=prompt, reports=listed, length=PROMPT_LENGTH)
    complaint = ""
    for _ in range(ATTEMPTS):
        answer = writer(request + complaint)
        if not isinstance(answer, str):
            raise TypeError(f"the writer returns text, not {answer!r}")
        text = _last_prompt(answer)
        if 0 < len(text) <= PROMPT_LENGTH:
            return text
        complaint = (
            f"\n\nYour last prompt had {len(text)} characters. Write a much shorter one."
            if text
            else "\n\nYour last answer had no prompt between <prompt> and </prompt>."
        )
    return None


def _last_prompt(answer: str) -> str:
    """Drafts come before the prompt that is meant, and so does talk of the tags themselves."""
    after_opening = re.split("<prompt>", answer, flags=re.IGNORECASE)[1:]
    closed = re.split("</prompt>", after_opening[-1], flags=re.IGNORECASE) if after_opening else []
    return closed[0].replace("\r\n", "\n").replace("\0", "").strip() if len(closed) > 1 else ""
