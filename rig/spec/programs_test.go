package spec

import (
	"strings"
	"testing"
)

func TestOnlyTheProgramsThatALineIsSureToNeedAreListed(t *testing.T) {
	for line, want := range map[string]string{
		"go vet ./... && go test ./... | tail": "go go tail",
		"cd web; CI=1 'npm' test":              "npm",
		"! grep -r TODO .":                     "grep",
		"./gradlew test; $TOOL x; make":        "make",
		"lint || true; make":                   "",
		"command -v lint && lint":              "",
		"if true; then lint; fi":               "",
		"uv sync; . .venv/bin/activate; ruff":  "uv",
		"PATH=tools:$PATH lint":                "",
		"f() { make; }; f":                     "",
		"echo 'unclosed":                       "",
	} {
		var programs []string
		for _, words := range Commands(line) {
			programs = append(programs, words[0])
		}
		if got := strings.Join(programs, " "); got != want {
			t.Errorf("%s needs %q, want %q", line, got, want)
		}
	}
}
