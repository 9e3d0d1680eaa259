package rig

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300") // the command line overrides them
	os.Exit(m.Run())
}

func TestTextIsCleanedOnceAndPrintsHarmlessly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a \n\t\x1b\u009b\u202e界")))).Draw(t, "text")
		if strings.ContainsFunc(Harmless(text), func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e' }) {
			t.Fatalf("a control is left in %q", Harmless(text))
		}
		if title := Title(text); len([]rune(title)) > maxTitle || strings.Contains(title, "\n") {
			t.Fatalf("the title %q is not one short line", title)
		}
		text = strings.NewReplacer("\r", "", "\uFEFF", "").Replace(text)
		clean, err := CleanText("task", text)
		saved, savedErr := CleanText("task", "\uFEFF\r\n"+strings.ReplaceAll(text, "\n", "\r\n")+"\r\n")
		if clean != saved || (err == nil) != (savedErr == nil) {
			t.Fatalf("saved on Windows, %q (%v) reads %q (%v)", clean, err, saved, savedErr)
		}
	})
}

func TestTaskIDsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := TaskID(rapid.Int64Min(1).Draw(t, "id"))
		for _, text := range []string{id.String(), strings.ToLower(id.String()), id.String()[1:]} {
			if got, err := ParseTaskID(text); got != id || err != nil {
				t.Fatalf("%q reads as %v, %v", text, got, err)
			}
		}
		junk := rapid.StringMatching(`T?(0|-1|\+1| 1|1x|)`).Draw(t, "junk")
		if got, err := ParseTaskID(junk); err == nil {
			t.Fatalf("%q reads as %v", junk, got)
		}
	})
}
