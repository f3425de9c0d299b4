"""What Claude Code's and Codex's logs share. Both agents put text of their own into the user's turns."""

import re

NOTES, SUBAGENTS = "the coding agent's own notes and records", "messages of subagents"

_TAGS = r"""
    system-reminder | (?:local-)?command-[a-z]+ | bash-[a-z]+ | ide_[a-z_]+ | [a-z-]+-hook | (?:task|agent)-notification
    | (?:teammate|cross-session)-message | environment_context | [a-z_]+[_\ ]instructions | INSTRUCTIONS | turn_aborted
    | user_shell_command | user_action | subagent_notification | skill | recommended_plugins
"""
_INSERTED = re.compile(
    rf"(?:^|(?<=>))[ \t]*<({_TAGS})(?:\ [^<>\n]*)?>.*?(</\1>|\Z)", re.DOTALL | re.MULTILINE | re.VERBOSE
)
_NOTICE = re.compile(r"\s*(?:\[Request interrupted by user|# AGENTS\.md instructions|</?image\b[^<>]*>\s*\Z)")
_COMMAND = re.compile(r"<command-(name|args)>(.*?)(?:</command-\1>|\Z)", re.DOTALL)
# An editor puts the open files before the request.
_EDITOR = re.compile(
    r"\A\s*# (?:Context from my IDE|Files mentioned).*?^## My request[^\n]*:", re.DOTALL | re.MULTILINE
)


def as_typed(text: str) -> str:
    """The user's own words in a turn, without what the agent inserted. There may be none."""
    if _NOTICE.match(text):
        return ""
    if text.lstrip().startswith("<command-") and (command := dict(_COMMAND.findall(text))).get("args"):
        return f"{command.get('name', '')} {command['args']}".strip()
    # A tag that is never closed is something that the user wrote.
    return _INSERTED.sub(lambda found: "" if found[2] else found[0], _EDITOR.sub("", text)).strip()
