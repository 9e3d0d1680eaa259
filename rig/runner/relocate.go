package runner

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rig/proc"
)

// Relocation turns paths into the user's checkout into the same paths in another tree.
type Relocation struct {
	From []string // the checkouts, an inner one before an outer one
	To   string
	// Except are folders within those that are no part of the project, such as rig's state.
	Except []string
}

// Text relocates each path that text holds.
func (r Relocation) Text(text string) string {
	var out strings.Builder
	copied := 0
	if !slices.ContainsFunc(r.From, func(from string) bool { return strings.Contains(text, from) }) {
		return text
	}
	for i := 0; i < len(text); i++ {
		if text[i] != '/' || !mayBeginPath(text[:i]) {
			continue
		}
		namedHere := func(dir string) bool { return beginsWithPath(text[i:], dir) }
		from := slices.IndexFunc(r.From, namedHere)
		if from < 0 || slices.ContainsFunc(r.Except, func(dir string) bool { return namedHere(dir) && proc.Under(dir, r.From[from]) }) {
			continue
		}
		out.WriteString(text[copied:i] + r.To)
		copied = i + len(r.From[from])
		i = copied - 1
	}
	return out.String() + text[copied:]
}

// Path relocates one path, even if it reaches the checkout through a symlink.
func (r Relocation) Path(path string) string {
	if moved := r.Text(path); moved != path || !filepath.IsAbs(path) {
		return moved
	}
	resolved := proc.RealPath(path)
	if moved := r.Text(resolved); moved != resolved {
		return moved
	}
	return path
}

// Env relocates the value of each variable but those named in keep. A value may be a list of paths, as PATH is.
func (r Relocation) Env(env proc.Env, keep ...string) proc.Env {
	moved := make(proc.Env, len(env))
	for i, entry := range env {
		key, value, _ := strings.Cut(entry, "=")
		if !slices.Contains(keep, key) {
			parts := strings.Split(r.Text(value), ":")
			for i, part := range parts {
				if !proc.Under(part, r.To) {
					parts[i] = r.Path(part)
				}
			}
			entry = key + "=" + strings.Join(parts, ":")
		}
		moved[i] = entry
	}
	return moved
}

func isNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-+@~", r)
}

func beginsWithPath(text, dir string) bool {
	rest, ok := strings.CutPrefix(text, dir)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !isNamePart(next)
}

// mayBeginPath reports whether a slash after this text is the start of a path, and not its middle.
func mayBeginPath(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	if last == '/' {
		return strings.HasSuffix(strings.TrimRight(before, "/"), ":") && !strings.HasSuffix(before, ":/") // as in file:///
	}
	// An option such as -I or -isystem takes its path without a space.
	word := before[strings.LastIndexFunc(before, func(r rune) bool { return r != '/' && !isNamePart(r) })+1:]
	return !isNamePart(last) || strings.HasPrefix(word, "-") && !strings.Contains(word, "/")
}
