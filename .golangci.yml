version: "2"

run:
  relative-path-mode: gomod

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - asasalint
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling] # Close, Flush, Remove and printing
  settings:
    errorlint:
      errorf: false # %v is how a cause is deliberately not wrapped
    gocritic:
      disabled-checks: [ifElseChain]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]
    revive:
      rules:
        - name: blank-imports
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    depguard:
      # Data goes one way: text, query, exec, storage; and storage, compact graph, algorithms, labels, storage.
      # Each rule lists what of this module a package may import. Tests may import anything.
      rules:
        badger:
          list-mode: lax
          files: ["$all", "!${base-path}/storage/**"]
          deny: [{pkg: github.com/dgraph-io/badger, desc: only storage knows Badger}]
        participle:
          list-mode: lax
          files: ["$all", "!${base-path}/query/**"]
          deny: [{pkg: github.com/alecthomas/participle, desc: only query knows participle}]
        liner:
          list-mode: lax
          files: ["$all", "!${base-path}/repl/**"]
          deny: [{pkg: github.com/peterh/liner, desc: only repl knows liner}]
        arrow:
          list-mode: lax
          files: ["$all", "!${base-path}/internal/graphio/arrowstream/**", "!${base-path}/internal/result/**", "!${base-path}/internal/spark/**", "!${base-path}/server/statement.go", "!$test"]
          deny:
            - {pkg: github.com/apache/arrow-go, desc: only arrowstream knows the Arrow library}
            - {pkg: github.com/cgdb/cgdb/internal/graphio/arrowstream, desc: a program that embeds cgdb does not link Arrow}
        leaves:
          list-mode: lax
          files: ["${base-path}/internal/diag/**", "${base-path}/internal/neo4j/**", "${base-path}/internal/alloc/**", "${base-path}/internal/bit/**", "${base-path}/internal/sorted/**", "${base-path}/internal/hostile/**", "${base-path}/internal/parallel/**", "${base-path}/internal/spreadsheet/**", "${base-path}/internal/wholefile/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: a leaf imports nothing of this module}]
        values:
          list-mode: lax
          files: ["${base-path}/internal/value/**", "!${base-path}/internal/value/valuetest/**", "${base-path}/internal/temporal/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: values know only the calendar}]
          allow:
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/diag
        algorithms:
          list-mode: lax
          files: ["${base-path}/algorithms/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: algorithms work without a database}]
          allow:
            - github.com/cgdb/cgdb/internal/alloc
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/algorithms
            - github.com/cgdb/cgdb/internal/bit
            - github.com/cgdb/cgdb/internal/sorted
            - github.com/cgdb/cgdb/internal/hostile
            - github.com/cgdb/cgdb/internal/incremental
            - github.com/cgdb/cgdb/internal/varint
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/hugepage
            - github.com/cgdb/cgdb/internal/parallel
        incremental:
          list-mode: lax
          files: ["${base-path}/internal/incremental/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: updates see neither a database nor any one algorithm}]
          allow:
            - github.com/cgdb/cgdb/internal/alloc
            - github.com/cgdb/cgdb/algorithms/cluster
            - github.com/cgdb/cgdb/algorithms/graph
            - github.com/cgdb/cgdb/internal/bit
            - github.com/cgdb/cgdb/internal/sorted
            - github.com/cgdb/cgdb/internal/hostile
            - github.com/cgdb/cgdb/internal/varint
            - github.com/cgdb/cgdb/internal/parallel
        storage:
          list-mode: lax
          files: ["${base-path}/storage/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: storage knows neither queries nor algorithms}]
          allow:
            - github.com/cgdb/cgdb/storage
            - github.com/cgdb/cgdb/internal/wholefile
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/internal/varint
            - github.com/cgdb/cgdb/internal/value
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/parallel
            - github.com/cgdb/cgdb/internal/spill
        query:
          list-mode: lax
          files: ["${base-path}/query/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: query sees the data only through its own interfaces}]
          allow:
            - github.com/cgdb/cgdb/query
            - github.com/cgdb/cgdb/internal/value
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/neo4j
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/parallel
        exec:
          list-mode: lax
          files: ["${base-path}/exec/**", "!$test", "!${base-path}/exec/community/**", "!${base-path}/exec/picture/**", "!${base-path}/exec/transfer/**"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: only exec/community reaches the algorithms}]
          allow:
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/exec/function
            - github.com/cgdb/cgdb/exec/internal
            - github.com/cgdb/cgdb/exec/proc
            - github.com/cgdb/cgdb/query
            - github.com/cgdb/cgdb/storage
            - github.com/cgdb/cgdb/internal/load
            - github.com/cgdb/cgdb/internal/bit
            - github.com/cgdb/cgdb/internal/value
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/neo4j
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/parallel
        community:
          list-mode: lax
          files: ["${base-path}/exec/community/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: the bridge joins storage to algorithms and no more}]
          allow:
            - github.com/cgdb/cgdb/internal/spill
            - github.com/cgdb/cgdb/internal/alloc
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/algorithms
            - github.com/cgdb/cgdb/internal/bit
            - github.com/cgdb/cgdb/internal/incremental
            - github.com/cgdb/cgdb/internal/varint
            - github.com/cgdb/cgdb/internal/hugepage
            - github.com/cgdb/cgdb/exec$
            - github.com/cgdb/cgdb/exec/community
            - github.com/cgdb/cgdb/exec/transfer
            - github.com/cgdb/cgdb/exec/proc
            - github.com/cgdb/cgdb/storage
            - github.com/cgdb/cgdb/internal/value
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/neo4j
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/parallel
        community-base:
          list-mode: lax
          files: ["${base-path}/exec/community/{subgraph,stored,option,column,graphproc,runner}/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb/exec/community, desc: what procedures are built on knows no procedure}]
          allow:
            - github.com/cgdb/cgdb/exec/community/column
            - github.com/cgdb/cgdb/exec/community/graphproc
            - github.com/cgdb/cgdb/exec/community/option
            - github.com/cgdb/cgdb/exec/community/stored
            - github.com/cgdb/cgdb/exec/community/subgraph
        transfer:
          list-mode: lax
          files: ["${base-path}/exec/transfer/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: the loader joins files to storage and no more}]
          allow:
            - github.com/cgdb/cgdb/internal/alloc
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/internal/spill
            - github.com/cgdb/cgdb/internal/bit
            - github.com/cgdb/cgdb/exec/community/stored
            - github.com/cgdb/cgdb/exec/community/subgraph
            - github.com/cgdb/cgdb/exec/proc
            - github.com/cgdb/cgdb/internal/graphio
            - github.com/cgdb/cgdb/storage
            - github.com/cgdb/cgdb/internal/value
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/parallel
        picture:
          list-mode: lax
          files: ["${base-path}/exec/picture/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: a picture joins stored clusterings to the view and no more}]
          allow:
            - github.com/cgdb/cgdb/internal/alloc
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/algorithms/cluster
            - github.com/cgdb/cgdb/algorithms/metric
            - github.com/cgdb/cgdb/internal/bit
            - github.com/cgdb/cgdb/exec/community/stored
            - github.com/cgdb/cgdb/exec/community/subgraph
            - github.com/cgdb/cgdb/exec/proc
            - github.com/cgdb/cgdb/storage
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/govalue
            - github.com/cgdb/cgdb/internal/value
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/view
            - github.com/cgdb/cgdb/internal/filesystem
            - github.com/cgdb/cgdb/internal/parallel
            - github.com/cgdb/cgdb/internal/wholefile
        formats:
          list-mode: lax
          files: ["${base-path}/internal/graphio/**", "${base-path}/internal/view/**", "${base-path}/internal/filesystem/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: formats and pictures need no database}]
          allow:
            - github.com/cgdb/cgdb/internal/bit
            - github.com/cgdb/cgdb/internal/sorted
            - github.com/cgdb/cgdb/internal/alloc
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/internal/spill
            - github.com/cgdb/cgdb/internal/varint
            - github.com/cgdb/cgdb/internal/govalue # for the tagged JSON in a client's Arrow
            - github.com/cgdb/cgdb/internal/filesystem
            - github.com/cgdb/cgdb/algorithms/cluster
            - github.com/cgdb/cgdb/algorithms/graph
            - github.com/cgdb/cgdb/algorithms/metric
            - github.com/cgdb/cgdb/internal/graphio
            - github.com/cgdb/cgdb/internal/load
            - github.com/cgdb/cgdb/internal/hugepage
            - github.com/cgdb/cgdb/internal/spreadsheet
            - github.com/cgdb/cgdb/internal/wholefile
            - github.com/cgdb/cgdb/internal/view
            - github.com/cgdb/cgdb/internal/value
            - github.com/cgdb/cgdb/internal/temporal
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/parallel
        interfaces:
          list-mode: lax
          files: ["${base-path}/repl/**", "${base-path}/cmd/**", "!$test"]
          deny: [{pkg: github.com/cgdb/cgdb, desc: the shell and the command use the public API}]
          allow:
            - github.com/cgdb/cgdb/internal/memory
            - github.com/cgdb/cgdb/internal/spark
            - github.com/cgdb/cgdb$
            - github.com/cgdb/cgdb/examples
            - github.com/cgdb/cgdb/internal/hugepage
            - github.com/cgdb/cgdb/internal/diag
            - github.com/cgdb/cgdb/internal/result
            - github.com/cgdb/cgdb/internal/spreadsheet
            - github.com/cgdb/cgdb/internal/wholefile
            - github.com/cgdb/cgdb/query$
            - github.com/cgdb/cgdb/repl
            - github.com/cgdb/cgdb/server
        server:
          list-mode: lax
          files: ["${base-path}/server/**", "!$test"]
          deny:
            - {pkg: github.com/cgdb/cgdb/repl, desc: a program that shares a database does not link the shell}
            - {pkg: github.com/alecthomas/kong, desc: a program that shares a database does not link the shell}
            - {pkg: github.com/cgdb/cgdb/exec, desc: the server uses the public API}
            - {pkg: github.com/cgdb/cgdb/storage, desc: the server uses the public API}
        library:
          list-mode: lax
          files: ["$all", "!${base-path}/repl/**", "!${base-path}/cmd/**", "!${base-path}/server/**", "!$test"]
          deny:
            - {pkg: github.com/cgdb/cgdb/server, desc: a program that embeds cgdb does not link the server}
            - {pkg: net$, desc: a program that embeds cgdb opens no socket}
            - {pkg: github.com/cgdb/cgdb/repl, desc: a program that embeds cgdb does not link the shell}
            - {pkg: github.com/cgdb/cgdb/internal/result, desc: a program that embeds cgdb does not link Arrow}
            - {pkg: github.com/alecthomas/kong, desc: a program that embeds cgdb does not link the shell}
