# Run by scripts/release, which makes build/ and sets RIG_VERSION.
version: 2
project_name: rig

snapshot:
  version_template: "{{ .Env.RIG_VERSION }}"

builds:
  - main: ./cmd/rig
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=auto] # the version, even where GOFLAGS turns it off
    ldflags: [-s -w]

archives:
  - wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - {src: build/completions/*, dst: completions, strip_parent: true}
      - {src: build/man/*, dst: man/man1, strip_parent: true}

nfpms:
  - formats: [deb]
    maintainer: The rig authors
    description: |-
      Claude Code and Codex as one team
      One agent writes a change, rig runs your checks on that commit,
      another agent reviews it, and you land it.
    license: MIT
    section: devel
    dependencies: [tmux, git]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/rig/copyright}
      - {src: README.md, dst: /usr/share/doc/rig/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/rig/CHANGELOG.md}
      - {src: docs/*, dst: /usr/share/doc/rig/docs/}
      - {src: build/completions/rig.bash, dst: /usr/share/bash-completion/completions/rig}
      - {src: build/completions/_rig, dst: /usr/share/zsh/vendor-completions/_rig}
      - {src: build/completions/rig.fish, dst: /usr/share/fish/vendor_completions.d/rig.fish}
      - {src: build/man/*, dst: /usr/share/man/man1/}

checksum:
  name_template: checksums.txt

changelog:
  disable: true
