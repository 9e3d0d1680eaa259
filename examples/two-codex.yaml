# One Codex writes, and a second reviews with more effort.
seats:
  owner:
    harness: codex
  checker:
    harness: codex
    effort: high
checks:
  - cargo clippy -- -D warnings
  - cargo test
setup:
  - cargo fetch
