package spec

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid name closest to a mistyped one, or "" if none is close.
func Nearest(name string, valid []string) string {
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	best, bestDistance := "", min(length, max(1, length/3)+1, 4)
	for _, v := range valid {
		if d := distance(name, strings.ToLower(v)); d < bestDistance {
			best, bestDistance = v, d
		}
	}
	if best != "" {
		return best
	}
	// A name cut short or drawn out: "plan" or "claude-code".
	for _, v := range valid {
		lower := strings.ToLower(v)
		if min(length, len(lower)) >= 3 && (strings.HasPrefix(lower, name) || strings.HasPrefix(name, lower)) {
			return v
		}
	}
	return ""
}

// distance counts two swapped neighbours, the commonest slip, as one edit.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d != 2 || len(a) != len(b) {
		return d
	}
	for i := range len(a) - 1 {
		if a[i] == b[i+1] && a[i+1] == b[i] && a[:i] == b[:i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return d
}

// suggest is the next step after an unknown name.
func suggest(name string, valid []string) string {
	if near := Nearest(name, valid); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of: " + strings.Join(valid, ", ")
}
