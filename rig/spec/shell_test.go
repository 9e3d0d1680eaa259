package spec_test

import (
	"strings"
	"testing"

	"rig/rig/spec"
)

func TestCommandPrefixes(t *testing.T) {
	for line, want := range map[string]string{
		"go vet ./... && go test ./...; go test -race": "go vet|go test",
		"npm run lint":                  "npm run",
		"pytest -q":                     "pytest",
		"pytest tests/":                 "pytest",
		"make -j4 test":                 "make",
		"make -j$(nproc) test":          "make|nproc",
		"CI=1 cargo test | tee log":     "cargo test|tee log",
		"./scripts/test":                "./scripts/test",
		"go test $(go list ./...)":      "go test|go list",
		"python -m pytest -q":           "python -m pytest",
		"/usr/bin/python3.12 -u t.py":   "/usr/bin/python3.12 -u t.py",
		"sh check.sh fast":              "sh check.sh",
		"bash -e check.sh":              "bash -e check.sh",
		"sh -c 'go test'":               "sh -c go test",
		"node --test a.js":              "node --test",
		"env A=1 go test ./...":         "env A=1 go test",
		"timeout 60 go test ./...":      "timeout 60 go test",
		"timeout -k 5 60 go test ./...": "timeout -k 5 60 go test ./...",
		"xargs -0 gofmt -l":             "xargs -0 gofmt -l",
		"npx tsc --noEmit":              "npx tsc",
		"uv run python -m pytest -q":    "uv run python -m pytest",
		"uv run --frozen ruff check .":  "uv run --frozen ruff check .",
		"bundle exec rspec spec":        "bundle exec rspec",
		"git -C x diff --exit-code":     "git -C x diff",
		"cargo +nightly test --all":     "cargo +nightly test",
		"npm --silent test":             "npm --silent test",
		"go run ./cmd/lint -v":          "go run ./cmd/lint",
		"docker compose run web pytest": "docker compose run web pytest",
	} {
		var got []string
		for _, prefix := range spec.CommandPrefixes([]string{line, line}) {
			got = append(got, strings.Join(prefix, " "))
		}
		equal(t, line, strings.Join(got, "|"), want)
	}
}

func TestNoOpenEndedPrefix(t *testing.T) {
	for _, line := range []string{
		"sh", "sh -e", "sh -c", `sh -c "$X"`, "sh $SCRIPT", "python < t.py", "python -W error", "python -m", "node -e 'f(a.b)'",
		"env", "env A=1", "env -i", "env -u A", "timeout 5", "timeout 5 sh", "xargs -n 1", "xargs -0 sh", "uv run", "uv run python",
		"npx $TOOL", "git", "git $X", "git -C x", "docker run", "$CC x", "go t*", "eval x", "sudo make", "rm -rf out", "A=1", "a &&", "''",
	} {
		equal(t, line, spec.CommandPrefixes([]string{line}), nil)
	}
}

func TestAllowed(t *testing.T) {
	prefixes := [][]string{{}, {"go", "test"}, {"sh", "-c", "make"}}
	for want, lines := range map[bool][]string{
		true: {
			"go test", "go test ./...\n", `g\o "te"'st' -run 'A|B*'`, `go test -run ^A$ "^B$" HEAD~1`, "sh -c make",
			"/bin/bash -lc 'go test ./...'", `zsh -c "go test 'a b'"`, "bash -lc 'sh -c make'",
		},
		false: {
			"", "go", "go testx", "go vet", "'go test'", "go test; x", "go test &", "go test | x", "go test\nx", "go test \r#; x",
			"go test # x", "go test >x", "! go test", "(go test)", "A=1 go test", "go test $A", "go test \"`x`\"", "go test <(x)",
			"go test *", "go test {a,b}", "go test ~", "go test =x", "go test $'a'", `go test "$=x"`, "go test @(a)",
			"bash -lc 'go test; x'", "bash -lc 'go test' x", "./bash -c 'go test'", `bash -c "bash -c 'go test'"`, "bash -x 'go test'",
		},
	} {
		for _, line := range lines {
			equal(t, line, spec.Allowed(line, prefixes), want)
		}
	}
}

func TestWords(t *testing.T) {
	words, err := spec.Words(`git -C "my dir" a\ b "c\d\""`)
	equal(t, "error", err, nil)
	equal(t, "words", words, []string{"git", "-C", "my dir", "a b", `c\d"`})
	for _, entry := range []string{"", "''", "a | b", "Bash(go test:*)"} {
		if _, err := spec.Words(entry); err == nil {
			t.Errorf("%q was accepted", entry)
		}
	}
}
