# Written by `protocol-study report --site`. Sources: numbers.qmd.
"amazon":
  "by_condition":
    "imdb-tfidf-logreg":
      "accuracy_mean": "88.00%"
    "imdb-tfidf-svc":
      "accuracy_mean": "88.51%"
    "snn-100":
      "accuracy_max": "70.12%"
      "accuracy_min": "67.25%"
  "failure_rates":
    "failures-imdb-lstm-unmasked-300":
      "failures": "5"
      "n": "5"
    "failures-lstm-unmasked-300":
      "failures": "5"
      "n": "5"
  "split_audit":
    "amazon-grouped-seed13":
      "split-overlap":
        "test":
          "share": "3.38%"
  "splits":
    "amazon-grouped-seed13":
      "test": "1,600"
      "train": "5,120"
    "imdb-grouped-sample8000-seed13":
      "test": "1,600"
      "train": "5,120"
  "token_lengths":
    "amazon-grouped-seed13":
      "published":
        "median": "44"
    "imdb-grouped-sample8000-seed13":
      "published":
        "median": "88"
  "truncation":
    "amazon-grouped-seed13":
      "published":
        "length100":
          "truncated": "18.5%"
"claim":
  "a-mask-makes-length-moot": "<sup>[✓](/numbers.qmd#claim-a-mask-makes-length-moot \"Checked against the stored results\")</sup>"
  "a-shared-protocol-sets-the-lead": "<sup>[✓](/numbers.qmd#claim-a-shared-protocol-sets-the-lead \"Checked against the stored results\")</sup>"
  "all-words-narrow-the-networks": "<sup>[✓](/numbers.qmd#claim-all-words-narrow-the-networks \"Checked against the stored results\")</sup>"
  "baseline-beats-every-network": "<sup>[✓](/numbers.qmd#claim-baseline-beats-every-network \"Checked against the stored results\")</sup>"
  "carelessness-is-half-the-lead": "<sup>[✓](/numbers.qmd#claim-carelessness-is-half-the-lead \"Checked against the stored results\")</sup>"
  "cleaning-can-swap-the-networks": "<sup>[✓](/numbers.qmd#claim-cleaning-can-swap-the-networks \"Checked against the stored results\")</sup>"
  "cleaning-costs-the-cnn": "<sup>[✓](/numbers.qmd#claim-cleaning-costs-the-cnn \"Checked against the stored results\")</sup>"
  "cleaning-may-cost-the-lstm": "<sup>[✓](/numbers.qmd#claim-cleaning-may-cost-the-lstm \"Checked against the stored results\")</sup>"
  "duplicates-show-no-gain": "<sup>[✓](/numbers.qmd#claim-duplicates-show-no-gain \"Checked against the stored results\")</sup>"
  "each-remedy-suffices": "<sup>[✓](/numbers.qmd#claim-each-remedy-suffices \"Checked against the stored results\")</sup>"
  "early-stopping-gives-up": "<sup>[✓](/numbers.qmd#claim-early-stopping-gives-up \"Checked against the stored results\")</sup>"
  "failed-runs-lose-most-by-a-threshold": "<sup>[✓](/numbers.qmd#claim-failed-runs-lose-most-by-a-threshold \"Checked against the stored results\")</sup>"
  "films-help-the-svm-most": "<sup>[✓](/numbers.qmd#claim-films-help-the-svm-most \"Checked against the stored results\")</sup>"
  "films-unresolved-for-networks": "<sup>[✓](/numbers.qmd#claim-films-unresolved-for-networks \"Checked against the stored results\")</sup>"
  "habits-mostly-cost": "<sup>[✓](/numbers.qmd#claim-habits-mostly-cost \"Checked against the stored results\")</sup>"
  "length-without-a-mask-reverses": "<sup>[✓](/numbers.qmd#claim-length-without-a-mask-reverses \"Checked against the stored results\")</sup>"
  "linear-leads-on-the-same-text": "<sup>[✓](/numbers.qmd#claim-linear-leads-on-the-same-text \"Checked against the stored results\")</sup>"
  "mask-is-no-gain": "<sup>[✓](/numbers.qmd#claim-mask-is-no-gain \"Checked against the stored results\")</sup>"
  "no-choice-outweighs-the-big-gaps": "<sup>[✓](/numbers.qmd#claim-no-choice-outweighs-the-big-gaps \"Checked against the stored results\")</sup>"
  "one-mistake-is-enough": "<sup>[✓](/numbers.qmd#claim-one-mistake-is-enough \"Checked against the stored results\")</sup>"
  "only-the-svm-gain-survives-holm": "<sup>[✓](/numbers.qmd#claim-only-the-svm-gain-survives-holm \"Checked against the stored results\")</sup>"
  "only-the-unmasked-fail": "<sup>[✓](/numbers.qmd#claim-only-the-unmasked-fail \"Checked against the stored results\")</sup>"
  "padding-starves-the-gradient": "<sup>[✓](/numbers.qmd#claim-padding-starves-the-gradient \"Checked against the stored results\")</sup>"
  "patience-may-leave-a-gap": "<sup>[✓](/numbers.qmd#claim-patience-may-leave-a-gap \"Checked against the stored results\")</sup>"
  "profiler-misses-the-lstm": "<sup>[✓](/numbers.qmd#claim-profiler-misses-the-lstm \"Checked against the stored results\")</sup>"
  "profiler-reverses-lstm-and-cnn": "<sup>[✓](/numbers.qmd#claim-profiler-reverses-lstm-and-cnn \"Checked against the stored results\")</sup>"
  "rounding-decides-the-collapse": "<sup>[✓](/numbers.qmd#claim-rounding-decides-the-collapse \"Checked against the stored results\")</sup>"
  "six-epochs-is-late-and-early": "<sup>[✓](/numbers.qmd#claim-six-epochs-is-late-and-early \"Checked against the stored results\")</sup>"
  "sst2-rules-out-the-imdb-lead": "<sup>[✓](/numbers.qmd#claim-sst2-rules-out-the-imdb-lead \"Checked against the stored results\")</sup>"
  "stacked-choices-match-the-gaps": "<sup>[✓](/numbers.qmd#claim-stacked-choices-match-the-gaps \"Checked against the stored results\")</sup>"
  "stock-keras-collapses-at-200": "<sup>[✓](/numbers.qmd#claim-stock-keras-collapses-at-200 \"Checked against the stored results\")</sup>"
  "stop-words-beat-negations": "<sup>[✓](/numbers.qmd#claim-stop-words-beat-negations \"Checked against the stored results\")</sup>"
  "the-baseline-comes-first": "<sup>[✓](/numbers.qmd#claim-the-baseline-comes-first \"Checked against the stored results\")</sup>"
  "the-collapse-and-the-snn-travel": "<sup>[✓](/numbers.qmd#claim-the-collapse-and-the-snn-travel \"Checked against the stored results\")</sup>"
  "the-collapse-is-milder": "<sup>[✓](/numbers.qmd#claim-the-collapse-is-milder \"Checked against the stored results\")</sup>"
  "the-collapse-only-just-replicates": "<sup>[✓](/numbers.qmd#claim-the-collapse-only-just-replicates \"Checked against the stored results\")</sup>"
  "the-control-cannot-tell": "<sup>[✓](/numbers.qmd#claim-the-control-cannot-tell \"Checked against the stored results\")</sup>"
  "the-end-is-worth-more": "<sup>[✓](/numbers.qmd#claim-the-end-is-worth-more \"Checked against the stored results\")</sup>"
  "the-lstm-leads-only-on-imdb": "<sup>[✓](/numbers.qmd#claim-the-lstm-leads-only-on-imdb \"Checked against the stored results\")</sup>"
  "the-split-ranks-the-baselines": "<sup>[✓](/numbers.qmd#claim-the-split-ranks-the-baselines \"Checked against the stored results\")</sup>"
  "trainable-is-the-best-network": "<sup>[✓](/numbers.qmd#claim-trainable-is-the-best-network \"Checked against the stored results\")</sup>"
  "training-the-embedding-narrows-the-gap": "<sup>[✓](/numbers.qmd#claim-training-the-embedding-narrows-the-gap \"Checked against the stored results\")</sup>"
  "tuned-threshold-hurts-the-snn": "<sup>[✓](/numbers.qmd#claim-tuned-threshold-hurts-the-snn \"Checked against the stored results\")</sup>"
  "tuned-threshold-never-helps": "<sup>[✓](/numbers.qmd#claim-tuned-threshold-never-helps \"Checked against the stored results\")</sup>"
  "two-cells-fall-to-holm": "<sup>[✓](/numbers.qmd#claim-two-cells-fall-to-holm \"Checked against the stored results\")</sup>"
  "two-hundred-tokens-suffice": "<sup>[✓](/numbers.qmd#claim-two-hundred-tokens-suffice \"Checked against the stored results\")</sup>"
  "unk-training-is-undecided": "<sup>[✓](/numbers.qmd#claim-unk-training-is-undecided \"Checked against the stored results\")</sup>"
  "unseen-words-are-half-the-errors": "<sup>[✓](/numbers.qmd#claim-unseen-words-are-half-the-errors \"Checked against the stored results\")</sup>"
  "validation-picks-the-lucky-run": "<sup>[✓](/numbers.qmd#claim-validation-picks-the-lucky-run \"Checked against the stored results\")</sup>"
