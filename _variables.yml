# Written by `protocol-study report --site`. Sources: numbers.qmd.
"amazon":
  "by_condition":
    "imdb-tfidf-logreg":
      "accuracy_mean": "[88.00%](/trail/amazon.by_condition.imdb-tfidf-logreg.accuracy_mean.html){.quoted}"
    "imdb-tfidf-svc":
      "accuracy_mean": "[88.51%](/trail/amazon.by_condition.imdb-tfidf-svc.accuracy_mean.html){.quoted}"
    "snn-100":
      "accuracy_max": "[70.12%](/trail/amazon.by_condition.snn-100.accuracy_max.html){.quoted}"
      "accuracy_min": "[67.25%](/trail/amazon.by_condition.snn-100.accuracy_min.html){.quoted}"
  "failure_rates":
    "failures-imdb-lstm-unmasked-300":
      "failures": "[5](/trail/amazon.failure_rates.failures-imdb-lstm-unmasked-300.failures.html){.quoted}"
      "n": "[5](/trail/amazon.failure_rates.failures-imdb-lstm-unmasked-300.n.html){.quoted}"
    "failures-lstm-unmasked-300":
      "failures": "[5](/trail/amazon.failure_rates.failures-lstm-unmasked-300.failures.html){.quoted}"
      "n": "[5](/trail/amazon.failure_rates.failures-lstm-unmasked-300.n.html){.quoted}"
  "split_audit":
    "amazon-grouped-seed13":
      "split-overlap":
        "test":
          "share": "[3.38%](/trail/amazon.split_audit.amazon-grouped-seed13.split-overlap.test.share.html){.quoted}"
  "splits":
    "amazon-grouped-seed13":
      "test": "[1,600](/trail/amazon.splits.amazon-grouped-seed13.test.html){.quoted}"
      "train": "[5,120](/trail/amazon.splits.amazon-grouped-seed13.train.html){.quoted}"
    "imdb-grouped-sample8000-seed13":
      "test": "[1,600](/trail/amazon.splits.imdb-grouped-sample8000-seed13.test.html){.quoted}"
      "train": "[5,120](/trail/amazon.splits.imdb-grouped-sample8000-seed13.train.html){.quoted}"
  "token_lengths":
    "amazon-grouped-seed13":
      "published":
        "median": "[44](/trail/amazon.token_lengths.amazon-grouped-seed13.published.median.html){.quoted}"
    "imdb-grouped-sample8000-seed13":
      "published":
        "median": "[88](/trail/amazon.token_lengths.imdb-grouped-sample8000-seed13.published.median.html){.quoted}"
  "truncation":
    "amazon-grouped-seed13":
      "published":
        "length100":
          "truncated": "[18.5%](/trail/amazon.truncation.amazon-grouped-seed13.published.length100.truncated.html){.quoted}"
"budgets":
  "budget_leads":
    "banking77-linear-vs-cnn":
      "first:abs1": "[15.5](/trail/budgets.budget_leads.banking77-linear-vs-cnn.first.html){.quoted}"
      "settled": "[4](/trail/budgets.budget_leads.banking77-linear-vs-cnn.settled.html){.quoted}"
    "imdb-linear-vs-cnn":
      "equal_cost:abs1": "[3.5](/trail/budgets.budget_leads.imdb-linear-vs-cnn.equal_cost.html){.quoted}"
    "imdb-linear-vs-lstm":
      "equal_cost:abs1": "[2.8](/trail/budgets.budget_leads.imdb-linear-vs-lstm.equal_cost.html){.quoted}"
  "comparisons":
    "banking77-linear-vs-lstm":
      "difference:abs0": "[2](/trail/budgets.comparisons.banking77-linear-vs-lstm.difference.html){.quoted}"
    "imdb-linear-vs-lstm":
      "difference": "[+1.62](/trail/budgets.comparisons.imdb-linear-vs-lstm.difference.html){.quoted}"
      "high": "[+2.47](/trail/budgets.comparisons.imdb-linear-vs-lstm.high.html){.quoted}"
      "low": "[+0.76](/trail/budgets.comparisons.imdb-linear-vs-lstm.low.html){.quoted}"
  "winners":
    "imdb_cnn":
      "seconds": "[4,831](/trail/budgets.winners.imdb_cnn.seconds.html){.quoted}"
    "imdb_linear":
      "seconds": "[429](/trail/budgets.winners.imdb_linear.seconds.html){.quoted}"
      "tries": "[16](/trail/budgets.winners.imdb_linear.tries.html){.quoted}"
    "imdb_lstm":
      "seconds": "[6,516](/trail/budgets.winners.imdb_lstm.seconds.html){.quoted}"
"budgets-films":
  "comparisons":
    "linear-vs-lstm":
      "difference": "[+2.30](/trail/budgets-films.comparisons.linear-vs-lstm.difference.html){.quoted}"
      "high": "[+2.65](/trail/budgets-films.comparisons.linear-vs-lstm.high.html){.quoted}"
      "low": "[+1.96](/trail/budgets-films.comparisons.linear-vs-lstm.low.html){.quoted}"
"claim":
  "a-mask-makes-length-moot": "[✓](/trail/claim.a-mask-makes-length-moot.html \"Checked against the stored results\"){.quoted .tick}"
  "a-shared-protocol-sets-the-lead": "[✓](/trail/claim.a-shared-protocol-sets-the-lead.html \"Checked against the stored results\"){.quoted .tick}"
  "agreeing-closes-most-of-the-gap": "[✓](/trail/claim.agreeing-closes-most-of-the-gap.html \"Checked against the stored results\"){.quoted .tick}"
  "all-words-narrow-the-networks": "[✓](/trail/claim.all-words-narrow-the-networks.html \"Checked against the stored results\"){.quoted .tick}"
  "asking-decides-the-order": "[✓](/trail/claim.asking-decides-the-order.html \"Checked against the stored results\"){.quoted .tick}"
  "asking-matters-under-both-checks": "[✓](/trail/claim.asking-matters-under-both-checks.html \"Checked against the stored results\"){.quoted .tick}"
  "asking-outweighs-the-model": "[✓](/trail/claim.asking-outweighs-the-model.html \"Checked against the stored results\"){.quoted .tick}"
  "baseline-beats-every-network": "[✓](/trail/claim.baseline-beats-every-network.html \"Checked against the stored results\"){.quoted .tick}"
  "carelessness-is-half-the-lead": "[✓](/trail/claim.carelessness-is-half-the-lead.html \"Checked against the stored results\"){.quoted .tick}"
  "cleaning-can-swap-the-networks": "[✓](/trail/claim.cleaning-can-swap-the-networks.html \"Checked against the stored results\"){.quoted .tick}"
  "cleaning-costs-the-cnn": "[✓](/trail/claim.cleaning-costs-the-cnn.html \"Checked against the stored results\"){.quoted .tick}"
  "cleaning-may-cost-the-lstm": "[✓](/trail/claim.cleaning-may-cost-the-lstm.html \"Checked against the stored results\"){.quoted .tick}"
  "duplicates-show-no-gain": "[✓](/trail/claim.duplicates-show-no-gain.html \"Checked against the stored results\"){.quoted .tick}"
  "each-remedy-suffices": "[✓](/trail/claim.each-remedy-suffices.html \"Checked against the stored results\"){.quoted .tick}"
  "early-stopping-gives-up": "[✓](/trail/claim.early-stopping-gives-up.html \"Checked against the stored results\"){.quoted .tick}"
  "failed-runs-lose-most-by-a-threshold": "[✓](/trail/claim.failed-runs-lose-most-by-a-threshold.html \"Checked against the stored results\"){.quoted .tick}"
  "films-help-the-svm-most": "[✓](/trail/claim.films-help-the-svm-most.html \"Checked against the stored results\"){.quoted .tick}"
  "films-unresolved-for-networks": "[✓](/trail/claim.films-unresolved-for-networks.html \"Checked against the stored results\"){.quoted .tick}"
  "habits-mostly-cost": "[✓](/trail/claim.habits-mostly-cost.html \"Checked against the stored results\"){.quoted .tick}"
  "length-without-a-mask-reverses": "[✓](/trail/claim.length-without-a-mask-reverses.html \"Checked against the stored results\"){.quoted .tick}"
  "linear-leads-on-the-same-text": "[✓](/trail/claim.linear-leads-on-the-same-text.html \"Checked against the stored results\"){.quoted .tick}"
  "mask-is-no-gain": "[✓](/trail/claim.mask-is-no-gain.html \"Checked against the stored results\"){.quoted .tick}"
  "masked-padding-changes-no-label": "[✓](/trail/claim.masked-padding-changes-no-label.html \"Checked against the stored results\"){.quoted .tick}"
  "no-choice-outweighs-the-big-gaps": "[✓](/trail/claim.no-choice-outweighs-the-big-gaps.html \"Checked against the stored results\"){.quoted .tick}"
  "no-multiverse-run-failed": "[✓](/trail/claim.no-multiverse-run-failed.html \"Checked against the stored results\"){.quoted .tick}"
  "no-tuned-lead-elsewhere": "[✓](/trail/claim.no-tuned-lead-elsewhere.html \"Checked against the stored results\"){.quoted .tick}"
  "one-mistake-is-enough": "[✓](/trail/claim.one-mistake-is-enough.html \"Checked against the stored results\"){.quoted .tick}"
  "only-cleaning-costs-by-itself": "[✓](/trail/claim.only-cleaning-costs-by-itself.html \"Checked against the stored results\"){.quoted .tick}"
  "only-the-svm-gain-survives-holm": "[✓](/trail/claim.only-the-svm-gain-survives-holm.html \"Checked against the stored results\"){.quoted .tick}"
  "only-the-unmasked-fail": "[✓](/trail/claim.only-the-unmasked-fail.html \"Checked against the stored results\"){.quoted .tick}"
  "padding-starves-the-gradient": "[✓](/trail/claim.padding-starves-the-gradient.html \"Checked against the stored results\"){.quoted .tick}"
  "patience-may-leave-a-gap": "[✓](/trail/claim.patience-may-leave-a-gap.html \"Checked against the stored results\"){.quoted .tick}"
  "profiler-misses-the-lstm": "[✓](/trail/claim.profiler-misses-the-lstm.html \"Checked against the stored results\"){.quoted .tick}"
  "profiler-reverses-lstm-and-cnn": "[✓](/trail/claim.profiler-reverses-lstm-and-cnn.html \"Checked against the stored results\"){.quoted .tick}"
  "protocol-outweighs-the-seed": "[✓](/trail/claim.protocol-outweighs-the-seed.html \"Checked against the stored results\"){.quoted .tick}"
  "rounding-decides-the-collapse": "[✓](/trail/claim.rounding-decides-the-collapse.html \"Checked against the stored results\"){.quoted .tick}"
  "seeds-match-protocol-among-networks": "[✓](/trail/claim.seeds-match-protocol-among-networks.html \"Checked against the stored results\"){.quoted .tick}"
  "six-epochs-is-late-and-early": "[✓](/trail/claim.six-epochs-is-late-and-early.html \"Checked against the stored results\"){.quoted .tick}"
  "sst2-has-no-safe-lead": "[✓](/trail/claim.sst2-has-no-safe-lead.html \"Checked against the stored results\"){.quoted .tick}"
  "sst2-models-are-tied": "[✓](/trail/claim.sst2-models-are-tied.html \"Checked against the stored results\"){.quoted .tick}"
  "sst2-rules-out-the-imdb-lead": "[✓](/trail/claim.sst2-rules-out-the-imdb-lead.html \"Checked against the stored results\"){.quoted .tick}"
  "stacked-choices-match-the-gaps": "[✓](/trail/claim.stacked-choices-match-the-gaps.html \"Checked against the stored results\"){.quoted .tick}"
  "stalled-runs-leave-the-rate": "[✓](/trail/claim.stalled-runs-leave-the-rate.html \"Checked against the stored results\"){.quoted .tick}"
  "stock-keras-collapses-at-200": "[✓](/trail/claim.stock-keras-collapses-at-200.html \"Checked against the stored results\"){.quoted .tick}"
  "stop-words-beat-negations": "[✓](/trail/claim.stop-words-beat-negations.html \"Checked against the stored results\"){.quoted .tick}"
  "the-baseline-comes-first": "[✓](/trail/claim.the-baseline-comes-first.html \"Checked against the stored results\"){.quoted .tick}"
  "the-budget-decides-four-pairs": "[✓](/trail/claim.the-budget-decides-four-pairs.html \"Checked against the stored results\"){.quoted .tick}"
  "the-collapse-and-the-snn-travel": "[✓](/trail/claim.the-collapse-and-the-snn-travel.html \"Checked against the stored results\"){.quoted .tick}"
  "the-collapse-is-milder": "[✓](/trail/claim.the-collapse-is-milder.html \"Checked against the stored results\"){.quoted .tick}"
  "the-collapse-only-just-replicates": "[✓](/trail/claim.the-collapse-only-just-replicates.html \"Checked against the stored results\"){.quoted .tick}"
  "the-control-cannot-tell": "[✓](/trail/claim.the-control-cannot-tell.html \"Checked against the stored results\"){.quoted .tick}"
  "the-end-is-worth-more": "[✓](/trail/claim.the-end-is-worth-more.html \"Checked against the stored results\"){.quoted .tick}"
  "the-lead-over-the-lstm-may-not-have-shrunk": "[✓](/trail/claim.the-lead-over-the-lstm-may-not-have-shrunk.html \"Checked against the stored results\"){.quoted .tick}"
  "the-linear-search-costs-one-try": "[✓](/trail/claim.the-linear-search-costs-one-try.html \"Checked against the stored results\"){.quoted .tick}"
  "the-lstm-leads-only-on-imdb": "[✓](/trail/claim.the-lstm-leads-only-on-imdb.html \"Checked against the stored results\"){.quoted .tick}"
  "the-pooled-safe-lead-is-one-report": "[✓](/trail/claim.the-pooled-safe-lead-is-one-report.html \"Checked against the stored results\"){.quoted .tick}"
  "the-safe-lead-does-not-travel": "[✓](/trail/claim.the-safe-lead-does-not-travel.html \"Checked against the stored results\"){.quoted .tick}"
  "the-split-ranks-the-baselines": "[✓](/trail/claim.the-split-ranks-the-baselines.html \"Checked against the stored results\"){.quoted .tick}"
  "the-tagger-looks-perfect-or-poor": "[✓](/trail/claim.the-tagger-looks-perfect-or-poor.html \"Checked against the stored results\"){.quoted .tick}"
  "the-tuned-lead-needs-no-leak": "[✓](/trail/claim.the-tuned-lead-needs-no-leak.html \"Checked against the stored results\"){.quoted .tick}"
  "the-tuned-lead-survives-and-shrinks": "[✓](/trail/claim.the-tuned-lead-survives-and-shrinks.html \"Checked against the stored results\"){.quoted .tick}"
  "the-tuned-lstm-trails-on-banking77": "[✓](/trail/claim.the-tuned-lstm-trails-on-banking77.html \"Checked against the stored results\"){.quoted .tick}"
  "the-wrong-side-costs": "[✓](/trail/claim.the-wrong-side-costs.html \"Checked against the stored results\"){.quoted .tick}"
  "three-changes-are-the-linear-models-bad-start": "[✓](/trail/claim.three-changes-are-the-linear-models-bad-start.html \"Checked against the stored results\"){.quoted .tick}"
  "three-safe-leads-need-pretrained-models": "[✓](/trail/claim.three-safe-leads-need-pretrained-models.html \"Checked against the stored results\"){.quoted .tick}"
  "trainable-is-the-best-network": "[✓](/trail/claim.trainable-is-the-best-network.html \"Checked against the stored results\"){.quoted .tick}"
  "training-the-embedding-narrows-the-gap": "[✓](/trail/claim.training-the-embedding-narrows-the-gap.html \"Checked against the stored results\"){.quoted .tick}"
  "tuned-threshold-hurts-the-snn": "[✓](/trail/claim.tuned-threshold-hurts-the-snn.html \"Checked against the stored results\"){.quoted .tick}"
  "tuned-threshold-never-helps": "[✓](/trail/claim.tuned-threshold-never-helps.html \"Checked against the stored results\"){.quoted .tick}"
  "tuned-verdicts-ignore-the-epoch": "[✓](/trail/claim.tuned-verdicts-ignore-the-epoch.html \"Checked against the stored results\"){.quoted .tick}"
  "tuning-helps-every-model": "[✓](/trail/claim.tuning-helps-every-model.html \"Checked against the stored results\"){.quoted .tick}"
  "two-cells-fall-to-holm": "[✓](/trail/claim.two-cells-fall-to-holm.html \"Checked against the stored results\"){.quoted .tick}"
  "two-hundred-tokens-suffice": "[✓](/trail/claim.two-hundred-tokens-suffice.html \"Checked against the stored results\"){.quoted .tick}"
  "unk-training-is-undecided": "[✓](/trail/claim.unk-training-is-undecided.html \"Checked against the stored results\"){.quoted .tick}"
  "unmasked-padding-costs-by-its-width": "[✓](/trail/claim.unmasked-padding-costs-by-its-width.html \"Checked against the stored results\"){.quoted .tick}"
  "unseen-words-are-half-the-errors": "[✓](/trail/claim.unseen-words-are-half-the-errors.html \"Checked against the stored results\"){.quoted .tick}"
  "validation-picks-the-lucky-run": "[✓](/trail/claim.validation-picks-the-lucky-run.html \"Checked against the stored results\"){.quoted .tick}"
