package tui

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"rig/rig"
)

// paint styles one line of text. Only the terminal's own palette is used, so that it suits dark and light themes alike.
type paint func(string) string

func with(style ansi.Style) paint {
	return func(text string) string {
		if text == "" {
			return ""
		}
		return style.Styled(text)
	}
}

var (
	plain   = paint(func(text string) string { return text })
	bold    = with(ansi.Style{}.Bold())
	faint   = with(ansi.Style{}.Faint())
	good    = with(ansi.Style{}.ForegroundColor(lipgloss.Green))
	bad     = with(ansi.Style{}.ForegroundColor(lipgloss.Red))
	active  = with(ansi.Style{}.ForegroundColor(lipgloss.Cyan))
	remark  = with(ansi.Style{}.ForegroundColor(lipgloss.Magenta))
	strong  = with(ansi.Style{}.Bold().ForegroundColor(lipgloss.Cyan))
	success = with(ansi.Style{}.Bold().ForegroundColor(lipgloss.Green))
	urgent  = with(ansi.Style{}.Bold().ForegroundColor(lipgloss.Red))
	alarm   = with(ansi.Style{}.Bold().Reverse(true).ForegroundColor(lipgloss.Red))
	inverse = with(ansi.Style{}.Reverse(true))
)

const tabStop = "    "

// even takes the joiners, selectors and skin tones out of emoji. Terminals disagree on how wide those make them.
func even(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\u200D' || r == '\uFE0F' || r >= '\U0001F3FB' && r <= '\U0001F3FF' {
			return -1
		}
		return r
	}, text)
}

// safe makes one line of text from a person or an agent fit to draw.
func safe(text string) string {
	return strings.NewReplacer("\n", " ", "\t", tabStop).Replace(even(rig.Harmless(text)))
}

// spaced writes a state or a kind as words.
func spaced[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

// wrap is safe for text of many lines, folded to width.
func wrap(text string, width int) []string {
	text = strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\r\n", "\n")
	return strings.Split(lipgloss.Wrap(strings.ReplaceAll(even(rig.Harmless(text)), "\t", tabStop), max(width, 8), ""), "\n")
}

// block is wrap with a prefix on the first row, the others lined up under it.
func block(prefix, text string, width int, style paint) []string {
	indent := ansi.StringWidth(prefix)
	rows := wrap(text, width-indent)
	for i, row := range rows {
		rows[i] = prefix + style(row)
		prefix = strings.Repeat(" ", indent)
	}
	return rows
}

// fit cuts or pads a styled line to exactly width cells.
func fit(text string, width int) string { return fitWith(text, width, "…") }

func fitWith(text string, width int, tail string) string {
	width = max(width, 0)
	used := ansi.StringWidth(text)
	if used > width {
		text = ansi.Truncate(text, width, tail)
		used = ansi.StringWidth(text)
	}
	return text + strings.Repeat(" ", max(width-used, 0))
}

// spread puts left and right at the two ends of a line. Left gives way.
func spread(left, right string, width int) string {
	return fit(fit(left, width-ansi.StringWidth(right))+right, width)
}

// frame draws a box of exactly width by height cells. The focused one has heavy lines, so that colour is not needed to find it.
func frame(title string, rows []string, width, height int, focused bool) []string {
	if width < 4 || height < 2 {
		return blank(width, height)
	}
	lines, border := lipgloss.RoundedBorder(), faint
	if focused {
		lines, border = lipgloss.ThickBorder(), active
	}
	title = ansi.Truncate(" "+title+" ", width-3, "… ")
	out := make([]string, 0, height)
	out = append(out, border(lines.TopLeft+lines.Top)+title+border(strings.Repeat(lines.Top, max(width-3-ansi.StringWidth(title), 0))+lines.TopRight))
	side := border(lines.Left)
	for y := range height - 2 {
		row := ""
		if y < len(rows) {
			row = rows[y]
		}
		out = append(out, side+fit(row, width-2)+side)
	}
	return append(out, border(lines.BottomLeft+strings.Repeat(lines.Bottom, width-2)+lines.BottomRight))
}

func blank(width, height int) []string {
	rows := make([]string, max(height, 0))
	for i := range rows {
		rows[i] = fit("", width)
	}
	return rows
}

// hint is what an empty pane says.
func hint(text string, width int) []string { return block(" ", text, width-1, faint) }

// age is a span in its largest unit.
func age(span time.Duration) string {
	switch {
	case span < time.Minute:
		return "now"
	case span < time.Hour:
		return fmt.Sprintf("%dm", span/time.Minute)
	case span < 48*time.Hour:
		return fmt.Sprintf("%dh", span/time.Hour)
	}
	return fmt.Sprintf("%dd", span/(24*time.Hour))
}
