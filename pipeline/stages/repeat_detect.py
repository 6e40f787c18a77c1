"""Trains and detects with one system under another seed, in that seed's own folder."""

from fiveshot.core.outputs import write_text
from fiveshot.core.provenance import hash_files
from project import stage
from project.networks import network_of
from project.repeats import repeat_folder
from stages import (
    define_template,
    detect,
    train_adaptive,
    train_base,
    train_generator,
    train_metric,
)

TRAINERS = {
    "classifiers": (train_base.main, train_generator.main),
    "metric_networks": (train_metric.main,),
    "adaptive_networks": (train_adaptive.main,),
}


def main(seed: str) -> None:
    system = stage.param("repeats", "system")
    network = network_of(system)
    path = stage.NETWORKS / f"{network.name}.safetensors"
    original = hash_files([(network.name, path)])
    with repeat_folder(int(seed)):
        define_template.main()
        # If the first seed's network is as it was, only detection has changed.
        record = path.with_suffix(".repeats")
        if network.section and not (record.is_file() and record.read_text() == original):
            record.unlink(missing_ok=True)
            for train in TRAINERS[network.section]:
                train(network.name)
            write_text(record, original)
        detect.main(system)


if __name__ == "__main__":
    stage.run(main)