"derived":
  "all-by-test-at-most": "[0.88](/trail/derived.all-by-test-at-most.html){.quoted}"
  "amazon-span-of-models": "[6.6](/trail/derived.amazon-span-of-models.html){.quoted}"
  "banking77-span-of-models": "[5.0](/trail/derived.banking77-span-of-models.html){.quoted}"
  "best-if-stopped": "[70.7%](/trail/derived.best-if-stopped.html){.quoted}"
  "best-seed-at-most": "[0.67](/trail/derived.best-seed-at-most.html){.quoted}"
  "careless-epoch-least": "[0.2](/trail/derived.careless-epoch-least.html){.quoted}"
  "careless-epoch-most": "[1.3](/trail/derived.careless-epoch-most.html){.quoted}"
  "careless-seed-least": "[0.2](/trail/derived.careless-seed-least.html){.quoted}"
  "careless-seed-most": "[0.9](/trail/derived.careless-seed-most.html){.quoted}"
  "cleaning-agreed-least": "[14%](/trail/derived.cleaning-agreed-least.html){.quoted}"
  "cleaning-agreed-most": "[42%](/trail/derived.cleaning-agreed-most.html){.quoted}"
  "clinc150-span-of-models": "[4.7](/trail/derived.clinc150-span-of-models.html){.quoted}"
  "copied-floor-least": "[5%](/trail/derived.copied-floor-least.html){.quoted}"
  "copied-floor-most": "[13%](/trail/derived.copied-floor-most.html){.quoted}"
  "copied-least": "[15%](/trail/derived.copied-least.html){.quoted}"
  "copied-most": "[34%](/trail/derived.copied-most.html){.quoted}"
  "floor-lead-least": "[1.0](/trail/derived.floor-lead-least.html){.quoted}"
  "floor-lead-most": "[3.4](/trail/derived.floor-lead-most.html){.quoted}"
  "imdb-span-of-models": "[6.5](/trail/derived.imdb-span-of-models.html){.quoted}"
  "largest-gap-to-published": "[0.79](/trail/derived.largest-gap-to-published.html){.quoted}"
  "least-patience-needed": "[5](/trail/derived.least-patience-needed.html){.quoted}"
  "lstm-flops-ratio": "[230](/trail/derived.lstm-flops-ratio.html){.quoted}"
  "lstm-lead-all-words": "[0.38](/trail/derived.lstm-lead-all-words.html){.quoted}"
  "lstm-lead-published": "[1.48](/trail/derived.lstm-lead-published.html){.quoted}"
  "most-patience-needed": "[10](/trail/derived.most-patience-needed.html){.quoted}"
  "multiverse-trials": "[1,152](/trail/derived.multiverse-trials.html){.quoted}"
  "naive-lead-least": "[+0.32](/trail/derived.naive-lead-least.html){.quoted}"
  "naive-lead-most": "[+2.43](/trail/derived.naive-lead-most.html){.quoted}"
  "pairs-of-models": "[90](/trail/derived.pairs-of-models.html){.quoted}"
  "pairs-that-each-can-win": "[49](/trail/derived.pairs-that-each-can-win.html){.quoted}"
  "pairs-that-each-win-by-a-point": "[36](/trail/derived.pairs-that-each-win-by-a-point.html){.quoted}"
  "protocol-deviation-least": "[1.3](/trail/derived.protocol-deviation-least.html){.quoted}"
  "protocol-deviation-most": "[7.5](/trail/derived.protocol-deviation-most.html){.quoted}"
  "reordering-deviation-least": "[0.6](/trail/derived.reordering-deviation-least.html){.quoted}"
  "reordering-deviation-most": "[2.4](/trail/derived.reordering-deviation-most.html){.quoted}"
  "reversed-least": "[14%](/trail/derived.reversed-least.html){.quoted}"
  "reversed-most": "[48%](/trail/derived.reversed-most.html){.quoted}"
  "seed-deviation-least": "[0.3](/trail/derived.seed-deviation-least.html){.quoted}"
  "seed-deviation-most": "[0.9](/trail/derived.seed-deviation-most.html){.quoted}"
  "small-corpora-at-chance": "[14](/trail/derived.small-corpora-at-chance.html){.quoted}"
  "sst2-span-of-models": "[0.9](/trail/derived.sst2-span-of-models.html){.quoted}"
  "strong-lead-least": "[0.9](/trail/derived.strong-lead-least.html){.quoted}"
  "strong-lead-most": "[5.0](/trail/derived.strong-lead-most.html){.quoted}"
  "test-sample-deviation-least": "[0.4](/trail/derived.test-sample-deviation-least.html){.quoted}"
  "test-sample-deviation-most": "[1.8](/trail/derived.test-sample-deviation-most.html){.quoted}"
  "thresholds-within-the-margin": "[8](/trail/derived.thresholds-within-the-margin.html){.quoted}"
  "trec-span-of-models": "[7.4](/trail/derived.trec-span-of-models.html){.quoted}"
