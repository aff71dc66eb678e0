project:
  type: website
  # Having this step also makes nbdev run one Quarto. Several at once fail on a new machine, over their cache.
  post-render: site/offline.lua

website:
  page-navigation: true
  search:
    type: overlay
  sidebar:
    style: docked
    collapse-level: 2

# nbdev writes nbdev.yml from pyproject.toml. The sidebar is written by hand, to be in reading order.
metadata-files: [nbdev.yml, sidebar.yml]

# Read Markdown as JupyterLab does.
from: markdown+lists_without_preceding_blankline+gfm_auto_identifiers-citations-implicit_figures-smart

format:
  html:
    # Other themes load web fonts, and MathJax and KaTeX load scripts, from other hosts.
    theme: default
    html-math-method: mathml
    filters: [site/mathml.lua]
    css: site/styles.css
    include-after-body: site/search.html
    format-links: false
    lang: en-GB
    toc: true
    tbl-colwidths: false
    grid:
      sidebar-width: 280px
      body-width: 940px
      margin-width: 220px

filters: [site/readme.lua]
