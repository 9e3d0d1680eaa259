package rig

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzText(f *testing.F) {
	for _, text := range []string{"# Title\nBody", "#", " \uFEFF\uFEFFa\r\r\nb\r", "\x1b]0;x\a\u202E\u009b", "\xff", strings.Repeat("é ", 80)} {
		f.Add(text, uint8(9))
	}
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		if shown := Harmless(text); !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("not harmless: %q", shown)
		}
		clean, err := CleanText("task", text)
		if err != nil {
			return
		}
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			if again, err := CleanText("task", "\uFEFF"+strings.ReplaceAll(clean+"\n", "\n", ending)); again != clean && (ending != "\r" || !strings.Contains(clean, "\r")) {
				t.Fatalf("%q saved with %q is %q, %v", clean, ending, again, err)
			}
		}
		if title := Title(clean); title == "" || utf8.RuneCountInString(title) > maxTitle || strings.ContainsAny(title, "\r\n") {
			t.Fatalf("the title of %q is %q", clean, title)
		}
		const note = 40
		for _, cut := range []string{Cut(clean, int(limit)), Ends(clean, int(limit)), Tail(clean, int(limit))} {
			if !utf8.ValidString(cut) || len(cut) > int(limit)+note || len(clean) <= int(limit) && cut != clean {
				t.Fatalf("%q cut to %d is %q", clean, limit, cut)
			}
		}
	})
}

func FuzzTaskID(f *testing.F) {
	for _, text := range []string{"T1", "t007", "12", "T0", "T-1", "T+1", "T9223372036854775808", "TT1", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, err := ParseTaskID(text)
		if err != nil {
			return
		}
		if again, _ := ParseTaskID(id.String()); id < 1 || again != id || "T"+strings.TrimLeft(text, "Tt0") != id.String() {
			t.Fatalf("%q is %s", text, id)
		}
	})
}
