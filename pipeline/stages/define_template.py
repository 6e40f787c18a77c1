"""Template matching learns nothing, so its network file only names the method."""

from fiveshot.core.model_file import ModelFile
from project import stage


def main() -> None:
    ModelFile("template", {}, {}).save(stage.NETWORKS / "template.safetensors")


if __name__ == "__main__":
    stage.run(main)
