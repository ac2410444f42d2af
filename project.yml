title: "Train, evaluate and package a word aligner"
description: >
  Trains an aligner on the MSR and Edinburgh++ corpora. Put the files listed under `assets` in
  place, and run `python -m spacy project run all`. Variables go after the project's folder:
  `python -m spacy project run all . --vars.config paper --vars.data ../corpora`.

vars:
  config: "fast"
  data: "assets"
  name: "aligner"
  version: "0.1.0"

directories: ["assets", "corpus", "training", "metrics", "packages"]

# The corpora are not ours to pass on, so none has a URL to be fetched from.
assets:
  - dest: "${vars.data}/msr-rte"
    description: >
      MSR RTE (Brockett 2007): the files RTE2_{dev,test}_M.align*.json from
      alignment-data/msr/converted in the GitHub repository xuchen/jacana.
  - dest: "${vars.data}/edinburgh"
    description: >
      Edinburgh++ (Cohn et al. 2008; Thadani et al. 2012): the files gold.{train,test}.*.json from
      alignment-data/edinburgh in the same repository. docs/results.md lists the other corpora.

workflows:
  all: [convert, train, evaluate, package]

commands:
  - name: "convert"
    help: "Turn the corpora into DocBins, leaving test pairs out of the training data"
    script:
      - "python -c \"import os; os.makedirs('corpus/train', exist_ok=True)\""
      - "python -m spacy_align convert ${vars.data}/msr-rte/RTE2_dev_M.align.txt corpus/train/msr.spacy --convention sparing --exclude ${vars.data}/msr-rte/RTE2_test_M.align.json"
      - "python -m spacy_align convert ${vars.data}/edinburgh/gold.train.sure.json corpus/train/edinburgh.spacy --possible-from ${vars.data}/edinburgh/gold.train.sure+poss.json --exclude ${vars.data}/edinburgh/gold.test.sure.json"
    deps:
      - "${vars.data}/msr-rte/RTE2_dev_M.align.txt"
      - "${vars.data}/edinburgh/gold.train.sure.json"
    outputs: ["corpus/train"]

  - name: "train"
    help: "Fit the aligner. Nothing is chosen by the dev set, so training data serves as one"
    script:
      - "python -m spacy train configs/${vars.config}.cfg -o training/${vars.config} --paths.train corpus/train --paths.dev corpus/train/edinburgh.spacy"
    deps: ["corpus/train", "configs/${vars.config}.cfg"]
    outputs: ["training/${vars.config}/model-last"]

  - name: "evaluate"
    help: "Score it on both test sets"
    script:
      - "python -m spacy_align evaluate ${vars.data}/msr-rte/RTE2_test_M.align.json --model training/${vars.config}/model-last --json metrics/msr.json"
      - "python -m spacy_align evaluate ${vars.data}/edinburgh/gold.test.sure.json --model training/${vars.config}/model-last --json metrics/edinburgh.json"
    deps: ["training/${vars.config}/model-last"]
    outputs: ["metrics/msr.json", "metrics/edinburgh.json"]

  - name: "package"
    help: "Build a package of the trained pipeline that pip can install"
    script:
      - "python -m spacy package training/${vars.config}/model-last packages --name ${vars.name} --version ${vars.version} --force"
    deps: ["training/${vars.config}/model-last"]
    outputs_no_cache: ["packages/en_${vars.name}-${vars.version}"]
