import ast

import pytest
from ruamel.yaml import YAML

from imports import PIPELINE, ROOT, import_closure

STAGES = {
    f"{file}:{name}": stage.get("do", stage)
    for file in ("dvc.yaml", "keywords/dvc.yaml")
    for name, stage in YAML(typ="safe").load(ROOT / file)["stages"].items()
}


@pytest.mark.parametrize("name", STAGES)
def test_a_stages_code_deps_are_its_imports(name):
    imported = import_closure(ROOT / STAGES[name]["cmd"].split()[1])
    listed = sorted(dep for dep in STAGES[name]["deps"] if dep.endswith(".py"))
    assert listed == imported, "the deps should be:\n" + "\n".join(f"- {dep}" for dep in imported)


def test_decoding_reruns_no_training_or_detection_and_those_stay_apart():
    def users(part):
        return {
            n.split(":")[1] for n, stage in STAGES.items() if any(part in d for d in stage["deps"])
        }

    assert users("detection/decoding.py") == {"decode", "score", "report", "repeat_score"}
    assert users("fiveshot/training/") & users("fiveshot/detection/") == {"repeat_detect"}


def test_packages_import_nothing_of_their_own_eagerly():
    for path in PIPELINE.rglob("__init__.py"):
        statements = ast.parse(path.read_text()).body
        assert not [
            s for s in statements if isinstance(s, ast.ImportFrom) and "fiveshot" in s.module
        ]
