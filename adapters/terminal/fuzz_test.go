package terminal

import (
	"strings"
	"testing"

	"rig/adapters"
	"rig/tmux"
)

// FuzzGuard holds that any screen can be read, and that nothing on it hides a draft on the input line.
func FuzzGuard(f *testing.F) {
	f.Add("\x1b[7mx\x1b[2mhint\x1b[38;2m\x1b[m\n❯ 1. Yes please\n世界 [y/n]", uint8(3), uint8(1), false)
	f.Add("\xf4\x1b", uint8(200), uint8(200), true)
	f.Fuzz(func(t *testing.T, text string, x, y uint8, shown bool) {
		screen := tmux.Screen{Rows: strings.Split(text, "\n"), CursorX: int(x), CursorY: int(y), CursorShown: shown}
		cells := adapters.Cells(screen)
		for _, row := range cells {
			if strings.Contains(strings.Join(row, ""), "\x1b") {
				t.Fatalf("an escape is among the cells %q", row)
			}
		}
		known := barePrompt(screen)
		if adapters.Draft(screen, "❯"); len(cells) != len(screen.Rows) || drafted(known) {
			t.Fatalf("%d rows of cells, and the prompt %q", len(cells), known)
		}
		_ = obstacle(screen, known)
		screen.CursorY, screen.Rows = len(screen.Rows), append(screen.Rows, "\x1b[m❯ half typed")
		if screen.CursorX = 2 + int(x)%11; obstacle(screen, known) == "" || adapters.Draft(screen, "❯") != "half typed" {
			t.Fatalf("the draft was missed, with the prompt %q", known)
		}
	})
}
