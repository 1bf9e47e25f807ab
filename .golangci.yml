version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nilerr
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions: # a bufio.Writer keeps its first error for Flush
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
