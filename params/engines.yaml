title: The two engines on full trials
description: >-
  Some trials of the replication, to be run once with each engine into separate stores, so that
  neither an accuracy nor the unmasked LSTM's collapse can be blamed on the fast engine.

seeds: [13, 29, 47]

gate:
  test: {neg: 5055, pos: 4945}

conditions:
  lstm-unmasked-300: {model: lstm, masked: false, length: 300}
  lstm-masked-100: {model: lstm, masked: true, length: 100, fixed_epoch: 6, seeds: [13]}
  # Added once the fast engine had failed here far more often than the published runs did.
  lstm-unmasked-200: {model: lstm, masked: false, length: 200, seeds: [13, 29, 47, 71, 101]}