"imdb":
  "by_condition":
    "lstm-masked-200":
      "accuracy_mean": "[87.71%](/trail/imdb.by_condition.lstm-masked-200.accuracy_mean.html){.quoted}"
    "lstm-masked-300":
      "accuracy_mean": "[87.71%](/trail/imdb.by_condition.lstm-masked-300.accuracy_mean.html){.quoted}"
    "lstm-unmasked-200":
      "failures": "[8](/trail/imdb.by_condition.lstm-unmasked-200.failures.html){.quoted}"
      "n": "[10](/trail/imdb.by_condition.lstm-unmasked-200.n.html){.quoted}"
    "lstm-unmasked-300":
      "accuracy_max": "[87.87%](/trail/imdb.by_condition.lstm-unmasked-300.accuracy_max.html){.quoted}"
      "bands_published_chance": "[1](/trail/imdb.by_condition.lstm-unmasked-300.bands_published_chance.html){.quoted}"
      "n": "[10](/trail/imdb.by_condition.lstm-unmasked-300.n.html){.quoted}"
    "tfidf-logreg":
      "accuracy_mean": "[90.02%](/trail/imdb.by_condition.tfidf-logreg.accuracy_mean.html){.quoted}"
      "accuracy_mean:pct1": "[90.0%](/trail/imdb.by_condition.tfidf-logreg.accuracy_mean.html){.quoted}"
  "careless_reporting":
    "lstm-masked-300":
      "everything:abs2": "[0.66](/trail/imdb.careless_reporting.lstm-masked-300.everything.html){.quoted}"
  "comparisons":
    "baseline-vs-best":
      "difference": "[+2.31](/trail/imdb.comparisons.baseline-vs-best.difference.html){.quoted}"
      "difference:abs2": "[2.31](/trail/imdb.comparisons.baseline-vs-best.difference.html){.quoted}"
      "high": "[+2.92](/trail/imdb.comparisons.baseline-vs-best.high.html){.quoted}"
      "low": "[+1.70](/trail/imdb.comparisons.baseline-vs-best.low.html){.quoted}"
    "baseline-vs-lstm-trainable-100":
      "difference": "[+1.88](/trail/imdb.comparisons.baseline-vs-lstm-trainable-100.difference.html){.quoted}"
      "high": "[+2.48](/trail/imdb.comparisons.baseline-vs-lstm-trainable-100.high.html){.quoted}"
      "low": "[+1.28](/trail/imdb.comparisons.baseline-vs-lstm-trainable-100.low.html){.quoted}"
    "length-300-vs-100":
      "difference": "[+1.01](/trail/imdb.comparisons.length-300-vs-100.difference.html){.quoted}"
      "high": "[+1.40](/trail/imdb.comparisons.length-300-vs-100.high.html){.quoted}"
      "low": "[+0.62](/trail/imdb.comparisons.length-300-vs-100.low.html){.quoted}"
    "mask-at-100":
      "difference": "[+0.03](/trail/imdb.comparisons.mask-at-100.difference.html){.quoted}"
      "high": "[+0.28](/trail/imdb.comparisons.mask-at-100.high.html){.quoted}"
      "low": "[−0.22](/trail/imdb.comparisons.mask-at-100.low.html){.quoted}"
    "mask-at-300":
      "difference": "[+18.31](/trail/imdb.comparisons.mask-at-300.difference.html){.quoted}"
      "high": "[+26.66](/trail/imdb.comparisons.mask-at-300.high.html){.quoted}"
      "low": "[+9.96](/trail/imdb.comparisons.mask-at-300.low.html){.quoted}"
    "stopping-lstm-masked-100":
      "difference": "[+0.39](/trail/imdb.comparisons.stopping-lstm-masked-100.difference.html){.quoted}"
      "high": "[+0.65](/trail/imdb.comparisons.stopping-lstm-masked-100.high.html){.quoted}"
      "low": "[+0.14](/trail/imdb.comparisons.stopping-lstm-masked-100.low.html){.quoted}"
      "p_holm": "[0.084](/trail/imdb.comparisons.stopping-lstm-masked-100.p_holm.html){.quoted}"
    "stopping-snn-100":
      "difference": "[+0.67](/trail/imdb.comparisons.stopping-snn-100.difference.html){.quoted}"
      "high": "[+1.01](/trail/imdb.comparisons.stopping-snn-100.high.html){.quoted}"
      "low": "[+0.32](/trail/imdb.comparisons.stopping-snn-100.low.html){.quoted}"
    "threshold-lstm-masked-300":
      "difference": "[+0.03](/trail/imdb.comparisons.threshold-lstm-masked-300.difference.html){.quoted}"
      "high": "[+0.14](/trail/imdb.comparisons.threshold-lstm-masked-300.high.html){.quoted}"
      "low": "[−0.08](/trail/imdb.comparisons.threshold-lstm-masked-300.low.html){.quoted}"
    "threshold-snn-300":
      "difference": "[−1.11](/trail/imdb.comparisons.threshold-snn-300.difference.html){.quoted}"
      "high": "[−0.55](/trail/imdb.comparisons.threshold-snn-300.high.html){.quoted}"
      "low": "[−1.68](/trail/imdb.comparisons.threshold-snn-300.low.html){.quoted}"
    "trainable":
      "difference": "[+1.44](/trail/imdb.comparisons.trainable.difference.html){.quoted}"
      "high": "[+1.96](/trail/imdb.comparisons.trainable.high.html){.quoted}"
      "low": "[+0.92](/trail/imdb.comparisons.trainable.low.html){.quoted}"
    "trainable-at-six":
      "difference": "[+0.44](/trail/imdb.comparisons.trainable-at-six.difference.html){.quoted}"
      "high": "[+1.05](/trail/imdb.comparisons.trainable-at-six.high.html){.quoted}"
      "low": "[−0.17](/trail/imdb.comparisons.trainable-at-six.low.html){.quoted}"
  "failure_rates":
    "collapse-at-300":
      "failures": "[6](/trail/imdb.failure_rates.collapse-at-300.failures.html){.quoted}"
      "high": "[88%](/trail/imdb.failure_rates.collapse-at-300.high.html){.quoted}"
      "low": "[26%](/trail/imdb.failure_rates.collapse-at-300.low.html){.quoted}"
      "n": "[10](/trail/imdb.failure_rates.collapse-at-300.n.html){.quoted}"
      "share": "[60%](/trail/imdb.failure_rates.collapse-at-300.share.html){.quoted}"
  "fixed_epoch":
    "cnn-100":
      "best_epoch_mean": "[4.9](/trail/imdb.fixed_epoch.cnn-100.best_epoch_mean.html){.quoted}"
    "lstm-masked-100":
      "best_epoch_mean": "[7.2](/trail/imdb.fixed_epoch.lstm-masked-100.best_epoch_mean.html){.quoted}"
    "lstm-trainable-100":
      "best_epoch_mean": "[2.2](/trail/imdb.fixed_epoch.lstm-trainable-100.best_epoch_mean.html){.quoted}"
    "lstm-unmasked-100":
      "best_epoch_mean": "[8.4](/trail/imdb.fixed_epoch.lstm-unmasked-100.best_epoch_mean.html){.quoted}"
    "snn-100":
      "best_epoch_mean": "[2.1](/trail/imdb.fixed_epoch.snn-100.best_epoch_mean.html){.quoted}"
  "flops":
    "lstm-masked-100":
      "formula": "[23,705,861](/trail/imdb.flops.lstm-masked-100.formula.html){.quoted}"
      "profiler": "[102,957](/trail/imdb.flops.lstm-masked-100.profiler.html){.quoted}"
  "gradients":
    "lstm-masked-300":
      "padding200":
        "initial": "[9.5e−02](/trail/imdb.gradients.lstm-masked-300.padding200.initial.html){.quoted}"
    "lstm-unmasked-300":
      "padding0":
        "initial": "[9.5e−02](/trail/imdb.gradients.lstm-unmasked-300.padding0.initial.html){.quoted}"
      "padding200":
        "initial": "[9.8e−18](/trail/imdb.gradients.lstm-unmasked-300.padding200.initial.html){.quoted}"
  "negations":
    "imdb-random":
      "published":
        "share": "[84.6%](/trail/imdb.negations.imdb-random.published.share.html){.quoted}"
  "replication":
    "baseline-vs-best":
      "published": "[+2.23](/trail/imdb.replication.baseline-vs-best.published.html){.quoted}"
    "length-300-vs-100":
      "published": "[+1.59](/trail/imdb.replication.length-300-vs-100.published.html){.quoted}"
    "mask-at-300":
      "published": "[+26.73](/trail/imdb.replication.mask-at-300.published.html){.quoted}"
      "verdict": "[weaker](/trail/imdb.replication.mask-at-300.verdict.html){.quoted}"
    "trainable":
      "published": "[+1.03](/trail/imdb.replication.trainable.published.html){.quoted}"
  "split_audit":
    "imdb-random":
      "shared-groups":
        "test":
          "share": "[96.11%](/trail/imdb.split_audit.imdb-random.shared-groups.test.share.html){.quoted}"
          "share:pct1": "[96.1%](/trail/imdb.split_audit.imdb-random.shared-groups.test.share.html){.quoted}"
      "split-overlap":
        "test":
          "share": "[1.49%](/trail/imdb.split_audit.imdb-random.split-overlap.test.share.html){.quoted}"
  "splits":
    "imdb-random":
      "test": "[10,000](/trail/imdb.splits.imdb-random.test.html){.quoted}"
      "train": "[32,000](/trail/imdb.splits.imdb-random.train.html){.quoted}"
      "validation": "[8,000](/trail/imdb.splits.imdb-random.validation.html){.quoted}"
  "threshold_transfer":
    "snn-300":
      "threshold_mean": "[0.388](/trail/imdb.threshold_transfer.snn-300.threshold_mean.html){.quoted}"
  "token_lengths":
    "imdb-random":
      "published":
        "median": "[87](/trail/imdb.token_lengths.imdb-random.published.median.html){.quoted}"
  "totals":
    "done": "[132](/trail/imdb.totals.done.html){.quoted}"
  "truncation":
    "imdb-random":
      "published":
        "length100":
          "tokens_lost": "[32.6%](/trail/imdb.truncation.imdb-random.published.length100.tokens_lost.html){.quoted}"
          "truncated": "[41.6%](/trail/imdb.truncation.imdb-random.published.length100.truncated.html){.quoted}"
        "length300":
          "padding": "[62.4%](/trail/imdb.truncation.imdb-random.published.length300.padding.html){.quoted}"
          "truncated": "[5.2%](/trail/imdb.truncation.imdb-random.published.length300.truncated.html){.quoted}"
  "vector_coverage":
    "imdb-random":
      "published":
        "glove-100d":
          "token_share": "[99.3%](/trail/imdb.vector_coverage.imdb-random.published.glove-100d.token_share.html){.quoted}"
