# Build with `python -m tools.docs`, which also writes sidebar.yml from the folders of notebooks.
project:
  type: website

website:
  title: w2v-notes
  page-navigation: true
  search:
    type: overlay
  sidebar:
    style: docked
    collapse-level: 2

metadata-files: [sidebar.yml]

format:
  html:
    # Other themes load web fonts, and MathJax and KaTeX load scripts, from other hosts.
    theme: default
    html-math-method: mathml
    filters: [mathml.lua]
    css: styles.css
    include-after-body: offline-search.html
    lang: en-GB
    toc: true
    tbl-colwidths: false
    # Read Markdown as JupyterLab does.
    from: markdown+lists_without_preceding_blankline+gfm_auto_identifiers-citations-implicit_figures
    grid:
      sidebar-width: 280px
      body-width: 940px
      margin-width: 220px
