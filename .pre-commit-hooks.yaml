- id: evenhand
  name: evenhand
  description: Finds loaded wording. It uses the small model, and downloads none.
  entry: evenhand check
  args: [--fast, --fail-on, findings]
  language: python
  files: (?i)\.(md|markdown|txt|docx)$
  # Lists of packages and build scripts are text files too.
  exclude: (?i)(^|/)(requirements[^/]*|constraints[^/]*|cmakelists|robots|licen[cs]e[^/]*)\.txt$
  # One process loads the model once, and uses every core by itself.
  require_serial: true