"imdb-protocol":
  "by_condition":
    "cnn-300-all-words":
      "accuracy_mean": "[88.27%](/trail/imdb-protocol.by_condition.cnn-300-all-words.accuracy_mean.html){.quoted}"
    "lstm-masked-300":
      "accuracy_mean": "[87.88%](/trail/imdb-protocol.by_condition.lstm-masked-300.accuracy_mean.html){.quoted}"
      "best_epoch_mean": "[8.0](/trail/imdb-protocol.by_condition.lstm-masked-300.best_epoch_mean.html){.quoted}"
    "lstm-masked-300-all-words":
      "accuracy_mean": "[88.66%](/trail/imdb-protocol.by_condition.lstm-masked-300-all-words.accuracy_mean.html){.quoted}"
    "lstm-unmasked-300-patient":
      "accuracy_mean": "[87.26%](/trail/imdb-protocol.by_condition.lstm-unmasked-300-patient.accuracy_mean.html){.quoted}"
      "best_epoch_mean": "[19.6](/trail/imdb-protocol.by_condition.lstm-unmasked-300-patient.best_epoch_mean.html){.quoted}"
  "comparisons":
    "all-words-cnn-300":
      "difference": "[+1.87](/trail/imdb-protocol.comparisons.all-words-cnn-300.difference.html){.quoted}"
      "difference:abs2": "[1.87](/trail/imdb-protocol.comparisons.all-words-cnn-300.difference.html){.quoted}"
      "high": "[+2.30](/trail/imdb-protocol.comparisons.all-words-cnn-300.high.html){.quoted}"
      "low": "[+1.44](/trail/imdb-protocol.comparisons.all-words-cnn-300.low.html){.quoted}"
    "all-words-lstm-masked-300":
      "difference": "[+0.78](/trail/imdb-protocol.comparisons.all-words-lstm-masked-300.difference.html){.quoted}"
      "high": "[+1.30](/trail/imdb-protocol.comparisons.all-words-lstm-masked-300.high.html){.quoted}"
      "low": "[+0.25](/trail/imdb-protocol.comparisons.all-words-lstm-masked-300.low.html){.quoted}"
    "all-words-tfidf-logreg":
      "difference": "[+0.56](/trail/imdb-protocol.comparisons.all-words-tfidf-logreg.difference.html){.quoted}"
      "high": "[+1.02](/trail/imdb-protocol.comparisons.all-words-tfidf-logreg.high.html){.quoted}"
      "low": "[+0.10](/trail/imdb-protocol.comparisons.all-words-tfidf-logreg.low.html){.quoted}"
    "all-words-tfidf-svc":
      "difference": "[+0.99](/trail/imdb-protocol.comparisons.all-words-tfidf-svc.difference.html){.quoted}"
      "high": "[+1.48](/trail/imdb-protocol.comparisons.all-words-tfidf-svc.high.html){.quoted}"
      "low": "[+0.50](/trail/imdb-protocol.comparisons.all-words-tfidf-svc.low.html){.quoted}"
    "end-kept-cnn-100":
      "difference": "[+1.04](/trail/imdb-protocol.comparisons.end-kept-cnn-100.difference.html){.quoted}"
      "high": "[+1.53](/trail/imdb-protocol.comparisons.end-kept-cnn-100.high.html){.quoted}"
      "low": "[+0.54](/trail/imdb-protocol.comparisons.end-kept-cnn-100.low.html){.quoted}"
    "end-kept-lstm-masked-100":
      "difference": "[+1.65](/trail/imdb-protocol.comparisons.end-kept-lstm-masked-100.difference.html){.quoted}"
      "high": "[+2.24](/trail/imdb-protocol.comparisons.end-kept-lstm-masked-100.high.html){.quoted}"
      "low": "[+1.05](/trail/imdb-protocol.comparisons.end-kept-lstm-masked-100.low.html){.quoted}"
    "front-lstm-unmasked-100":
      "difference": "[−0.26](/trail/imdb-protocol.comparisons.front-lstm-unmasked-100.difference.html){.quoted}"
      "high": "[+0.11](/trail/imdb-protocol.comparisons.front-lstm-unmasked-100.high.html){.quoted}"
      "low": "[−0.62](/trail/imdb-protocol.comparisons.front-lstm-unmasked-100.low.html){.quoted}"
    "mask-vs-lstm-unmasked-300-front":
      "difference": "[+0.18](/trail/imdb-protocol.comparisons.mask-vs-lstm-unmasked-300-front.difference.html){.quoted}"
      "high": "[+0.56](/trail/imdb-protocol.comparisons.mask-vs-lstm-unmasked-300-front.high.html){.quoted}"
      "low": "[−0.21](/trail/imdb-protocol.comparisons.mask-vs-lstm-unmasked-300-front.low.html){.quoted}"
    "mask-vs-lstm-unmasked-300-patient":
      "difference": "[+0.62](/trail/imdb-protocol.comparisons.mask-vs-lstm-unmasked-300-patient.difference.html){.quoted}"
      "high": "[+1.22](/trail/imdb-protocol.comparisons.mask-vs-lstm-unmasked-300-patient.high.html){.quoted}"
      "low": "[+0.02](/trail/imdb-protocol.comparisons.mask-vs-lstm-unmasked-300-patient.low.html){.quoted}"
    "nbsvm-vs-lstm-trainable-300":
      "difference": "[+1.94](/trail/imdb-protocol.comparisons.nbsvm-vs-lstm-trainable-300.difference.html){.quoted}"
      "high": "[+2.61](/trail/imdb-protocol.comparisons.nbsvm-vs-lstm-trainable-300.high.html){.quoted}"
      "low": "[+1.28](/trail/imdb-protocol.comparisons.nbsvm-vs-lstm-trainable-300.low.html){.quoted}"
    "nbsvm-vs-tfidf-logreg":
      "difference": "[+1.00](/trail/imdb-protocol.comparisons.nbsvm-vs-tfidf-logreg.difference.html){.quoted}"
      "high": "[+1.46](/trail/imdb-protocol.comparisons.nbsvm-vs-tfidf-logreg.high.html){.quoted}"
      "low": "[+0.54](/trail/imdb-protocol.comparisons.nbsvm-vs-tfidf-logreg.low.html){.quoted}"
    "negations-cnn-300":
      "difference": "[+0.54](/trail/imdb-protocol.comparisons.negations-cnn-300.difference.html){.quoted}"
      "high": "[+0.81](/trail/imdb-protocol.comparisons.negations-cnn-300.high.html){.quoted}"
      "low": "[+0.26](/trail/imdb-protocol.comparisons.negations-cnn-300.low.html){.quoted}"
    "negations-lstm-masked-300":
      "difference": "[+0.29](/trail/imdb-protocol.comparisons.negations-lstm-masked-300.difference.html){.quoted}"
      "high": "[+0.71](/trail/imdb-protocol.comparisons.negations-lstm-masked-300.high.html){.quoted}"
      "low": "[−0.14](/trail/imdb-protocol.comparisons.negations-lstm-masked-300.low.html){.quoted}"
    "negations-tfidf-logreg":
      "difference": "[+0.04](/trail/imdb-protocol.comparisons.negations-tfidf-logreg.difference.html){.quoted}"
      "high": "[+0.33](/trail/imdb-protocol.comparisons.negations-tfidf-logreg.high.html){.quoted}"
      "low": "[−0.25](/trail/imdb-protocol.comparisons.negations-tfidf-logreg.low.html){.quoted}"
    "negations-tfidf-svc":
      "difference": "[+0.21](/trail/imdb-protocol.comparisons.negations-tfidf-svc.difference.html){.quoted}"
      "high": "[+0.52](/trail/imdb-protocol.comparisons.negations-tfidf-svc.high.html){.quoted}"
      "low": "[−0.10](/trail/imdb-protocol.comparisons.negations-tfidf-svc.low.html){.quoted}"
    "same-text-100":
      "difference": "[+1.98](/trail/imdb-protocol.comparisons.same-text-100.difference.html){.quoted}"
      "high": "[+2.56](/trail/imdb-protocol.comparisons.same-text-100.high.html){.quoted}"
      "low": "[+1.39](/trail/imdb-protocol.comparisons.same-text-100.low.html){.quoted}"
    "same-text-300":
      "difference": "[+1.92](/trail/imdb-protocol.comparisons.same-text-300.difference.html){.quoted}"
      "high": "[+2.55](/trail/imdb-protocol.comparisons.same-text-300.high.html){.quoted}"
      "low": "[+1.29](/trail/imdb-protocol.comparisons.same-text-300.low.html){.quoted}"
    "same-text-trainable":
      "difference": "[+0.72](/trail/imdb-protocol.comparisons.same-text-trainable.difference.html){.quoted}"
      "difference:abs2": "[0.72](/trail/imdb-protocol.comparisons.same-text-trainable.difference.html){.quoted}"
      "high": "[+1.37](/trail/imdb-protocol.comparisons.same-text-trainable.high.html){.quoted}"
      "low": "[+0.08](/trail/imdb-protocol.comparisons.same-text-trainable.low.html){.quoted}"
    "trainable-at-300":
      "difference": "[+1.20](/trail/imdb-protocol.comparisons.trainable-at-300.difference.html){.quoted}"
      "high": "[+1.85](/trail/imdb-protocol.comparisons.trainable-at-300.high.html){.quoted}"
      "low": "[+0.54](/trail/imdb-protocol.comparisons.trainable-at-300.low.html){.quoted}"
    "tuned-tfidf-logreg":
      "difference": "[+0.47](/trail/imdb-protocol.comparisons.tuned-tfidf-logreg.difference.html){.quoted}"
      "high": "[+0.77](/trail/imdb-protocol.comparisons.tuned-tfidf-logreg.high.html){.quoted}"
      "low": "[+0.17](/trail/imdb-protocol.comparisons.tuned-tfidf-logreg.low.html){.quoted}"
  "failure_rates":
    "failures-lstm-unmasked-300-patient":
      "high": "[52%](/trail/imdb-protocol.failure_rates.failures-lstm-unmasked-300-patient.high.html){.quoted}"
"imdb-splits":
  "by_condition":
    "cnn-300-grouped":
      "accuracy_mean": "[86.25%](/trail/imdb-splits.by_condition.cnn-300-grouped.accuracy_mean.html){.quoted}"
    "cnn-300-random":
      "accuracy_mean": "[86.27%](/trail/imdb-splits.by_condition.cnn-300-random.accuracy_mean.html){.quoted}"
    "lstm-masked-300-grouped":
      "accuracy_mean": "[87.11%](/trail/imdb-splits.by_condition.lstm-masked-300-grouped.accuracy_mean.html){.quoted}"
    "lstm-masked-300-random":
      "accuracy_mean": "[87.51%](/trail/imdb-splits.by_condition.lstm-masked-300-random.accuracy_mean.html){.quoted}"
    "nbsvm-official-all-words":
      "accuracy_mean": "[90.91%](/trail/imdb-splits.by_condition.nbsvm-official-all-words.accuracy_mean.html){.quoted}"
    "nbsvm-official-published":
      "accuracy_mean": "[89.78%](/trail/imdb-splits.by_condition.nbsvm-official-published.accuracy_mean.html){.quoted}"
    "tfidf-logreg-grouped":
      "accuracy_mean": "[89.16%](/trail/imdb-splits.by_condition.tfidf-logreg-grouped.accuracy_mean.html){.quoted}"
    "tfidf-logreg-random":
      "accuracy_mean": "[89.89%](/trail/imdb-splits.by_condition.tfidf-logreg-random.accuracy_mean.html){.quoted}"
    "tfidf-svc-grouped":
      "accuracy_sd": "[0.40](/trail/imdb-splits.by_condition.tfidf-svc-grouped.accuracy_sd.html){.quoted}"
    "tfidf-svc-random":
      "accuracy_sd": "[0.22](/trail/imdb-splits.by_condition.tfidf-svc-random.accuracy_sd.html){.quoted}"
  "comparisons":
    "duplicates-tfidf-logreg":
      "difference": "[−0.06](/trail/imdb-splits.comparisons.duplicates-tfidf-logreg.difference.html){.quoted}"
      "high": "[+0.19](/trail/imdb-splits.comparisons.duplicates-tfidf-logreg.high.html){.quoted}"
      "low": "[−0.31](/trail/imdb-splits.comparisons.duplicates-tfidf-logreg.low.html){.quoted}"
    "duplicates-tfidf-svc":
      "difference": "[+0.06](/trail/imdb-splits.comparisons.duplicates-tfidf-svc.difference.html){.quoted}"
      "high": "[+0.35](/trail/imdb-splits.comparisons.duplicates-tfidf-svc.high.html){.quoted}"
      "low": "[−0.22](/trail/imdb-splits.comparisons.duplicates-tfidf-svc.low.html){.quoted}"
    "films-cnn":
      "difference": "[+0.02](/trail/imdb-splits.comparisons.films-cnn.difference.html){.quoted}"
      "high": "[+0.65](/trail/imdb-splits.comparisons.films-cnn.high.html){.quoted}"
      "low": "[−0.61](/trail/imdb-splits.comparisons.films-cnn.low.html){.quoted}"
    "films-lstm":
      "difference": "[+0.40](/trail/imdb-splits.comparisons.films-lstm.difference.html){.quoted}"
      "high": "[+0.89](/trail/imdb-splits.comparisons.films-lstm.high.html){.quoted}"
      "low": "[−0.09](/trail/imdb-splits.comparisons.films-lstm.low.html){.quoted}"
    "films-tfidf-logreg":
      "difference": "[+0.73](/trail/imdb-splits.comparisons.films-tfidf-logreg.difference.html){.quoted}"
      "difference:abs1": "[0.7](/trail/imdb-splits.comparisons.films-tfidf-logreg.difference.html){.quoted}"
      "high": "[+1.07](/trail/imdb-splits.comparisons.films-tfidf-logreg.high.html){.quoted}"
      "low": "[+0.39](/trail/imdb-splits.comparisons.films-tfidf-logreg.low.html){.quoted}"
    "films-tfidf-svc":
      "difference": "[+1.57](/trail/imdb-splits.comparisons.films-tfidf-svc.difference.html){.quoted}"
      "high": "[+1.92](/trail/imdb-splits.comparisons.films-tfidf-svc.high.html){.quoted}"
      "low": "[+1.22](/trail/imdb-splits.comparisons.films-tfidf-svc.low.html){.quoted}"
    "official-cnn":
      "difference": "[+0.11](/trail/imdb-splits.comparisons.official-cnn.difference.html){.quoted}"
      "high": "[+0.55](/trail/imdb-splits.comparisons.official-cnn.high.html){.quoted}"
      "low": "[−0.33](/trail/imdb-splits.comparisons.official-cnn.low.html){.quoted}"
    "official-tfidf-logreg":
      "difference": "[+0.26](/trail/imdb-splits.comparisons.official-tfidf-logreg.difference.html){.quoted}"
      "high": "[+0.67](/trail/imdb-splits.comparisons.official-tfidf-logreg.high.html){.quoted}"
      "low": "[−0.15](/trail/imdb-splits.comparisons.official-tfidf-logreg.low.html){.quoted}"
    "official-tfidf-svc":
      "difference": "[+1.08](/trail/imdb-splits.comparisons.official-tfidf-svc.difference.html){.quoted}"
      "high": "[+1.52](/trail/imdb-splits.comparisons.official-tfidf-svc.high.html){.quoted}"
      "low": "[+0.63](/trail/imdb-splits.comparisons.official-tfidf-svc.low.html){.quoted}"
  "split_audit":
    "imdb-grouped-seed13":
      "split-overlap":
        "test":
          "share": "[1.02%](/trail/imdb-splits.split_audit.imdb-grouped-seed13.split-overlap.test.share.html){.quoted}"
    "imdb-random-seed13":
      "shared-groups":
        "test":
          "share": "[96.41%](/trail/imdb-splits.split_audit.imdb-random-seed13.shared-groups.test.share.html){.quoted}"
      "split-overlap":
        "test":
          "share": "[1.34%](/trail/imdb-splits.split_audit.imdb-random-seed13.split-overlap.test.share.html){.quoted}"
