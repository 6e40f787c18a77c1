"""Where the data is, and the links under data/raw through which the stages see it."""

from fiveshot.challenge.data.layout import SET_FOLDERS, find_set
from fiveshot.challenge.releases.archives import RELEASES
from fiveshot.challenge.releases.install import install
from fiveshot.core.errors import InputError
from project import stage

RECORD = stage.DATA / "source.json"
DEMO = stage.DATA / "demo"
AWAITED = stage.RAW / "awaited"
"""While there is no evaluation set, a link to the folder where it will arrive. `.dvcignore` hides
all else there, so DVC notices the set or its archives without reading the rest."""


def link_sets(source: str, host: str | None = None) -> None:
    """A release is unpacked first, and downloaded too if there is a `host`."""
    if source == "demo":
        root = DEMO
    elif source in RELEASES:
        root = stage.in_project(stage.DATA / "downloads" / source)
        install(RELEASES[source], root, host)
    elif not (root := stage.in_project(source)).is_dir():
        raise InputError(
            f"{stage.origin('data', 'source')}: {source!r} is neither a folder nor one of"
            f" demo, {', '.join(RELEASES)}"
        )
    sets = {split: find_set(root, split) for split in SET_FOLDERS}
    if sets["validation"] is None:
        has_archives = any(path.suffix.lower() == ".zip" for path in root.iterdir())
        hint = "; a release's archives go in data/downloads/<release>/" if has_archives else ""
        raise InputError(f"{root}: holds no {SET_FOLDERS['validation']} folder{hint}")
    for split, folder in sets.items():
        stage.link(stage.RAW / split, folder)
    stage.link(AWAITED, None if sets["evaluation"] else root)


def is_worth_preparing_again() -> bool:
    """Whether a link leads nowhere, or an evaluation set may have been published since."""
    links = [AWAITED, *(stage.RAW / split for split in SET_FOLDERS)]
    return not all(link.exists() for link in links) or (stage.is_release() and AWAITED.is_symlink())
