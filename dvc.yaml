# Settings are in params.yaml. tests/stages/test_stage_deps.py holds that deps cover imports.
# PYTHONPATH makes `dvc exp run --temp` and `--queue` run the experiment's own code.
# `persist` keeps a stage out of the run cache, which would skip its linking or tidying.
stages:
  prepare_data:
    cmd: PYTHONPATH=pipeline python pipeline/stages/prepare_data.py
    params: [data]
    deps:
      - pipeline/stages/prepare_data.py
      - pipeline/project
      - pipeline/fiveshot/core
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/challenge/data
      - pipeline/fiveshot/challenge/releases
      - pipeline/fiveshot/simulation
    outs:
      - data/source.json: {cache: false, persist: true}

  # The summaries hold a hash of each set, so later stages depend on them and not on the audio.
  check_data:
    cmd: PYTHONPATH=pipeline python pipeline/stages/check_data.py
    deps:
      - data/source.json
      - data/raw/training
      - data/raw/validation
      - data/raw/evaluation
      - data/raw/awaited
      - pipeline/stages/check_data.py
      - pipeline/project
      - pipeline/fiveshot/core
      - pipeline/fiveshot/audio
      - pipeline/fiveshot/tables
      - pipeline/fiveshot/challenge/data
      - pipeline/fiveshot/challenge/releases
    outs:
      - data/summary: {persist: true}

  extract_features:
    foreach: ${features}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/extract_features.py ${key}
      params: ["features.${key}"]
      deps:
        - data/summary/training.json
        - pipeline/stages/extract_features.py
        - pipeline/project/stage.py
        - pipeline/fiveshot/core
        - pipeline/fiveshot/audio/reading
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end
      outs: ["data/features/${key}"]

  train_base:
    foreach: ${classifiers}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_base.py ${key}
      params: [seed, length, "classifiers.${key}"]
      deps:
        - data/summary/training.json
        - data/features/${item.features}
        - pipeline/stages/train_base.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
        - pipeline/fiveshot/core
        - pipeline/fiveshot/training
        - pipeline/fiveshot/audio/reading
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end
        - pipeline/fiveshot/methods/patches/network
        - pipeline/fiveshot/methods/patches/training
        - pipeline/fiveshot/methods/dfsl/network.py
        - pipeline/fiveshot/methods/dfsl/classifier.py
      outs: ["data/classifiers/${key}.safetensors", "results/curves/classifier_${key}.csv"]

  train_generator:
    foreach: ${classifiers}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_generator.py ${key}
      params: [seed, length, generator]
      deps:
        - data/summary/training.json
        - data/features/${item.features}
        - data/classifiers/${key}.safetensors
        - pipeline/stages/train_generator.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
        - pipeline/fiveshot/core
        - pipeline/fiveshot/training
        - pipeline/fiveshot/audio/reading
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end
        - pipeline/fiveshot/methods/patches/network
        - pipeline/fiveshot/methods/patches/training
        - pipeline/fiveshot/methods/dfsl/network.py
        - pipeline/fiveshot/methods/dfsl/classifier.py
        - pipeline/fiveshot/methods/dfsl/generator.py
      outs: ["data/networks/${key}.safetensors", "results/curves/generator_${key}.csv"]

  train_metric:
    foreach: ${metric_networks}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_metric.py ${key}
      params: [seed, length, "metric_networks.${key}"]
      deps:
        - data/summary/training.json
        - data/features/${item.features}
        - pipeline/stages/train_metric.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
        - pipeline/fiveshot/core
        - pipeline/fiveshot/training
        - pipeline/fiveshot/audio/reading
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end
        - pipeline/fiveshot/methods/patches/network
        - pipeline/fiveshot/methods/patches/training
        - pipeline/fiveshot/methods/metric/networks.py
        - pipeline/fiveshot/methods/metric/training.py
        - pipeline/fiveshot/methods/baselines/official_segments.py
      outs: ["data/networks/${key}.safetensors", "results/curves/metric_${key}.csv"]

  train_adaptive:
    foreach: ${adaptive_networks}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_adaptive.py ${key}
      params: [seed, length, "adaptive_networks.${key}"]
      deps:
        - data/summary/training.json
        - pipeline/stages/train_adaptive.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
        - pipeline/fiveshot/core
        - pipeline/fiveshot/training
        - pipeline/fiveshot/audio/reading
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/simulation
        - pipeline/fiveshot/methods/adaptive/front_end
        - pipeline/fiveshot/methods/adaptive/network
        - pipeline/fiveshot/methods/adaptive/training
      outs: ["data/networks/${key}.safetensors", "results/curves/adaptive_${key}.csv"]

  define_template:
    cmd: PYTHONPATH=pipeline python pipeline/stages/define_template.py
    deps: [pipeline/stages/define_template.py, pipeline/project/stage.py, pipeline/fiveshot/core]
    outs: [data/networks/template.safetensors]

  # Which code detects depends on the network's method. This lists those files with their hashes,
  # so that an edit to one method reruns only its own systems.
  list_detection_code:
    cmd: PYTHONPATH=pipeline python pipeline/stages/list_detection_code.py
    params: [classifiers, metric_networks, adaptive_networks]
    deps: [pipeline/stages, pipeline/project, pipeline/fiveshot]
    outs: [data/detection_code]

  detect:
    foreach: ${systems}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/detect.py ${key}
      params: [seed, "systems.${key}.detection"]
      deps:
        - data/summary/validation.json
        - data/summary/evaluation.json
        - data/networks/${item.network}.safetensors
        - data/detection_code/${item.network}.json
      outs: ["data/scores/${key}"]

  decode:
    foreach: ${systems}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/decode.py ${key}
      params: ["systems.${key}"]
      deps:
        - data/summary
        - data/scores/${key}
        - pipeline/stages/decode.py
        - pipeline/project
        - pipeline/fiveshot/core
        - pipeline/fiveshot/tables
        - pipeline/fiveshot/detection
        - pipeline/fiveshot/challenge/data
        - pipeline/fiveshot/challenge/scoring
      outs:
        - submissions/${key}/validation.csv
        - submissions/${key}/evaluation.csv
        - submissions/${key}/provenance.json
        - data/models/${key}.safetensors

  score:
    foreach: ${systems}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/score.py ${key}
      params: ["systems.${key}"]
      deps:
        - data/scores/${key}
        - submissions/${key}
        - pipeline/stages/score.py
        - pipeline/project
        - pipeline/fiveshot/core
        - pipeline/fiveshot/tables
        - pipeline/fiveshot/detection
        - pipeline/fiveshot/challenge/data
        - pipeline/fiveshot/challenge/scoring
      outs: ["results/reports/${key}.json", "results/sweeps/${key}.csv"]

  rank:
    cmd: PYTHONPATH=pipeline python pipeline/stages/rank.py
    params: [systems, selected, repeats]
    deps: [results/reports, pipeline/stages/rank.py, pipeline/project, pipeline/fiveshot/core]
    outs:
      - results/metrics.json: {persist: true}
      - results/ranking.json

  # A repeat is due when the first seed's outputs change, which covers their code and settings.
  repeat_detect:
    foreach: ${repeats.seeds}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/repeat_detect.py ${item}
      deps: ["data/scores/${repeats.system}", pipeline/stages/repeat_detect.py]
      outs: ["data/repeats/seed_${item}/data/scores"]

  repeat_score:
    foreach: ${repeats.seeds}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/repeat_score.py ${item}
      deps:
        - data/repeats/seed_${item}/data/scores
        - results/reports/${repeats.system}.json
        - pipeline/stages/repeat_score.py
      outs: ["results/repeats/seed_${item}.csv", "results/repeats/seed_${item}.json"]

  draw_recordings:
    cmd: PYTHONPATH=pipeline python pipeline/stages/draw_recordings.py
    deps:
      - data/summary/validation.json
      - pipeline/stages/draw_recordings.py
      - pipeline/project/stage.py
      - pipeline/fiveshot/core
      - pipeline/fiveshot/audio
      - pipeline/fiveshot/challenge/data
      - pipeline/fiveshot/challenge/report/media.py
    outs: [data/pictures]

  report:
    cmd: PYTHONPATH=pipeline python pipeline/stages/report.py
    params: [data.source, length, systems, selected]
    deps:
      - data/pictures
      - data/scores
      - results/reports
      - results/sweeps
      - pipeline/stages/report.py
      - pipeline/project
      - pipeline/fiveshot
    outs: [results/report.html]

  package:
    cmd: PYTHONPATH=pipeline python pipeline/stages/package.py
    params: [submission, selected]
    deps:
      - ${submission.report.folder}
      - data/models
      - results/metrics.json
      - pipeline/stages/package.py
      - pipeline/project
      - pipeline/fiveshot
    outs: [submissions/package]

metrics:
  - results/metrics.json

plots:
  - results/ranking.json:
      template: bar_horizontal_sorted
      x: f
      y: system
      title: Event F-measure on the validation set
  - results/sweeps: {x: recall, y: precision}
  - results/curves: {x: step, y: held_out_loss}