"derived":
  "all-by-test-at-most": "0.88"
  "best-if-stopped": "70.7%"
  "best-seed-at-most": "0.67"
  "largest-gap-to-published": "0.79"
  "least-patience-needed": "5"
  "lstm-flops-ratio": "230"
  "lstm-lead-all-words": "0.38"
  "lstm-lead-published": "1.48"
  "most-patience-needed": "10"
  "naive-lead-least": "+0.32"
  "naive-lead-most": "+2.43"
  "small-corpora-at-chance": "14"
  "thresholds-within-the-margin": "8"
"imdb":
  "by_condition":
    "lstm-masked-200":
      "accuracy_mean": "87.71%"
    "lstm-masked-300":
      "accuracy_mean": "87.71%"
    "lstm-unmasked-200":
      "failures": "8"
      "n": "10"
    "lstm-unmasked-300":
      "accuracy_max": "87.87%"
      "bands_published_chance": "1"
      "n": "10"
    "tfidf-logreg":
      "accuracy_mean": "90.02%"
      "accuracy_mean:pct1": "90.0%"
  "careless_reporting":
    "lstm-masked-300":
      "everything:abs2": "0.66"
  "comparisons":
    "baseline-vs-best":
      "difference": "+2.31"
      "high": "+2.92"
      "low": "+1.70"
    "baseline-vs-lstm-trainable-100":
      "difference": "+1.88"
      "high": "+2.48"
      "low": "+1.28"
    "length-300-vs-100":
      "difference": "+1.01"
      "high": "+1.40"
      "low": "+0.62"
    "mask-at-100":
      "difference": "+0.03"
      "high": "+0.28"
      "low": "−0.22"
    "mask-at-300":
      "difference": "+18.31"
      "high": "+26.66"
      "low": "+9.96"
    "stopping-lstm-masked-100":
      "difference": "+0.39"
      "high": "+0.65"
      "low": "+0.14"
      "p_holm": "0.084"
    "stopping-snn-100":
      "difference": "+0.67"
      "high": "+1.01"
      "low": "+0.32"
    "threshold-lstm-masked-300":
      "difference": "+0.03"
      "high": "+0.14"
      "low": "−0.08"
    "threshold-snn-300":
      "difference": "−1.11"
      "high": "−0.55"
      "low": "−1.68"
    "trainable":
      "difference": "+1.44"
      "high": "+1.96"
      "low": "+0.92"
    "trainable-at-six":
      "difference": "+0.44"
      "high": "+1.05"
      "low": "−0.17"
  "failure_rates":
    "collapse-at-300":
      "failures": "6"
      "high": "88%"
      "low": "26%"
      "n": "10"
      "share": "60%"
  "fixed_epoch":
    "cnn-100":
      "best_epoch_mean": "4.9"
    "lstm-masked-100":
      "best_epoch_mean": "7.2"
    "lstm-trainable-100":
      "best_epoch_mean": "2.2"
    "lstm-unmasked-100":
      "best_epoch_mean": "8.4"
    "snn-100":
      "best_epoch_mean": "2.1"
  "flops":
    "lstm-masked-100":
      "formula": "23,705,861"
      "profiler": "102,957"
  "gradients":
    "lstm-masked-300":
      "padding200":
        "initial": "9.5e−02"
    "lstm-unmasked-300":
      "padding0":
        "initial": "9.5e−02"
      "padding200":
        "initial": "9.8e−18"
  "negations":
    "imdb-random":
      "published":
        "share": "84.6%"
  "replication":
    "baseline-vs-best":
      "published": "+2.23"
    "length-300-vs-100":
      "published": "+1.59"
    "mask-at-300":
      "published": "+26.73"
      "verdict": "weaker"
    "trainable":
      "published": "+1.03"
  "split_audit":
    "imdb-random":
      "shared-groups":
        "test":
          "share": "96.11%"
          "share:pct1": "96.1%"
      "split-overlap":
        "test":
          "share": "1.49%"
  "splits":
    "imdb-random":
      "test": "10,000"
      "train": "32,000"
      "validation": "8,000"
  "threshold_transfer":
    "snn-300":
      "threshold_mean": "0.388"
  "token_lengths":
    "imdb-random":
      "published":
        "median": "87"
  "totals":
    "done": "132"
  "truncation":
    "imdb-random":
      "published":
        "length100":
          "tokens_lost": "32.6%"
          "truncated": "41.6%"
        "length300":
          "padding": "62.4%"
          "truncated": "5.2%"
  "vector_coverage":
    "imdb-random":
      "published":
        "glove-100d":
          "token_share": "99.3%"
