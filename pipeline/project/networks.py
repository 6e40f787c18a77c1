"""The networks that params.yaml defines, and the method of each."""

from dataclasses import dataclass

from fiveshot.core.errors import InputError
from project import stage

# Each section's method, unless a network there names another.
SECTIONS = {"classifiers": "dfsl", "metric_networks": "protonet", "adaptive_networks": "adaptive"}
UNTRAINED = "template"


@dataclass(frozen=True)
class Network:
    name: str
    method: str
    section: str | None
    """None for a network that is not trained."""


def networks() -> dict[str, Network]:
    found = {UNTRAINED: Network(UNTRAINED, UNTRAINED, None)}
    for section, method in SECTIONS.items():
        for name, settings in stage.param(section).items():
            if name in found:
                raise InputError(f"{stage.origin(section, name)}: another network has this name")
            found[name] = Network(name, settings.get("method", method), section)
    return found


def network_of(system: str) -> Network:
    name, known = stage.param("systems", system, "network"), networks()
    if name not in known:
        raise InputError(
            f"{stage.origin('systems', system, 'network')}: there is no network {name!r};"
            f" there are {', '.join(known)}"
        )
    return known[name]
