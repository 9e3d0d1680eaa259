package repo

import (
	"maps"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestResolveURL(t *testing.T) {
	for _, c := range [][3]string{
		{"https://host/team/app.git", "../lib.git", "https://host/team/lib.git"},
		{"git@host:team/app", "../../other/lib", "git@host:other/lib"},
		{"/code/app/", "./lib", "/code/app/lib"},
		{"/code/app", "https://host/lib", "https://host/lib"},
	} {
		if got := resolveURL(c[0], c[1]); got != c[2] {
			t.Errorf("%s from %s is %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestPackedRefsAreReadAsTheyWereWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		refs := rapid.MapOf(rapid.StringMatching(`refs/(tags|remotes)/[a-zé#^]{1,5}`), rapid.StringMatching(`[0-9a-f]{40}`)).Draw(t, "refs")
		if got := parseRefs("# pack-refs with: peeled\n" + packRefs(refs, "rig/T1") + "^peeled\n"); !maps.Equal(got, refs) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestAnyValueComesOutOfGitsConfigurationAsItWentIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[^\x00]*`).Draw(t, "value")
		out := "global\x00file:/g\x00a.b\n" + value + "\x00local\x00file:.git/config\x00a.flag\x00command\x00command line:\x00a.b\nrig's\x00"
		settings, own := parseConfig(out)
		if !maps.Equal(settings, map[string]string{"a.b": value, "a.flag": "true"}) || len(own) != 1 || own[0] != (setting{"a.flag", "true"}) {
			t.Fatalf("got %q and %q", settings, own)
		}
	})
}

func TestGitReadsASettingAsItWasWritten(t *testing.T) {
	f := newFixture(t, "")
	written := setting{`url.a "b\.c.insteadof`, " x \"y\" \\n #z\n\t; "}
	f.OK(os.WriteFile(f.Home+"/config", []byte(written.String()), 0o600))
	f.Equal(f.User("git config --file ~/config --list; echo ."), written.key+"="+written.value+"\n.")
}
