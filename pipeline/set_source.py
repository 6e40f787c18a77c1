"""Sets `data.source` in params.yaml. Not a stage: `make repro DATA=...` starts with it."""

import json
import re

import stage
from fiveshot.errors import InputError
from fiveshot.outputs import write_text


def main(source: str) -> None:
    if stage.param("data", "source") == source:
        return
    # Only this value is replaced, so that the file keeps its comments and layout.
    pattern = re.compile(r"(?m)(^data:.*\n(?:[ #].*\n|\n)*? +source:).*")
    text, count = pattern.subn(lambda m: f"{m[1]} {json.dumps(source)}", stage.PARAMS.read_text())
    if count != 1:
        raise InputError(f"{stage.origin('data', 'source')} must be on a line of its own")
    write_text(stage.PARAMS, text)


if __name__ == "__main__":
    stage.run(main)
