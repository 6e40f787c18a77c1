# Each stage lists exactly the code that it imports, so an edit reruns only what it can change.
# tests/test_stage_deps.py holds that, and prints the right list when it fails.
stages:
  prepare_data:
    cmd: PYTHONPATH=pipeline python pipeline/stages/prepare_data.py
    params: [data]
    deps:
      - pipeline/stages/prepare_data.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/challenge/download.py
      - pipeline/fiveshot/core/intervals.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/detection/shots.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/progress.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/fiveshot/simulation/calls.py
      - pipeline/fiveshot/simulation/chance.py
      - pipeline/fiveshot/simulation/demo.py
      - pipeline/fiveshot/simulation/noise.py
      - pipeline/fiveshot/simulation/scenes.py
      - pipeline/fiveshot/simulation/species.py
      - pipeline/project/stage.py
    outs:
      # `persist` keeps the stage out of DVC's run cache, which would not bring back its links.
      - data/source.json: {cache: false, persist: true}

  check_data:
    cmd: PYTHONPATH=pipeline python pipeline/stages/check_data.py
    deps:
      - data/source.json
      - data/raw/training
      - data/raw/validation
      - data/raw/evaluation
      - pipeline/stages/check_data.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/challenge/data/annotations.py
      - pipeline/fiveshot/challenge/data/check.py
      - pipeline/fiveshot/core/intervals.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/detection/shots.py
      - pipeline/fiveshot/tables/cells.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/audio/samples.py
      - pipeline/fiveshot/audio/file.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/provenance.py
      - pipeline/fiveshot/core/printing.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [data/summary]

  extract_features:
    foreach: ${features}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/extract_features.py ${key}
      params: ["features.${key}"]
      deps:
        - data/summary
        - data/raw/training
        - data/raw/validation
        - data/raw/evaluation
        - pipeline/stages/extract_features.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/methods/patches/front_end/mel.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end/store.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/parallel.py
        - pipeline/fiveshot/core/progress.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/project/stage.py
      outs: ["data/features/${key}"]

  train_base:
    foreach: ${classifiers}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_base.py ${key}
      params: [seed, "classifiers.${key}"]
      deps:
        - data/summary/training.json
        - data/raw/training
        - data/features/${item.features}/training
        - pipeline/stages/train_base.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/methods/patches/front_end/mel.py
        - pipeline/fiveshot/methods/patches/front_end/excerpts.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end/store.py
        - pipeline/fiveshot/methods/dfsl/network.py
        - pipeline/fiveshot/methods/patches/network/encoders.py
        - pipeline/fiveshot/methods/patches/network/few_shot.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/core/devices.py
        - pipeline/fiveshot/core/weights.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/progress.py
        - pipeline/fiveshot/core/provenance.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/fiveshot/methods/dfsl/classifier.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/methods/patches/training/events.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
      outs:
        - data/classifiers/${key}.safetensors
        - results/curves/classifier_${key}.csv

  train_generator:
    foreach: ${classifiers}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_generator.py ${key}
      params: [seed, generator]
      deps:
        - data/summary/training.json
        - data/raw/training
        - data/features/${item.features}/training
        - data/classifiers/${key}.safetensors
        - pipeline/stages/train_generator.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/methods/patches/front_end/mel.py
        - pipeline/fiveshot/methods/patches/front_end/excerpts.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end/store.py
        - pipeline/fiveshot/methods/dfsl/network.py
        - pipeline/fiveshot/methods/patches/network/encoders.py
        - pipeline/fiveshot/methods/patches/network/few_shot.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/core/devices.py
        - pipeline/fiveshot/core/weights.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/progress.py
        - pipeline/fiveshot/core/provenance.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/fiveshot/methods/dfsl/classifier.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/methods/dfsl/generator.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/methods/patches/training/events.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
      outs:
        - data/networks/${key}.safetensors
        - results/curves/generator_${key}.csv

  train_metric:
    foreach: ${metric_networks}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_metric.py ${key}
      params: [seed, "metric_networks.${key}"]
      deps:
        - data/summary/training.json
        - data/raw/training
        - data/features/${item.features}/training
        - pipeline/stages/train_metric.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/methods/patches/front_end/mel.py
        - pipeline/fiveshot/methods/patches/front_end/excerpts.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end/store.py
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
        - pipeline/fiveshot/methods/baselines/official_segments.py
        - pipeline/fiveshot/methods/patches/training/events.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
      outs:
        - data/networks/${key}.safetensors
        - results/curves/metric_${key}.csv

  define_template:
    cmd: PYTHONPATH=pipeline python pipeline/stages/define_template.py
    deps:
      - pipeline/stages/define_template.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/core/model_file.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [data/networks/template.safetensors]

  train_adaptive:
    foreach: ${adaptive_networks}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/train_adaptive.py ${key}
      params: [seed, "adaptive_networks.${key}"]
      deps:
        - data/summary/training.json
        - data/raw/training
        - pipeline/fiveshot/methods/adaptive/network/bundled.safetensors
        - pipeline/stages/train_adaptive.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/methods/adaptive/front_end/bands.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/adaptive/network/locator.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/methods/adaptive/network/frame_encoder.py
        - pipeline/fiveshot/core/devices.py
        - pipeline/fiveshot/core/weights.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/progress.py
        - pipeline/fiveshot/core/provenance.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/fiveshot/simulation/calls.py
        - pipeline/fiveshot/simulation/chance.py
        - pipeline/fiveshot/simulation/noise.py
        - pipeline/fiveshot/simulation/scenes.py
        - pipeline/fiveshot/simulation/species.py
        - pipeline/fiveshot/methods/adaptive/training/learner.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/methods/adaptive/training/muon.py
        - pipeline/fiveshot/methods/adaptive/training/recorded_scenes.py
        - pipeline/fiveshot/methods/adaptive/training/scene_episodes.py
        - pipeline/project/stage.py
        - pipeline/project/trained.py
      outs:
        - data/networks/${key}.safetensors
        - results/curves/adaptive_${key}.csv

  detect:
    foreach: ${systems}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/detect.py ${key}
      params: [seed, "systems.${key}.detection"]
      deps:
        - data/raw/validation
        - data/raw/evaluation
        - data/features
        - data/networks/${item.network}.safetensors
        - pipeline/stages/detect.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/methods/adaptive/detection/method.py
        - pipeline/fiveshot/challenge/predict.py
        - pipeline/fiveshot/methods/adaptive/detection/encoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/methods/patches/detection/negatives.py
        - pipeline/fiveshot/methods/baselines/official.py
        - pipeline/fiveshot/methods/patches/detection/method.py
        - pipeline/fiveshot/methods/adaptive/detection/proposals.py
        - pipeline/fiveshot/methods/adaptive/detection/reselection.py
        - pipeline/fiveshot/detection/scanner.py
        - pipeline/fiveshot/methods/adaptive/detection/support.py
        - pipeline/fiveshot/methods/baselines/template.py
        - pipeline/fiveshot/methods/patches/detection/windows.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/methods/adaptive/front_end/bands.py
        - pipeline/fiveshot/methods/adaptive/front_end/levels.py
        - pipeline/fiveshot/methods/patches/front_end/mel.py
        - pipeline/fiveshot/methods/patches/front_end/excerpts.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end/store.py
        - pipeline/fiveshot/methods/adaptive/network/locator.py
        - pipeline/fiveshot/methods/catalogue.py
        - pipeline/fiveshot/methods/dfsl/network.py
        - pipeline/fiveshot/methods/patches/network/encoders.py
        - pipeline/fiveshot/methods/patches/network/few_shot.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/methods/adaptive/network/frame_encoder.py
        - pipeline/fiveshot/methods/metric/networks.py
        - pipeline/fiveshot/core/devices.py
        - pipeline/fiveshot/core/weights.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/parallel.py
        - pipeline/fiveshot/core/progress.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/project/stage.py
      outs: ["data/scores/${key}"]

  decode:
    foreach: ${systems}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/decode.py ${key}
      params: ["systems.${key}"]
      deps:
        - data/raw/validation
        - data/raw/evaluation
        - data/summary
        - data/scores/${key}
        - pipeline/stages/decode.py
        - pipeline/project/decoded.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/challenge/scoring/predictions.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/detection/decoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/provenance.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/project/stage.py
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
        - data/raw/validation
        - data/scores/${key}
        - submissions/${key}
        - pipeline/stages/score.py
        - pipeline/project/decoded.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/challenge/scoring/predictions.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/detection/decoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/detection/matching.py
        - pipeline/fiveshot/challenge/scoring/measure.py
        - pipeline/fiveshot/challenge/scoring/thresholds.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/project/stage.py
      outs:
        - results/reports/${key}.json
        - results/sweeps/${key}.csv

  rank:
    cmd: PYTHONPATH=pipeline python pipeline/stages/rank.py
    params: [systems]
    deps:
      - results/reports
      - pipeline/stages/rank.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [results/metrics.json, results/ranking.json]

  repeat_detect:
    foreach: ${repeats.seeds}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/repeat_detect.py ${item}
      params:
        - classifiers
        - generator
        - metric_networks
        - adaptive_networks
        - systems.${repeats.system}.network
        - systems.${repeats.system}.detection
      deps:
        - data/summary
        - data/features
        - pipeline/fiveshot/methods/adaptive/network/bundled.safetensors
        - pipeline/stages/repeat_detect.py
        - pipeline/stages/define_template.py
        - pipeline/stages/detect.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/methods/adaptive/detection/method.py
        - pipeline/fiveshot/challenge/predict.py
        - pipeline/fiveshot/methods/adaptive/detection/encoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/methods/patches/detection/negatives.py
        - pipeline/fiveshot/methods/baselines/official.py
        - pipeline/fiveshot/methods/patches/detection/method.py
        - pipeline/fiveshot/methods/adaptive/detection/proposals.py
        - pipeline/fiveshot/methods/adaptive/detection/reselection.py
        - pipeline/fiveshot/detection/scanner.py
        - pipeline/fiveshot/methods/adaptive/detection/support.py
        - pipeline/fiveshot/methods/baselines/template.py
        - pipeline/fiveshot/methods/patches/detection/windows.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/audio/file.py
        - pipeline/fiveshot/methods/adaptive/front_end/bands.py
        - pipeline/fiveshot/methods/adaptive/front_end/levels.py
        - pipeline/fiveshot/methods/patches/front_end/mel.py
        - pipeline/fiveshot/methods/patches/front_end/excerpts.py
        - pipeline/fiveshot/audio/spectrum.py
        - pipeline/fiveshot/methods/patches/front_end/store.py
        - pipeline/fiveshot/methods/adaptive/network/locator.py
        - pipeline/fiveshot/methods/catalogue.py
        - pipeline/fiveshot/methods/dfsl/network.py
        - pipeline/fiveshot/methods/patches/network/encoders.py
        - pipeline/fiveshot/methods/patches/network/few_shot.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/methods/adaptive/network/frame_encoder.py
        - pipeline/fiveshot/methods/metric/networks.py
        - pipeline/fiveshot/core/devices.py
        - pipeline/fiveshot/core/weights.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/parallel.py
        - pipeline/fiveshot/core/progress.py
        - pipeline/fiveshot/core/provenance.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/fiveshot/simulation/calls.py
        - pipeline/fiveshot/simulation/chance.py
        - pipeline/fiveshot/simulation/noise.py
        - pipeline/fiveshot/simulation/scenes.py
        - pipeline/fiveshot/simulation/species.py
        - pipeline/fiveshot/methods/adaptive/training/learner.py
        - pipeline/fiveshot/methods/dfsl/classifier.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/methods/dfsl/generator.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/methods/metric/training.py
        - pipeline/fiveshot/methods/adaptive/training/muon.py
        - pipeline/fiveshot/methods/baselines/official_segments.py
        - pipeline/fiveshot/methods/adaptive/training/recorded_scenes.py
        - pipeline/fiveshot/methods/adaptive/training/scene_episodes.py
        - pipeline/fiveshot/methods/patches/training/events.py
        - pipeline/project/stage.py
        - pipeline/stages/train_adaptive.py
        - pipeline/stages/train_base.py
        - pipeline/stages/train_generator.py
        - pipeline/stages/train_metric.py
        - pipeline/project/trained.py
      outs: ["data/repeats/seed_${item}/data/scores"]

  repeat_score:
    foreach: ${repeats.seeds}
    do:
      cmd: PYTHONPATH=pipeline python pipeline/stages/repeat_score.py ${item}
      params: ["systems.${repeats.system}"]
      deps:
        - data/summary
        - data/repeats/seed_${item}/data/scores
        - pipeline/stages/repeat_score.py
        - pipeline/stages/decode.py
        - pipeline/project/decoded.py
        - pipeline/fiveshot/core/arrays.py
        - pipeline/fiveshot/challenge/data/annotations.py
        - pipeline/fiveshot/core/intervals.py
        - pipeline/fiveshot/challenge/data/layout.py
        - pipeline/fiveshot/challenge/scoring/predictions.py
        - pipeline/fiveshot/detection/shots.py
        - pipeline/fiveshot/tables/cells.py
        - pipeline/fiveshot/detection/decoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/core/errors.py
        - pipeline/fiveshot/detection/matching.py
        - pipeline/fiveshot/challenge/scoring/measure.py
        - pipeline/fiveshot/audio/samples.py
        - pipeline/fiveshot/core/model_file.py
        - pipeline/fiveshot/core/outputs.py
        - pipeline/fiveshot/core/provenance.py
        - pipeline/fiveshot/core/settings.py
        - pipeline/project/stage.py
      outs:
        - results/repeats/seed_${item}.csv
        - results/repeats/seed_${item}.json

  draw_recordings:
    cmd: PYTHONPATH=pipeline python pipeline/stages/draw_recordings.py
    deps:
      - data/summary/validation.json
      - pipeline/stages/draw_recordings.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/detection/findings.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/audio/samples.py
      - pipeline/fiveshot/audio/file.py
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/parallel.py
      - pipeline/fiveshot/core/progress.py
      - pipeline/fiveshot/challenge/report/media.py
      - pipeline/fiveshot/survey/overview.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [data/pictures]

  report:
    cmd: PYTHONPATH=pipeline python pipeline/stages/report.py
    params: [data.source, systems]
    deps:
      - data/pictures
      - data/scores
      - results/curves
      - results/reports
      - results/sweeps
      - pipeline/fiveshot/challenge/report/page.html
      - pipeline/stages/report.py
      - pipeline/project/decoded.py
      - pipeline/fiveshot/core/arrays.py
      - pipeline/fiveshot/challenge/data/annotations.py
      - pipeline/fiveshot/core/intervals.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/challenge/scoring/predictions.py
      - pipeline/fiveshot/detection/shots.py
      - pipeline/fiveshot/tables/cells.py
      - pipeline/fiveshot/detection/decoding.py
      - pipeline/fiveshot/detection/findings.py
      - pipeline/fiveshot/detection/method.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/challenge/scoring/bootstrap.py
      - pipeline/fiveshot/detection/matching.py
      - pipeline/fiveshot/challenge/scoring/measure.py
      - pipeline/fiveshot/audio/samples.py
      - pipeline/fiveshot/audio/file.py
      - pipeline/fiveshot/audio/spectrum.py
      - pipeline/fiveshot/core/model_file.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/challenge/report/curves.py
      - pipeline/fiveshot/challenge/report/media.py
      - pipeline/fiveshot/survey/overview.py
      - pipeline/fiveshot/challenge/report/page.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/project/stage.py
    outs: [results/report.html]

  package:
    cmd: PYTHONPATH=pipeline python pipeline/stages/package.py
    params: [submission]
    deps:
      - ${submission.report.folder}
      - data/models
      - results/curves
      - results/metrics.json
      - results/reports
      - pipeline/stages/package.py
      - pipeline/fiveshot/challenge/data/layout.py
      - pipeline/fiveshot/core/errors.py
      - pipeline/fiveshot/core/model_file.py
      - pipeline/fiveshot/core/outputs.py
      - pipeline/fiveshot/core/settings.py
      - pipeline/fiveshot/challenge/submission/meta.py
      - pipeline/fiveshot/challenge/submission/package.py
      - pipeline/project/stage.py
    outs: [submissions/package]

metrics:
  - results/metrics.json

plots:
  - results/ranking.json:
      template: bar_horizontal_sorted
      x: f
      y: system
      title: Event F-measure on the validation set
  - results/sweeps:
      x: recall
      y: precision
  - results/curves:
      x: step
      y: held_out_loss
