# The keyword experiment of Wang et al. 2020: `dvc repro keywords/dvc.yaml`.
# Its settings are the `keywords` section of params.yaml.
vars:
  - ../params.yaml
stages:
  prepare:
    wdir: ..
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_prepare.py
    params: [keywords.source]
    deps:
      - pipeline/stages/keywords_prepare.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/core/intervals.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/detection/shots.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/fiveshot/simulation/calls.py
      - pipeline/fiveshot/simulation/chance.py
      - pipeline/fiveshot/simulation/demo.py
      - pipeline/fiveshot/simulation/noise.py
      - pipeline/fiveshot/simulation/scenes.py
      - pipeline/fiveshot/simulation/species.py
      - pipeline/fiveshot/simulation/speech.py
      - pipeline/project/stage.py
    outs:
      # `persist` keeps the stage out of DVC's run cache, which would not bring back its links.
      - data/keywords/source.txt: {cache: false, persist: true}

  features:
    wdir: ..
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_features.py
    params: [seed, keywords.train_on]
    deps:
      - data/keywords/source.txt
      - data/keywords/raw
      - pipeline/stages/keywords_features.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/tables/cells.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/audio/samples.py
      - pipeline/fiveshot/audio/file.py
      - pipeline/fiveshot/methods/patches/front_end/mel.py
      - pipeline/fiveshot/methods/patches/front_end/excerpts.py
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/methods/patches/front_end/store.py
      - pipeline/fiveshot/keywords/speech.py
      - pipeline/fiveshot/keywords/words.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/parallel.py
      - pipeline/fiveshot/core/progress.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [data/keywords/features, data/keywords/words.csv]

  train:
    foreach: ${keywords.runs}
    do:
      wdir: ..
      cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_train.py ${key}
      params: [seed, keywords.training, keywords.fewest_instances, "keywords.runs.${key}"]
      deps:
        - data/keywords/features
        - data/keywords/words.csv
        - pipeline/stages/keywords_train.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/methods/patches/front_end/mel.py
        - pipeline/fiveshot/methods/patches/front_end/excerpts.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/keywords/words.py
        - pipeline/fiveshot/methods/patches/network/encoders.py
        - pipeline/fiveshot/methods/patches/network/few_shot.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/methods/metric/networks.py
        - pipeline/fiveshot/core/devices.py
        - pipeline/fiveshot/core/weights.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/progress.py
        - pipeline/fiveshot/core/provenance.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/methods/metric/training.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
      outs:
        - data/keywords/networks/${key}.safetensors
        - data/keywords/curves/keywords_${key}.csv

  evaluate:
    wdir: ..
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_evaluate.py
    params: [seed, keywords.runs, keywords.featured]
    deps:
      - data/keywords/features
      - data/keywords/words.csv
      - data/keywords/networks
      - pipeline/stages/keywords_evaluate.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/core/intervals.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/detection/shots.py
      - pipeline/fiveshot/methods/patches/detection/windows.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/audio/samples.py
      - pipeline/fiveshot/audio/file.py
      - pipeline/fiveshot/methods/patches/front_end/mel.py
      - pipeline/fiveshot/methods/patches/front_end/excerpts.py
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/methods/patches/front_end/store.py
      - pipeline/fiveshot/keywords/protocol.py
      - pipeline/fiveshot/keywords/words.py
      - pipeline/fiveshot/methods/catalogue.py
      - pipeline/fiveshot/methods/dfsl/network.py
      - pipeline/fiveshot/methods/patches/network/encoders.py
      - pipeline/fiveshot/methods/patches/network/few_shot.py
      - pipeline/fiveshot/core/model_file.py
      - pipeline/fiveshot/methods/metric/networks.py
      - pipeline/fiveshot/core/devices.py
      - pipeline/fiveshot/core/weights.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/parallel.py
      - pipeline/fiveshot/core/progress.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [data/keywords/scores.csv]

  figures:
    wdir: ..
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_figures.py
    params: [keywords.featured, keywords.half_second_tolerance]
    deps:
      - data/keywords/scores.csv
      - pipeline/stages/keywords_figures.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/core/intervals.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/detection/shots.py
      - pipeline/fiveshot/methods/patches/detection/windows.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/audio/samples.py
      - pipeline/fiveshot/methods/patches/front_end/mel.py
      - pipeline/fiveshot/methods/patches/front_end/excerpts.py
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/keywords/figures.py
      - pipeline/fiveshot/keywords/protocol.py
      - pipeline/fiveshot/keywords/words.py
      - pipeline/fiveshot/methods/patches/network/encoders.py
      - pipeline/fiveshot/methods/patches/network/few_shot.py
      - pipeline/fiveshot/core/devices.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/printing.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [results/keywords]
