package scaffold

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/spec"
)

// Merge is a three-way merge. With a conflict, the text holds its markers.
type Merge func(base, ours, theirs string) (text string, conflict bool, err error)

// current is what this rig would write in each file that it knows.
func (p *Plan) current(tiers spec.Tiers) (map[string]string, error) {
	files, tables := projectFiles(), map[string]string{}
	for _, role := range p.sources() {
		for _, harness := range rig.Vendors {
			name := rolePath(harness, role.Name)
			if files[name] = roleFile(harness, role, tiers); p.lock.Files[name] != "" && role.Err() != nil {
				return nil, rig.Invalidf("%v", role.Err())
			}
		}
		if file := rolePath(rig.HarnessCodex, role.Name); p.lock.Files[file] != "" {
			table := registration(role, file)
			tables[header(table)] = table
		}
	}
	for table := range strings.SplitAfterSeq(p.lock.Files[spec.CodexConfig], "\n\n") {
		if now, ok := tables[header(table)]; ok {
			table = now
		}
		files[spec.CodexConfig] += table
	}
	return files, nil
}

func header(table string) string {
	line, _, _ := strings.Cut(table, "\n")
	return line
}

// Update merges this rig's text into each file that a rig wrote. Those in keep stay as they are, and count as merged.
func (p *Plan) Update(tiers spec.Tiers, merge Merge, keep []string) error {
	for _, name := range keep {
		if p.lock.Files[name] == "" {
			return rig.Invalidf("rig did not write %q. Name a file as `rig update` does, from the repository's root.", name)
		}
	}
	current, err := p.current(tiers)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.lock.Files)) {
		base, theirs := p.lock.Files[name], current[name]
		if theirs == "" || theirs == base {
			continue
		}
		change := Change{Path: name, Action: Keep, Detail: "as you asked"}
		if !slices.Contains(keep, name) {
			if change, err = p.merge(name, base, theirs, merge); err != nil {
				return err
			}
		}
		p.changes = append(p.changes, change)
		p.setBase(name, theirs)
	}
	return nil
}

func (p *Plan) merge(name, base, theirs string, merge Merge) (Change, error) {
	have, found, err := p.read(name)
	if err != nil || !found {
		return Change{Path: name, Action: Keep, Detail: "you have deleted it"}, err
	}
	ours := plain(have)
	if !strings.HasSuffix(ours, "\n") {
		ours += "\n"
	}
	// A choice of the user's is put into all three, so that it wins and is in no neighbour's way.
	for _, key := range []string{"model", "effort", "model_reasoning_effort"} {
		if was, own := setting(base, key), setting(ours, key); was != "" && own != was {
			base = strings.Replace(base, was, own, 1)
			if now := setting(theirs, key); now != "" {
				theirs = strings.Replace(theirs, now, own, 1)
			}
		}
	}
	text, conflict, err := merge(base, ours, theirs)
	switch {
	case err != nil:
		return Change{}, fmt.Errorf("%s cannot be merged: %w", name, err)
	case conflict:
		return Change{Path: name, Action: Conflict, Detail: conflictLines(text)}, nil
	case text == ours:
		return Change{Path: name, Action: Keep, Detail: "your text stands"}, nil
	}
	return Change{Path: name, Action: Update, before: have, after: savedLike(have, text)}, nil
}

// setting is the first line that gives a key its value, in YAML or TOML.
func setting(text, key string) string {
	for line := range strings.Lines(text) {
		if end := strings.IndexAny(line, ":="); end > 0 && strings.EqualFold(strings.TrimSpace(line[:end]), key) {
			return line
		}
	}
	return ""
}

func conflictLines(merged string) string {
	var lines strings.Builder
	within := false
	for line := range strings.Lines(merged) {
		if within = within || strings.HasPrefix(line, "<<<<<<< "); within {
			lines.WriteString(line)
		}
		within = within && !strings.HasPrefix(line, ">>>>>>> ")
	}
	return lines.String()
}
