version: "2"
run:
  build-tags: [integration, soak]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - exhaustive
    - gocritic
    - gosec
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      # Reading the files and running the commands that its user names is this program's job.
      excludes: [G204, G304, G702, G703]
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Tests use seeded randomness, readable fixtures and throwaway credentials on purpose.
      # A finding cached from another checkout carries that checkout's path.
      - path: '_test\.go|(^|/)integration/'
        linters: [gosec]
formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/verify/verify]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
