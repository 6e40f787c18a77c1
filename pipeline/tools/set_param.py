"""`set_param.py [SECTION] KEY VALUE` sets one value in params.yaml, for `make repro DATA=...`."""

import json
import re

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_text
from project import stage


def main(*arguments: str) -> None:
    *keys, text = arguments
    current = stage.param(*keys)
    value: str | list[str] = text
    if isinstance(current, list):
        value = [name.strip() for name in text.split(",") if name.strip()]
    if keys == ["selected"] and value == ["all"]:
        value = []
    if value == current:
        return
    # Only this line is replaced, so that the file keeps its comments and layout.
    section = rf"{keys[0]}:.*\n(?:[ #].*\n|\n)*? +" if len(keys) == 2 else ""
    pattern = re.compile(rf"(?m)(^{section}{keys[-1]}:).*(?:\n *- .*)*")
    before = stage.PARAMS.read_text(encoding="utf-8")
    after, count = pattern.subn(lambda m: f"{m[1]} {json.dumps(value, ensure_ascii=False)}", before)
    if count != 1:
        raise InputError(f"{stage.origin(*keys)} must be on a line of its own")
    write_text(stage.PARAMS, after)
    if check := {"selected": stage.systems, "length": stage.length}.get(keys[0]):
        try:
            check()
        except InputError:
            write_text(stage.PARAMS, before)
            raise


if __name__ == "__main__":
    stage.run(main)
