package project

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rig/rig"
)

// Kind is a kind of document, as its ids begin.
type Kind string

// The kinds of document.
const (
	STEP Kind = "STEP"
	REQ  Kind = "REQ"
	ADR  Kind = "ADR"
	OQ   Kind = "OQ"
	PRN  Kind = "PRN"
)

// Kinds lists every kind of document.
var Kinds = []Kind{STEP, REQ, ADR, OQ, PRN}

func (k Kind) id(number int) string {
	digits := strconv.Itoa(number)
	return string(k) + "-000"[:1+max(3-len(digits), 0)] + digits
}

// parseID reads an id in any letter case, with or without its zeros.
func parseID(text string) (kind Kind, number int, ok bool) {
	prefix, digits, _ := strings.Cut(strings.TrimSpace(text), "-")
	kind = Kind(strings.ToUpper(prefix))
	n, err := strconv.ParseUint(digits, 10, 30)
	return kind, int(n), err == nil && slices.Contains(Kinds, kind)
}

// StepID gives a STEP's id its usual form: "step-1" is "STEP-001".
func StepID(text string) (string, error) {
	kind, number, ok := parseID(text)
	if !ok || kind != STEP {
		return "", rig.Invalidf("%.40q is not the id of a STEP. Give one such as STEP-001: `rig state` lists them.", text)
	}
	return kind.id(number), nil
}

func kindOf(id string) Kind {
	prefix, _, _ := strings.Cut(id, "-")
	return Kind(prefix)
}

// byNumber orders ids of one kind, so that STEP-999 comes before STEP-1000.
func byNumber(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