"imdb-protocol":
  "by_condition":
    "cnn-300-all-words":
      "accuracy_mean": "88.27%"
    "lstm-masked-300":
      "accuracy_mean": "87.88%"
      "best_epoch_mean": "8.0"
    "lstm-masked-300-all-words":
      "accuracy_mean": "88.66%"
    "lstm-unmasked-300-patient":
      "accuracy_mean": "87.26%"
      "best_epoch_mean": "19.6"
  "comparisons":
    "all-words-cnn-300":
      "difference": "+1.87"
      "difference:abs1": "1.9"
      "difference:abs2": "1.87"
      "high": "+2.30"
      "low": "+1.44"
    "all-words-lstm-masked-300":
      "difference": "+0.78"
      "high": "+1.30"
      "low": "+0.25"
    "all-words-tfidf-logreg":
      "difference": "+0.56"
      "high": "+1.02"
      "low": "+0.10"
    "all-words-tfidf-svc":
      "difference": "+0.99"
      "high": "+1.48"
      "low": "+0.50"
    "end-kept-cnn-100":
      "difference": "+1.04"
      "high": "+1.53"
      "low": "+0.54"
    "end-kept-lstm-masked-100":
      "difference": "+1.65"
      "high": "+2.24"
      "low": "+1.05"
    "front-lstm-unmasked-100":
      "difference": "−0.26"
      "high": "+0.11"
      "low": "−0.62"
    "mask-vs-lstm-unmasked-300-front":
      "difference": "+0.18"
      "high": "+0.56"
      "low": "−0.21"
    "mask-vs-lstm-unmasked-300-patient":
      "difference": "+0.62"
      "high": "+1.22"
      "low": "+0.02"
    "nbsvm-vs-lstm-trainable-300":
      "difference": "+1.94"
      "high": "+2.61"
      "low": "+1.28"
    "nbsvm-vs-tfidf-logreg":
      "difference": "+1.00"
      "high": "+1.46"
      "low": "+0.54"
    "negations-cnn-300":
      "difference": "+0.54"
      "high": "+0.81"
      "low": "+0.26"
    "negations-lstm-masked-300":
      "difference": "+0.29"
      "high": "+0.71"
      "low": "−0.14"
    "negations-tfidf-logreg":
      "difference": "+0.04"
      "high": "+0.33"
      "low": "−0.25"
    "negations-tfidf-svc":
      "difference": "+0.21"
      "high": "+0.52"
      "low": "−0.10"
    "same-text-100":
      "difference": "+1.98"
      "high": "+2.56"
      "low": "+1.39"
    "same-text-300":
      "difference": "+1.92"
      "high": "+2.55"
      "low": "+1.29"
    "same-text-trainable":
      "difference": "+0.72"
      "high": "+1.37"
      "low": "+0.08"
    "trainable-at-300":
      "difference": "+1.20"
      "high": "+1.85"
      "low": "+0.54"
    "tuned-tfidf-logreg":
      "difference": "+0.47"
      "high": "+0.77"
      "low": "+0.17"
  "failure_rates":
    "failures-lstm-unmasked-300-patient":
      "high": "52%"
