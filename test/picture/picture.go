// Package picture draws a terminal's screen as SVG, for the README and for looking at.
package picture

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	cellWidth, cellHeight = 9, 18
	margin                = 12
)

// Theme is a terminal's colours.
type Theme struct {
	Background, Foreground string
	Palette                [8]string
}

// The themes.
var (
	Dark  = Theme{"#15181e", "#d5d9e0", [8]string{"#15181e", "#f0707a", "#8fcf7a", "#e5c07b", "#6cb0f0", "#d08be6", "#5fc4d2", "#d5d9e0"}}
	Light = Theme{"#ffffff", "#24292f", [8]string{"#24292f", "#cf222e", "#116329", "#7d4e00", "#0969da", "#8250df", "#1b7c83", "#6e7781"}}
)

func (t Theme) colour(c color.Color) string {
	if basic, ok := c.(ansi.BasicColor); ok {
		return t.Palette[basic%8]
	}
	if c == nil {
		return ""
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// SVG draws a screen as `tmux capture-pane -e` prints it.
func SVG(screen string, width, height int, theme Theme) string {
	terminal := vt.NewEmulator(width, height)
	_, _ = terminal.WriteString(strings.ReplaceAll(strings.TrimRight(screen, "\n"), "\n", "\r\n"))
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" xml:space="preserve" `+
		`font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace" font-size="14.95">`+"\n"+`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n",
		width*cellWidth+2*margin, height*cellHeight+2*margin, theme.Background)
	for y := range height {
		for x := 0; x < width; {
			first := terminal.CellAt(x, y)
			text, cells := first.Content, max(first.Width, 1)
			// Runs are of ASCII, or of one line-drawing character: other glyphs may be of any width.
			for ; x+cells < width; cells++ {
				next := terminal.CellAt(x+cells, y)
				together := len(first.Content) == 1 && len(next.Content) == 1 || first.Width == 1 && next.Content == first.Content
				if !together || !next.Style.Equal(&first.Style) {
					break
				}
				text += next.Content
			}
			theme.draw(&out, x, y, cells, text, first.Style)
			x += cells
		}
		out.WriteString("\n")
	}
	return out.String() + "</svg>\n"
}

func (t Theme) draw(out *strings.Builder, x, y, cells int, text string, style uv.Style) {
	left, top := margin+x*cellWidth, margin+y*cellHeight
	ink, paper := cmp.Or(t.colour(style.Fg), t.Foreground), t.colour(style.Bg)
	if style.Attrs&uv.AttrReverse != 0 {
		ink, paper = cmp.Or(paper, t.Background), ink
	}
	if paper != "" {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, cells*cellWidth, cellHeight, paper)
	}
	if strings.TrimSpace(text) == "" {
		return
	}
	more := ""
	if style.Attrs&uv.AttrBold != 0 {
		more += ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrFaint != 0 {
		more += ` opacity=".6"`
	}
	fmt.Fprintf(out, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, left, top+14, cells*cellWidth, ink, more, html.EscapeString(text))
}
