"""The one list of methods. Each is imported when it is asked for, and brings no other with it."""

from dataclasses import dataclass, replace
from importlib import import_module

from fiveshot.core.errors import InputError
from fiveshot.core.model_file import FORMAT_VERSION, ModelFile
from fiveshot.detection.method import Method


@dataclass(frozen=True)
class Entry:
    module: str
    """Below `methods`. Its first part is the method's folder, which holds a `migration`."""
    class_name: str
    description: str

    @property
    def folder(self) -> str:
        return self.module.partition(".")[0]


METHODS = {
    "adaptive": Entry(
        "adaptive.detection.method",
        "AdaptiveMethod",
        "closed-form ridge head fitted to each file, with a learnt temporal decoder",
    ),
    "dfsl": Entry(
        "dfsl.method",
        "DfslMethod",
        "dynamic few-shot learning with an attention-based weight generator",
    ),
    "protonet": Entry("metric.method", "MetricPatchMethod", "prototypical network"),
    "matching": Entry("metric.method", "MetricPatchMethod", "matching network"),
    "relation": Entry("metric.method", "MetricPatchMethod", "relation network"),
    "siamese": Entry("metric.method", "MetricPatchMethod", "Siamese network"),
    "official": Entry("baselines.official", "OfficialMethod", "prototypical network"),
    "template": Entry("baselines.template", "TemplateMethod", "template matching"),
}


def load_method(model: ModelFile, origin: str = "detection") -> tuple[Method, ModelFile]:
    """The model's method, and the model as it is used.

    That is in today's format, with every detection setting spelt out, so that a later change of
    defaults cannot alter it. `origin` says, in an error, where those settings came from.
    """
    if not (entry := METHODS.get(model.method)):
        raise InputError(f"there is no method {model.method!r}; there are {', '.join(METHODS)}")
    for version in range(model.format_version, FORMAT_VERSION):
        migration = import_module(f"{__package__}.{entry.folder}.migration")
        if step := getattr(migration, f"from_format_{version}", None):
            model = step(model)
        model = replace(model, format_version=version + 1)
    kind: type[Method] = getattr(import_module(f"{__package__}.{entry.module}"), entry.class_name)
    settings = kind.settings_class.parse(model.settings.get("detection", {}), origin)
    model = replace(model, settings=model.settings | {"detection": settings.model_dump()})
    return kind(model, settings), model
