package repo

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"rig/test/gitrepo"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// A fixed seed, which -rapid.seed overrides.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestDiffAndStatIgnoreTheUsersSettings(t *testing.T) {
	f := newFixture(t, "echo 'a diff=loud' >.gitattributes")
	next := f.Candidate(f.Base, `echo two >a; printf '1\n2\n' >'é "q"'; echo x >né; printf '\0' >bin`)
	f.User(`git config diff.noprefix true; git config color.ui always; git config diff.external false; git config diff.loud.textconv 'tr a-z A-Z <'`)
	var patch strings.Builder
	f.OK(f.repo.Diff(f.Context(), f.Base, next, &patch))
	f.Mentions(patch.String(), "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+two\n", "+++ b/né\n")
	changes, err := f.repo.Stat(f.Context(), f.Base, next)
	f.OK(err)
	f.Equal(fmt.Sprint(changes), `[{a 1 1 false} {bin 0 0 true} {né 1 0 false} {é "q" 2 0 false}]`)
	gitrepo.Fails[error](f.Fixture, f.repo.Diff(f.Context(), "--output=x", next, &patch), "does not name a commit")
}

func TestSameChange(t *testing.T) {
	f := newFixture(t, `seq 5 >n; printf '\0a' >bin`)
	const edit = `echo '  six' >>n; printf '\0b' >bin`
	old := f.Candidate(f.Base, edit)
	moved := f.Candidate(f.Base, "seq 0 4 >n; echo five >>n")
	for script, want := range map[string]bool{
		edit:                                        true,
		`echo '    six' >>n; printf '\0b' >bin`:     false,
		`printf '  six' >>n; printf '\0b' >bin`:     false,
		`printf '  six\r\n' >>n; printf '\0b' >bin`: false,
		`echo '  six' >>a; printf '\0b' >bin`:       false,
		edit + `; printf '\0c' >bin`:                false,
		edit + "; chmod +x n":                       false,
		edit + "; touch empty":                      false,
	} {
		same, err := f.repo.SameChange(f.Context(), f.Base, old, moved, f.Candidate(moved, script))
		f.OK(err)
		if same != want {
			t.Errorf("%s: same is %v", script, same)
		}
	}
}

// fileEdit is what a patch does to a file, free of where it does it.
type fileEdit struct {
	name, mode, blob string // blob is set for a binary file, and lines for a text one
	lines            [2]string
}

// render writes edits as git would, with the ids, positions and hunk breaks that a rebase may alter drawn at random.
func render(t *rapid.T, edits []fileEdit) string {
	var patch strings.Builder
	number := func() int { return rapid.IntRange(1, 999).Draw(t, "number") }
	for _, e := range edits {
		fmt.Fprintf(&patch, "diff --git a/%[1]s b/%[1]s\n", e.name)
		if e.blob != "" {
			fmt.Fprintf(&patch, "index 0..%s %s\nBinary files a/%[3]s and b/%[3]s differ\n", e.blob, e.mode, e.name)
			continue
		}
		fmt.Fprintf(&patch, "index %x..%x %s\n--- a/%[4]s\n+++ b/%[4]s\n", number(), number(), e.mode, e.name)
		for i, line := range e.lines {
			if i == 0 || number()%2 == 0 {
				fmt.Fprintf(&patch, "@@ -%d +%d @@ func f%d()\n", number(), number(), number())
			}
			patch.WriteString(line + "\n")
		}
	}
	return patch.String()
}

func TestEssenceKeepsTheChangeAndNothingElse(t *testing.T) {
	t.Parallel()
	// Content that looks like the structure of a patch is the hard case.
	text := rapid.SampledFrom([]string{"", "x", " x", "x ", "x\r", "@@ -1 +1 @@", "@@ -2 +2 @@", "index 1..2", "index 1..3", "Binary files a and b differ", "++ b/a", "diff --git a/a b/a"})
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"+", "-"}).Draw(t, "sign") + text.Draw(t, "text")
	})
	vary := func(t *rapid.T, e fileEdit, field int) fileEdit {
		switch {
		case field == 0:
			e.name = rapid.SampledFrom([]string{"a", "b", "index 1"}).Draw(t, "name")
		case field == 1:
			e.mode = rapid.SampledFrom([]string{"100644", "100755"}).Draw(t, "mode")
		case e.blob != "":
			e.blob = rapid.SampledFrom([]string{"1a", "2b"}).Draw(t, "blob")
		default:
			e.lines[field-2] = line.Draw(t, "line")
		}
		return e
	}
	edit := rapid.Custom(func(t *rapid.T) fileEdit {
		e := fileEdit{blob: rapid.SampledFrom([]string{"", "", "1a"}).Draw(t, "kind")}
		for field := range 4 {
			e = vary(t, e, field)
		}
		return e
	})
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SliceOfN(edit, 1, 4).Draw(t, "edits")
		after, i := slices.Clone(before), rapid.IntRange(0, len(before)-1).Draw(t, "index")
		after[i] = vary(t, after[i], rapid.IntRange(0, 3).Draw(t, "field"))
		if got, want := essence(strings.NewReader(render(t, before))) == essence(strings.NewReader(render(t, after))), before[i] == after[i]; got != want {
			t.Fatalf("same is %v for %q and %q", got, before[i], after[i])
		}
	})
}
