# The keyword experiment of Wang et al. 2020: `dvc repro keywords/dvc.yaml`.
# Its settings are the `keywords` section of params.yaml.
vars:
  - ../params.yaml
stages:
  prepare:
    wdir: ..
    cmd: python pipeline/keywords_prepare.py
    params: [keywords.source]
    deps:
      - pipeline/keywords_prepare.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/events.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/corpus/shots.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/features/spectrum.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/settings.py
      - pipeline/fiveshot/simulation/calls.py
      - pipeline/fiveshot/simulation/chance.py
      - pipeline/fiveshot/simulation/demo.py
      - pipeline/fiveshot/simulation/noise.py
      - pipeline/fiveshot/simulation/scenes.py
      - pipeline/fiveshot/simulation/species.py
      - pipeline/fiveshot/simulation/speech.py
      - pipeline/stage.py
    outs:
      # `persist` keeps the stage out of DVC's run cache, which would not bring back its links.
      - data/keywords/source.txt: {cache: false, persist: true}

  features:
    wdir: ..
    cmd: python pipeline/keywords_features.py
    params: [seed, keywords.train_on]
    deps:
      - data/keywords/source.txt
      - data/keywords/raw
      - pipeline/keywords_features.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/corpus/tables.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/features/audio.py
      - pipeline/fiveshot/features/audio_file.py
      - pipeline/fiveshot/features/mel.py
      - pipeline/fiveshot/features/patches.py
      - pipeline/fiveshot/features/spectrum.py
      - pipeline/fiveshot/features/store.py
      - pipeline/fiveshot/keywords/speech.py
      - pipeline/fiveshot/keywords/words.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/parallel.py
      - pipeline/fiveshot/progress.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [data/keywords/features, data/keywords/words.csv]

  train:
    foreach: ${keywords.runs}
    do:
      wdir: ..
      cmd: python pipeline/keywords_train.py ${key}
      params: [seed, keywords.training, keywords.fewest_instances, "keywords.runs.${key}"]
      deps:
        - data/keywords/features
        - data/keywords/words.csv
        - pipeline/keywords_train.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/mel.py
        - pipeline/fiveshot/features/patches.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/keywords/words.py
        - pipeline/fiveshot/models/encoders.py
        - pipeline/fiveshot/models/few_shot.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/models/metric.py
        - pipeline/fiveshot/models/precision.py
        - pipeline/fiveshot/models/weights.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/progress.py
        - pipeline/fiveshot/provenance.py
        - pipeline/fiveshot/settings.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/training/metric.py
        - pipeline/stage.py
        - pipeline/trained.py
      outs:
        - data/keywords/networks/${key}.safetensors
        - data/keywords/curves/keywords_${key}.csv

  evaluate:
    wdir: ..
    cmd: python pipeline/keywords_evaluate.py
    params: [seed, keywords.runs, keywords.featured]
    deps:
      - data/keywords/features
      - data/keywords/words.csv
      - data/keywords/networks
      - pipeline/keywords_evaluate.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/events.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/corpus/shots.py
      - pipeline/fiveshot/detection/windows.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/features/audio.py
      - pipeline/fiveshot/features/audio_file.py
      - pipeline/fiveshot/features/mel.py
      - pipeline/fiveshot/features/patches.py
      - pipeline/fiveshot/features/spectrum.py
      - pipeline/fiveshot/features/store.py
      - pipeline/fiveshot/keywords/protocol.py
      - pipeline/fiveshot/keywords/words.py
      - pipeline/fiveshot/models/catalogue.py
      - pipeline/fiveshot/models/dfsl.py
      - pipeline/fiveshot/models/encoders.py
      - pipeline/fiveshot/models/few_shot.py
      - pipeline/fiveshot/models/file.py
      - pipeline/fiveshot/models/metric.py
      - pipeline/fiveshot/models/precision.py
      - pipeline/fiveshot/models/weights.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/parallel.py
      - pipeline/fiveshot/progress.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [data/keywords/scores.csv]

  figures:
    wdir: ..
    cmd: python pipeline/keywords_figures.py
    params: [keywords.featured, keywords.half_second_tolerance]
    deps:
      - data/keywords/scores.csv
      - pipeline/keywords_figures.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/events.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/corpus/shots.py
      - pipeline/fiveshot/detection/windows.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/features/audio.py
      - pipeline/fiveshot/features/mel.py
      - pipeline/fiveshot/features/patches.py
      - pipeline/fiveshot/features/spectrum.py
      - pipeline/fiveshot/keywords/figures.py
      - pipeline/fiveshot/keywords/protocol.py
      - pipeline/fiveshot/keywords/words.py
      - pipeline/fiveshot/models/encoders.py
      - pipeline/fiveshot/models/few_shot.py
      - pipeline/fiveshot/models/precision.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/reporting/tables.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [results/keywords]
