"""Where one seed's repeat of a system runs."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager

from ruamel.yaml import YAML

from project import stage


@contextmanager
def repeat_folder(seed: int) -> Iterator[None]:
    """Work in a folder that looks like the project's, with the same data and another seed."""
    folder, params = stage.DATA / "repeats" / f"seed_{seed}", stage.param() | {"seed": seed}
    for shared in (stage.RAW, stage.SUMMARY, stage.FEATURES):
        stage.link(folder / shared, shared)
    YAML().dump(params, folder / stage.PARAMS)
    with chdir(folder):
        yield
