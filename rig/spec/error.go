package spec

import (
	"fmt"
	"strings"
)

// maxShown keeps the report for a file that is no rig file at all on one screen.
const maxShown = 20

// Error is everything that is wrong with a rig file.
type Error struct {
	File     string
	Problems []Problem // at least one, in line order
}

// Problem is one mistake, with what to do about it.
type Problem struct {
	Line int
	Text string
}

// Error gives one "FILE:LINE: cause" line per problem.
func (e *Error) Error() string {
	var lines []string
	for i, p := range e.Problems {
		if i == maxShown {
			lines = append(lines, fmt.Sprintf("%s:%d: and %d more from here on", e.File, p.Line, len(e.Problems)-i))
			break
		}
		lines = append(lines, fmt.Sprintf("%s:%d: %s", e.File, p.Line, p.Text))
	}
	return strings.Join(lines, "\n")
}
