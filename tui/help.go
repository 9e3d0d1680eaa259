package tui

import (
	"slices"
	"strings"
)

const (
	helpColumn = 58
	legend     = "A task's strip is plan, write, check, review, land: ● done, ▶ under way, ○ queued, ◆ ready for you, ! needs you, = held by another task, x cancelled, · to come, - skipped."
)

type helpPane struct{ scroll }

func (p *helpPane) draw(_ *model, width, height int) (string, []string) {
	columns := make([][]string, min(max(width/helpColumn, 1), 3))
	all := sections()
	total := len(bindings()) + 2*len(all)
	done := 0
	for _, section := range all {
		keysWidth := 0
		for _, b := range section {
			keysWidth = max(keysWidth, len(strings.Join(b.keys, " ")))
		}
		// A section goes whole into the column that its middle falls in.
		column := &columns[(done+len(section)/2)*len(columns)/total]
		*column = append(*column, "", " "+bold(section[0].section))
		for _, b := range section {
			*column = append(*column, " "+strong(fit(strings.Join(b.keys, " "), keysWidth+2))+b.does)
		}
		done += len(section) + 2
	}
	rows := hint(legend, width)
	for y := range len(slices.MaxFunc(columns, func(a, b []string) int { return len(a) - len(b) })) {
		var row strings.Builder
		for _, column := range columns {
			row.WriteString(fit(strings.Join(column[min(y, len(column)):min(y+1, len(column))], ""), width/len(columns)))
		}
		rows = append(rows, row.String())
	}
	return bold("Keys"), p.window(rows, height)
}

// sections is the table of keys, cut where its section changes.
func sections() (all [][]binding) {
	for _, b := range bindings() {
		if len(all) == 0 || all[len(all)-1][0].section != b.section {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], b)
	}
	return all
}
