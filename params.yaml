# Every setting is described in docs/settings.md. One that is left out keeps its default.
seed: 0

data:
  # demo, dcase2022, dcase2023, dcase2024, or a folder with Training_Set and Validation_Set
  source: demo
  demo: {seed: 0}

# quick or full. Wherever a network's setting reads {quick: ..., full: ...}, this picks one.
# auto is full for a DCASE release, and quick for the demo or a folder.
length: auto

# auto, cpu, cuda or cuda:N
device: auto

# The systems that `make repro` runs, ranks and hands in. Empty: all of them.
selected: []

# jobs: files worked on at once (null: one per core). scheduler: a Dask address for the features.
workers: {jobs: null, scheduler: null}

features:
  pcen: {scaling: pcen, rate: 22050, fft: 1024, window: 1024, hop: 256, bands: 128}
  logmel: {scaling: log, rate: 22050, fft: 1024, window: 1024, hop: 256, bands: 128}

# DFSL networks. Each is a base classifier, then a weight generator on top of it.
classifiers:
  plain:
    features: pcen
    epochs: {quick: 12, full: 200}
    learning_rate: 0.001
    masking: {enabled: false}
  masked:
    features: pcen
    epochs: {quick: 12, full: 200}
    learning_rate: 0.001
    masking: {enabled: true}

generator:
  attention: per_example
  episodes: {quick: 400, full: 60000}
  novel_classes: 5
  shots: 5
  novel_queries: 25
  base_queries: 25

# Episodic networks: the four of Wang et al. 2020, and the official ProtoNet baseline.
# `episodes` is a fixed number; where it is null, `epochs` makes the number grow with the data.
metric_networks:
  protonet:
    method: protonet
    features: logmel
    ways: 10
    shots: 5
    queries: 16
    epochs: 16
    episodes: {quick: null, full: 60000}
    rounds: {quick: 8, full: 60}
  matching:
    method: matching
    features: logmel
    ways: 10
    shots: 5
    queries: 16
    epochs: 16
    episodes: {quick: null, full: 60000}
    rounds: {quick: 8, full: 60}
  relation:
    method: relation
    features: logmel
    ways: 10
    shots: 5
    queries: 16
    epochs: 16
    episodes: {quick: null, full: 60000}
    rounds: {quick: 8, full: 60}
  siamese:
    method: siamese
    features: logmel
    ways: 2
    shots: 1
    queries: 16
    epochs: 16
    episodes: {quick: null, full: 60000}
    rounds: {quick: 8, full: 60}
  official:
    method: official
    features: pcen
    encoder: {kind: resnet, frames: 17, pooled: [4, 2]}
    ways: 5
    shots: 5
    queries: 5
    epochs: 2
    episodes: {quick: null, full: 25000}
    learning_rate: 0.0001
    rounds: {quick: 4, full: 25}
    held_out_batches: 3

# The adaptive detector: simulated scenes, mixed with the Training_Set if there is one.
adaptive_networks:
  adaptive:
    start: bundled
    steps: {quick: 48, full: 6000}
    learning_rate: {quick: 0.0003, full: 0.001}
    rounds: {quick: 2, full: 10}
    held_out_batches: {quick: 8, full: 64}
    episodes:
      recorded_share: 0.3
      scenes_in_play: {quick: 64, full: 3000}
      episodes_per_scene: {quick: 3, full: 8}

# A system is a network, a way to detect with it, and a way to turn its scores into events.
systems:
  adaptive:
    network: adaptive
    detection: {}
    decoding: {threshold: 0.5, merge_gap: null, shortest: 0}

  # Table 1 of Wu and Long 2022; `dfsl` is its last row.
  dfsl_plain:
    network: plain
    detection: {negatives: {strategy: random, count: 200}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}
  dfsl_reselect:
    network: plain
    detection: {negatives: {strategy: reselect, count: 200}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}
  dfsl_masked:
    network: masked
    detection: {negatives: {strategy: random, count: 200}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}
  dfsl:
    network: masked
    detection: {negatives: {strategy: reselect, count: 200}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}

  # Ours: the gaps between the shots, and those of their windows that are taken for calls.
  dfsl_mined:
    network: masked
    detection: {negatives: {strategy: gaps, count: 200, mining_rounds: 2}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}

  # Wang et al. 2020.
  protonet:
    network: protonet
    detection: {negatives: {strategy: random, count: 200}, windows: {shifts: 0}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}
  matching:
    network: matching
    detection: {negatives: {strategy: random, count: 200}, windows: {shifts: 0}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}
  relation:
    network: relation
    detection: {negatives: {strategy: random, count: 200}, windows: {shifts: 0}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}
  siamese:
    network: siamese
    detection: {negatives: {strategy: random, count: 200}, windows: {shifts: 0}}
    decoding: {threshold: 0.5, peak_spread: 0.3, shortest: 0.5, longest: 3}

  # The challenge's baselines.
  official:
    network: official
    detection: {negatives: 50}
    decoding: {threshold: 0.45, shortest: 0.6}
  template:
    network: template
    detection: {}
    decoding: {threshold: 0.5, shortest: 0}

# Train and score one system again under each of these seeds, e.g. [1, 2, 3].
repeats: {system: dfsl, seeds: []}

# The zip under submissions/package. It is a draft until the authors and the report are real.
submission:
  systems: [adaptive, dfsl]
  year: 2024
  report: {folder: report, file: technical_report.pdf}
  source_code: null
  authors:
    - lastname: Surname
      firstname: Firstname
      email: you@example.invalid
      corresponding: true
      affiliation: {abbreviation: INST, institute: Institute, department: null, location: null}
