package adapters

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rig/tmux"
)

// Cells is a screen as one string per column, with dim text blanked: programs
// show placeholders and suggestions that way, and nobody has typed those.
func Cells(screen tmux.Screen) [][]string {
	rows := make([][]string, len(screen.Rows))
	var style pen
	for y, row := range screen.Rows {
		onCursor := false // the cell before is a cursor that the program drew itself
		// The decoder takes an escape for part of a broken character before it.
		for row = strings.ToValidUTF8(row, "\uFFFD"); row != ""; {
			text, width, n, _ := ansi.DecodeSequence(row, ansi.NormalState, nil)
			row = row[n:]
			if width == 0 {
				style.take(text)
				continue
			}
			if style.dim && onCursor {
				rows[y][len(rows[y])-1] = " "
			}
			if style.dim || text == "\u00a0" {
				text = " "
			}
			rows[y] = append(append(rows[y], text), make([]string, width-1)...)
			onCursor = style.inverse
		}
	}
	return rows
}

type pen struct{ dim, inverse bool }

func (p *pen) take(sequence string) {
	body, isCSI := strings.CutPrefix(sequence, "\x1b[")
	body, isSGR := strings.CutSuffix(body, "m")
	if !isCSI || !isSGR {
		return
	}
	codes := strings.Split(body, ";")
	for i := 0; i < len(codes); i++ {
		switch codes[i] {
		case "", "0":
			*p = pen{}
		case "2", "22":
			p.dim = codes[i] == "2"
		case "7", "27":
			p.inverse = codes[i] == "7"
		case "38", "48", "58": // a colour, whose own numbers are not codes
			if i += 2; i <= len(codes) && codes[i-1] == "2" {
				i += 2
			}
		}
	}
}

// Draft returns what is typed in the input box that starts with prompt and holds the cursor.
func Draft(screen tmux.Screen, prompt string) string {
	rows := Cells(screen)
	draft := ""
	for y := min(screen.CursorY, len(rows)-1); y >= 0; y-- {
		row := strings.TrimSpace(strings.Join(rows[y], ""))
		if rest, ok := strings.CutPrefix(row, prompt); ok {
			return strings.TrimSpace(rest + " " + draft)
		}
		draft = row + " " + draft
	}
	return ""
}

// Typing implements Conversation.Typing for a harness whose input box starts with prompt.
func Typing(ctx context.Context, pane tmux.Pane, prompt string) bool {
	screen, err := pane.Screen(ctx)
	return err == nil && (screen.CopyMode || Draft(screen, prompt) != "")
}
