package terminal

import (
	"slices"
	"strings"

	"rig/adapters"
	"rig/tmux"
)

const (
	// promptEnds are the characters that prompts usually end with.
	promptEnds = "$#%>❯›»λ"
	// frames are the sides of a drawn input box.
	frames = "│┃| "
	// dialogRows is how far above the cursor a dialog's choices are looked for.
	dialogRows = 8
	// asking is the one obstacle that needs the user, who may not have seen it.
	asking = "its program is asking a question"
)

// obstacle says why nothing may be typed into this screen, or "". It cannot know
// the program, so it errs towards waiting. known is a prompt seen to be empty.
func obstacle(screen tmux.Screen, known string) string {
	before, after := aroundCursor(screen)
	switch {
	case screen.CopyMode:
		return "its pane is in copy mode"
	case asks(screen, before):
		return asking
	case after != "" || before != "" && before != known && !emptyPrompt(before):
		return "there is unsent text on its input line"
	}
	return ""
}

// aroundCursor returns the input line up to the cursor, and the text right at the cursor.
// Text further right is left out: shells put a second prompt there.
func aroundCursor(screen tmux.Screen) (before, after string) {
	rows := adapters.Cells(screen)
	if screen.CursorY >= len(rows) {
		return "", ""
	}
	row, x := rows[screen.CursorY], screen.CursorX
	if !screen.CursorShown {
		// The program draws its own cursor, so take the last row that starts like a prompt.
		for _, cells := range slices.Backward(rows) {
			if line := strings.Trim(strings.Join(cells, ""), frames); strings.IndexAny(line, promptEnds) == 0 {
				return line, ""
			}
		}
	}
	x = min(x, len(row))
	return strings.Trim(strings.Join(row[:x], ""), frames), strings.Trim(strings.Join(row[x:min(x+2, len(row))], ""), frames)
}

// emptyPrompt reports whether line is a prompt with nothing after it: its first
// word that ends like a prompt is its last.
func emptyPrompt(line string) bool {
	words := strings.Fields(line)
	return slices.IndexFunc(words, endsLikePrompt) == len(words)-1
}

func endsLikePrompt(word string) bool { return strings.TrimRight(word, promptEnds) != word }

// drafted reports whether line is a prompt with other words after it.
func drafted(line string) bool {
	return !endsLikePrompt(line) && slices.ContainsFunc(strings.Fields(line), endsLikePrompt)
}

// barePrompt returns the input line if it can be taken for a prompt alone, or "". Someone
// may have typed ahead, but a draft seldom leaves a space before the cursor, as prompts do.
func barePrompt(screen tmux.Screen) string {
	before, _ := aroundCursor(screen)
	screen.CursorX = max(screen.CursorX-1, 0)
	if shorter, _ := aroundCursor(screen); drafted(before) || shorter != before && !endsLikePrompt(before) {
		return ""
	}
	return before
}

// asks reports whether a question or a numbered menu has the focus.
func asks(screen tmux.Screen, before string) bool {
	rows := strings.Split(strings.ToLower(screen.Text()), "\n")
	last := strings.TrimRight(strings.TrimSpace(rows[len(rows)-1]), "?:>)] ")
	if (strings.HasSuffix(before, "?") || strings.HasSuffix(before, ":")) && !drafted(before) {
		return true
	}
	if strings.HasSuffix(last, "y/n") || strings.HasSuffix(last, "yes/no") {
		return true
	}
	return slices.ContainsFunc(rows[max(0, len(rows)-dialogRows):], func(row string) bool {
		words := strings.Fields(strings.Trim(row, frames))
		return len(words) > 2 && (words[0] == "❯" || words[0] == "›") && strings.Trim(words[1], "0123456789") == "." && before != words[0]
	})
}
