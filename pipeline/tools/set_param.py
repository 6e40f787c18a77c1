"""Sets one value in params.yaml. Not a stage: `make repro DATA=...` starts with it."""

import json
import re

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_text
from project import stage


def main(section: str, key: str, text: str) -> None:
    current = stage.param(section, key)
    value = text.split(",") if isinstance(current, list) else text
    if value == current:
        return
    # Only this line is replaced, so that the file keeps its comments and layout.
    pattern = re.compile(rf"(?m)(^{section}:.*\n(?:[ #].*\n|\n)*? +{key}:).*(?:\n +- .*)*")
    params = stage.PARAMS.read_text(encoding="utf-8")
    params, count = pattern.subn(
        lambda m: f"{m[1]} {json.dumps(value, ensure_ascii=False)}", params
    )
    if count != 1:
        raise InputError(f"{stage.origin(section, key)} must be on a line of its own")
    write_text(stage.PARAMS, params)


if __name__ == "__main__":
    stage.run(main)