"measurements":
  "benchmark":
    "epochs":
      "conditions":
        "lstm-masked-300":
          "matmul_gflops:num0": "[75](/trail/measurements.benchmark.epochs.conditions.lstm-masked-300.matmul_gflops.html){.quoted}"
      "hardware":
        "cores": "[2](/trail/measurements.benchmark.epochs.hardware.cores.html){.quoted}"
        "keras": "[3.16.0](/trail/measurements.benchmark.epochs.hardware.keras.html){.quoted}"
        "processor": "[AMD EPYC](/trail/measurements.benchmark.epochs.hardware.processor.html){.quoted}"
        "tensorflow": "[2.22.0](/trail/measurements.benchmark.epochs.hardware.tensorflow.html){.quoted}"
    "grid":
      "max_epochs": "[2](/trail/measurements.benchmark.grid.max_epochs.html){.quoted}"
    "study":
      "fast":
        "profile":
          "epochs:pct0": "[78%](/trail/measurements.benchmark.study.fast.profile.epochs.html){.quoted}"
    "tagger":
      "conditions":
        "tagger-masked":
          "fast":
            "seconds:num0": "[12](/trail/measurements.benchmark.tagger.conditions.tagger-masked.fast.seconds.html){.quoted}"
          "speedup:num1": "[9.7](/trail/measurements.benchmark.tagger.conditions.tagger-masked.speedup.html){.quoted}"
        "tagger-unmasked":
          "fast":
            "seconds:num0": "[51](/trail/measurements.benchmark.tagger.conditions.tagger-unmasked.fast.seconds.html){.quoted}"
          "speedup:num1": "[2.0](/trail/measurements.benchmark.tagger.conditions.tagger-unmasked.speedup.html){.quoted}"
    "transformer":
      "conditions":
        "imdb-300":
          "speedup:num1": "[4.9](/trail/measurements.benchmark.transformer.conditions.imdb-300.speedup.html){.quoted}"
        "sst2":
          "speedup:num1": "[3.1](/trail/measurements.benchmark.transformer.conditions.sst2.speedup.html){.quoted}"
    "trials":
      "papermill_command":
        "outside_epoch_seconds:num1": "[13.3](/trail/measurements.benchmark.trials.papermill_command.outside_epoch_seconds.html){.quoted}"
  "commands":
    "hardware":
      "processor": "[AMD EPYC](/trail/measurements.commands.hardware.processor.html){.quoted}"
    "help":
      "cpu_seconds": "[0.29](/trail/measurements.commands.help.cpu_seconds.html){.quoted}"
    "report":
      "cpu_seconds": "[20.84](/trail/measurements.commands.report.cpu_seconds.html){.quoted}"
    "status":
      "cpu_seconds": "[1.69](/trail/measurements.commands.status.cpu_seconds.html){.quoted}"
    "trials": "[2,004](/trail/measurements.commands.trials.html){.quoted}"
  "compare":
    "cpu_seconds:num3": "[0.016](/trail/measurements.compare.cpu_seconds.html){.quoted}"
  "compare-files":
    "large":
      "command":
        "cpu_seconds:num1": "[11.3](/trail/measurements.compare-files.large.command.cpu_seconds.html){.quoted}"
        "mib:num0": "[1,370](/trail/measurements.compare-files.large.command.mib.html){.quoted}"
      "pandas_and_arrays":
        "cpu_seconds:num1": "[9.0](/trail/measurements.compare-files.large.pandas_and_arrays.cpu_seconds.html){.quoted}"
    "long_answer_mib:num0": "[79](/trail/measurements.compare-files.long_answer_mib.html){.quoted}"
    "short_answer_mib:num0": "[78](/trail/measurements.compare-files.short_answer_mib.html){.quoted}"
    "usual":
      "command":
        "cpu_seconds:num1": "[1.9](/trail/measurements.compare-files.usual.command.cpu_seconds.html){.quoted}"
        "mib:num0": "[261](/trail/measurements.compare-files.usual.command.mib.html){.quoted}"
      "pandas_and_arrays":
        "cpu_seconds:num1": "[0.7](/trail/measurements.compare-files.usual.pandas_and_arrays.cpu_seconds.html){.quoted}"
  "growth":
    "classes": "[1,000](/trail/measurements.growth.classes.html){.quoted}"
    "results":
      "rows50000":
        "audit_splits":
          "cpu_seconds:num1": "[8.3](/trail/measurements.growth.results.rows50000.audit_splits.cpu_seconds.html){.quoted}"
          "mib": "[396](/trail/measurements.growth.results.rows50000.audit_splits.mib.html){.quoted}"
        "predict":
          "cpu_seconds:num1": "[8.4](/trail/measurements.growth.results.rows50000.predict.cpu_seconds.html){.quoted}"
          "mib": "[288](/trail/measurements.growth.results.rows50000.predict.mib.html){.quoted}"
      "rows500000":
        "audit_splits":
          "cpu_seconds:num1": "[90.8](/trail/measurements.growth.results.rows500000.audit_splits.cpu_seconds.html){.quoted}"
          "mib": "[3,267](/trail/measurements.growth.results.rows500000.audit_splits.mib.html){.quoted}"
        "predict":
          "cpu_seconds:num1": "[45.7](/trail/measurements.growth.results.rows500000.predict.cpu_seconds.html){.quoted}"
          "mib": "[685](/trail/measurements.growth.results.rows500000.predict.mib.html){.quoted}"
  "masking-audit":
    "mask_dropped":
      "forward_passes:num1": "[6.7](/trail/measurements.masking-audit.mask_dropped.forward_passes.html){.quoted}"
    "sound":
      "forward_passes:num1": "[6.2](/trail/measurements.masking-audit.sound.forward_passes.html){.quoted}"
    "texts": "[256](/trail/measurements.masking-audit.texts.html){.quoted}"
  "metrics":
    "bootstrap":
      "cpu_seconds:num0": "[146](/trail/measurements.metrics.bootstrap.cpu_seconds.html){.quoted}"
    "compare":
      "cpu_seconds:num2": "[0.12](/trail/measurements.metrics.compare.cpu_seconds.html){.quoted}"
      "peak_mb:num0": "[7](/trail/measurements.metrics.compare.peak_mb.html){.quoted}"
    "hardware":
      "processor": "[AMD EPYC](/trail/measurements.metrics.hardware.processor.html){.quoted}"
    "tenfold":
      "cpu_seconds:num2": "[0.78](/trail/measurements.metrics.tenfold.cpu_seconds.html){.quoted}"
      "peak_mb:num0": "[75](/trail/measurements.metrics.tenfold.peak_mb.html){.quoted}"
  "own-data":
    "results":
      "rows50000":
        "dry_run":
          "cpu_seconds:num0": "[10](/trail/measurements.own-data.results.rows50000.dry_run.cpu_seconds.html){.quoted}"
          "mib": "[166](/trail/measurements.own-data.results.rows50000.dry_run.mib.html){.quoted}"
        "run":
          "cpu_seconds:num0": "[73](/trail/measurements.own-data.results.rows50000.run.cpu_seconds.html){.quoted}"
          "mib": "[1,109](/trail/measurements.own-data.results.rows50000.run.mib.html){.quoted}"
      "rows500000":
        "dry_run":
          "cpu_seconds:num0": "[86](/trail/measurements.own-data.results.rows500000.dry_run.cpu_seconds.html){.quoted}"
          "mib": "[820](/trail/measurements.own-data.results.rows500000.dry_run.mib.html){.quoted}"
        "run":
          "cpu_seconds:num0": "[685](/trail/measurements.own-data.results.rows500000.run.cpu_seconds.html){.quoted}"
          "mib": "[1,712](/trail/measurements.own-data.results.rows500000.run.mib.html){.quoted}"
  "profiler":
    "counts":
      "cnn-100":
        "formula": "[12,325,125](/trail/measurements.profiler.counts.cnn-100.formula.html){.quoted}"
        "profiler": "[12,300,745](/trail/measurements.profiler.counts.cnn-100.profiler.html){.quoted}"
        "profiler_unfrozen": "[12,300,745](/trail/measurements.profiler.counts.cnn-100.profiler_unfrozen.html){.quoted}"
      "lstm-masked-100":
        "formula": "[23,705,861](/trail/measurements.profiler.counts.lstm-masked-100.formula.html){.quoted}"
        "profiler": "[102,957](/trail/measurements.profiler.counts.lstm-masked-100.profiler.html){.quoted}"
        "profiler_unfrozen": "[235,565](/trail/measurements.profiler.counts.lstm-masked-100.profiler_unfrozen.html){.quoted}"
        "profiler_unrolled": "[23,501,357](/trail/measurements.profiler.counts.lstm-masked-100.profiler_unrolled.html){.quoted}"
      "snn-100":
        "formula": "[20,005](/trail/measurements.profiler.counts.snn-100.formula.html){.quoted}"
        "profiler": "[20,201](/trail/measurements.profiler.counts.snn-100.profiler.html){.quoted}"
        "profiler_unfrozen": "[20,201](/trail/measurements.profiler.counts.snn-100.profiler_unfrozen.html){.quoted}"
    "versions":
      "keras": "[3.16.0](/trail/measurements.profiler.versions.keras.html){.quoted}"
      "tensorflow": "[2.22.0](/trail/measurements.profiler.versions.tensorflow.html){.quoted}"
  "reader":
    "results":
      "csv+rows50000":
        "cpu_seconds:num1": "[0.6](/trail/measurements.reader.results.csv.rows50000.cpu_seconds.html){.quoted}"
        "mib": "[55](/trail/measurements.reader.results.csv.rows50000.mib.html){.quoted}"
      "csv+rows500000":
        "cpu_seconds:num1": "[3.9](/trail/measurements.reader.results.csv.rows500000.cpu_seconds.html){.quoted}"
        "mib": "[325](/trail/measurements.reader.results.csv.rows500000.mib.html){.quoted}"
      "jsonl+rows50000":
        "cpu_seconds:num1": "[0.6](/trail/measurements.reader.results.jsonl.rows50000.cpu_seconds.html){.quoted}"
        "mib": "[49](/trail/measurements.reader.results.jsonl.rows50000.mib.html){.quoted}"
      "jsonl+rows500000":
        "cpu_seconds:num1": "[4.5](/trail/measurements.reader.results.jsonl.rows500000.cpu_seconds.html){.quoted}"
        "mib": "[262](/trail/measurements.reader.results.jsonl.rows500000.mib.html){.quoted}"
      "parquet+rows50000":
        "cpu_seconds:num1": "[0.6](/trail/measurements.reader.results.parquet.rows50000.cpu_seconds.html){.quoted}"
        "mib": "[113](/trail/measurements.reader.results.parquet.rows50000.mib.html){.quoted}"
      "parquet+rows500000":
        "cpu_seconds:num1": "[3.1](/trail/measurements.reader.results.parquet.rows500000.cpu_seconds.html){.quoted}"
        "mib": "[273](/trail/measurements.reader.results.parquet.rows500000.mib.html){.quoted}"
      "xlsx+rows50000":
        "cpu_seconds:num1": "[5.0](/trail/measurements.reader.results.xlsx.rows50000.cpu_seconds.html){.quoted}"
        "mib": "[79](/trail/measurements.reader.results.xlsx.rows50000.mib.html){.quoted}"
      "xlsx+rows500000":
        "cpu_seconds:num1": "[48.8](/trail/measurements.reader.results.xlsx.rows500000.cpu_seconds.html){.quoted}"
        "mib": "[386](/trail/measurements.reader.results.xlsx.rows500000.mib.html){.quoted}"
  "split-audit":
    "results":
      "form+rows5000":
        "complete": "[yes](/trail/measurements.split-audit.results.form.rows5000.complete.html){.quoted}"
        "cpu_seconds:num1": "[1.2](/trail/measurements.split-audit.results.form.rows5000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[100](/trail/measurements.split-audit.results.form.rows5000.peak_megabytes.html){.quoted}"
      "form+rows50000":
        "complete": "[no](/trail/measurements.split-audit.results.form.rows50000.complete.html){.quoted}"
        "cpu_seconds:num1": "[15.9](/trail/measurements.split-audit.results.form.rows50000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[260](/trail/measurements.split-audit.results.form.rows50000.peak_megabytes.html){.quoted}"
      "identical+rows5000":
        "complete": "[yes](/trail/measurements.split-audit.results.identical.rows5000.complete.html){.quoted}"
        "cpu_seconds:num1": "[0.1](/trail/measurements.split-audit.results.identical.rows5000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[64](/trail/measurements.split-audit.results.identical.rows5000.peak_megabytes.html){.quoted}"
      "identical+rows50000":
        "complete": "[yes](/trail/measurements.split-audit.results.identical.rows50000.complete.html){.quoted}"
        "cpu_seconds:num1": "[1.3](/trail/measurements.split-audit.results.identical.rows50000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[77](/trail/measurements.split-audit.results.identical.rows50000.peak_megabytes.html){.quoted}"
      "reviews+rows5000":
        "complete": "[yes](/trail/measurements.split-audit.results.reviews.rows5000.complete.html){.quoted}"
        "cpu_seconds:num1": "[1.9](/trail/measurements.split-audit.results.reviews.rows5000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[282](/trail/measurements.split-audit.results.reviews.rows5000.peak_megabytes.html){.quoted}"
      "reviews+rows50000":
        "complete": "[yes](/trail/measurements.split-audit.results.reviews.rows50000.complete.html){.quoted}"
        "cpu_seconds:num1": "[13.9](/trail/measurements.split-audit.results.reviews.rows50000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[597](/trail/measurements.split-audit.results.reviews.rows50000.peak_megabytes.html){.quoted}"
      "reviews+rows500000":
        "complete": "[yes](/trail/measurements.split-audit.results.reviews.rows500000.complete.html){.quoted}"
        "cpu_seconds:num1": "[163.7](/trail/measurements.split-audit.results.reviews.rows500000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[2,786](/trail/measurements.split-audit.results.reviews.rows500000.peak_megabytes.html){.quoted}"
        "planted": "[2,000](/trail/measurements.split-audit.results.reviews.rows500000.planted.html){.quoted}"
        "planted_found": "[2,000](/trail/measurements.split-audit.results.reviews.rows500000.planted_found.html){.quoted}"
      "template+rows5000":
        "complete": "[yes](/trail/measurements.split-audit.results.template.rows5000.complete.html){.quoted}"
        "cpu_seconds:num1": "[0.5](/trail/measurements.split-audit.results.template.rows5000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[86](/trail/measurements.split-audit.results.template.rows5000.peak_megabytes.html){.quoted}"
      "template+rows50000":
        "complete": "[yes](/trail/measurements.split-audit.results.template.rows50000.complete.html){.quoted}"
        "cpu_seconds:num1": "[5.6](/trail/measurements.split-audit.results.template.rows50000.cpu_seconds.html){.quoted}"
        "peak_megabytes": "[262](/trail/measurements.split-audit.results.template.rows50000.peak_megabytes.html){.quoted}"
