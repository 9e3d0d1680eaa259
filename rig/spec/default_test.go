package spec_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"rig/rig"
	"rig/rig/spec"
)

func TestDefaultTeam(t *testing.T) {
	got, _ := spec.Default("shop", []rig.Harness{rig.HarnessClaude, rig.HarnessCodex}, fstest.MapFS{})
	equal(t, "both", got, pairSpec())

	for _, h := range []rig.Harness{rig.HarnessClaude, rig.HarnessCodex} {
		want := pairSpec()
		want.Seats[0].Harness, want.Seats[1].Harness = h, h
		got, _ = spec.Default("shop", []rig.Harness{h}, fstest.MapFS{})
		equal(t, string(h), got, want)
	}

	if _, err := spec.Default("shop", []rig.Harness{rig.HarnessScript}, fstest.MapFS{}); !strings.Contains(fmt.Sprint(err), "rig demo") {
		t.Errorf("none: %v", err)
	}
}

func TestDefaultChecks(t *testing.T) {
	const script = `{"scripts": {"test": "jest"}}`
	for _, c := range []struct{ files, content, check, setup string }{
		{"go.mod Makefile", "test:", "go test ./...", ""},
		{"Cargo.toml", "", "cargo test", ""},
		{"package.json", script, "npm test", "npm install --no-package-lock"},
		{"package.json package-lock.json", "\ufeff" + script, "npm test", "npm ci"},
		{"package.json pnpm-lock.yaml", script, "pnpm test", "pnpm install --frozen-lockfile"},
		{"package.json yarn.lock .yarnrc.yml", script, "yarn test", "yarn install --immutable"},
		{"package.json bun.lock", script, "bun run test", "bun install --frozen-lockfile"},
		{"package.json", `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`, "", ""},
		{"package.json", "{", "", ""},
		{"pytest.ini", "", "python3 -m pytest", ""},
		{"pyproject.toml uv.lock", "[tool.pytest]", "uv run pytest", "uv sync --frozen"},
		{"pyproject.toml poetry.lock", "[tool.pytest]", "poetry run pytest", "poetry install"},
		{"pyproject.toml", "[project]", "", ""},
		{"Makefile", "all:\r\nlint test: all\r\n", "make test", ""},
		{"Makefile", ".PHONY: test\ntest := 1\n# test: x\n\techo test: x\nunit-test:\n", "", ""},
		{"pom.xml", "", "mvn test", ""},
		{"build.gradle gradlew", "", "./gradlew test", ""},
		{"App.csproj", "", "dotnet test", ""},
	} {
		checkout := fstest.MapFS{}
		for name := range strings.FieldsSeq(c.files) {
			checkout[name] = &fstest.MapFile{Data: []byte(c.content)}
		}
		s, _ := spec.Default("shop", []rig.Harness{rig.HarnessCodex}, checkout)
		equal(t, c.files, []string{strings.Join(s.Checks, "|"), strings.Join(s.Setup, "|")}, []string{c.check, c.setup})
		equal(t, c.files+" lets a seat run its check", spec.Allowed(c.check, spec.CommandPrefixes(s.Checks)), c.check != "")
	}
}
