"""Lists, for each network, the files that detecting with it runs, and a hash of each."""

import hashlib

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_json
from fiveshot.methods.catalogue import METHODS
from project import stage
from project.imports import PIPELINE, import_closure, module_file
from project.networks import networks


def main() -> None:
    for name, network in networks().items():
        if not (entry := METHODS.get(network.method)):
            raise InputError(f"{stage.PARAMS}: {name}: there is no method {network.method!r}")
        roots = map(module_file, ["stages.detect", f"fiveshot.methods.{entry.module}"])
        hashes = {
            path.relative_to(PIPELINE).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in sorted(import_closure(*roots))
        }
        write_json(stage.DETECTION_CODE / f"{name}.json", hashes)


if __name__ == "__main__":
    stage.run(main)
