"""Reads the TOML that `--rules` names."""

import io
import re
import tomllib

from p2pcats.games import GAMES
from p2pcats.games.rules import BadRules, Rules, section
from p2pcats.text import clean

MAX_RULES_FILE = 16_384
# What editors make of quotes and spaces. No rule holds free text that undoing it could harm.
_TYPOGRAPHY = str.maketrans("“”‘’\xa0", "\"\"'' ")
# Some editors end lines with these. TOML allows the last three inside a comment.
_COMMENT_OR_BREAK = re.compile(r"(#[^\n\v\f\x1c-\x1e]*)|[\v\f\x1c-\x1e\x85\u2028\u2029]")


def read_rules(data: bytes) -> dict[str, Rules]:
    """Return every game's rules, by game name. A fault in any section is refused."""
    if len(data) > MAX_RULES_FILE:
        raise BadRules(f"a rules file holds at most {MAX_RULES_FILE:,} bytes")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
        text = _COMMENT_OR_BREAK.sub(lambda found: found[1] or "\n", text.translate(_TYPOGRAPHY))
        document = tomllib.loads(text)
    except UnicodeDecodeError:
        raise BadRules("it is not UTF-8 text; save it again as UTF-8") from None
    except ValueError as error:
        raise BadRules(f"it is not valid TOML: {clean(str(error))}") from None
    except RecursionError:
        raise BadRules("it is nested too deeply") from None
    sections = section(document, "", GAMES)
    return {name: game.rules.read(sections.get(name, {})) for name, game in GAMES.items()}
