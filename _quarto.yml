project:
  type: website
  output-dir: _site
  render:
    - index.qmd
    - numbers.qmd
    - nbs/findings/*.qmd
    - nbs/0*.ipynb
    - nbs/trial.ipynb
    - nbs/training/fast_engine/engine.ipynb
    - nbs/training/fast_engine/packing.ipynb
    - nbs/training/fast_engine/encoder.ipynb
    - nbs/training/fast_engine/lstm.ipynb
    - nbs/training/fast_engine/recurrence.ipynb
    - nbs/training/fast_engine/cnn.ipynb
    - nbs/training/fast_engine/adam.ipynb
    - nbs/toolkit/layers/graph.ipynb
    - nbs/toolkit/layers/costs.ipynb
    - nbs/toolkit/layers/formulas.ipynb
    - nbs/toolkit/layers/pytorch/trace.ipynb
    - nbs/toolkit/layers/pytorch/operations.ipynb
    - nbs/toolkit/layers/pytorch/example.ipynb
    - nbs/toolkit/layers/arithmetic.ipynb
    - nbs/toolkit/profiler.ipynb
    - nbs/toolkit/stats/variance.ipynb
    - nbs/toolkit/calibration.ipynb
    - nbs/toolkit/tasks.ipynb
    - docs/*.qmd
    - outputs/*/report.md

ipynb-filters: [tools/notebook_filter.py]
filters: [tools/site.lua]
tbl-colwidths: false
bibliography: references.bib

website:
  title: protocol-study
  search: true
  page-navigation: true
  sidebar:
    style: docked
    contents:
      - text: Home
        href: index.qmd
      - section: The study
        contents:
          - nbs/findings/findings.qmd
          - nbs/findings/replication.qmd
          - nbs/findings/correction.qmd
          - nbs/findings/prices.qmd
          - nbs/findings/corpora.qmd
          - nbs/findings/method.qmd
          - nbs/findings/limits.qmd
          - nbs/findings/related.qmd
          - nbs/findings/checklist.qmd
          - nbs/findings/credits.qmd
      - section: Chapters
        contents:
          - nbs/01_padding_and_masking.ipynb
          - nbs/02_parameter_counting.ipynb
          - nbs/03_split_audit.ipynb
          - nbs/04_sweep.ipynb
          - nbs/05_baselines.ipynb
          - nbs/06_significance.ipynb
          - nbs/07_flops.ipynb
          - nbs/08_multiverse.ipynb
      - section: Results
        contents:
          - outputs/tagging/report.md
          - outputs/imdb/report.md
          - outputs/imdb-protocol/report.md
          - outputs/imdb-splits/report.md
          - outputs/sst2/report.md
          - outputs/amazon/report.md
          - numbers.qmd
      - section: Audit your own work
        contents:
          - docs/audit-masking.qmd
          - docs/audit-model.qmd
          - docs/audit-splits.qmd
          - docs/compare.qmd
          - docs/predictions.qmd
          - docs/metrics.qmd
          - docs/files.qmd
          - docs/ci.qmd
          - docs/api.qmd
      - section: Run a study
        contents:
          - docs/running.qmd
          - docs/own-data.qmd
          - docs/predict.qmd
          - docs/reproduce.qmd
          - docs/clusters.qmd
          - docs/study-files.qmd
          - docs/pretrained.qmd
          - nbs/trial.ipynb
          - docs/data.qmd
          - docs/engines.qmd
          - docs/report.qmd
          - docs/store.qmd
          - docs/contributing.qmd
      - section: Inside the fast engine
        contents:
          - nbs/training/fast_engine/engine.ipynb
          - nbs/training/fast_engine/packing.ipynb
          - nbs/training/fast_engine/encoder.ipynb
          - nbs/training/fast_engine/lstm.ipynb
          - nbs/training/fast_engine/recurrence.ipynb
          - nbs/training/fast_engine/cnn.ipynb
          - nbs/training/fast_engine/adam.ipynb
      - section: Inside the toolkit
        contents:
          - nbs/toolkit/layers/graph.ipynb
          - nbs/toolkit/layers/costs.ipynb
          - nbs/toolkit/layers/formulas.ipynb
          - nbs/toolkit/layers/pytorch/trace.ipynb
          - nbs/toolkit/layers/pytorch/operations.ipynb
          - nbs/toolkit/layers/pytorch/example.ipynb
          - nbs/toolkit/layers/arithmetic.ipynb
          - nbs/toolkit/profiler.ipynb
          - nbs/toolkit/stats/variance.ipynb
          - nbs/toolkit/calibration.ipynb
          - nbs/toolkit/tasks.ipynb

format:
  html:
    # The default theme and MathML need no font or script from another host.
    theme: [default, docs/site.scss]
    html-math-method: mathml
    toc: true
    grid: {body-width: 900px}
    code-overflow: scroll
