# The whole team: a lead that splits the work, a planner, two owners, and a checker from each vendor.
seats:
  lead:     {harness: claude}
  planner:  {harness: claude, model: opus, effort: high}
  owner:    {harness: codex, count: 2}
  checker:  {harness: claude}
  security: {harness: codex, role: checker, effort: high}   # level 3 hears both kinds of checker
checks: [go vet ./..., go test ./...]
bench: go test -run '^$' -bench . ./...
setup: [go mod download]
land: ask