"multiverse":
  "by_lead":
    "clinc150":
      "all":
        "lead3":
          "reversed:pct0": "[10%](/trail/multiverse.by_lead.clinc150.all.lead3.reversed.html){.quoted}"
      "no-pretrained":
        "lead3":
          "reversed:pct0": "[23%](/trail/multiverse.by_lead.clinc150.no-pretrained.lead3.reversed.html){.quoted}"
  "by_model":
    "banking77":
      "bert-tiny":
        "capped": "[12](/trail/multiverse.by_model.banking77.bert-tiny.capped.html){.quoted}"
        "done": "[24](/trail/multiverse.by_model.banking77.bert-tiny.done.html){.quoted}"
    "clinc150":
      "bert-tiny":
        "capped": "[12](/trail/multiverse.by_model.clinc150.bert-tiny.capped.html){.quoted}"
  "safe_leads":
    "all_corpora":
      "all":
        "accuracy":
          "safe_lead:abs1": "[24.7](/trail/multiverse.safe_leads.all_corpora.all.accuracy.safe_lead.html){.quoted}"
        "macro-f1":
          "reversed:pct0": "[28%](/trail/multiverse.safe_leads.all_corpora.all.macro-f1.reversed.html){.quoted}"
      "no-pretrained":
        "accuracy":
          "reversed:pct0": "[30%](/trail/multiverse.safe_leads.all_corpora.no-pretrained.accuracy.reversed.html){.quoted}"
    "amazon":
      "all":
        "accuracy":
          "safe_lead:abs1": "[4.8](/trail/multiverse.safe_leads.amazon.all.accuracy.safe_lead.html){.quoted}"
    "banking77":
      "all":
        "accuracy":
          "safe_lead:abs1": "[8.3](/trail/multiverse.safe_leads.banking77.all.accuracy.safe_lead.html){.quoted}"
    "clinc150":
      "all":
        "accuracy":
          "safe_lead:abs1": "[4.0](/trail/multiverse.safe_leads.clinc150.all.accuracy.safe_lead.html){.quoted}"
    "imdb":
      "all":
        "accuracy":
          "safe_lead:abs1": "[2.9](/trail/multiverse.safe_leads.imdb.all.accuracy.safe_lead.html){.quoted}"
    "trec":
      "all":
        "accuracy":
          "reports": "[10](/trail/multiverse.safe_leads.trec.all.accuracy.reports.html){.quoted}"
          "safe_lead:abs1": "[16.6](/trail/multiverse.safe_leads.trec.all.accuracy.safe_lead.html){.quoted}"
"pretrained":
  "entity_scores":
    "wnut17_bert-ner":
      "padding-right":
        "all_outside": "[97.93%](/trail/pretrained.entity_scores.wnut17_bert-ner.padding-right.all_outside.html){.quoted}"
        "value": "[98.05%](/trail/pretrained.entity_scores.wnut17_bert-ner.padding-right.value.html){.quoted}"
      "span-known":
        "value:pct1": "[48.0%](/trail/pretrained.entity_scores.wnut17_bert-ner.span-known.value.html){.quoted}"
      "span-strict":
        "high:pct1": "[40.4%](/trail/pretrained.entity_scores.wnut17_bert-ner.span-strict.high.html){.quoted}"
        "low:pct1": "[34.2%](/trail/pretrained.entity_scores.wnut17_bert-ner.span-strict.low.html){.quoted}"
        "value:pct0": "[37%](/trail/pretrained.entity_scores.wnut17_bert-ner.span-strict.value.html){.quoted}"
        "value:pct1": "[37.4%](/trail/pretrained.entity_scores.wnut17_bert-ner.span-strict.value.html){.quoted}"
      "words":
        "all_outside:pct1": "[92.6%](/trail/pretrained.entity_scores.wnut17_bert-ner.words.all_outside.html){.quoted}"
        "value:pct0": "[94%](/trail/pretrained.entity_scores.wnut17_bert-ner.words.value.html){.quoted}"
        "value:pct1": "[93.6%](/trail/pretrained.entity_scores.wnut17_bert-ner.words.value.html){.quoted}"
  "mistake_costs":
    "sst2":
      "distilbert":
        "cleaned":
          "changed": "[15.2%](/trail/pretrained.mistake_costs.sst2.distilbert.cleaned.changed.html){.quoted}"
          "difference": "[−9.17](/trail/pretrained.mistake_costs.sst2.distilbert.cleaned.difference.html){.quoted}"
          "high": "[−7.42](/trail/pretrained.mistake_costs.sst2.distilbert.cleaned.high.html){.quoted}"
          "low": "[−10.92](/trail/pretrained.mistake_costs.sst2.distilbert.cleaned.low.html){.quoted}"
        "left":
          "changed": "[2.6%](/trail/pretrained.mistake_costs.sst2.distilbert.left.changed.html){.quoted}"
          "difference": "[−0.11](/trail/pretrained.mistake_costs.sst2.distilbert.left.difference.html){.quoted}"
          "high": "[+0.65](/trail/pretrained.mistake_costs.sst2.distilbert.left.high.html){.quoted}"
          "low": "[−0.87](/trail/pretrained.mistake_costs.sst2.distilbert.left.low.html){.quoted}"
        "no-mask":
          "accuracy:pct1": "[92.5%](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask.accuracy.html){.quoted}"
          "changed": "[2.2%](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask.changed.html){.quoted}"
          "difference": "[+0.22](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask.difference.html){.quoted}"
          "high": "[+0.92](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask.high.html){.quoted}"
          "low": "[−0.48](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask.low.html){.quoted}"
        "no-mask_to-128":
          "accuracy:pct1": "[89.1%](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask_to-128.accuracy.html){.quoted}"
        "no-mask_to-512":
          "accuracy:pct0": "[54%](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask_to-512.accuracy.html){.quoted}"
          "accuracy:pct1": "[54.5%](/trail/pretrained.mistake_costs.sst2.distilbert.no-mask_to-512.accuracy.html){.quoted}"
        "right-way":
          "accuracy:pct0": "[92%](/trail/pretrained.mistake_costs.sst2.distilbert.right-way.accuracy.html){.quoted}"
          "accuracy:pct1": "[92.3%](/trail/pretrained.mistake_costs.sst2.distilbert.right-way.accuracy.html){.quoted}"
  "prompt_order":
    "sst2":
      "smollm2_flan-t5":
        "b_clearly": "[6](/trail/pretrained.prompt_order.sst2.smollm2_flan-t5.b_clearly.html){.quoted}"
        "gap:abs1": "[10.7](/trail/pretrained.prompt_order.sst2.smollm2_flan-t5.gap.html){.quoted}"
    "trec":
      "smollm2_flan-t5":
        "a_clearly": "[12](/trail/pretrained.prompt_order.trec.smollm2_flan-t5.a_clearly.html){.quoted}"
        "b_clearly": "[10](/trail/pretrained.prompt_order.trec.smollm2_flan-t5.b_clearly.html){.quoted}"
        "gap:abs1": "[2.0](/trail/pretrained.prompt_order.trec.smollm2_flan-t5.gap.html){.quoted}"
  "prompt_side":
    "sst2":
      "smollm2":
        "difference:pts1": "[−9.3](/trail/pretrained.prompt_side.sst2.smollm2.difference.html){.quoted}"
        "high:pts1": "[−6.9](/trail/pretrained.prompt_side.sst2.smollm2.high.html){.quoted}"
        "low:pts1": "[−11.7](/trail/pretrained.prompt_side.sst2.smollm2.low.html){.quoted}"
        "proper:pct1": "[59.5%](/trail/pretrained.prompt_side.sst2.smollm2.proper.html){.quoted}"
        "wrong:pct1": "[50.2%](/trail/pretrained.prompt_side.sst2.smollm2.wrong.html){.quoted}"
    "trec":
      "smollm2":
        "difference:pts1": "[−20.3](/trail/pretrained.prompt_side.trec.smollm2.difference.html){.quoted}"
        "high:pts1": "[−18.6](/trail/pretrained.prompt_side.trec.smollm2.high.html){.quoted}"
        "low:pts1": "[−22.1](/trail/pretrained.prompt_side.trec.smollm2.low.html){.quoted}"
        "proper:pct1": "[29.8%](/trail/pretrained.prompt_side.trec.smollm2.proper.html){.quoted}"
        "wrong:pct1": "[9.5%](/trail/pretrained.prompt_side.trec.smollm2.wrong.html){.quoted}"
  "prompt_spread":
    "sst2":
      "flan-t5":
        "cells": "[32](/trail/pretrained.prompt_spread.sst2.flan-t5.cells.html){.quoted}"
    "trec":
      "flan-t5":
        "best:pct0": "[66%](/trail/pretrained.prompt_spread.trec.flan-t5.best.html){.quoted}"
        "worst:pct0": "[2%](/trail/pretrained.prompt_spread.trec.flan-t5.worst.html){.quoted}"
      "smollm2":
        "best:pct0": "[53%](/trail/pretrained.prompt_spread.trec.smollm2.best.html){.quoted}"
        "worst:pct0": "[2%](/trail/pretrained.prompt_spread.trec.smollm2.worst.html){.quoted}"
