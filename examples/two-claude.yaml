# One Claude Code writes, and a second reviews with a stronger model.
seats:
  owner:
    harness: claude
    model: sonnet
  checker:
    harness: claude
    model: opus
    effort: high
checks:
  - npm run lint
  - npm test
setup:
  - npm ci
copy:
  - .env
