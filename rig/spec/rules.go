package spec

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

const maxSeatName = 32

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func inSeatName(r rune) bool { return isLetter(r) || '0' <= r && r <= '9' || r == '_' || r == '-' }

// inRigName keeps `seat@rig` addresses unambiguous and printable.
func inRigName(r rune) bool { return r != '@' && r != '/' && !unicode.IsControl(r) }

// dashed replaces what is not allowed with a dash.
func dashed(s string, allowed func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if allowed(r) {
			return r
		}
		return '-'
	}, s)
}

func rigName(folder string) string {
	return cmp.Or(strings.TrimSpace(dashed(folder, inRigName)), "rig")
}

func checkRigName(name string) error {
	if fixed := rigName(name); fixed != name {
		return fmt.Errorf("%.60q may not hold @, / or control characters; did you mean %.60q?", name, fixed)
	}
	return nil
}

// SeatName is the valid name that is nearest to any text.
func SeatName(name string) string {
	return fmt.Sprintf("%.*s", maxSeatName, cmp.Or(strings.TrimLeft(dashed(strings.ToLower(name), inSeatName), "_-"), "seat"))
}

func checkSeatName(name string) error {
	switch fixed := cmp.Or(strings.TrimLeft(dashed(name, inSeatName), "_-"), "seat"); {
	case fixed != name:
		return fmt.Errorf("seat name %.60q may hold only letters, digits, _ and -, and starts with a letter or digit; did you mean %.32q?", name, fixed)
	case len(name) > maxSeatName:
		return fmt.Errorf("seat name %.60q is over %d characters; shorten it", name, maxSeatName)
	}
	return nil
}

// checkNotOption is for values that become a program's argument.
func checkNotOption(s string) error {
	if strings.HasPrefix(s, "-") {
		return fmt.Errorf(`%.60q would be read as an option; remove the leading "-"`, s)
	}
	if strings.ContainsFunc(s, unicode.IsControl) {
		return fmt.Errorf("%.60q holds a control character; remove it", s)
	}
	return nil
}

func checkWord(s string) error {
	if strings.ContainsFunc(s, func(r rune) bool { return !isLetter(r) }) {
		return fmt.Errorf("%.60q is not a single word; use a level such as low, medium or high", s)
	}
	return nil
}

func checkVariable(name string) error {
	if !syntax.ValidName(name) {
		// What follows "=" may be a secret.
		if before, _, found := strings.Cut(name, "="); found {
			name = before + "=..."
		}
		return fmt.Errorf("%.60q is not a variable name; write NAME: value, with letters, digits and _ in the name", name)
	}
	if strings.HasPrefix(name, "RIG_") || name == "STARTED_BY_RIG" {
		return fmt.Errorf("%.60s is reserved for rig itself; remove it", name)
	}
	return nil
}

func inGitData(parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") })
}

// checkPath returns the check of a path or glob under `copy:` or `cache:`.
func checkPath(example string) func(string) error {
	return func(entry string) error {
		clean := path.Clean(entry)
		parts := strings.Split(clean, "/")
		if path.IsAbs(clean) || slices.Contains([]string{".", "..", "~"}, parts[0]) {
			return fmt.Errorf("%.60q is not inside the repository; give a path relative to its root, such as %s", entry, example)
		}
		if inGitData(parts) {
			return fmt.Errorf("%.60q is git's own data, which is never copied or kept; remove it", entry)
		}
		if _, err := path.Match(clean, ""); err != nil {
			return fmt.Errorf(`%.60q is not a valid glob; close the bracket or escape it with \`, entry)
		}
		return nil
	}
}

func checkDir(dir string) error {
	parts := strings.Split(path.Clean(dir), "/")
	if slices.Contains([]string{"", "..", "~"}, parts[0]) || strings.ContainsFunc(dir, unicode.IsControl) ||
		inGitData(parts) {
		return fmt.Errorf("%.60q is not among the repository's files; give a folder relative to its root, such as web", dir)
	}
	return nil
}

func checkShell(line string) error {
	file, err := parseShell(line, syntax.LangPOSIX)
	if err != nil {
		return fmt.Errorf("%.60q is not POSIX shell (%w); fix it, or move it into a script", line, err)
	}
	if len(file.Stmts) == 0 {
		return errors.New("the entry is only a comment and runs nothing; remove it")
	}
	return nil
}

func checkAllow(entry string) error {
	_, err := Words(entry)
	return err
}