"imdb-splits":
  "by_condition":
    "cnn-300-grouped":
      "accuracy_mean": "86.25%"
    "cnn-300-random":
      "accuracy_mean": "86.27%"
    "lstm-masked-300-grouped":
      "accuracy_mean": "87.11%"
    "lstm-masked-300-random":
      "accuracy_mean": "87.51%"
    "nbsvm-official-all-words":
      "accuracy_mean": "90.91%"
    "nbsvm-official-published":
      "accuracy_mean": "89.78%"
    "tfidf-logreg-grouped":
      "accuracy_mean": "89.16%"
    "tfidf-logreg-random":
      "accuracy_mean": "89.89%"
    "tfidf-svc-grouped":
      "accuracy_sd": "0.40"
    "tfidf-svc-random":
      "accuracy_sd": "0.22"
  "comparisons":
    "duplicates-tfidf-logreg":
      "difference": "−0.06"
      "high": "+0.19"
      "low": "−0.31"
    "duplicates-tfidf-svc":
      "difference": "+0.06"
      "high": "+0.35"
      "low": "−0.22"
    "films-cnn":
      "difference": "+0.02"
      "high": "+0.65"
      "low": "−0.61"
    "films-lstm":
      "difference": "+0.40"
      "high": "+0.89"
      "low": "−0.09"
    "films-tfidf-logreg":
      "difference": "+0.73"
      "high": "+1.07"
      "low": "+0.39"
    "films-tfidf-svc":
      "difference": "+1.57"
      "high": "+1.92"
      "low": "+1.22"
    "official-cnn":
      "difference": "+0.11"
      "high": "+0.55"
      "low": "−0.33"
    "official-tfidf-logreg":
      "difference": "+0.26"
      "high": "+0.67"
      "low": "−0.15"
    "official-tfidf-svc":
      "difference": "+1.08"
      "high": "+1.52"
      "low": "+0.63"
  "split_audit":
    "imdb-grouped-seed13":
      "split-overlap":
        "test":
          "share": "1.02%"
    "imdb-random-seed13":
      "shared-groups":
        "test":
          "share": "96.41%"
      "split-overlap":
        "test":
          "share": "1.34%"
