website:
  sidebar:
    contents:
      - { href: index.ipynb, text: Overview }
      - section: Tutorial
        contents:
          - { href: 01_vocabulary.ipynb, text: '1\. From text to a vocabulary' }
          - { href: 02_likelihood.ipynb, text: '2\. What word2vec maximises' }
          - { href: 03_softmax.ipynb, text: '3\. The softmax' }
          - { href: 04_hierarchical_softmax.ipynb, text: '4\. Hierarchical softmax' }
          - { href: 05_negative_sampling.ipynb, text: '5\. Negative sampling' }
          - { href: 06_cbow.ipynb, text: '6\. Continuous bag of words' }
          - { href: 07_training.ipynb, text: '7\. Training' }
          - { href: 08_word_vectors.ipynb, text: '8\. Word vectors' }
          - { href: 09_sif_derivation.ipynb, text: '9\. Deriving SIF' }
          - { href: 09b_sif_audit.ipynb, text: '9b. Auditing SIF' }
          - { href: 10_sentence_embeddings.ipynb, text: '10\. Sentence embeddings' }
          - { href: 11_evaluation.ipynb, text: '11\. Evaluation' }
      - section: Beyond the notes
        contents:
          - { href: 12_counting.ipynb, text: '12\. Counting instead of predicting' }
          - { href: 13_what_vectors_carry.ipynb, text: '13\. What vectors carry' }
          - { href: 14_subwords.ipynb, text: '14\. Subwords' }
          - { href: 15_phrases.ipynb, text: '15\. Phrases' }
          - { href: 16_distillation.ipynb, text: '16\. Distilling a transformer' }
      - section: Manual
        contents:
          - manual/cli.ipynb
          - manual/search.ipynb
          - manual/formats.ipynb
          - manual/gensim.ipynb
          - manual/korean.ipynb
          - manual/clusters.ipynb
          - manual/benchmarks.ipynb
          - manual/notation.ipynb
      - section: API reference
        contents:
          - api/word2vec.ipynb
          - api/vectors.ipynb
          - api/sentences.ipynb
          - api/search.ipynb
          - api/tokens.ipynb
          - api/evaluation.ipynb
          - api/plots.ipynb
      - section: Internals
        contents:
          - internals/index.ipynb
          - internals/migrations.ipynb
          - section: base
            contents:
              - internals/base/host.ipynb
              - internals/base/jit.ipynb
              - internals/base/checks.ipynb
              - internals/base/arrays.ipynb
              - internals/base/parallel.ipynb
              - internals/base/progress.ipynb
              - internals/base/strings.ipynb
              - internals/base/unicode.ipynb
              - internals/base/ngrams.ipynb
              - internals/base/cosine.ipynb
              - internals/base/gensim_names.ipynb
              - internals/base/rows.ipynb
              - internals/base/labels.ipynb
              - internals/base/nearest.ipynb
              - internals/base/best.ipynb
          - section: files
            contents:
              - internals/files/open.ipynb
              - internals/files/locks.ipynb
              - internals/files/atomic.ipynb
              - internals/files/native.ipynb
              - internals/files/vector_table.ipynb
              - internals/files/formats.ipynb
              - internals/files/decimals.ipynb
              - internals/files/word2vec_layout.ipynb
              - internals/files/word2vec_reader.ipynb
              - internals/files/word2vec_writer.ipynb
              - internals/files/fasttext.ipynb
              - internals/files/separated.ipynb
              - internals/files/tables.ipynb
              - internals/files/columns.ipynb
              - internals/files/counts.ipynb
              - internals/files/benchmarks.ipynb
              - internals/files/hub.ipynb
              - internals/files/pickles.ipynb
          - section: text
            contents:
              - internals/text/tokenizers.ipynb
              - internals/text/kiwi.ipynb
              - internals/text/pieces.ipynb
              - internals/text/characters.ipynb
              - internals/text/scanning.ipynb
              - internals/text/word_table.ipynb
              - internals/text/corpus.ipynb
              - internals/text/blocks.ipynb
              - internals/text/counting.ipynb
              - internals/text/keys.ipynb
              - internals/text/whole_tokens.ipynb
              - internals/text/lookup.ipynb
              - internals/text/subwords.ipynb
              - internals/text/phrases.ipynb
              - internals/text/pairs.ipynb
              - internals/text/misreading.ipynb
              - internals/text/bags.ipynb
          - section: scoring
            contents:
              - internals/scoring/scores.ipynb
          - section: train
            contents:
              - internals/train/options.ipynb
              - internals/train/epochs.ipynb
              - internals/train/losses.ipynb
              - internals/train/model.ipynb
              - internals/train/tree.ipynb
              - internals/train/sampling.ipynb
              - internals/train/trainer.ipynb
              - internals/train/simd.ipynb
              - internals/train/tiles.ipynb
              - internals/train/window.ipynb
              - internals/train/subwords.ipynb
              - internals/train/collocations.ipynb
              - internals/train/softmax.ipynb
              - internals/train/merge.ipynb
              - internals/train/threads.ipynb
              - internals/train/guards.ipynb
              - internals/train/checkpoint.ipynb
              - internals/train/run.ipynb
              - internals/train/moves.ipynb
              - internals/train/exchange.ipynb
              - internals/train/rounds.ipynb
              - internals/train/dask_worker.ipynb
              - internals/train/dask.ipynb
          - section: encoder
            contents:
              - internals/encoder/weightings.ipynb
              - internals/encoder/batches.ipynb
              - internals/encoder/frequencies.ipynb
              - internals/encoder/pooling.ipynb
              - internals/encoder/statistics.ipynb
              - internals/encoder/fit.ipynb
              - internals/encoder/scikit.ipynb
              - internals/encoder/coverage.ipynb
          - section: pretrained
            contents:
              - internals/pretrained/static_models.ipynb
              - internals/pretrained/teachers.ipynb
              - internals/pretrained/spans.ipynb
              - internals/pretrained/distilling.ipynb
          - section: index
            contents:
              - internals/index/ids.ipynb
              - internals/index/segments.ipynb
          - section: cli
            contents:
              - internals/cli/flags.ipynb
              - internals/cli/parser.ipynb
              - internals/cli/console.ipynb
              - internals/cli/paths.ipynb
              - internals/cli/replacing.ipynb
              - internals/cli/training.ipynb
              - internals/cli/word_commands.ipynb
              - internals/cli/sentence_commands.ipynb
              - internals/cli/index_commands.ipynb
              - internals/cli/scoring.ipynb
              - internals/cli/figures.ipynb
              - internals/cli/main.ipynb
          - section: tutorial
            contents:
              - internals/tutorial/helpers.ipynb
              - internals/tutorial/figures.ipynb
              - internals/tutorial/sliders.ipynb
              - internals/tutorial/exercises.ipynb
              - internals/tutorial/example.ipynb
              - internals/tutorial/ladder.ipynb
      - contributing.ipynb
