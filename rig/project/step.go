package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/yuin/goldmark/v2/ast"
	"mvdan.cc/sh/v3/syntax"

	"rig/proc"
)

// Step is what the pipeline needs of a STEP.
type Step struct {
	ID, Title, Path, Status, Type, Priority string
	// Commands are its Verification commands, each as a shell line that runs exactly its argv.
	Commands []string
	// Manual has the `manual:` items, and any prose under Verification.
	Manual []string
	Plan   StoredPlan
}

// Closed reports whether the STEP is not to be worked on.
func (s Step) Closed() bool { return closed(s.Status) }

func closed(status string) bool {
	return status == completed || status == deferred || status == cancelled
}

// StoredPlan is a STEP's plan as its file has it.
type StoredPlan struct {
	Status       string `yaml:"status"`
	Revision     int    `yaml:"revision"`
	ContextBasis string `yaml:"context_basis"`
	ContentHash  string `yaml:"content_hash"`
	Text         string `yaml:"-"` // the section's body
}

func (p *Project) step(id string) (*document, error) {
	id, err := StepID(id)
	if err != nil {
		return nil, err
	}
	return p.document(id, "")
}

// Step reads one STEP, and nothing that it links to.
func (p *Project) Step(id string) (Step, error) {
	d, err := p.step(id)
	if err != nil {
		return Step{}, err
	}
	step := Step{ID: d.ID, Title: d.title, Path: d.path, Status: d.Status, Type: d.Type, Priority: d.Priority, Plan: d.Plan}
	step.Plan.Text = d.section(planSection)
	for _, item := range items(d.section(verification)) {
		label, rest, _ := strings.Cut(item, ":")
		switch strings.ToLower(strings.Trim(label, " *_")) {
		case "command":
			line, err := shellLine(strings.TrimLeft(rest, "*_"))
			if err != nil {
				return Step{}, blockedf("%s: under Verification, %.80q %v", d.path, item, err)
			}
			step.Commands = append(step.Commands, line)
		case "manual":
			step.Manual = append(step.Manual, cmp.Or(strings.TrimSpace(strings.TrimLeft(rest, "*_")), item))
		default:
			step.Manual = append(step.Manual, item)
		}
	}
	return step, nil
}

// items lists the paragraphs and code blocks of a section, in lists or not.
func items(text string) []string {
	var found []string
	var walk func(ast.Node)
	walk = func(node ast.Node) {
		item := ""
		switch node := node.(type) {
		case *ast.Paragraph:
			item = sourceOf(node, text)
		case *ast.CodeBlock:
			// Only a `command:` is run, so a person has to see to this.
			item = strings.ReplaceAll(strings.TrimSpace(string(node.Value.Bytes([]byte(text)))), "\n", "; ")
		default:
			for child := range node.Children() {
				walk(child)
			}
		}
		if !isBlank(item) {
			found = append(found, item)
		}
	}
	walk(blockParser().ParseStringSource(text))
	return found
}

// shellLine turns an item's `argv` into a line in which the shell finds nothing to expand.
func shellLine(item string) (string, error) {
	item = strings.TrimSpace(item)
	ticks := item[:len(item)-len(strings.TrimLeft(item, "`"))]
	if ticks != "" {
		inner, after, closed := strings.Cut(item[len(ticks):], ticks)
		if !closed || strings.Trim(after, " .") != "" {
			return "", errors.New("should hold one command between backticks, and nothing after it")
		}
		item = inner
	}
	argv, err := shellquote.Split(item)
	if err != nil {
		return "", errors.New("has a quote that is not closed")
	} else if len(argv) == 0 || argv[0] == "" {
		return "", errors.New("names no program")
	}
	// As a mere argument, the `&& b` of `a && b` would let a check pass that never ran.
	for _, operator := range []string{"&&", "||", "|", ";", "&", ">", ">>", "<", "2>&1"} {
		if slices.Contains(argv, operator) && slices.Contains(strings.Fields(item), operator) {
			return "", fmt.Errorf("is run without a shell, so %s means nothing: give each command an item, or use sh -c '…'", operator)
		}
	}
	line := proc.Line(argv...)
	if syntax.IsKeyword(argv[0]) || strings.Contains(argv[0], "=") {
		line = proc.Quote(argv[0]) + strings.TrimPrefix(line, proc.Line(argv[0]))
	}
	return line, nil
}
