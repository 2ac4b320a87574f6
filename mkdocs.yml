# The navigation comes from docs/index.md, through the hooks.
site_name: axiomcert
strict: true
use_directory_urls: false  # So that the pages open from a folder, with no server.
hooks: [tools/manual_site.py]
theme:
  name: readthedocs
  custom_dir: tools/manual_theme
  highlightjs: false  # It would come from another host.
extra_css: [manual.css]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions:
  - pymdownx.betterem: {smart_enable: all}  # So that the star of θ* starts no italics.
  - pymdownx.highlight: {use_pygments: false}
  - pymdownx.superfences
  - toc:
      # The anchors that a repository's viewer makes, so that one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [tools/manual_docstrings.py]
            filters: public
            members_order: alphabetical
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
