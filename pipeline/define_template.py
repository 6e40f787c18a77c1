"""Template matching learns nothing, so its network file only names the method."""

import stage
from fiveshot.models.file import ModelFile


def main() -> None:
    ModelFile("template", {}, {}).save(stage.NETWORKS / "template.safetensors")


if __name__ == "__main__":
    stage.run(main)
