# Codex writes and Claude Code reviews, so no vendor judges its own work.
seats:
  owner:
    harness: codex
  checker:
    harness: claude
checks:
  - go vet ./...
  - go test ./...
setup:
  - go mod download
land: ask
rounds: 3
