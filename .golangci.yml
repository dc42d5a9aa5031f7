version: "2"

run:
  build-tags: [conformance, full]

linters:
  default: standard
  disable:
    - govet # `make lint` runs go vet itself
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocognit
    - gocritic
    - godox
    - gosec
    - intrange
    - lll
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        decisions:
          files:
            - "**/internal/model/**"
            - "**/internal/settings/**"
            - "**/internal/state/**"
            - "**/internal/condition/**"
            - "**/internal/plan/**"
            - "**/internal/status/**"
            - "!$test"
          deny:
            - {pkg: github.com/aws, desc: decisions are pure; the SDK belongs in internal/cloud}
            - {pkg: github.com/nodetend/nodetend/internal/cloud, desc: decisions are pure; internal/observe reads for them}
        kubernetes:
          files:
            - $all
            - "!$test"
            - "!**/functions/drain/**"
            - "!**/internal/drain/**"
            - "!**/internal/cloud/kube/**"
            - "!**/internal/cli/**"
            - "!**/internal/sim/**"
            - "!**/test/conformance/**"
          deny:
            - {pkg: k8s.io, desc: "it triples a binary, so of the functions only drain links it"}
            - {pkg: github.com/nodetend/nodetend/internal/cloud/kube, desc: it links k8s.io}
            - {pkg: github.com/nodetend/nodetend/internal/drain, desc: it links k8s.io}
        simulator:
          files: [$all, "!$test", "!**/cmd/**", "!**/internal/cli/**", "!**/internal/sim/**", "!**/test/**"]
          deny:
            - {pkg: github.com/nodetend/nodetend/internal/sim, desc: what is deployed must not depend on what tests it}
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close]
    gocognit:
      min-complexity: 20
    gosec:
      excludes:
        - G104 # errcheck's job
    lll:
      line-length: 140
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Tests run tools and read files that they name themselves.
      - {path: '_test\.go|^test/conformance/', linters: [gosec]}
      # The simulator's randomness is seeded on purpose, and its sizes are checked where a scenario is read.
      - {path: ^internal/sim/, linters: [gosec], text: "G404|G115"}
      # The functions in a test's table share one signature, whether or not each can fail.
      - {path: '_test\.go', linters: [unparam], text: '\$\d+ - result \d+ \(error\) is always nil'}
      # gosec does not see that the conditions before it bound the page size.
      - {path: ^internal/store/history\.go, linters: [gosec], text: G115, source: NewestFirst}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/nodetend/nodetend]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
