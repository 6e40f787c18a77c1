# The keyword experiment of Wang et al. 2020. It is a DVC project of its own, so that the main one
# never waits for it. `pipeline` is a link to the code that both share.
stages:
  prepare:
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_prepare.py
    params: [data.source]
    deps:
      - pipeline/stages/keywords_prepare.py
      - pipeline/project/stage.py
      - pipeline/fiveshot/core
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/simulation
    outs:
      # `persist` keeps the stage out of DVC's run cache, which would not bring back its links.
      - data/source.txt: {cache: false, persist: true}

  features:
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_features.py
    params: [seed, data.train_on]
    deps:
      - data/source.txt
      - data/raw
      - pipeline/stages/keywords_features.py
      - pipeline/project/stage.py
      - pipeline/fiveshot/core
      - pipeline/fiveshot/audio
      - pipeline/fiveshot/tables
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/keywords/speech.py
      - pipeline/fiveshot/keywords/words.py
      - pipeline/fiveshot/methods/patches/front_end
    outs: [data/features, data/words.csv]

  train:
    foreach: ${runs}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_train.py ${key}
      params: [seed, data, training, smoke_test, "runs.${key}"]
      deps:
        - data/features
        - data/words.csv
        - pipeline/stages/keywords_train.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
        - pipeline/fiveshot/core
        - pipeline/fiveshot/audio
        - pipeline/fiveshot/training
        - pipeline/fiveshot/keywords/words.py
        - pipeline/fiveshot/methods/metric
        - pipeline/fiveshot/methods/patches/front_end
        - pipeline/fiveshot/methods/patches/network
        - pipeline/fiveshot/methods/patches/training
      outs: ["data/networks/${key}.safetensors", "data/curves/${key}.csv"]

  evaluate:
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_evaluate.py
    params: [seed, runs, figures.featured]
    deps:
      - data/features
      - data/words.csv
      - data/networks
      - pipeline/stages/keywords_evaluate.py
      - pipeline/project/stage.py
      - pipeline/fiveshot/core
      - pipeline/fiveshot/audio
      - pipeline/fiveshot/detection/examples.py
      - pipeline/fiveshot/keywords
      - pipeline/fiveshot/methods/metric
      - pipeline/fiveshot/methods/patches
    outs: [data/scores.csv]

  figures:
    cmd: PYTHONPATH=pipeline python pipeline/stages/keywords_figures.py
    params: [figures]
    deps:
      - data/scores.csv
      - pipeline/stages/keywords_figures.py
      - pipeline/project/stage.py
      - pipeline/fiveshot/core
      - pipeline/fiveshot/audio
      - pipeline/fiveshot/detection/examples.py
      - pipeline/fiveshot/keywords
      - pipeline/fiveshot/methods/patches
    outs:
      - ../results/keywords: {cache: false}