"site":
  "across_corpora":
    "length":
      "amazon":
        "difference": "[+0.16](/trail/site.across_corpora.length.amazon.difference.html){.quoted}"
        "high": "[+1.13](/trail/site.across_corpora.length.amazon.high.html){.quoted}"
        "low": "[−0.81](/trail/site.across_corpora.length.amazon.low.html){.quoted}"
      "imdb-small":
        "difference": "[+1.26](/trail/site.across_corpora.length.imdb-small.difference.html){.quoted}"
        "high": "[+2.23](/trail/site.across_corpora.length.imdb-small.high.html){.quoted}"
        "low": "[+0.30](/trail/site.across_corpora.length.imdb-small.low.html){.quoted}"
    "linear-lstm":
      "amazon":
        "difference": "[+5.50](/trail/site.across_corpora.linear-lstm.amazon.difference.html){.quoted}"
        "evidence": "[\\+5.5 (+3.2 to +7.8)](/trail/site.across_corpora.linear-lstm.amazon.evidence.html){.quoted}"
        "high": "[+7.79](/trail/site.across_corpora.linear-lstm.amazon.high.html){.quoted}"
        "low": "[+3.21](/trail/site.across_corpora.linear-lstm.amazon.low.html){.quoted}"
      "imdb-small":
        "difference": "[+4.16](/trail/site.across_corpora.linear-lstm.imdb-small.difference.html){.quoted}"
        "high": "[+6.10](/trail/site.across_corpora.linear-lstm.imdb-small.high.html){.quoted}"
        "low": "[+2.22](/trail/site.across_corpora.linear-lstm.imdb-small.low.html){.quoted}"
      "sst2":
        "difference": "[−0.76](/trail/site.across_corpora.linear-lstm.sst2.difference.html){.quoted}"
        "evidence": "[−0.8 (−2.8 to +1.3)](/trail/site.across_corpora.linear-lstm.sst2.evidence.html){.quoted}"
        "high": "[+1.27](/trail/site.across_corpora.linear-lstm.sst2.high.html){.quoted}"
        "low": "[−2.78](/trail/site.across_corpora.linear-lstm.sst2.low.html){.quoted}"
    "lstm-cnn":
      "amazon":
        "detectable:abs1": "[2.6](/trail/site.across_corpora.lstm-cnn.amazon.detectable.html){.quoted}"
      "imdb":
        "difference": "[+1.48](/trail/site.across_corpora.lstm-cnn.imdb.difference.html){.quoted}"
        "high": "[+1.90](/trail/site.across_corpora.lstm-cnn.imdb.high.html){.quoted}"
        "low": "[+1.05](/trail/site.across_corpora.lstm-cnn.imdb.low.html){.quoted}"
      "imdb-small":
        "detectable:abs1": "[3.0](/trail/site.across_corpora.lstm-cnn.imdb-small.detectable.html){.quoted}"
      "sst2":
        "detectable:abs1": "[1.6](/trail/site.across_corpora.lstm-cnn.sst2.detectable.html){.quoted}"
    "lstm-snn":
      "amazon":
        "difference": "[+8.16](/trail/site.across_corpora.lstm-snn.amazon.difference.html){.quoted}"
        "high": "[+10.66](/trail/site.across_corpora.lstm-snn.amazon.high.html){.quoted}"
        "low": "[+5.67](/trail/site.across_corpora.lstm-snn.amazon.low.html){.quoted}"
  "asking_checks":
    "mixed":
      "sst2":
        "flan-t5":
          "both": "[7](/trail/site.asking_checks.mixed.sst2.flan-t5.both.html){.quoted}"
        "smollm2":
          "kept": "[10](/trail/site.asking_checks.mixed.sst2.smollm2.kept.html){.quoted}"
    "summed":
      "trec":
        "flan-t5":
          "best:pct0": "[66%](/trail/site.asking_checks.summed.trec.flan-t5.best.html){.quoted}"
          "mean:pct0": "[43%](/trail/site.asking_checks.summed.trec.flan-t5.mean.html){.quoted}"
          "worst:pct0": "[17%](/trail/site.asking_checks.summed.trec.flan-t5.worst.html){.quoted}"
        "smollm2":
          "best:pct0": "[53%](/trail/site.asking_checks.summed.trec.smollm2.best.html){.quoted}"
          "mean:pct0": "[33%](/trail/site.asking_checks.summed.trec.smollm2.mean.html){.quoted}"
          "worst:pct0": "[18%](/trail/site.asking_checks.summed.trec.smollm2.worst.html){.quoted}"
  "collapse_checks":
    "never":
      "high": "[56%](/trail/site.collapse_checks.never.high.html){.quoted}"
      "low": "[3%](/trail/site.collapse_checks.never.low.html){.quoted}"
      "published": "[88%](/trail/site.collapse_checks.never.published.html){.quoted}"
      "share": "[20%](/trail/site.collapse_checks.never.share.html){.quoted}"
      "verdict": "[weaker](/trail/site.collapse_checks.never.verdict.html){.quoted}"
    "repeats":
      "high": "[78%](/trail/site.collapse_checks.repeats.high.html){.quoted}"
      "low": "[58%](/trail/site.collapse_checks.repeats.low.html){.quoted}"
      "n": "[110](/trail/site.collapse_checks.repeats.n.html){.quoted}"
      "share": "[68%](/trail/site.collapse_checks.repeats.share.html){.quoted}"
  "correction":
    "baseline":
      "linear": "[90.02%](/trail/site.correction.baseline.linear.html){.quoted}"
    "length":
      "lstm": "[69.39%](/trail/site.correction.length.lstm.html){.quoted}"
    "mask":
      "lstm": "[87.71%](/trail/site.correction.mask.lstm.html){.quoted}"
    "naive":
      "lstm_less_cnn": "[+1.31](/trail/site.correction.naive.lstm_less_cnn.html){.quoted}"
    "seeds":
      "lstm_less_cnn": "[+1.36](/trail/site.correction.seeds.lstm_less_cnn.html){.quoted}"
  "objections":
    "all_corpora":
      "agreed":
        "three:pct0": "[4%](/trail/site.objections.all_corpora.agreed.three.html){.quoted}"
      "declared":
        "floor:pct0": "[9%](/trail/site.objections.all_corpora.declared.floor.html){.quoted}"
        "reversed:pct0": "[26%](/trail/site.objections.all_corpora.declared.reversed.html){.quoted}"
      "networks":
        "three:pct0": "[33%](/trail/site.objections.all_corpora.networks.three.html){.quoted}"
        "three_floor:pct0": "[4%](/trail/site.objections.all_corpora.networks.three_floor.html){.quoted}"
      "no-stalled":
        "safe_lead:abs1": "[16.6](/trail/site.objections.all_corpora.no-stalled.safe_lead.html){.quoted}"
      "one-test-set":
        "three:pct0": "[16%](/trail/site.objections.all_corpora.one-test-set.three.html){.quoted}"
      "split-alone":
        "three:pct0": "[6%](/trail/site.objections.all_corpora.split-alone.three.html){.quoted}"
      "strong":
        "three:pct0": "[2%](/trail/site.objections.all_corpora.strong.three.html){.quoted}"
    "imdb":
      "networks":
        "three:pct0": "[41%](/trail/site.objections.imdb.networks.three.html){.quoted}"
        "three_floor:pct0": "[18%](/trail/site.objections.imdb.networks.three_floor.html){.quoted}"
    "trec":
      "split-alone":
        "three:pct0": "[25%](/trail/site.objections.trec.split-alone.three.html){.quoted}"
  "prices":
    "model":
      "cnn-snn":
        "300_tokens":
          "difference:abs1": "[10.3](/trail/site.prices.model.cnn-snn.300_tokens.difference.html){.quoted}"
      "linear-cnn":
        "100_tokens":
          "difference:abs2": "[3.46](/trail/site.prices.model.linear-cnn.100_tokens.difference.html){.quoted}"
        "300_tokens":
          "difference:abs1": "[3.3](/trail/site.prices.model.linear-cnn.300_tokens.difference.html){.quoted}"
      "lstm-cnn":
        "100_tokens":
          "difference:abs2": "[1.48](/trail/site.prices.model.lstm-cnn.100_tokens.difference.html){.quoted}"
        "300_tokens":
          "difference": "[+1.20](/trail/site.prices.model.lstm-cnn.300_tokens.difference.html){.quoted}"
          "difference:abs1": "[1.2](/trail/site.prices.model.lstm-cnn.300_tokens.difference.html){.quoted}"
          "high": "[+1.67](/trail/site.prices.model.lstm-cnn.300_tokens.high.html){.quoted}"
          "low": "[+0.72](/trail/site.prices.model.lstm-cnn.300_tokens.low.html){.quoted}"
    "protocol":
      "length":
        "CNN":
          "difference": "[+1.29](/trail/site.prices.protocol.length.CNN.difference.html){.quoted}"
          "difference:abs2": "[1.29](/trail/site.prices.protocol.length.CNN.difference.html){.quoted}"
          "high": "[+1.62](/trail/site.prices.protocol.length.CNN.high.html){.quoted}"
          "low": "[+0.96](/trail/site.prices.protocol.length.CNN.low.html){.quoted}"
  "published_rows":
    "lstm-unmasked-200":
      "accuracy_published": "[80.69%](/trail/site.published_rows.lstm-unmasked-200.accuracy_published.html){.quoted}"
      "sd_published": "[10.29](/trail/site.published_rows.lstm-unmasked-200.sd_published.html){.quoted}"
  "rounding":
    "lstm-unmasked-300":
      "fast":
        "nothing":
          "failures": "[6](/trail/site.rounding.lstm-unmasked-300.fast.nothing.failures.html){.quoted}"
          "n": "[10](/trail/site.rounding.lstm-unmasked-300.fast.nothing.n.html){.quoted}"
          "trained": "[2](/trail/site.rounding.lstm-unmasked-300.fast.nothing.trained.html){.quoted}"
      "keras":
        "nothing":
          "failures": "[0](/trail/site.rounding.lstm-unmasked-300.keras.nothing.failures.html){.quoted}"
          "n": "[3](/trail/site.rounding.lstm-unmasked-300.keras.nothing.n.html){.quoted}"
      "torch":
        "nothing":
          "failures": "[3](/trail/site.rounding.lstm-unmasked-300.torch.nothing.failures.html){.quoted}"
          "n": "[10](/trail/site.rounding.lstm-unmasked-300.torch.nothing.n.html){.quoted}"
        "rows":
          "failures": "[8](/trail/site.rounding.lstm-unmasked-300.torch.rows.failures.html){.quoted}"
          "n": "[10](/trail/site.rounding.lstm-unmasked-300.torch.rows.n.html){.quoted}"
        "weights":
          "failures": "[64](/trail/site.rounding.lstm-unmasked-300.torch.weights.failures.html){.quoted}"
          "n": "[90](/trail/site.rounding.lstm-unmasked-300.torch.weights.n.html){.quoted}"
          "share": "[71%](/trail/site.rounding.lstm-unmasked-300.torch.weights.share.html){.quoted}"
  "six_findings":
    "baseline":
      "best":
        "judged": "[replicated](/trail/site.six_findings.baseline.best.judged.html){.quoted}"
        "ours": "[\\+2.31 (+1.70 to +2.92)](/trail/site.six_findings.baseline.best.ours.html){.quoted}"
        "published": "[\\+2.23](/trail/site.six_findings.baseline.best.published.html){.quoted}"
        "verdict": "[replicated](/trail/site.six_findings.baseline.best.verdict.html){.quoted}"
    "epochs":
      "at-six":
        "judged": "[inconclusive](/trail/site.six_findings.epochs.at-six.judged.html){.quoted}"
        "ours": "[\\+0.44 (−0.17 to +1.05)](/trail/site.six_findings.epochs.at-six.ours.html){.quoted}"
        "published": "[a loss](/trail/site.six_findings.epochs.at-six.published.html){.quoted}"
        "verdict": "[inconclusive](/trail/site.six_findings.epochs.at-six.verdict.html){.quoted}"
      "lstm":
        "verdict": "[replicated](/trail/site.six_findings.epochs.lstm.verdict.html){.quoted}"
      "snn":
        "verdict": "[replicated](/trail/site.six_findings.epochs.snn.verdict.html){.quoted}"
      "trainable":
        "judged": "[replicated](/trail/site.six_findings.epochs.trainable.judged.html){.quoted}"
        "ours": "[\\+1.44 (+0.92 to +1.96)](/trail/site.six_findings.epochs.trainable.ours.html){.quoted}"
        "published": "[\\+1.03](/trail/site.six_findings.epochs.trainable.published.html){.quoted}"
        "verdict": "[replicated](/trail/site.six_findings.epochs.trainable.verdict.html){.quoted}"
    "flops":
      "others":
        "ours": "[99.8% to 101.0% of the formula](/trail/site.six_findings.flops.others.ours.html){.quoted}"
        "verdict": "[replicated](/trail/site.six_findings.flops.others.verdict.html){.quoted}"
      "recurrent":
        "judged": "[replicated](/trail/site.six_findings.flops.recurrent.judged.html){.quoted}"
        "ours": "[0.1% to 0.4% of the formula](/trail/site.six_findings.flops.recurrent.ours.html){.quoted}"
        "published": "[the last layer](/trail/site.six_findings.flops.recurrent.published.html){.quoted}"
        "verdict": "[replicated](/trail/site.six_findings.flops.recurrent.verdict.html){.quoted}"
    "masking":
      "long":
        "judged": "[replicated, narrowly](/trail/site.six_findings.masking.long.judged.html){.quoted}"
        "ours": "[60% (26% to 88%)](/trail/site.six_findings.masking.long.ours.html){.quoted}"
        "published": "[88%](/trail/site.six_findings.masking.long.published.html){.quoted}"
        "verdict": "[replicated](/trail/site.six_findings.masking.long.verdict.html){.quoted}"
      "short":
        "verdict": "[replicated](/trail/site.six_findings.masking.short.verdict.html){.quoted}"
    "threshold":
      "gains":
        "judged": "[replicated](/trail/site.six_findings.threshold.gains.judged.html){.quoted}"
        "ours": "[0 of 13](/trail/site.six_findings.threshold.gains.ours.html){.quoted}"
        "published": "[none](/trail/site.six_findings.threshold.gains.published.html){.quoted}"
        "verdict": "[replicated](/trail/site.six_findings.threshold.gains.verdict.html){.quoted}"
    "truncation":
      "cost":
        "judged": "[weaker](/trail/site.six_findings.truncation.cost.judged.html){.quoted}"
        "ours": "[\\+1.01 (+0.62 to +1.40)](/trail/site.six_findings.truncation.cost.ours.html){.quoted}"
        "published": "[\\+1.59](/trail/site.six_findings.truncation.cost.published.html){.quoted}"
        "verdict": "[weaker](/trail/site.six_findings.truncation.cost.verdict.html){.quoted}"
  "stacked":
    "cnn":
      "difference": "[+4.24](/trail/site.stacked.cnn.difference.html){.quoted}"
      "difference:abs1": "[4.2](/trail/site.stacked.cnn.difference.html){.quoted}"
  "three_points":
    "all_corpora":
      "floor": "[1%](/trail/site.three_points.all_corpora.floor.html){.quoted}"
      "reversed": "[17%](/trail/site.three_points.all_corpora.reversed.html){.quoted}"
    "imdb":
      "reversed": "[3%](/trail/site.three_points.imdb.reversed.html){.quoted}"
    "sst2":
      "reversed": "[48%](/trail/site.three_points.sst2.reversed.html){.quoted}"
  "tuned_leads":
    "banking77":
      "lowest-loss":
        "difference": "[+0.02](/trail/site.tuned_leads.banking77.lowest-loss.difference.html){.quoted}"
        "high": "[+0.97](/trail/site.tuned_leads.banking77.lowest-loss.high.html){.quoted}"
        "low": "[−0.93](/trail/site.tuned_leads.banking77.lowest-loss.low.html){.quoted}"
    "imdb":
      "lowest-loss":
        "difference": "[+1.30](/trail/site.tuned_leads.imdb.lowest-loss.difference.html){.quoted}"
        "difference:abs1": "[1.3](/trail/site.tuned_leads.imdb.lowest-loss.difference.html){.quoted}"
        "high": "[+2.01](/trail/site.tuned_leads.imdb.lowest-loss.high.html){.quoted}"
        "low": "[+0.59](/trail/site.tuned_leads.imdb.lowest-loss.low.html){.quoted}"
    "imdb-films-apart":
      "lowest-loss":
        "difference": "[+1.17](/trail/site.tuned_leads.imdb-films-apart.lowest-loss.difference.html){.quoted}"
        "high": "[+1.61](/trail/site.tuned_leads.imdb-films-apart.lowest-loss.high.html){.quoted}"
        "low": "[+0.73](/trail/site.tuned_leads.imdb-films-apart.lowest-loss.low.html){.quoted}"
    "sst2":
      "lowest-loss":
        "difference": "[−0.15](/trail/site.tuned_leads.sst2.lowest-loss.difference.html){.quoted}"
        "high": "[+1.80](/trail/site.tuned_leads.sst2.lowest-loss.high.html){.quoted}"
        "low": "[−2.11](/trail/site.tuned_leads.sst2.lowest-loss.low.html){.quoted}"
  "tuning_gains":
    "cnn":
      "difference:abs1": "[3.4](/trail/site.tuning_gains.cnn.difference.html){.quoted}"
    "linear":
      "difference:abs1": "[1.2](/trail/site.tuning_gains.linear.difference.html){.quoted}"
    "lstm":
      "difference:abs1": "[1.9](/trail/site.tuning_gains.lstm.difference.html){.quoted}"
