- id: ast-find-scan
  name: ast-find scan
  description: Run the project's rules on the staged files.
  entry: ast-find scan --format text
  language: system
  types: [text]
  require_serial: true
- id: ast-find-fix
  name: ast-find scan --fix
  description: Apply the fixes of the project's rules to the staged files.
  entry: ast-find scan --format text --fix --write
  language: system
  types: [text]
  require_serial: true
