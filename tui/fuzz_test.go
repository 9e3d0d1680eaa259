package tui

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"rig/rig/api"
)

// FuzzPatch holds that any text can be drawn as a patch, and that any name and content come back out of one.
func FuzzPatch(f *testing.F) {
	f.Add("a b", "diff --git a/x b/y\nrename to \"\\\nGIT binary patch\nx\n@@ -1 +1 @@\n\n\\ No newline")
	f.Add("é\t\"", "++ b/x\n-- a/x\n@@ -5 +5 @@")
	f.Fuzz(func(t *testing.T, name, text string) {
		wild := parsePatch(text)
		for i, line := range wild.lines {
			if file := wild.files[line.file]; file.line > i || wild.lines[file.line].kind != lineFile {
				t.Fatalf("line %d is in the file %+v", i, file)
			}
		}
		names := fmt.Sprintf("a/%s b/%[1]s", name)
		if quoted := strconv.Quote(name); quoted != `"`+name+`"` {
			names = fmt.Sprintf("%q %q", "a/"+name, "b/"+name)
		}
		rows := strings.Split(text, "\n")
		p := parsePatch("diff --git " + names + "\n@@ -0,0 +7 @@\n+" + strings.Join(rows, "\n+") + "\n")
		if len(p.files) != 1 || p.files[0] != (patchFile{path: name, added: len(rows)}) {
			t.Fatalf("got the files %+v", p.files)
		}
		for i, row := range rows {
			if got := p.lines[2+i]; got != (patchLine{kind: lineAdded, after: 7 + i, text: row}) {
				t.Fatalf("line %d is %+v", i, got)
			}
		}
	})
}

// FuzzScreen holds that only text and colours get from a pane to the dashboard, and stay within their box.
func FuzzScreen(f *testing.F) {
	f.Add("\x1b[31mred\n世界👩‍👩‍👧e\u0301\t\x1b]0;title\a\x1b[2J\x1b[38;2;1;2;3mx", uint8(5))
	f.Add("\xf4\x1b[2J\xe4\x1b]0;x\a", uint8(40))
	colours := regexp.MustCompile("\x1b\\[[0-9;:]*m")
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		for _, row := range newScreen(api.Screen{Rows: strings.Split(text, "\n")}).tail(int(width), 5) {
			if ansi.StringWidth(row) > int(width) || strings.ContainsFunc(colours.ReplaceAllString(row, ""), unicode.IsControl) {
				t.Fatalf("a row for %d columns is %q", width, row)
			}
		}
	})
}
