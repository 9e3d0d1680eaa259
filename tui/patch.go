package tui

import (
	"fmt"
	"strconv"
	"strings"
)

type lineKind int

const (
	lineFile lineKind = iota
	lineMeta
	lineHunk
	lineSame
	lineAdded
	lineRemoved
)

// patchLine is one line of a diff, with its numbers in the old and the new file; 0 where it has none.
type patchLine struct {
	kind          lineKind
	file          int
	before, after int
	text          string
}

type patchFile struct {
	path           string
	line           int // where it begins
	added, removed int
}

type patch struct {
	files []patchFile
	lines []patchLine
}

// parsePatch reads git's unified diff. Inside a hunk every line has a sign, so no content can pass for a header.
func parsePatch(text string) (p patch) {
	before, after, inHunk := 0, 0, false
	for row := range strings.Lines(text) {
		row = strings.TrimSuffix(row, "\n")
		if names, ok := strings.CutPrefix(row, "diff --git "); ok {
			p.files, inHunk = append(p.files, patchFile{path: headerPath(names), line: len(p.lines)}), false
			p.lines = append(p.lines, patchLine{kind: lineFile, file: len(p.files) - 1})
			continue
		}
		if len(p.files) == 0 {
			continue
		}
		file := &p.files[len(p.files)-1]
		line := patchLine{kind: lineMeta, file: len(p.files) - 1, text: row}
		switch sign, rest := row[:min(len(row), 1)], row[min(len(row), 1):]; {
		case strings.HasPrefix(row, "@@ "):
			line.kind, inHunk = lineHunk, true
			_, plus, _ := strings.Cut(row, " +")
			_, _ = fmt.Sscanf(row, "@@ -%d", &before)
			_, _ = fmt.Sscanf(plus, "%d", &after)
		case inHunk && sign == "+":
			line.kind, line.text, line.after = lineAdded, rest, after
			after, file.added = after+1, file.added+1
		case inHunk && sign == "-":
			line.kind, line.text, line.before = lineRemoved, rest, before
			before, file.removed = before+1, file.removed+1
		case inHunk && sign != `\`:
			line.kind, line.text, line.before, line.after = lineSame, rest, before, after
			before, after = before+1, after+1
		case strings.HasPrefix(row, "rename to "):
			file.path = unquote(strings.TrimPrefix(row, "rename to "))
		case strings.HasPrefix(row, "index "), strings.HasPrefix(row, "--- "), strings.HasPrefix(row, "+++ "):
			continue
		case row == "GIT binary patch":
			line.text = "a binary file"
		case !inHunk && p.lines[len(p.lines)-1].text == "a binary file":
			continue
		}
		p.lines = append(p.lines, line)
	}
	return p
}

// headerPath takes the path from "a/PATH b/PATH", whose halves are equally long unless the file was renamed.
func headerPath(names string) string {
	return strings.TrimPrefix(unquote(names[min(len(names)/2+1, len(names)):]), "b/")
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
