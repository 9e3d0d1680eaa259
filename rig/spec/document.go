package spec

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 256 << 10

// document returns the mapping that is the file's one YAML document, or nil after a problem.
func (p *parser) document(data []byte, example string) *yaml.Node {
	if len(data) > maxFileSize {
		p.fail(1, "the file is over %d KB; is this the right file?", maxFileSize>>10)
		return nil
	}
	data = asUTF8(data)
	p.lines = bytes.SplitAfter(data, []byte("\n"))
	roots, err := decode(data)
	switch {
	case err != nil:
		p.syntaxError(data, err)
	case len(roots) == 0:
		p.fail(1, "the file is empty; start with: %s", example)
	case len(roots) > 1:
		p.fail(roots[1].Line, `a second YAML document starts here; remove the "---" line, since a file holds only one`)
	case roots[0].Content[0].Kind != yaml.MappingNode:
		p.fail(roots[0].Content[0].Line, "expected keys and values, not %s; start with: %s", describe(roots[0].Content[0]), example)
	default:
		return roots[0].Content[0]
	}
	return nil
}

// asUTF8 converts what a byte-order mark declares as UTF-16, so that its lines can be looked at. The rest stays as it is.
func asUTF8(data []byte) []byte {
	if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		return text
	}
	return data
}

// decode returns the documents that are not empty.
func decode(data []byte) ([]*yaml.Node, error) {
	var docs []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		doc := new(yaml.Node)
		if err := decoder.Decode(doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, err
		}
		if len(doc.Content) > 0 && !isNull(doc.Content[0]) {
			docs = append(docs, doc)
		}
	}
}

func (p *parser) syntaxError(data []byte, err error) {
	line, cause := splitError(err)
	if strings.Contains(cause, "UTF-8") {
		line = 1 + slices.IndexFunc(p.lines, func(l []byte) bool { return !utf8.Valid(l) })
	} else if utf8.Valid(data) {
		line = p.culprit(line, cause)
	}
	source := p.source(line)
	indent := source[:len(source)-len(strings.TrimLeft(source, " \t"))]
	switch {
	case strings.Contains(indent, "\t"):
		p.fail(line, "this line is indented with a tab, which YAML forbids; use spaces")
	case strings.Contains(cause, "UTF-") || strings.Contains(cause, "Unicode") || strings.Contains(cause, "control char"):
		p.fail(line, "%s; save the file as plain UTF-8 text", cause)
	default:
		p.fail(line, "not valid YAML: %s; check the indentation and brackets, and quote text that holds any of : # * ! [ {", cause)
	}
}

// culprit finds the first line at which the file, cut there, fails in the same
// way. The library names the line of the enclosing block, the one before, or none.
func (p *parser) culprit(line int, cause string) int {
	return 1 + sort.Search(len(p.lines)-1, func(i int) bool {
		_, err := decode(bytes.Join(p.lines[:i+1], nil))
		if err == nil {
			return false
		}
		cutLine, cutCause := splitError(err)
		return cutCause == cause && cutLine <= line+1 && cutLine >= min(line, i)
	})
}

// pointOutNoBreakSpace names an invisible cause of errors in text pasted from a web page.
func (p *parser) pointOutNoBreakSpace() {
	for i, line := range p.lines {
		if code, _, _ := bytes.Cut(line, []byte("#")); bytes.ContainsRune(code, '\u00a0') {
			p.fail(i+1, "this line holds a no-break space, which YAML reads as text; retype its spaces")
		}
	}
}

// splitError takes the library's "yaml: line N: cause" apart. The line is 0 if it gave none.
func splitError(err error) (int, string) {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	where, cause, _ := strings.Cut(text, ": ")
	if line, err := strconv.Atoi(strings.TrimPrefix(where, "line ")); err == nil {
		return line, cause
	}
	return 0, text
}

// source returns a line as it was typed.
func (p *parser) source(line int) string {
	if line < 1 || line > len(p.lines) {
		return ""
	}
	return strings.TrimPrefix(string(p.lines[line-1]), "\ufeff")
}

// tagged reports whether YAML took a leading "!" off the value. That would
// turn the check `! grep TODO x` into its opposite, and a bare "!" leaves no
// trace in the node.
func (p *parser) tagged(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return !strings.HasPrefix(n.Tag, "!!")
	}
	if n.Line > len(p.lines) || bytes.IndexByte(p.lines[n.Line-1], '!') < 0 {
		return false
	}
	column := 0
	for _, r := range p.source(n.Line) {
		if column++; column == n.Column {
			return r == '!'
		}
	}
	return false
}
