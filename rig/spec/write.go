package spec

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// worthSharing is the length from which a text that is repeated gets an anchor.
const worthSharing = 80

// write gives the file as YAML, under a comment. It knows the kinds of value that Import sets.
func (f rigFile) write(comment string) ([]byte, error) {
	root := written{}.node(reflect.ValueOf(f))
	root.HeadComment = strings.Join(strings.FieldsFunc(comment, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if root.HeadComment != "" {
		root.HeadComment = "# " + root.HeadComment
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(root), encoder.Close())
	return out.Bytes(), err
}

// written is the long texts so far, so that one which several seats share is written once.
type written map[string]*yaml.Node

func (w written) node(v reflect.Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	switch value := v.Interface().(type) {
	case seatFiles:
		for _, seat := range value {
			n.Content = append(n.Content, w.text(seat.Name), w.node(reflect.ValueOf(seat.seatFile)))
		}
	case rigFile, seatFile:
		for f, value := range v.Fields() {
			if !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
				n.Content = append(n.Content, w.text(keyOf(f)), w.node(value))
			}
		}
	case lines:
		n.Kind = yaml.SequenceNode
		for _, text := range value {
			n.Content = append(n.Content, w.text(text))
		}
	default:
		return w.text(v.String())
	}
	return n
}

func (w written) text(text string) *yaml.Node {
	if first, ok := w[text]; ok {
		first.Anchor = fmt.Sprint("text", first.Line)
		return &yaml.Node{Kind: yaml.AliasNode, Alias: first, Value: first.Anchor}
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: len(w) + 1}
	if text == "<<" || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }) {
		n.Style = yaml.DoubleQuotedStyle // the one style that escapes
	}
	if len(text) >= worthSharing {
		w[text] = n
	}
	return n
}
