"""Template matching learns nothing, so its network file only names the method."""

import stage
from fiveshot.models.file import ModelFile

if __name__ == "__main__":
    ModelFile("template", {}, {}).save(stage.NETWORKS / "template.safetensors")
