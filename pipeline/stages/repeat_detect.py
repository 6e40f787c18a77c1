"""Trains and detects with one system under another seed, in that seed's own folder."""

from project import stage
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
    network = stage.param("systems", system, "network")
    with stage.repeat_folder(int(seed)):
        define_template.main()
        for section, trainers in TRAINERS.items():
            for train in trainers if network in stage.param(section) else ():
                train(network)
        detect.main(system)


if __name__ == "__main__":
    stage.run(main)
