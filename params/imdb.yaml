title: The replication on IMDB
description: >-
  Three architectures at three lengths, with and without a mask, against two linear baselines, on
  all 50,000 IMDB reviews with GloVe vectors. Values marked as published are from Ajith (2026), and
  are for comparison only.

seeds: [13, 29, 47, 71, 101, 103, 107, 109, 113, 127]

defaults:
  corpus: imdb
  split: random
  cleaning: published
  vectors: glove
  padding: end
  keep: end

gate:
  test: {neg: 5055, pos: 4945}

bands:
  published: chance <= 0.55 < poor <= 0.70 < normal
  strict: chance <= 0.55 < intermediate < 0.80 <= trained

conditions:
  "{model}": {model: [tfidf-logreg, tfidf-svc]}
  snn-100: {model: snn, length: 100, fixed_epoch: 6}
  snn-{length}: {model: snn, length: [200, 300]}
  cnn-100: {model: cnn, length: 100, fixed_epoch: 6}
  cnn-{length}: {model: cnn, length: [200, 300]}
  lstm-masked-100: {model: lstm, masked: true, length: 100, fixed_epoch: 6}
  lstm-masked-{length}: {model: lstm, masked: true, length: [200, 300]}
  lstm-unmasked-100: {model: lstm, masked: false, length: 100, fixed_epoch: 6}
  lstm-unmasked-{length}: {model: lstm, masked: false, length: [200, 300]}
  lstm-trainable-100: {model: lstm, masked: true, trainable: true, length: 100, fixed_epoch: 6}

findings:
  baseline:
    claim: The linear baseline beats every neural condition.
    test: >-
      The verdict is that of logistic regression against the masked LSTM at length 300, the best
      published neural condition. "Every" holds if the baseline is better in all thirteen contrasts.
  masking:
    claim: Masking makes no difference at length 100, and at 300 the unmasked LSTM mostly fails.
    test: >-
      At 100, masked against unmasked as a claim of no effect. At 300, the share of unmasked seeds
      below the normal band; the difference of means is shown too, but is a mixture.
  truncation:
    claim: Truncating at 100 rather than 300 costs the masked LSTM accuracy.
    test: The masked LSTM at 300 against the same at 100.
  epochs:
    claim: >-
      A fixed six epochs is late for the SNN and early for the LSTM, and turns the gain of a
      trainable embedding into a loss.
    test: >-
      The verdict is that of the trainable against the frozen embedding under early stopping. The
      rest has no published size, so only its sign is tested: the same contrast at epoch six, and
      early stopping against epoch six for each condition at length 100.
  threshold:
    claim: Tuning the threshold on validation does not improve test accuracy.
    test: >-
      The tuned threshold against 0.5 in each neural condition. The claim holds if no interval lies
      wholly above zero. The CNN and the LSTMs each get a verdict as a claim of no effect; for the
      SNN, a loss was published without its size, so only the sign is tested (this clause was added
      after the first few trials).
  flops:
    claim: A profiler misses the LSTM's cost, while its counts for the SNN and the CNN are right.
    test: >-
      No trial is involved. The claim holds if the profiler's count for the LSTM is under a tenth of
      the formula's, and its counts for the SNN and the CNN are within 2% of it.

comparisons:
  baseline-vs-best: {finding: baseline, a: tfidf-logreg, b: lstm-masked-300, published: 0.0223}
  baseline-vs-{b}:
    finding: baseline
    a: tfidf-logreg
    b: [snn-100, snn-200, snn-300, cnn-100, cnn-200, cnn-300, lstm-masked-100, lstm-masked-200,
        lstm-unmasked-100, lstm-unmasked-200, lstm-unmasked-300, lstm-trainable-100]

  mask-at-100:
    {finding: masking, a: lstm-masked-100, b: lstm-unmasked-100, published: -0.0024, claim: no-effect}
  mask-at-200: {finding: masking, a: lstm-masked-200, b: lstm-unmasked-200}
  mask-at-300: {finding: masking, a: lstm-masked-300, b: lstm-unmasked-300, published: 0.2673}
  collapse-at-300: {finding: masking, a: lstm-unmasked-300, measure: failures, published: 0.875}

  length-300-vs-100: {finding: truncation, a: lstm-masked-300, b: lstm-masked-100, published: 0.0159}

  trainable: {finding: epochs, a: lstm-trainable-100, b: lstm-masked-100, published: 0.0103}
  trainable-at-six: {finding: epochs, a: lstm-trainable-100@fixed, b: lstm-masked-100@fixed}
  stopping-{a}:
    finding: epochs
    a: [snn-100, cnn-100, lstm-masked-100, lstm-unmasked-100, lstm-trainable-100]
    b: "{a}@fixed"

  threshold-snn-100: {finding: threshold, a: snn-100@tuned, b: snn-100}
  threshold-snn-200: {finding: threshold, a: snn-200@tuned, b: snn-200}
  threshold-snn-300: {finding: threshold, a: snn-300@tuned, b: snn-300}
  threshold-{b}:
    finding: threshold
    claim: no-effect
    a: "{b}@tuned"
    b: [cnn-100, cnn-200, cnn-300, lstm-masked-100, lstm-masked-200, lstm-masked-300,
        lstm-unmasked-100, lstm-unmasked-200, lstm-unmasked-300, lstm-trainable-100]
