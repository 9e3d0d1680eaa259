package repo

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// FuzzRecords holds that any name comes out of git's -z formats as it went in.
func FuzzRecords(f *testing.F) {
	for _, name := range []string{"a", " a\tb\n", "? x", "# branch.oid 1", ":100644 R", "\xff"} {
		f.Add(name, "other")
	}
	f.Fuzz(func(t *testing.T, name, old string) {
		if name == "" || old == "" || strings.Contains(name+old, "\x00") || strings.HasSuffix(name, "/") {
			t.Skip("no file has such a name")
		}
		records := func(format string) string {
			return strings.NewReplacer("NAME", name, "OLD", old, "|", "\x00").Replace(format)
		}
		file := entry{"100644", "b", name}
		head, changed := parseStatus(splitRecords(records("# branch.oid a|1 .M N... 1 1 1 a a NAME|u UU N... 1 1 1 1 a a a OLD|")))
		got := []any{
			parseListing(splitRecords(records("? NAME|? OLD/|h 100644 b 0\tNAME|"))),
			parseRaw(records(":100644 100644 a b R090|OLD|NAME|:000000 100644 0 b A|NAME|")),
			parseStat(records("1\t2\tNAME|-\t-\tOLD|")), head, changed,
		}
		want := []any{
			listing{tracked: []entry{file}, assumed: []entry{file}, untracked: []string{name}, nested: []string{old}},
			[]rawChange{{file, 'R'}, {file, 'A'}},
			[]FileChange{{Path: name, Added: 1, Removed: 2}, {Path: old, Binary: true}}, "a", []string{name, old},
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v\nwant %#v", got, want)
		}
	})
}

// added is the patch that adds text from a line on.
func added(text string, from int) string {
	return fmt.Sprintf("diff --git f f\nindex %d..2 100644\n--- f\n+++ f\n@@ -0,0 +%[1]d @@\n+%s\n", from, strings.ReplaceAll(text, "\n", "\n+"))
}

// FuzzPatchContent holds that no content passes for a part of the patch around it.
func FuzzPatchContent(f *testing.F) {
	f.Add("<<<<<<< ours\n=======\n>>>>>>>", "index 1..2")
	f.Add("++ g\n@@ -1 +9 @@\n<<<<<<<\tx", "++ g\n@@ -1 +8 @@\n<<<<<<<\tx")
	long := strings.Repeat("x", 64<<10-1)
	f.Add(long+"@@ 1\n"+long+"+<<<<<<<", long+"@@ 2\n"+long+"+<<<<<<<")
	f.Fuzz(func(t *testing.T, text, other string) {
		var want []string
		for i, line := range strings.Split(text, "\n") {
			if line += "\n"; len(line) > 7 && (line[:7] == "<<<<<<<" || line[:7] == ">>>>>>>") && strings.ContainsAny(line[7:8], " \t\n\f\r") && len(want) < 1000 {
				want = append(want, fmt.Sprint("f:", i+3))
			}
		}
		if got := markers(strings.NewReader(added(text, 3))); !slices.Equal(got, want) {
			t.Fatalf("markers at %q, want %q", got, want)
		}
		sum := essence(strings.NewReader(added(text, 3)))
		if sum != essence(strings.NewReader(added(text, 70))) || (sum == essence(strings.NewReader(added(other, 3)))) != (text == other) {
			t.Fatal("the essence of a patch is not its content")
		}
	})
}

// FuzzRecord holds that only a note with all the evidence verifies.
func FuzzRecord(f *testing.F) {
	const sound = `{"format":1,"commit":{"hash":"c"},"authors":["a"],"checks":[{"passed":true}],"approvals":[{"seat":"b"}]}`
	for _, note := range []string{sound, sound + sound, strings.Replace(sound, `"b"`, `"a"`, 1), strings.Replace(sound, "true", "null", 1), "null"} {
		f.Add(note)
	}
	f.Fuzz(func(t *testing.T, note string) {
		r := parseRecord(note)
		standing, reason := r.judge("c")
		if reason == "" || note == sound && standing != StandingVerified {
			t.Fatalf("%s: %q", standing, reason)
		}
		if standing == StandingVerified && (!json.Valid([]byte(note)) || r.Commit.Hash != "c" || r.Forced || len(r.Approvals) == 0 ||
			slices.ContainsFunc(r.Checks, func(c RecordedCheck) bool { return !c.Passed }) ||
			slices.ContainsFunc(r.Approvals, func(a RecordedApproval) bool { return slices.Contains(r.Authors, a.Seat) })) {
			t.Fatalf("verified: %+v", r)
		}
	})
}

// FuzzThroughGit holds the reading of notes, and the tidying of a message, against git itself.
func FuzzThroughGit(f *testing.F) {
	f.Add("\n\nSubject \r\n\n\n\tbody\v\n \n")
	f.Add("12 abc\n\x00\n")
	f.Fuzz(func(t *testing.T, text string) {
		x := newRepository(t, "")
		x.OK(os.WriteFile(filepath.Join(x.Home, "text"), []byte(text), 0o600))
		if !strings.Contains(text, "\x00") {
			x.Equal(tidy(text)+".", x.User("git stripspace <~/text; printf ."))
		}
		x.User(`git notes --ref=rig add --allow-empty -C "$(git hash-object -w ~/text)" HEAD`)
		notes, err := x.repo.notes(t.Context())
		x.OK(err)
		x.Equal(len(notes), 1)
		x.Equal(notes[x.Base], text)
	})
}