"sst2":
  "by_condition":
    "lstm-masked-200":
      "accuracy_mean": "[80.44%](/trail/sst2.by_condition.lstm-masked-200.accuracy_mean.html){.quoted}"
    "lstm-masked-50":
      "accuracy_mean": "[80.44%](/trail/sst2.by_condition.lstm-masked-50.accuracy_mean.html){.quoted}"
    "lstm-unmasked-200":
      "accuracy_mean": "[49.92%](/trail/sst2.by_condition.lstm-unmasked-200.accuracy_mean.html){.quoted}"
    "lstm-unmasked-50":
      "accuracy_mean": "[78.97%](/trail/sst2.by_condition.lstm-unmasked-50.accuracy_mean.html){.quoted}"
    "tfidf-svc":
      "accuracy_mean": "[81.11%](/trail/sst2.by_condition.tfidf-svc.accuracy_mean.html){.quoted}"
  "comparisons":
    "mask-at-50":
      "difference": "[+1.47](/trail/sst2.comparisons.mask-at-50.difference.html){.quoted}"
      "high": "[+2.64](/trail/sst2.comparisons.mask-at-50.high.html){.quoted}"
      "low": "[+0.31](/trail/sst2.comparisons.mask-at-50.low.html){.quoted}"
  "failure_rates":
    "failures-lstm-unmasked-200":
      "failures": "[5](/trail/sst2.failure_rates.failures-lstm-unmasked-200.failures.html){.quoted}"
      "low": "[48%](/trail/sst2.failure_rates.failures-lstm-unmasked-200.low.html){.quoted}"
      "n": "[5](/trail/sst2.failure_rates.failures-lstm-unmasked-200.n.html){.quoted}"
  "splits":
    "sst2-official":
      "test": "[1,821](/trail/sst2.splits.sst2-official.test.html){.quoted}"
      "train": "[6,920](/trail/sst2.splits.sst2-official.train.html){.quoted}"
  "token_lengths":
    "sst2-official":
      "all-words":
        "max": "[46](/trail/sst2.token_lengths.sst2-official.all-words.max.html){.quoted}"
        "median": "[16](/trail/sst2.token_lengths.sst2-official.all-words.median.html){.quoted}"
  "truncation":
    "sst2-official":
      "all-words":
        "length50":
          "padding": "[67.3%](/trail/sst2.truncation.sst2-official.all-words.length50.padding.html){.quoted}"
"tagging":
  "comparisons":
    "mask":
      "difference": "[−0.09](/trail/tagging.comparisons.mask.difference.html){.quoted}"
      "high": "[+0.47](/trail/tagging.comparisons.mask.high.html){.quoted}"
      "low": "[−0.66](/trail/tagging.comparisons.mask.low.html){.quoted}"
    "unknown-words":
      "difference": "[+0.50](/trail/tagging.comparisons.unknown-words.difference.html){.quoted}"
      "high": "[+1.03](/trail/tagging.comparisons.unknown-words.high.html){.quoted}"
      "low": "[−0.03](/trail/tagging.comparisons.unknown-words.low.html){.quoted}"
  "split_audit":
    "ewt-official":
      "split-overlap":
        "test":
          "share:pct2": "[6.16%](/trail/tagging.split_audit.ewt-official.split-overlap.test.share.html){.quoted}"
  "tagging_corpus":
    "ewt-official":
      "train":
        "padding_share": "[89.74%](/trail/tagging.tagging_corpus.ewt-official.train.padding_share.html){.quoted}"
        "real_share": "[10.26%](/trail/tagging.tagging_corpus.ewt-official.train.real_share.html){.quoted}"
  "tagging_scores":
    "most-frequent-tag":
      "real":
        "honest":
          "accuracy_mean": "[85.70%](/trail/tagging.tagging_scores.most-frequent-tag.real.honest.accuracy_mean.html){.quoted}"
        "padded-leaked":
          "accuracy_mean": "[99.21%](/trail/tagging.tagging_scores.most-frequent-tag.real.padded-leaked.accuracy_mean.html){.quoted}"
    "tagger-masked":
      "real":
        "honest":
          "accuracy_mean": "[90.99%](/trail/tagging.tagging_scores.tagger-masked.real.honest.accuracy_mean.html){.quoted}"
    "tagger-masked-unk":
      "real":
        "honest":
          "accuracy_mean": "[91.49%](/trail/tagging.tagging_scores.tagger-masked-unk.real.honest.accuracy_mean.html){.quoted}"
    "tagger-unmasked":
      "leaked":
        "padded-leaked":
          "accuracy_mean": "[99.98%](/trail/tagging.tagging_scores.tagger-unmasked.leaked.padded-leaked.accuracy_mean.html){.quoted}"
        "words-leaked":
          "accuracy_mean": "[99.77%](/trail/tagging.tagging_scores.tagger-unmasked.leaked.words-leaked.accuracy_mean.html){.quoted}"
      "real":
        "honest":
          "accuracy_mean": "[91.09%](/trail/tagging.tagging_scores.tagger-unmasked.real.honest.accuracy_mean.html){.quoted}"
        "padded-real":
          "accuracy_mean": "[99.32%](/trail/tagging.tagging_scores.tagger-unmasked.real.padded-real.accuracy_mean.html){.quoted}"
  "tagging_words":
    "tagger-masked":
      "seen":
        "accuracy_mean": "[95.25%](/trail/tagging.tagging_words.tagger-masked.seen.accuracy_mean.html){.quoted}"
      "unseen":
        "accuracy_mean": "[48.68%](/trail/tagging.tagging_words.tagger-masked.unseen.accuracy_mean.html){.quoted}"
        "share": "[9.13%](/trail/tagging.tagging_words.tagger-masked.unseen.share.html){.quoted}"
    "tagger-masked-unk":
      "unseen":
        "accuracy_mean": "[54.60%](/trail/tagging.tagging_words.tagger-masked-unk.unseen.accuracy_mean.html){.quoted}"
