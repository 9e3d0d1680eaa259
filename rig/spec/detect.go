package spec

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// commands are how a project is tested, and what has to run in a fresh worktree first.
type commands struct{ test, setup string }

// survey is the root of a checkout. A file that cannot be read counts as absent.
type survey struct{ fs.FS }

func (s survey) has(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := fs.Glob(s.FS, pattern)
		return len(matches) > 0
	})
}

func (s survey) read(names ...string) []byte {
	var contents [][]byte
	for _, name := range names {
		data, _ := fs.ReadFile(s.FS, name)
		contents = append(contents, bytes.TrimPrefix(data, []byte("\ufeff")))
	}
	return bytes.Join(contents, []byte("\n"))
}

// hasTestTarget reads make's and just's "test:" rules, but not "test := value".
func (s survey) hasTestTarget(names ...string) bool {
	for line := range strings.Lines(string(s.read(names...))) {
		targets, rest, found := strings.Cut(line, ":")
		if found && among("test", targets) && !strings.ContainsAny(line[:1], " \t") &&
			!strings.ContainsAny(targets, "#=") && !strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") {
			return true
		}
	}
	return false
}

// detect takes the first match: a wrong second guess would fail every task.
func detect(s survey) commands {
	switch {
	case s.has("go.mod"):
		return commands{test: "go test ./..."}
	case s.has("Cargo.toml"):
		return commands{test: "cargo test"}
	case s.hasTestScript():
		return s.node()
	case s.usesPytest():
		return s.python()
	case s.hasTestTarget("GNUmakefile", "Makefile", "makefile"):
		return commands{test: "make test"}
	case s.hasTestTarget("justfile", "Justfile", ".justfile"):
		return commands{test: "just test"}
	}
	for _, known := range []struct {
		files string
		commands
	}{
		{"mvnw", commands{test: "./mvnw test"}},
		{"pom.xml", commands{test: "mvn test"}},
		{"gradlew", commands{test: "./gradlew test"}},
		{"build.gradle build.gradle.kts", commands{test: "gradle test"}},
		{"build.sbt", commands{test: "sbt test"}},
		{"deno.json deno.jsonc", commands{test: "deno test"}},
		{".rspec", commands{"bundle exec rspec", "bundle install"}},
		{"bin/rails", commands{"bin/rails test", "bundle install"}},
		{"phpunit.xml phpunit.xml.dist", commands{"vendor/bin/phpunit", "composer install"}},
		{"mix.exs", commands{"mix test", "mix deps.get"}},
		{"*.sln *.slnx *.csproj *.fsproj", commands{test: "dotnet test"}},
		{"Package.swift", commands{test: "swift test"}},
		{"build.zig", commands{test: "zig build test"}},
	} {
		if s.has(strings.Fields(known.files)...) {
			return known.commands
		}
	}
	return commands{}
}

// hasTestScript leaves out the placeholder that `npm init` writes, which always fails.
func (s survey) hasTestScript() bool {
	var manifest struct {
		Scripts struct {
			Test string `json:"test"`
		} `json:"scripts"`
	}
	if json.Unmarshal(s.read("package.json"), &manifest) != nil {
		return false
	}
	script := strings.TrimSpace(manifest.Scripts.Test)
	return script != "" && !strings.Contains(script, "no test specified")
}

// node picks installs that write no lockfile, which would end up in the candidate.
func (s survey) node() commands {
	switch {
	case s.has("pnpm-lock.yaml"):
		return commands{"pnpm test", "pnpm install --frozen-lockfile"}
	case s.has("yarn.lock") && s.has(".yarnrc.yml"):
		return commands{"yarn test", "yarn install --immutable"}
	case s.has("yarn.lock"):
		return commands{"yarn test", "yarn install --frozen-lockfile"}
	case s.has("bun.lock", "bun.lockb"):
		return commands{"bun run test", "bun install --frozen-lockfile"}
	case s.has("package-lock.json", "npm-shrinkwrap.json"):
		return commands{"npm test", "npm ci"}
	default:
		return commands{"npm test", "npm install --no-package-lock"}
	}
}

func (s survey) usesPytest() bool {
	settings := s.read("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "requirements.txt", "requirements-dev.txt")
	return bytes.Contains(settings, []byte("pytest")) || s.has("pytest.ini", "conftest.py", "tests/conftest.py")
}

// versionFiles lists the modules that setuptools-scm or hatch-vcs writes when a project is installed. They are not in git, yet the project imports them.
func (s survey) versionFiles() (files []string) {
	setting := regexp.MustCompile(`(?m)(?:version[-_]file|write_to)\s*=\s*["']([\w./-]+\.py)["']`)
	for _, found := range setting.FindAllSubmatch(s.read("pyproject.toml"), -1) {
		if name := string(found[1]); fs.ValidPath(name) && s.has(name) {
			files = append(files, name)
		}
	}
	return files
}

func (s survey) python() commands {
	switch {
	case s.has("uv.lock"):
		return commands{"uv run pytest", "uv sync --frozen"}
	case s.has("poetry.lock"):
		return commands{"poetry run pytest", "poetry install"}
	case s.has("pdm.lock"):
		return commands{"pdm run pytest", "pdm sync"}
	default:
		// -m puts the worktree on the import path, ahead of an installed copy.
		return commands{test: "python3 -m pytest"}
	}
}
