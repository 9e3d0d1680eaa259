package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"rig/rig"
)

// splice puts new lines in place of those from start up to end. All else keeps its bytes.
func (d *document) splice(start, end int, lines ...string) (*document, error) {
	text, hadBOM := strings.CutPrefix(d.raw, bom)
	var old []string // with their ends
	for _, line := range d.lines {
		length := len(line)
		if strings.HasPrefix(text[length:], "\r\n") {
			length += 2
		} else if length < len(text) {
			length++
		}
		old, text = append(old, text[:length]), text[length:]
	}
	near := min(start, len(old)-2)
	eol := old[near][len(d.lines[near]):]
	var out strings.Builder
	if hadBOM {
		out.WriteString(bom)
	}
	out.WriteString(strings.Join(old[:start], ""))
	if start == len(old) && old[start-1] != "" {
		out.WriteString(eol)
	}
	for _, line := range lines {
		out.WriteString(line + eol)
	}
	out.WriteString(strings.Join(old[end:], ""))
	return parseDocument(d.ID, d.path, out.String())
}

// field is a key of the front matter, with a value that needs no quotes.
type field struct{ key, value string }

// entry finds a key of a mapping.
func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// mapping returns the front matter as a tree, and the line that closes it.
func (d *document) mapping() (*yaml.Node, int, error) {
	text, body, err := cutFront(d.lines)
	if err != nil {
		return nil, 0, err
	}
	// The library would count these as line ends.
	text = strings.NewReplacer("\u0085", " ", "\u2028", " ", "\u2029", " ").Replace(text)
	mapping, err := decodeYAML(text, &struct{}{})
	return mapping, body - 1, err
}

// extent is the line after the last that belongs to a key.
func (d *document) extent(key *yaml.Node, closing int) int {
	end := key.Line
	for i := end; i < closing; i++ {
		content := strings.TrimLeft(d.lines[i], " \t")
		if content == "" || content[0] == '#' {
			continue
		} else if len(d.lines[i])-len(content) < key.Column && content[0] != '}' {
			break
		}
		end = i + 1
	}
	return end
}

// setValue changes a key's value, and keeps the comment after it.
func (d *document) setValue(key, old *yaml.Node, closing int, value string) (*document, error) {
	line := d.lines[key.Line-1]
	name, rest, _ := strings.Cut(line, ":")
	gap := rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))]
	comment := strings.TrimSpace(cmp.Or(old.LineComment, key.LineComment))
	kept := strings.TrimRight(rest[:max(0, strings.LastIndex(rest, comment))], " \t")
	if kept == "" {
		gap = " "
	}
	if !strings.Contains(rest, comment) {
		kept = rest
	}
	return d.splice(key.Line-1, d.extent(key, closing), name+":"+gap+value+rest[len(kept):])
}

func (d *document) setStatus(status string) (*document, error) {
	mapping, closing, err := d.mapping()
	if err != nil {
		return nil, err
	}
	key, old := entry(mapping, "status")
	if key == nil {
		return nil, blockedf("%s has no `status:` line of its own: add one", d.path)
	}
	return d.setValue(key, old, closing, status)
}

// setPlan sets keys under `plan:`.
func (d *document) setPlan(fields []field) (*document, error) {
	for _, f := range fields {
		mapping, closing, err := d.mapping()
		if err != nil {
			return nil, err
		}
		key, plan := entry(mapping, "plan")
		if key == nil || plan.Kind != yaml.MappingNode || plan.Style&yaml.FlowStyle != 0 {
			// With no line for each key, there is nothing to edit in place.
			start, end, indent := closing, closing, strings.Repeat(" ", mapping.Column-1)
			if key != nil {
				start, end = key.Line-1, d.extent(key, closing)
			}
			lines := []string{indent + "plan:"}
			for _, f := range fields {
				lines = append(lines, indent+"  "+f.key+": "+f.value)
			}
			return d.splice(start, end, lines...)
		}
		if inner, old := entry(plan, f.key); inner != nil {
			d, err = d.setValue(inner, old, closing, f.value)
		} else {
			end := d.extent(key, closing)
			d, err = d.splice(end, end, strings.Repeat(" ", plan.Content[0].Column-1)+f.key+": "+f.value)
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// withSection adds a section at the end, unless it is there.
func (d *document) withSection(name string) (*document, span, error) {
	if s, ok := d.sections[name]; ok {
		return d, s, nil
	}
	next, err := d.splice(len(d.lines), len(d.lines), "", "## "+name)
	if err != nil {
		return nil, span{}, err
	}
	s, ok := next.sections[name]
	if !ok {
		return nil, s, d.lacks(name)
	}
	return next, s, nil
}

// setSection replaces a section's body with text that leaves the other sections as they are.
func (d *document) setSection(name, text string) (*document, error) {
	d, s, err := d.withSection(name)
	if err != nil {
		return nil, err
	}
	for _, form := range []string{contained(text), rig.Fenced("markdown", tame(text))} {
		lines := slices.Concat([]string{""}, strings.Split(form, "\n"))
		if s.end < len(d.lines) {
			lines = append(lines, "")
		}
		if next, err := d.splice(s.start, s.end, lines...); err == nil && next.section(name) == form && len(next.sections) == len(d.sections) {
			return next, nil
		}
	}
	return nil, fmt.Errorf("rig cannot write the section %q of %s without changing the others", name, d.path)
}

// tame takes out of a model's text what a tool would act on wherever it stands.
func tame(text string) string {
	text = rig.Harmless(strings.ReplaceAll(rig.UnixText(strings.ToValidUTF8(text, "\uFFFD")), bom, ""))
	return normalise(strings.ReplaceAll(text, evidenceMark, "VERIFICATION EVIDENCE:"))
}

// contained makes free Markdown fit under a `##` heading: its own headings move down,
// and if it leaves a fence or a comment open, all of it goes into a fence.
func contained(text string) string {
	text = tame(text)
	lines := strings.Split(text, "\n")
	found := slices.DeleteFunc(headings(text), func(h heading) bool { return h.underlined })
	down := 0
	for _, h := range found {
		down = max(down, 3-h.level)
	}
	for _, h := range found {
		lines[h.line] = strings.Replace(lines[h.line], "#", strings.Repeat("#", 1+min(down, 6-h.level)), 1)
	}
	moved := strings.Join(lines, "\n")
	after := headings(moved + "\n\n## next")
	if slices.IndexFunc(after, func(h heading) bool { return h.level < 3 }) != len(after)-1 || len(after) == 0 || after[len(after)-1].line <= len(lines) {
		return rig.Fenced("markdown", text)
	}
	return moved
}
