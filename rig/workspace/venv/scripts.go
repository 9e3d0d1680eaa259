package venv

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rig/proc"
)

// header matches the start of a script as installers write it, and captures its interpreter: a
// plain #! line or, for a path that such a line cannot hold, three lines that are both sh and Python.
var header = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A#!(?:/bin/sh\n'''exec' (.*) "\$0" "\$@"\n' '''| ?(/.*/(?:python|pypy)[\d.]*t?)(?: -\w+)*\r?)\n`)
})

// longestInterpreter is what the #! line of any system can hold.
const longestInterpreter = 120

// Rebind returns a Python script that runs with the python of the folder bin, in which it is to be placed.
// Any other text is returned as it is.
func Rebind(script, bin string) string {
	found := header().FindString(script)
	if found == "" {
		return script
	}
	python := filepath.Join(bin, "python")
	if len(python) <= longestInterpreter && !strings.ContainsAny(python, " \t\n") {
		return "#!" + python + "\n" + script[len(found):]
	}
	return "#!/bin/sh\n'''exec' \"$(dirname -- \"$0\")/python\" \"$0\" \"$@\"\n' '''\n" + script[len(found):]
}

// shareScripts gives the overlay the commands of the user's packages, such as pytest and pip.
func (p Python) shareScripts(o Overlay) error {
	bin := filepath.Join(o.Dir, "bin")
	var errs []error
	for _, dir := range slices.Compact(slices.Clone(p.Scripts)) {
		entries, _ := os.ReadDir(dir)
		inVenv := p.Venv != "" && dir == p.Bin
		for _, entry := range entries {
			theirs, own := filepath.Join(dir, entry.Name()), filepath.Join(bin, entry.Name())
			interpreter, isPython := interpreterOf(theirs)
			switch {
			case isPython && (inVenv || p.isOwnInterpreter(interpreter)):
				text, err := os.ReadFile(theirs)
				errs = append(errs, err, create(own, Rebind(o.Relocate(string(text)), bin), 0o700))
			case inVenv && strings.HasPrefix(strings.ToLower(entry.Name()), "activate"):
				text, err := os.ReadFile(theirs)
				errs = append(errs, err, create(own, strings.ReplaceAll(string(text), p.Venv, o.Dir), 0o600))
			case inVenv && !entry.IsDir(): // not a link, through which the user's could be overwritten
				errs = append(errs, create(own, "#!/bin/sh\nexec "+proc.Quote(theirs)+" \"$@\"\n", 0o700))
			}
		}
	}
	return errors.Join(errs...)
}

// isOwnInterpreter tells a script of this Python's from one of another's, as pipx installs beside it.
func (p Python) isOwnInterpreter(path string) bool {
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved == p.Executable && !Is(filepath.Dir(filepath.Dir(path)))
}

func interpreterOf(script string) (path string, isPython bool) {
	if info, err := os.Stat(script); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(script)
	if err != nil {
		return "", false
	}
	defer file.Close()
	start := make([]byte, 1<<10)
	n, _ := file.Read(start)
	found := header().FindStringSubmatch(string(start[:n]))
	if found == nil {
		return "", false
	}
	return strings.Trim(found[1], `"'`) + found[2], true
}
