# Stages use a scratch workspace, so that no imported version or acceptance affects them.
# `catalog` is listed in parts because it holds every game's data, and `audits` holds the formulas.
stages:
  epic:
    foreach: {sm2: gw, gold: netepic}
    do:
      cmd: >-
        audit run epic --version ${key} --formula ${item}
        --results results/epic-${key} --workspace .audit/pipeline
      deps: [
          "catalog/data/epic/${key}",
          schemas, audits, cli, catalog/epic, catalog/sheets, catalog/store, catalog/catalogue.py,
          catalog/draft.py, catalog/files.py, catalog/importer.py, catalog/problems.py, catalog/text.py,
        ]
      outs:
        - results/epic-${key}/findings.csv: {cache: false}
      metrics:
        - results/epic-${key}/metrics.json: {cache: false}
      plots:
        - results/epic-${key}/plot.csv: {cache: false, x: published, y: computed, template: scatter}

  heroscape:
    foreach: {printed: yace, official: yace, delta: yace}
    do:
      cmd: >-
        audit run heroscape --version ${key} --formula ${item}
        --results results/heroscape-${key} --workspace .audit/pipeline
      deps: [
          "catalog/data/heroscape/${key}",
          catalog/data/heroscape/cards.csv, catalog/data/heroscape/powers.csv,
          schemas, audits, cli, catalog/heroscape, catalog/sheets, catalog/store, catalog/catalogue.py,
          catalog/draft.py, catalog/files.py, catalog/importer.py, catalog/problems.py, catalog/text.py,
        ]
      outs:
        - results/heroscape-${key}/findings.csv: {cache: false}
      metrics:
        - results/heroscape-${key}/metrics.json: {cache: false}
      plots:
        - results/heroscape-${key}/plot.csv: {cache: false, x: published, y: computed, template: scatter}

  report:
    foreach:
      epic: {version: gold, formula: netepic, against: sm2}
      heroscape: {version: official, formula: yace, against: printed}
    do:
      cmd: >-
        audit report ${key} --version ${item.version} --formula ${item.formula}
        --against ${item.against} --out results/${key}.html --workspace .audit/pipeline
      deps: [
          "catalog/data/${key}",
          schemas, audits, cli, "catalog/${key}", catalog/sheets, catalog/store, catalog/catalogue.py,
          catalog/draft.py, catalog/files.py, catalog/importer.py, catalog/problems.py, catalog/text.py,
        ]
      outs:
        - results/${key}.html: {cache: false}
