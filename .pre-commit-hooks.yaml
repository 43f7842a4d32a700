- id: evenhand
  name: evenhand
  description: Finds loaded wording. The first run downloads the models.
  entry: evenhand check
  args: [--only, wording, --fail-on, findings]
  language: python
  files: (?i)\.(md|markdown|txt|docx)$
  # Lists of packages and build scripts are text files too.
  exclude: (?i)(^|/)(requirements[^/]*|constraints[^/]*|cmakelists|robots|licen[cs]e[^/]*)\.txt$
  # One process loads the model once, and uses every core by itself.
  require_serial: true
