title: The tuned models, with films kept apart
description: >-
  The study of equal budgets uses the replication's split of IMDB, which lets a film's reviews fall on
  both sides, and that helps a linear model. Here its three winners are trained again on splits of the
  same sizes that keep each film on one side. Each seed draws its own.

# Declared when the searches of `budgets` had ended, and their curves had been seen.
seeds: [13, 29, 47, 71, 101]

defaults:
  corpus: imdb
  split: grouped
  redraw: true
  stored: labels
  vectors: glove
  max_epochs: 50
  patience: 3
  length: 300
  count_stop_words: false
  cleaning: all-words

conditions:
  linear: {model: tfidf-logreg, C: 3.13, ngrams: 2}
  cnn: {model: cnn, learning_rate: 0.00135, dropout: 0.13, trainable: true, filters: 374, kernel: 6}
  lstm: {model: lstm, masked: true, learning_rate: 0.00135, dropout: 0.13, trainable: true, units: 142}

findings:
  apart:
    claim: The tuned linear model still leads both tuned networks when no film crosses the split.
    test: >-
      The rule of `budgets`, with each seed's models paired on its split. The lead is the smaller of
      the two differences. It survives if both 95% intervals lie above zero, is reversed if either lies
      below, and is otherwise not shown. No run is left out. The winners are not chosen again: they were
      chosen on the replication's split, whose validation part holds some of these test reviews.

comparisons:
  linear-vs-cnn: {finding: apart, a: linear, b: cnn}
  linear-vs-lstm: {finding: apart, a: linear, b: lstm}
