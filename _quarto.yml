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
    - nbs/toolkit/learners.ipynb
    - docs/*.qmd
    - outputs/*/report.md
    - outputs/stock-engine/engines/report.md
  resources:
    - trail/*
    - outputs/measurements/explorer/*/*.js
    - docs/entry.css
    - docs/site.js
    - nbs/0*.ipynb
    - CITATION.cff
    - outputs/*/tables/*.csv
    - outputs/*/figures/*.narrow.svg
    - outputs/stock-engine/engines/tables/*.csv
    - outputs/stock-engine/engines/figures/*.narrow.svg

ipynb-filters: [tools/notebook_filter.py]
filters:
  - tools/site.lua
  - {at: post-render, path: tools/site_late.lua}
tbl-colwidths: false
bibliography: references.bib

website:
  title: protocol-study
  favicon: docs/favicon.svg
  search: true
  page-navigation: true
  page-footer:
    center:
      - {text: Install, href: docs/install.qmd}
      - {text: Cite, href: nbs/findings/credits.qmd#cite}
      - {text: Where each number comes from, href: numbers.qmd}
  sidebar:
    style: docked
    collapse-level: 1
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
          - nbs/findings/multiverse.qmd
          - nbs/findings/budgets.qmd
          - nbs/findings/pretrained.qmd
          - nbs/findings/method.qmd
          - nbs/findings/limits.qmd
          - nbs/findings/related.qmd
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
        href: docs/results.qmd
        contents:
          - outputs/tagging/report.md
          - outputs/imdb/report.md
          - outputs/imdb-protocol/report.md
          - outputs/imdb-splits/report.md
          - outputs/sst2/report.md
          - outputs/amazon/report.md
          - outputs/multiverse/report.md
          - outputs/budgets/report.md
          - outputs/budgets-films/report.md
          - outputs/pretrained/report.md
          - nbs/findings/pairs.qmd
      - section: Audit your own work
        contents:
          - docs/install.qmd
          - nbs/findings/checklist.qmd
          - docs/audit-masking.qmd
          - docs/audit-model.qmd
          - docs/audit-splits.qmd
          - docs/compare.qmd
          - docs/predictions.qmd
          - docs/metrics.qmd
          - docs/files.qmd
          - docs/ci.qmd
      - section: Run a study
        contents:
          - docs/running.qmd
          - docs/own-data.qmd
          - docs/own-model.qmd
          - docs/paper.qmd
          - docs/predict.qmd
          - docs/reproduce.qmd
          - docs/clusters.qmd
          - docs/study-files.qmd
          - docs/pretrained.qmd
      - text: Reference
        href: docs/reference.qmd

format:
  html:
    # The default theme and MathML need no font or script from another host.
    theme: [default, docs/site.scss]
    html-math-method: mathml
    toc: true
    grid: {sidebar-width: 250px, body-width: 900px, margin-width: 200px, gutter-width: 1.2rem}
    highlight-style: a11y
    code-overflow: scroll
