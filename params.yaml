# Every setting is described in docs/settings.md. One that is left out keeps its default.
seed: 0

data:
  # demo, dcase2022, dcase2023, dcase2024, or a folder with Training_Set and Validation_Set
  source: demo
  demo: {seed: 0}

features:
  pcen: {scaling: pcen, rate: 22050, fft: 1024, window: 1024, hop: 256, bands: 128}

# DFSL networks. Each is a base classifier, then a weight generator on top of it.
classifiers:
  plain:
    features: pcen
    epochs: 8
    learning_rate: 0.001
    masking: {enabled: false}
  masked:
    features: pcen
    epochs: 8
    learning_rate: 0.001
    masking: {enabled: true}

generator:
  attention: per_example
  episodes: 400
  novel_classes: 5
  shots: 5
  novel_queries: 25
  base_queries: 25

# The adaptive detector: simulated scenes, mixed with the Training_Set if there is one.
adaptive_networks:
  adaptive:
    start: bundled
    steps: 120
    learning_rate: 0.0003
    rounds: 3
    held_out_batches: 12
    episodes: {recorded_share: 0.3, scenes_in_play: 160, episodes_per_scene: 3}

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
    decoding: {threshold: 0.5}
  dfsl_reselect:
    network: plain
    detection: {negatives: {strategy: reselect, count: 200}}
    decoding: {threshold: 0.5}
  dfsl_masked:
    network: masked
    detection: {negatives: {strategy: random, count: 200}}
    decoding: {threshold: 0.5}
  dfsl:
    network: masked
    detection: {negatives: {strategy: reselect, count: 200}}
    decoding: {threshold: 0.5}