"measurements":
  "benchmark":
    "epochs":
      "conditions":
        "lstm-masked-300":
          "matmul_gflops:num0": "75"
      "hardware":
        "cores": "2"
        "keras": "3.16.0"
        "processor": "AMD EPYC"
        "tensorflow": "2.22.0"
    "grid":
      "max_epochs": "2"
    "tagger":
      "conditions":
        "tagger-masked":
          "fast":
            "seconds:num0": "12"
          "speedup:num1": "9.7"
        "tagger-unmasked":
          "fast":
            "seconds:num0": "51"
          "speedup:num1": "2.0"
    "transformer":
      "conditions":
        "imdb-300":
          "speedup:num1": "4.9"
        "sst2":
          "speedup:num1": "3.1"
    "trials":
      "papermill_command":
        "outside_epoch_seconds:num1": "13.3"
  "commands":
    "hardware":
      "processor": "AMD EPYC"
    "help":
      "cpu_seconds": "0.29"
    "report":
      "cpu_seconds": "20.84"
    "status":
      "cpu_seconds": "1.69"
    "trials": "2,004"
  "compare":
    "cpu_seconds:num3": "0.016"
  "compare-files":
    "large":
      "command":
        "cpu_seconds:num1": "11.3"
        "mib:num0": "1,370"
      "pandas_and_arrays":
        "cpu_seconds:num1": "9.0"
    "long_answer_mib:num0": "79"
    "short_answer_mib:num0": "78"
    "usual":
      "command":
        "cpu_seconds:num1": "1.9"
        "mib:num0": "261"
      "pandas_and_arrays":
        "cpu_seconds:num1": "0.7"
  "growth":
    "classes": "1,000"
    "results":
      "rows50000":
        "audit_splits":
          "cpu_seconds:num1": "8.3"
          "mib": "396"
        "predict":
          "cpu_seconds:num1": "8.4"
          "mib": "288"
      "rows500000":
        "audit_splits":
          "cpu_seconds:num1": "90.8"
          "mib": "3,267"
        "predict":
          "cpu_seconds:num1": "45.7"
          "mib": "685"
  "masking-audit":
    "mask_dropped":
      "forward_passes:num1": "6.7"
    "sound":
      "forward_passes:num1": "6.2"
    "texts": "256"
  "metrics":
    "bootstrap":
      "cpu_seconds:num0": "146"
    "compare":
      "cpu_seconds:num2": "0.12"
      "peak_mb:num0": "7"
    "hardware":
      "processor": "AMD EPYC"
    "tenfold":
      "cpu_seconds:num2": "0.78"
      "peak_mb:num0": "75"
  "own-data":
    "results":
      "rows50000":
        "dry_run":
          "cpu_seconds:num0": "10"
          "mib": "166"
        "run":
          "cpu_seconds:num0": "73"
          "mib": "1,109"
      "rows500000":
        "dry_run":
          "cpu_seconds:num0": "86"
          "mib": "820"
        "run":
          "cpu_seconds:num0": "685"
          "mib": "1,712"
  "profiler":
    "counts":
      "cnn-100":
        "formula": "12,325,125"
        "profiler": "12,300,745"
        "profiler_unfrozen": "12,300,745"
      "lstm-masked-100":
        "formula": "23,705,861"
        "profiler": "102,957"
        "profiler_unfrozen": "235,565"
        "profiler_unrolled": "23,501,357"
      "snn-100":
        "formula": "20,005"
        "profiler": "20,201"
        "profiler_unfrozen": "20,201"
    "versions":
      "keras": "3.16.0"
      "tensorflow": "2.22.0"
  "reader":
    "results":
      "csv+rows50000":
        "cpu_seconds:num1": "0.6"
        "mib": "55"
      "csv+rows500000":
        "cpu_seconds:num1": "3.9"
        "mib": "325"
      "jsonl+rows50000":
        "cpu_seconds:num1": "0.6"
        "mib": "49"
      "jsonl+rows500000":
        "cpu_seconds:num1": "4.5"
        "mib": "262"
      "parquet+rows50000":
        "cpu_seconds:num1": "0.6"
        "mib": "113"
      "parquet+rows500000":
        "cpu_seconds:num1": "3.1"
        "mib": "273"
      "xlsx+rows50000":
        "cpu_seconds:num1": "5.0"
        "mib": "79"
      "xlsx+rows500000":
        "cpu_seconds:num1": "48.8"
        "mib": "386"
  "split-audit":
    "results":
      "form+rows5000":
        "complete": "yes"
        "cpu_seconds:num1": "1.2"
        "peak_megabytes": "100"
      "form+rows50000":
        "complete": "no"
        "cpu_seconds:num1": "15.9"
        "peak_megabytes": "260"
      "identical+rows5000":
        "complete": "yes"
        "cpu_seconds:num1": "0.1"
        "peak_megabytes": "64"
      "identical+rows50000":
        "complete": "yes"
        "cpu_seconds:num1": "1.3"
        "peak_megabytes": "77"
      "reviews+rows5000":
        "complete": "yes"
        "cpu_seconds:num1": "1.9"
        "peak_megabytes": "282"
      "reviews+rows50000":
        "complete": "yes"
        "cpu_seconds:num1": "13.9"
        "peak_megabytes": "597"
      "reviews+rows500000":
        "complete": "yes"
        "cpu_seconds:num1": "163.7"
        "peak_megabytes": "2,786"
        "planted": "2,000"
        "planted_found": "2,000"
      "template+rows5000":
        "complete": "yes"
        "cpu_seconds:num1": "0.5"
        "peak_megabytes": "86"
      "template+rows50000":
        "complete": "yes"
        "cpu_seconds:num1": "5.6"
        "peak_megabytes": "262"
