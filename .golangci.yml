version: "2"
linters:
  enable:
    - errorlint
    - misspell
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
