package spec

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxEntries stops merges that refer to themselves or multiply.
const maxEntries = 100_000

// spareKey starts the top-level keys that are only there to hold anchors.
const spareKey = "x-"

// field is a key with its value. The zero field is a key that the file left out.
type field struct {
	key    string
	line   int
	value  *yaml.Node
	listed bool // a seat that has its name among its settings
}

// set reports whether the file gave a value; null stands for the default.
func (f field) set() bool { return f.value != nil && !isNull(f.value) }

// blank reports whether the value is an empty text, which the files of other programs give for none.
func (f field) blank() bool {
	return f.value.Kind == yaml.ScalarNode && strings.TrimSpace(f.value.Value) == ""
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// isMapping reports whether the key has a mapping, and complains of any other value.
func (p *parser) isMapping(f field, example string) bool {
	if f.set() && f.value.Kind != yaml.MappingNode {
		p.fail(f.line, "%s: expected a mapping, not %s; write %s", f.key, describe(f.value), example)
		return false
	}
	return f.set()
}

// fields reads a mapping that may hold only the known keys, in any letter case.
func (p *parser) fields(mapping *yaml.Node, known []string, hint func(key string) string) map[string]field {
	fields := map[string]field{}
	for _, f := range p.entries(mapping, plainWord) {
		if slices.Contains(known, f.key) {
			fields[f.key] = f
			continue
		}
		if strings.HasPrefix(f.key, spareKey) && mapping == p.root {
			continue
		}
		next := hint(f.key)
		meant, _, _ := strings.Cut(f.key, ":")
		if slices.Contains(known, meant) {
			next = "put a space after the colon"
		} else if next == "" {
			meant, next = Nearest(f.key, known), suggest(f.key, known)
		}
		// The key that was meant is not also reported as missing.
		if fields[meant].key == "" {
			fields[meant] = field{key: f.key}
		}
		p.fail(f.line, "unknown key %.60q; %s", f.key, next)
	}
	return fields
}

// byKey reads a mapping of which other keys are no mistake. It may be nil.
func (p *parser) byKey(mapping *yaml.Node) map[string]field {
	fields := map[string]field{}
	if mapping != nil {
		for _, f := range p.entries(mapping, strings.ToLower) {
			fields[f.key] = f
		}
	}
	return fields
}

// mistyped reports whether the key is only there under a wrong spelling, already reported.
func (f field) mistyped() bool { return f.key != "" && f.value == nil }

// entries lists a mapping in file order, with merge keys expanded and keys passed through fold.
func (p *parser) entries(mapping *yaml.Node, fold func(string) string) []field {
	var own []field
	seen := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if p.visited++; p.visited > maxEntries {
			p.fail(pair[0].Line, `a merge ("<<") refers to itself or expands too far; write the keys out`)
			return nil
		}
		key := resolve(pair[0])
		f := field{key: fold(key.Value), line: pair[0].Line, value: resolve(pair[1])}
		if key.Kind != yaml.ScalarNode {
			p.fail(f.line, "a key must be a plain word, not %s", describe(key))
		} else if first, twice := seen[f.key]; twice {
			p.fail(f.line, "duplicate key %.60q, first on line %d; remove or rename one", f.key, first)
		} else {
			seen[f.key] = f.line
			own = append(own, f)
		}
	}
	var all []field
	for _, f := range own {
		if f.key != "<<" {
			all = append(all, f)
			continue
		}
		for _, merged := range p.merge(f, fold) {
			if _, overridden := seen[merged.key]; !overridden {
				seen[merged.key] = merged.line
				all = append(all, merged)
			}
		}
	}
	return all
}

func (p *parser) merge(f field, fold func(string) string) []field {
	var merged []field
	for _, source := range items(f.value) {
		if source = resolve(source); source.Kind != yaml.MappingNode {
			p.fail(f.line, `"<<" merges mappings, not %s; write <<: *anchor`, describe(source))
		} else if p.visited <= maxEntries {
			merged = append(merged, p.entries(source, fold)...)
		}
	}
	return merged
}

// items takes anything but a list as a list of one.
func items(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

// describe names a node's type and never its value, which may be a secret.
func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n):
		return "nothing"
	default:
		return "a single value"
	}
}

func noHint(string) string { return "" }

// missing reports whether a required key has yet to be complained about.
func missing(f field) bool { return !f.set() && !f.mistyped() }