"site":
  "across_corpora":
    "length":
      "amazon":
        "difference": "+0.16"
        "high": "+1.13"
        "low": "−0.81"
      "imdb-small":
        "difference": "+1.26"
        "high": "+2.23"
        "low": "+0.30"
    "linear-lstm":
      "amazon":
        "difference": "+5.50"
        "evidence": "\\+5.5 (+3.2 to +7.8)"
        "high": "+7.79"
        "low": "+3.21"
      "imdb-small":
        "difference": "+4.16"
        "high": "+6.10"
        "low": "+2.22"
      "sst2":
        "difference": "−0.76"
        "evidence": "−0.8 (−2.8 to +1.3)"
        "high": "+1.27"
        "low": "−2.78"
    "lstm-cnn":
      "amazon":
        "detectable:abs1": "2.6"
      "imdb":
        "difference": "+1.48"
        "high": "+1.90"
        "low": "+1.05"
      "imdb-small":
        "detectable:abs1": "3.0"
      "sst2":
        "detectable:abs1": "1.6"
    "lstm-snn":
      "amazon":
        "difference": "+8.16"
        "high": "+10.66"
        "low": "+5.67"
  "collapse_checks":
    "never":
      "high": "56%"
      "low": "3%"
      "published": "88%"
      "share": "20%"
      "verdict": "weaker"
    "repeats":
      "high": "78%"
      "low": "58%"
      "n": "110"
      "share": "68%"
  "correction":
    "baseline":
      "linear": "90.02%"
    "length":
      "lstm": "69.39%"
    "mask":
      "lstm": "87.71%"
    "naive":
      "lstm_less_cnn": "+1.31"
    "seeds":
      "lstm_less_cnn": "+1.36"
  "prices":
    "model":
      "cnn-snn":
        "300_tokens":
          "difference:abs1": "10.3"
      "linear-cnn":
        "100_tokens":
          "difference:abs2": "3.46"
        "300_tokens":
          "difference:abs1": "3.3"
      "lstm-cnn":
        "100_tokens":
          "difference:abs2": "1.48"
        "300_tokens":
          "difference": "+1.20"
          "difference:abs1": "1.2"
          "high": "+1.67"
          "low": "+0.72"
    "protocol":
      "length":
        "CNN":
          "difference": "+1.29"
          "difference:abs2": "1.29"
          "high": "+1.62"
          "low": "+0.96"
  "published_rows":
    "lstm-unmasked-200":
      "accuracy_published": "80.69%"
      "sd_published": "10.29"
  "rounding":
    "lstm-unmasked-300":
      "fast":
        "nothing":
          "failures": "6"
          "n": "10"
          "trained": "2"
      "keras":
        "nothing":
          "failures": "0"
          "n": "3"
      "torch":
        "nothing":
          "failures": "3"
          "n": "10"
        "rows":
          "failures": "8"
          "n": "10"
        "weights":
          "failures": "64"
          "n": "90"
          "share": "71%"
  "six_findings":
    "baseline":
      "best":
        "judged": "replicated"
        "ours": "\\+2.31 (+1.70 to +2.92)"
        "published": "\\+2.23"
        "verdict": "replicated"
    "epochs":
      "at-six":
        "judged": "inconclusive"
        "ours": "\\+0.44 (−0.17 to +1.05)"
        "published": "a loss"
        "verdict": "inconclusive"
      "lstm":
        "verdict": "replicated"
      "snn":
        "verdict": "replicated"
      "trainable":
        "judged": "replicated"
        "ours": "\\+1.44 (+0.92 to +1.96)"
        "published": "\\+1.03"
        "verdict": "replicated"
    "flops":
      "others":
        "ours": "99.8% to 101.0% of the formula"
        "verdict": "replicated"
      "recurrent":
        "judged": "replicated"
        "ours": "0.1% to 0.4% of the formula"
        "published": "the last layer"
        "verdict": "replicated"
    "masking":
      "long":
        "judged": "replicated, narrowly"
        "ours": "60% (26% to 88%)"
        "published": "88%"
        "verdict": "replicated"
      "short":
        "verdict": "replicated"
    "threshold":
      "gains":
        "judged": "replicated"
        "ours": "0 of 13"
        "published": "none"
        "verdict": "replicated"
    "truncation":
      "cost":
        "judged": "weaker"
        "ours": "\\+1.01 (+0.62 to +1.40)"
        "published": "\\+1.59"
        "verdict": "weaker"
  "stacked":
    "cnn":
      "difference": "+4.24"
      "difference:abs1": "4.2"
