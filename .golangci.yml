version: "2"

run:
  # Two checkouts may be linted at once.
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      # Imports point one way. The longest matching prefix decides, and `$` ends an exact name.
      rules:
        charm-v2:
          list-mode: lax
          deny:
            - pkg: github.com/charmbracelet/bubbletea
              desc: v1 queries the terminal before main; use charm.land/bubbletea/v2
            - pkg: github.com/charmbracelet/lipgloss
              desc: use charm.land/lipgloss/v2
            - pkg: github.com/charmbracelet/bubbles
              desc: use charm.land/bubbles/v2
        domain:
          list-mode: lax
          files: ["${config-path}/rig/*.go", "!$test"]
          deny:
            - {pkg: rig/, desc: the domain imports no other package of the module}
            - {pkg: os$, desc: the domain is free of I/O}
            - {pkg: os/, desc: the domain is free of I/O}
            - {pkg: net$, desc: the domain is free of I/O}
            - {pkg: net/http, desc: the domain is free of I/O}
        api:
          list-mode: lax
          files: ["${config-path}/rig/api/**", "!$test"]
          allow: [rig/rig$, rig/proc$]
          deny:
            - {pkg: rig/, desc: the API knows only the domain and proc}
        tui:
          list-mode: lax
          files: ["${config-path}/tui/**", "!$test"]
          allow: [rig/rig$, rig/rig/api$]
          deny:
            - {pkg: rig/, desc: the dashboard is only a client of the daemon}
        tmux:
          list-mode: lax
          files: ["${config-path}/tmux/**", "!$test"]
          allow: [rig/proc$]
          deny:
            - {pkg: rig/, desc: tmux knows only proc}
        adapters:
          list-mode: lax
          files: ["${config-path}/adapters/**", "!$test"]
          allow: [rig/rig$, rig/proc$, rig/tmux$, rig/adapters]
          deny:
            - {pkg: rig/, desc: "an adapter knows only the domain, proc and tmux"}
        seats:
          list-mode: lax
          files: ["${config-path}/seats/**", "!$test"]
          allow: [rig/rig$, rig/proc$, rig/tmux$, rig/adapters]
          deny:
            - {pkg: rig/, desc: "a seat knows only the domain, proc, tmux and the adapters"}
        proc:
          list-mode: lax
          files: ["${config-path}/proc/**", "!$test"]
          deny:
            - {pkg: rig/, desc: "proc imports no other package of the module"}
        store:
          list-mode: lax
          files: ["${config-path}/rig/store/**", "!$test"]
          allow: [rig/rig$]
          deny:
            - {pkg: rig/, desc: "the store knows only the domain"}
        repo:
          list-mode: lax
          files: ["${config-path}/rig/repo/**", "!$test"]
          allow: [rig/rig$, rig/proc$]
          deny:
            - {pkg: rig/, desc: "git knows only the domain and proc"}
        runner:
          list-mode: lax
          files: ["${config-path}/rig/runner/**", "${config-path}/rig/workspace/venv/**", "!$test"]
          allow: [rig/proc$]
          deny:
            - {pkg: rig/, desc: "the runner and the virtualenvs know only proc"}
        workspace:
          list-mode: lax
          files: ["${config-path}/rig/workspace/**", "!$test"]
          allow: [rig/rig/repo$, rig/rig/runner$, rig/rig/workspace/venv$, rig/proc$]
          deny:
            - {pkg: rig/, desc: "a workspace knows neither tasks nor the daemon"}
        spec:
          list-mode: lax
          files: ["${config-path}/rig/spec/**", "!$test"]
          allow: [rig/rig$]
          deny:
            - {pkg: rig/, desc: "the parser knows only the domain"}
        brief:
          list-mode: lax
          files: ["${config-path}/rig/brief/**", "!$test"]
          allow: [rig/rig$, rig/rig/spec$]
          deny:
            - {pkg: rig/, desc: "a brief knows only the domain and spec"}
        project:
          list-mode: lax
          files: ["${config-path}/rig/project/**", "!$test"]
          allow: [rig/rig$, rig/proc$]
          deny:
            - {pkg: rig/, desc: "the documents know neither git nor the daemon"}
        handoff:
          list-mode: lax
          files: ["${config-path}/rig/handoff/**", "!$test"]
          allow: [rig/rig$, rig/rig/api$, rig/rig/project$, rig/rig/repo$]
          deny:
            - {pkg: rig/, desc: "a handoff knows only the domain, the API, project and repo"}
        scaffold:
          list-mode: lax
          files: ["${config-path}/rig/scaffold/**", "!$test"]
          allow: [rig/rig$, rig/rig/project$, rig/rig/spec$]
          deny:
            - {pkg: rig/, desc: "scaffold knows only the domain, project and spec"}
        setup:
          list-mode: lax
          files: ["${config-path}/rig/setup/**", "!$test"]
          allow: [rig/proc$]
          deny:
            - {pkg: rig/, desc: "setup knows only proc"}
        daemon:
          list-mode: lax
          files: ["${config-path}/rig/daemon/**", "!$test"]
          allow: [rig/rig$, rig/rig/api$, rig/rig/brief$, rig/rig/handoff$, rig/rig/project$, rig/rig/repo$, rig/rig/spec$, rig/rig/store$, rig/rig/workspace$, rig/seats$, rig/adapters, rig/tmux$, rig/proc$]
          deny:
            - {pkg: rig/, desc: "the daemon knows neither its clients nor the files that they write"}
        cmd:
          list-mode: lax
          files: ["${config-path}/cmd/**", "!$test"]
          deny:
            - {pkg: rig/rig/store, desc: a command reaches the database through the daemon}
            - {pkg: rig/seats, desc: a command reaches a seat through the daemon}
            - {pkg: rig/test, desc: the binary holds no test code}
        sandbox:
          list-mode: lax
          files: ["${config-path}/test/sandbox/**", "!$test"]
          allow: [rig/proc$]
          deny:
            - {pkg: rig/, desc: "any package's tests must be able to import the sandbox"}
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.Sleep$
          msg: wait for an event, or use sandbox.Eventually
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      # revive's defaults less error-strings: errors here are sentences for the user.
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: empty-block
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: unreachable-code
        - name: unused-parameter
        - name: var-declaration
        - name: var-naming
    staticcheck:
      # ST1005 is off for the same reason; revive covers the other four.
      checks: [all, -ST1005, -ST1000, -ST1020, -ST1021, -ST1022]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: _test\.go$

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
