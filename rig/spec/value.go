package spec

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// A rule says what is wrong with a value, and what to do about it.
type rule func(string) error

func anything(string) error { return nil }

// scalar returns a value's text as written, whatever type YAML would give it.
func (p *parser) scalar(f field) (string, bool) {
	switch n := f.value; {
	case n.Kind != yaml.ScalarNode:
		p.fail(f.line, "%s: expected a single value, but YAML reads this as %s; if it is text, put it in quotes", f.key, describe(n))
	case p.tagged(n):
		p.fail(f.line, `%s: YAML reads a leading "!" as a tag; put the value in quotes`, f.key)
	case strings.ContainsRune(n.Value, 0):
		p.fail(f.line, "%s: the value holds a NUL character; remove it", f.key)
	default:
		return n.Value, true
	}
	return "", false
}

// text returns a trimmed value, or "" if it is absent or wrong.
func (p *parser) text(f field, check rule) string {
	if !f.set() {
		return ""
	}
	text, ok := p.scalar(f)
	if !ok {
		return ""
	}
	if text = strings.TrimSpace(text); text == "" {
		p.fail(f.line, "%s: the value is empty; fill it in or remove it", f.key)
	} else if err := check(text); err != nil {
		p.fail(f.line, "%s: %v", f.key, err)
		return ""
	}
	return text
}

// elements returns the entries of a list, each with its own line.
func (p *parser) elements(f field) []field {
	if !f.set() {
		return nil
	}
	var elements []field
	for _, n := range items(f.value) {
		if e := (field{key: f.key, line: n.Line, value: resolve(n)}); e.set() {
			elements = append(elements, e)
		} else {
			p.fail(n.Line, "%s: an entry is empty or null; remove it or put it in quotes", f.key)
		}
	}
	return elements
}

func (p *parser) list(f field, check rule) []string {
	var list []string
	for _, e := range p.elements(f) {
		list = append(list, p.text(e, check))
	}
	return list
}

// spelled gives constants as a file has them.
func spelled[T ~string](values ...T) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return words
}

// choice returns one of the valid values, or "" if it is absent or wrong.
func choice[T ~string](p *parser, f field, valid []string) T {
	return pick[T](p, f, strings.ToLower(p.text(f, anything)), valid)
}

func pick[T ~string](p *parser, f field, text string, valid []string) T {
	if text != "" && !slices.Contains(valid, text) {
		p.fail(f.line, "%s: unknown value %.60q; %s", f.key, text, suggest(text, valid))
		return ""
	}
	return T(text)
}

// number returns a value from 1 to most, or 0 if it is absent or wrong.
func (p *parser) number(f field, most int) int {
	text := p.text(f, anything)
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 1 || n > most) {
		p.fail(f.line, "%s: %.60q is not a whole number from 1 to %d", f.key, text, most)
		return 0
	}
	return n
}

// duration returns a positive value, or 0 if it is absent or wrong.
func (p *parser) duration(f field) time.Duration {
	text := p.text(f, anything)
	d, err := time.ParseDuration(strings.ToLower(text))
	if text != "" && (err != nil || d <= 0) {
		p.fail(f.line, "%s: %.60q is not a positive duration; write it like 90s, 10m or 1h30m", f.key, text)
		return 0
	}
	return d
}

func (p *parser) boolean(f field) bool {
	switch text := p.text(f, anything); strings.ToLower(text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off", "":
	default:
		p.fail(f.line, "%s: unknown value %.60q; %s", f.key, text, suggest(text, []string{"true", "false"}))
	}
	return false
}