"sst2":
  "by_condition":
    "lstm-masked-200":
      "accuracy_mean": "80.44%"
    "lstm-masked-50":
      "accuracy_mean": "80.44%"
    "lstm-unmasked-200":
      "accuracy_mean": "49.92%"
    "lstm-unmasked-50":
      "accuracy_mean": "78.97%"
    "tfidf-svc":
      "accuracy_mean": "81.11%"
  "comparisons":
    "mask-at-50":
      "difference": "+1.47"
      "high": "+2.64"
      "low": "+0.31"
  "failure_rates":
    "failures-lstm-unmasked-200":
      "failures": "5"
      "low": "48%"
      "n": "5"
  "splits":
    "sst2-official":
      "test": "1,821"
      "train": "6,920"
  "token_lengths":
    "sst2-official":
      "all-words":
        "max": "46"
        "median": "16"
  "truncation":
    "sst2-official":
      "all-words":
        "length50":
          "padding": "67.3%"
"tagging":
  "comparisons":
    "mask":
      "difference": "−0.09"
      "high": "+0.47"
      "low": "−0.66"
    "unknown-words":
      "difference": "+0.50"
      "high": "+1.03"
      "low": "−0.03"
  "split_audit":
    "ewt-official":
      "split-overlap":
        "test":
          "share:pct2": "6.16%"
  "tagging_corpus":
    "ewt-official":
      "train":
        "padding_share": "89.74%"
        "real_share": "10.26%"
  "tagging_scores":
    "most-frequent-tag":
      "real":
        "honest":
          "accuracy_mean": "85.70%"
        "padded-leaked":
          "accuracy_mean": "99.21%"
    "tagger-masked":
      "real":
        "honest":
          "accuracy_mean": "90.99%"
    "tagger-masked-unk":
      "real":
        "honest":
          "accuracy_mean": "91.49%"
    "tagger-unmasked":
      "leaked":
        "padded-leaked":
          "accuracy_mean": "99.98%"
        "words-leaked":
          "accuracy_mean": "99.77%"
      "real":
        "honest":
          "accuracy_mean": "91.09%"
        "padded-real":
          "accuracy_mean": "99.32%"
  "tagging_words":
    "tagger-masked":
      "seen":
        "accuracy_mean": "95.25%"
      "unseen":
        "accuracy_mean": "48.68%"
        "share": "9.13%"
    "tagger-masked-unk":
      "unseen":
        "accuracy_mean": "54.60%"
