package venv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// pathFile sorts last, so that what is installed in the overlay comes before the user's packages.
const pathFile = "zzz-rig.pth"

// sharePackages puts the user's packages on the overlay's import path, where pip will not uninstall them.
func (p Python) sharePackages(o Overlay, site string) error {
	// %+q writes a string that Python reads alike, in ASCII, which holds in any locale.
	lines := []string{fmt.Sprintf("import sys; sys.pycache_prefix = %+q", o.Bytecode)}
	var errs []error
	for _, theirs := range p.Sites {
		lines = append(lines, appendPath(theirs))
		entries, _ := os.ReadDir(theirs)
		for _, entry := range entries {
			name, file := entry.Name(), filepath.Join(theirs, entry.Name())
			own := filepath.Join(site, name)
			switch {
			case strings.HasSuffix(name, ".pth") && name[0] != '.':
				lines = append(lines, o.pathLines(theirs, name)...)
			case entry.Type() == fs.ModeSymlink: // as `flit install --symlink` makes
				target, _ := filepath.EvalSymlinks(file)
				if moved := o.Relocate(target); moved != target {
					errs = append(errs, unlessExists(os.Symlink(moved, own)))
				}
			case isImportHook(name):
				text, _ := os.ReadFile(file)
				if moved := o.Relocate(string(text)); moved != string(text) {
					errs = append(errs, create(own, Escape(moved, o.Tree), 0o600))
				}
			}
		}
	}
	return errors.Join(append(errs, create(filepath.Join(site, pathFile), strings.Join(lines, "\n")+"\n", 0o600))...)
}

// Imports reports whether one of the user's packages is an editable install of the checkout whose paths relocate changes.
func (p Python) Imports(relocate func(string) string) bool {
	for _, site := range p.Sites {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".pth") || isImportHook(name) {
				text, _ := os.ReadFile(filepath.Join(site, name))
				if relocate(string(text)) != string(text) {
					return true
				}
			}
		}
	}
	return false
}

// isImportHook reports whether a module may be the one through which an editable install is imported.
func isImportHook(name string) bool { return name[0] == '_' && strings.HasSuffix(name, ".py") }

func appendPath(dir string) string {
	return fmt.Sprintf("import sys; %+q in sys.path or sys.path.append(%+[1]q)", dir)
}

// pathLines does in the overlay what one of the user's .pth files does in theirs.
func (o Overlay) pathLines(site, name string) (lines []string) {
	text, _ := os.ReadFile(filepath.Join(site, name))
	moved := false
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, " \t\r\n")
		isCode := strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "import\t")
		if line == "" || line[0] == '#' {
			continue
		}
		if !isCode && !filepath.IsAbs(line) {
			line = filepath.Join(site, line)
		}
		relocated := o.Relocate(line)
		moved = moved || relocated != line
		if isCode {
			lines = append(lines, Escape(relocated, o.Tree))
		} else {
			lines = append(lines, appendPath(relocated))
		}
	}
	if moved {
		return lines
	}
	// Its code may look at the folder that it is read from.
	return []string{fmt.Sprintf("import site; site.addpackage(%+q, %+q, None)", site, name)}
}

// create writes a new file. Of two with one name the first wins, as on a search path.
func create(name, text string, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return unlessExists(err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func unlessExists(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
