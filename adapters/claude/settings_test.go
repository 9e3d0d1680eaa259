package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rig/proc"
)

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestManagedSettingsThatStopASeatAreNamed(t *testing.T) {
	const main, extra = "managed-settings.json", "managed-settings.d/10-rig.json"
	const rulesOnly = `{"allowManagedPermissionRulesOnly": true, "permissions": {"allow": ["Read"]}}`
	for _, c := range []struct {
		files map[string]string
		named string
	}{
		{nil, ""},
		{map[string]string{main: `{"allowManagedHooksOnly": true}`}, "allowManagedHooksOnly"},
		{map[string]string{main: `{"allowManagedHooksOnly": true}`, extra: `{"allowManagedHooksOnly": false}`}, ""},
		{map[string]string{extra: "\uFEFF{\"disableAllHooks\": true}\r\n"}, "disableAllHooks"},
		{map[string]string{main: rulesOnly}, "allowManagedPermissionRulesOnly"},
		{map[string]string{main: rulesOnly, extra: `{"permissions": {"allow": ["mcp__rig"]}}`}, ""},
	} {
		dir := t.TempDir()
		write(t, dir, c.files)
		if problem, _ := managedObstacle(dir); (problem == "") != (c.named == "") || !strings.Contains(problem, c.named) {
			t.Errorf("%v gives %q", c.files, problem)
		}
	}
}

func TestACloudsCredentialsAreKeysOnlyWhileItIsTheProvider(t *testing.T) {
	const aws, google = "AWS_SECRET_ACCESS_KEY", "GOOGLE_APPLICATION_CREDENTIALS"
	home := t.TempDir()
	env := proc.Env{"HOME=" + home, aws + "=dummy", google + "=dummy"}
	expect := func(env proc.Env, want ...string) {
		t.Helper()
		if got := slices.DeleteFunc(cloudKeys(env, ""), func(name string) bool { return name != aws && name != google }); !slices.Equal(got, want) {
			t.Errorf("%v has the keys %v, not %v", env, got, want)
		}
	}
	expect(env)
	expect(env.With("CLAUDE_CODE_USE_BEDROCK", "0"))
	expect(env.With("CLAUDE_CODE_USE_BEDROCK", "1"), aws)
	write(t, home, map[string]string{".claude/settings.json": `{"env": {"CLAUDE_CODE_USE_VERTEX": true}}`})
	expect(env, google)
}

func FuzzImportsStayInTheRepository(f *testing.F) {
	for _, text := range []string{"@a.md", "@../../x @/etc/x @~/x", "@my\\ file.md#part\r\n", "```\n@code.md\n```", "a@b.example @"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range imports("docs/CLAUDE.md", text) {
			if !fs.ValidPath(file) {
				t.Errorf("%q imports %q", text, file)
			}
		}
	})
}
