# Each stage lists exactly the code that it imports, so an edit reruns only what it can change.
# tests/test_stage_deps.py holds that, and prints the right list when it fails.
stages:
  prepare_data:
    cmd: python pipeline/prepare_data.py
    params: [data]
    deps:
      - pipeline/prepare_data.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/download.py
      - pipeline/fiveshot/corpus/events.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/corpus/shots.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/features/spectrum.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/progress.py
      - pipeline/fiveshot/settings.py
      - pipeline/fiveshot/simulation/calls.py
      - pipeline/fiveshot/simulation/chance.py
      - pipeline/fiveshot/simulation/demo.py
      - pipeline/fiveshot/simulation/noise.py
      - pipeline/fiveshot/simulation/scenes.py
      - pipeline/fiveshot/simulation/species.py
      - pipeline/stage.py
    outs:
      # `persist` keeps the stage out of DVC's run cache, which would not bring back its links.
      - data/source.json: {cache: false, persist: true}

  check_data:
    cmd: python pipeline/check_data.py
    deps:
      - data/source.json
      - data/raw/training
      - data/raw/validation
      - data/raw/evaluation
      - pipeline/check_data.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/annotations.py
      - pipeline/fiveshot/corpus/check.py
      - pipeline/fiveshot/corpus/events.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/corpus/shots.py
      - pipeline/fiveshot/corpus/tables.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/features/audio.py
      - pipeline/fiveshot/features/audio_file.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/provenance.py
      - pipeline/fiveshot/reporting/tables.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [data/summary]

  extract_features:
    foreach: ${features}
    do:
      cmd: python pipeline/extract_features.py ${key}
      params: ["features.${key}"]
      deps:
        - data/summary
        - data/raw/training
        - data/raw/validation
        - data/raw/evaluation
        - pipeline/extract_features.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/audio_file.py
        - pipeline/fiveshot/features/mel.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/features/store.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/parallel.py
        - pipeline/fiveshot/progress.py
        - pipeline/fiveshot/settings.py
        - pipeline/stage.py
      outs: ["data/features/${key}"]

  train_base:
    foreach: ${classifiers}
    do:
      cmd: python pipeline/train_base.py ${key}
      params: [seed, "classifiers.${key}"]
      deps:
        - data/summary/training.json
        - data/raw/training
        - data/features/${item.features}/training
        - pipeline/train_base.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/audio_file.py
        - pipeline/fiveshot/features/mel.py
        - pipeline/fiveshot/features/patches.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/features/store.py
        - pipeline/fiveshot/models/dfsl.py
        - pipeline/fiveshot/models/encoders.py
        - pipeline/fiveshot/models/few_shot.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/models/precision.py
        - pipeline/fiveshot/models/weights.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/progress.py
        - pipeline/fiveshot/provenance.py
        - pipeline/fiveshot/settings.py
        - pipeline/fiveshot/training/classifier.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/training/segments.py
        - pipeline/stage.py
        - pipeline/trained.py
      outs:
        - data/classifiers/${key}.safetensors
        - results/curves/classifier_${key}.csv

  train_generator:
    foreach: ${classifiers}
    do:
      cmd: python pipeline/train_generator.py ${key}
      params: [seed, generator]
      deps:
        - data/summary/training.json
        - data/raw/training
        - data/features/${item.features}/training
        - data/classifiers/${key}.safetensors
        - pipeline/train_generator.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/audio_file.py
        - pipeline/fiveshot/features/mel.py
        - pipeline/fiveshot/features/patches.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/features/store.py
        - pipeline/fiveshot/models/dfsl.py
        - pipeline/fiveshot/models/encoders.py
        - pipeline/fiveshot/models/few_shot.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/models/precision.py
        - pipeline/fiveshot/models/weights.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/progress.py
        - pipeline/fiveshot/provenance.py
        - pipeline/fiveshot/settings.py
        - pipeline/fiveshot/training/classifier.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/generator.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/training/segments.py
        - pipeline/stage.py
        - pipeline/trained.py
      outs:
        - data/networks/${key}.safetensors
        - results/curves/generator_${key}.csv

  train_metric:
    foreach: ${metric_networks}
    do:
      cmd: python pipeline/train_metric.py ${key}
      params: [seed, "metric_networks.${key}"]
      deps:
        - data/summary/training.json
        - data/raw/training
        - data/features/${item.features}/training
        - pipeline/train_metric.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/audio_file.py
        - pipeline/fiveshot/features/mel.py
        - pipeline/fiveshot/features/patches.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/features/store.py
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
        - pipeline/fiveshot/training/official.py
        - pipeline/fiveshot/training/segments.py
        - pipeline/stage.py
        - pipeline/trained.py
      outs:
        - data/networks/${key}.safetensors
        - results/curves/metric_${key}.csv

  define_template:
    cmd: python pipeline/define_template.py
    deps:
      - pipeline/define_template.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/models/file.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [data/networks/template.safetensors]

  train_adaptive:
    foreach: ${adaptive_networks}
    do:
      cmd: python pipeline/train_adaptive.py ${key}
      params: [seed, "adaptive_networks.${key}"]
      deps:
        - data/summary/training.json
        - data/raw/training
        - pipeline/fiveshot/models/adaptive.safetensors
        - pipeline/train_adaptive.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/audio_file.py
        - pipeline/fiveshot/features/bands.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/models/adaptive.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/models/frame_encoder.py
        - pipeline/fiveshot/models/precision.py
        - pipeline/fiveshot/models/weights.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/progress.py
        - pipeline/fiveshot/provenance.py
        - pipeline/fiveshot/settings.py
        - pipeline/fiveshot/simulation/calls.py
        - pipeline/fiveshot/simulation/chance.py
        - pipeline/fiveshot/simulation/noise.py
        - pipeline/fiveshot/simulation/scenes.py
        - pipeline/fiveshot/simulation/species.py
        - pipeline/fiveshot/training/adaptive.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/training/muon.py
        - pipeline/fiveshot/training/recorded_scenes.py
        - pipeline/fiveshot/training/scene_episodes.py
        - pipeline/stage.py
        - pipeline/trained.py
      outs:
        - data/networks/${key}.safetensors
        - results/curves/adaptive_${key}.csv

  detect:
    foreach: ${systems}
    do:
      cmd: python pipeline/detect.py ${key}
      params: [seed, "systems.${key}.detection"]
      deps:
        - data/raw/validation
        - data/raw/evaluation
        - data/features
        - data/networks/${item.network}.safetensors
        - pipeline/detect.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/detection/adaptive.py
        - pipeline/fiveshot/detection/challenge.py
        - pipeline/fiveshot/detection/listener.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/detection/negatives.py
        - pipeline/fiveshot/detection/official.py
        - pipeline/fiveshot/detection/patch_method.py
        - pipeline/fiveshot/detection/proposals.py
        - pipeline/fiveshot/detection/reselection.py
        - pipeline/fiveshot/detection/scanner.py
        - pipeline/fiveshot/detection/support.py
        - pipeline/fiveshot/detection/template.py
        - pipeline/fiveshot/detection/windows.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/audio_file.py
        - pipeline/fiveshot/features/bands.py
        - pipeline/fiveshot/features/levels.py
        - pipeline/fiveshot/features/mel.py
        - pipeline/fiveshot/features/patches.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/features/store.py
        - pipeline/fiveshot/models/adaptive.py
        - pipeline/fiveshot/models/catalogue.py
        - pipeline/fiveshot/models/dfsl.py
        - pipeline/fiveshot/models/encoders.py
        - pipeline/fiveshot/models/few_shot.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/models/frame_encoder.py
        - pipeline/fiveshot/models/metric.py
        - pipeline/fiveshot/models/precision.py
        - pipeline/fiveshot/models/weights.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/parallel.py
        - pipeline/fiveshot/progress.py
        - pipeline/fiveshot/settings.py
        - pipeline/stage.py
      outs: ["data/scores/${key}"]

  decode:
    foreach: ${systems}
    do:
      cmd: python pipeline/decode.py ${key}
      params: ["systems.${key}"]
      deps:
        - data/raw/validation
        - data/raw/evaluation
        - data/summary
        - data/scores/${key}
        - pipeline/decode.py
        - pipeline/decoded.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/predictions.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/detection/decoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/provenance.py
        - pipeline/fiveshot/settings.py
        - pipeline/stage.py
      outs:
        - submissions/${key}/validation.csv
        - submissions/${key}/evaluation.csv
        - submissions/${key}/provenance.json
        - data/models/${key}.safetensors

  score:
    foreach: ${systems}
    do:
      cmd: python pipeline/score.py ${key}
      params: ["systems.${key}"]
      deps:
        - data/raw/validation
        - data/scores/${key}
        - submissions/${key}
        - pipeline/score.py
        - pipeline/decoded.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/predictions.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/detection/decoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/evaluation/matching.py
        - pipeline/fiveshot/evaluation/scoring.py
        - pipeline/fiveshot/evaluation/thresholds.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/settings.py
        - pipeline/stage.py
      outs:
        - results/reports/${key}.json
        - results/sweeps/${key}.csv

  rank:
    cmd: python pipeline/rank.py
    params: [systems]
    deps:
      - results/reports
      - pipeline/rank.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [results/metrics.json, results/ranking.json]

  repeat_detect:
    foreach: ${repeats.seeds}
    do:
      cmd: python pipeline/repeat_detect.py ${item}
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
        - pipeline/fiveshot/models/adaptive.safetensors
        - pipeline/repeat_detect.py
        - pipeline/define_template.py
        - pipeline/detect.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/detection/adaptive.py
        - pipeline/fiveshot/detection/challenge.py
        - pipeline/fiveshot/detection/listener.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/detection/negatives.py
        - pipeline/fiveshot/detection/official.py
        - pipeline/fiveshot/detection/patch_method.py
        - pipeline/fiveshot/detection/proposals.py
        - pipeline/fiveshot/detection/reselection.py
        - pipeline/fiveshot/detection/scanner.py
        - pipeline/fiveshot/detection/support.py
        - pipeline/fiveshot/detection/template.py
        - pipeline/fiveshot/detection/windows.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/features/audio_file.py
        - pipeline/fiveshot/features/bands.py
        - pipeline/fiveshot/features/levels.py
        - pipeline/fiveshot/features/mel.py
        - pipeline/fiveshot/features/patches.py
        - pipeline/fiveshot/features/spectrum.py
        - pipeline/fiveshot/features/store.py
        - pipeline/fiveshot/models/adaptive.py
        - pipeline/fiveshot/models/catalogue.py
        - pipeline/fiveshot/models/dfsl.py
        - pipeline/fiveshot/models/encoders.py
        - pipeline/fiveshot/models/few_shot.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/models/frame_encoder.py
        - pipeline/fiveshot/models/metric.py
        - pipeline/fiveshot/models/precision.py
        - pipeline/fiveshot/models/weights.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/parallel.py
        - pipeline/fiveshot/progress.py
        - pipeline/fiveshot/provenance.py
        - pipeline/fiveshot/settings.py
        - pipeline/fiveshot/simulation/calls.py
        - pipeline/fiveshot/simulation/chance.py
        - pipeline/fiveshot/simulation/noise.py
        - pipeline/fiveshot/simulation/scenes.py
        - pipeline/fiveshot/simulation/species.py
        - pipeline/fiveshot/training/adaptive.py
        - pipeline/fiveshot/training/classifier.py
        - pipeline/fiveshot/training/fitting.py
        - pipeline/fiveshot/training/generator.py
        - pipeline/fiveshot/training/loop.py
        - pipeline/fiveshot/training/metric.py
        - pipeline/fiveshot/training/muon.py
        - pipeline/fiveshot/training/official.py
        - pipeline/fiveshot/training/recorded_scenes.py
        - pipeline/fiveshot/training/scene_episodes.py
        - pipeline/fiveshot/training/segments.py
        - pipeline/stage.py
        - pipeline/train_adaptive.py
        - pipeline/train_base.py
        - pipeline/train_generator.py
        - pipeline/train_metric.py
        - pipeline/trained.py
      outs: ["data/repeats/seed_${item}/data/scores"]

  repeat_score:
    foreach: ${repeats.seeds}
    do:
      cmd: python pipeline/repeat_score.py ${item}
      params: ["systems.${repeats.system}"]
      deps:
        - data/summary
        - data/repeats/seed_${item}/data/scores
        - pipeline/repeat_score.py
        - pipeline/decode.py
        - pipeline/decoded.py
        - pipeline/fiveshot/arrays.py
        - pipeline/fiveshot/corpus/annotations.py
        - pipeline/fiveshot/corpus/events.py
        - pipeline/fiveshot/corpus/layout.py
        - pipeline/fiveshot/corpus/predictions.py
        - pipeline/fiveshot/corpus/shots.py
        - pipeline/fiveshot/corpus/tables.py
        - pipeline/fiveshot/detection/decoding.py
        - pipeline/fiveshot/detection/method.py
        - pipeline/fiveshot/errors.py
        - pipeline/fiveshot/evaluation/matching.py
        - pipeline/fiveshot/evaluation/scoring.py
        - pipeline/fiveshot/features/audio.py
        - pipeline/fiveshot/models/file.py
        - pipeline/fiveshot/outputs.py
        - pipeline/fiveshot/provenance.py
        - pipeline/fiveshot/settings.py
        - pipeline/stage.py
      outs:
        - results/repeats/seed_${item}.csv
        - results/repeats/seed_${item}.json

  draw_recordings:
    cmd: python pipeline/draw_recordings.py
    deps:
      - data/summary/validation.json
      - pipeline/draw_recordings.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/detection/findings.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/features/audio.py
      - pipeline/fiveshot/features/audio_file.py
      - pipeline/fiveshot/features/spectrum.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/parallel.py
      - pipeline/fiveshot/progress.py
      - pipeline/fiveshot/reporting/media.py
      - pipeline/fiveshot/reporting/overview.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [data/pictures]

  report:
    cmd: python pipeline/report.py
    params: [data.source, systems]
    deps:
      - data/pictures
      - data/scores
      - results/curves
      - results/reports
      - results/sweeps
      - pipeline/fiveshot/reporting/page.html
      - pipeline/report.py
      - pipeline/decoded.py
      - pipeline/fiveshot/arrays.py
      - pipeline/fiveshot/corpus/annotations.py
      - pipeline/fiveshot/corpus/events.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/corpus/predictions.py
      - pipeline/fiveshot/corpus/shots.py
      - pipeline/fiveshot/corpus/tables.py
      - pipeline/fiveshot/detection/decoding.py
      - pipeline/fiveshot/detection/findings.py
      - pipeline/fiveshot/detection/method.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/evaluation/intervals.py
      - pipeline/fiveshot/evaluation/matching.py
      - pipeline/fiveshot/evaluation/scoring.py
      - pipeline/fiveshot/features/audio.py
      - pipeline/fiveshot/features/audio_file.py
      - pipeline/fiveshot/features/spectrum.py
      - pipeline/fiveshot/models/file.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/reporting/curves.py
      - pipeline/fiveshot/reporting/media.py
      - pipeline/fiveshot/reporting/overview.py
      - pipeline/fiveshot/reporting/page.py
      - pipeline/fiveshot/settings.py
      - pipeline/stage.py
    outs: [results/report.html]

  package:
    cmd: python pipeline/package.py
    params: [submission]
    deps:
      - ${submission.report.folder}
      - data/models
      - results/curves
      - results/metrics.json
      - results/reports
      - pipeline/package.py
      - pipeline/fiveshot/corpus/layout.py
      - pipeline/fiveshot/errors.py
      - pipeline/fiveshot/models/file.py
      - pipeline/fiveshot/outputs.py
      - pipeline/fiveshot/settings.py
      - pipeline/fiveshot/submission/meta.py
      - pipeline/fiveshot/submission/package.py
      - pipeline/stage.py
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
