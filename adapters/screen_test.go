package adapters_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"rig/adapters"
	"rig/tmux"
)

var (
	words = rapid.StringOfN(rapid.RuneFrom([]rune("abm2;[ é日🙂")), 0, 12, -1)
	// The numbers inside these colours are also the codes for dim, inverse and reset.
	colours = rapid.SampledFrom([]string{"", "\x1b[1m", "\x1b[39m", "\x1b[38;5;2m", "\x1b[48;5;7m", "\x1b[38;2;2;7;0m", "\x1b[4;58;2;0;22;2m", "\x1b[38:5:2m"})
)

func TestCellsKeepTypedTextAndBlankDimText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var row, want string
		for range rapid.IntRange(0, 6).Draw(t, "runs") {
			text, colour := words.Draw(t, "text"), colours.Draw(t, "colour")
			if rapid.Bool().Draw(t, "dim") {
				row += "\x1b[2m" + colour + text + rapid.SampledFrom([]string{"\x1b[0m", "\x1b[m", "\x1b[22m"}).Draw(t, "end")
				want += strings.Repeat(" ", len([]rune(text)))
			} else {
				row, want = row+colour+text, want+text
			}
		}
		cells := adapters.Cells(tmux.Screen{Rows: []string{row}})[0]
		if got := strings.Join(cells, ""); got != want || len(cells) != ansi.StringWidth(row) {
			t.Fatalf("%q gives %q in %d columns, not %q in %d", row, got, len(cells), want, ansi.StringWidth(row))
		}
	})
}

func TestDraftIsWhatWasTypedAfterThePrompt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.SliceOfN(words, 1, 4).Draw(t, "typed")
		rows := []string{"❯ an earlier prompt", words.Draw(t, "its answer"), "❯\u00a0" + colours.Draw(t, "colour") + typed[0] + "\x1b[2mTry this\x1b[0m"}
		rows = append(rows, typed[1:]...)
		got := adapters.Draft(tmux.Screen{Rows: append(rows, "a footer"), CursorY: len(rows) - 1}, "❯")
		if squeeze := strings.NewReplacer(" ", "").Replace; squeeze(got) != squeeze(strings.Join(typed, "")) || got != strings.TrimSpace(got) {
			t.Fatalf("%q gives %q", rows, got)
		}
	})
}

func TestAnyScreenCanBeRead(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b", "\x1b[", "\x1b[38m", "\x1b[38;2m", "\x1b[7m", "\x1b[2m", "\x1b]8;;x", "\xff", "\u0301", "❯"}))
	rapid.Check(t, func(t *rapid.T) {
		screen := tmux.Screen{CursorY: rapid.IntRange(0, 5).Draw(t, "cursor")}
		for _, row := range rapid.SliceOfN(rapid.SliceOf(pieces), 0, 4).Draw(t, "rows") {
			screen.Rows = append(screen.Rows, strings.Join(row, ""))
		}
		if rows, draft := adapters.Cells(screen), adapters.Draft(screen, "❯"); len(rows) != len(screen.Rows) || strings.Contains(draft, "\x1b") {
			t.Fatalf("%d rows, and the draft %q", len(rows), draft)
		}
	})
}

func TestACursorOnASuggestionIsNoDraft(t *testing.T) {
	for row, want := range map[string]string{"❯ \x1b[7mT\x1b[0;2mry this": "", "❯ a\x1b[7mb\x1b[0m": "ab"} {
		if got := adapters.Draft(tmux.Screen{Rows: []string{row}}, "❯"); got != want {
			t.Errorf("%q gives %q", row, got)
		}
	}
}
