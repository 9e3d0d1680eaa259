// Package venv gives a tree a Python virtualenv of its own, on top of the user's packages.
//
// What is installed in it goes there alone. Where one of the user's packages is an
// editable install of their checkout, it imports the tree's code instead.
package venv

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/proc"
)

//go:embed probe.py
var probe string

// Python is the user's interpreter, with its packages.
type Python struct {
	Executable string   `json:"executable"` // the real file
	Home       string   `json:"home"`
	Version    string   `json:"version"`
	Venv       string   `json:"venv"` // "" if it is in none
	Bin        string   `json:"bin"`
	SiteLayout string   `json:"site_layout"` // where a virtualenv of it keeps packages
	Sites      []string `json:"sites"`
	Scripts    []string `json:"scripts"`
}

// Is reports whether dir is a virtualenv.
func Is(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil && filepath.IsAbs(dir)
}

// Active returns the virtualenv that env uses, or "".
func Active(env proc.Env) string {
	if dir := env.Get("VIRTUAL_ENV"); Is(dir) {
		return dir
	}
	python, _ := env.LookPath("python3")
	if dir := filepath.Dir(filepath.Dir(python)); Is(dir) {
		return dir
	}
	return ""
}

// Find asks the interpreter that the user would get in dir about itself.
func Find(ctx context.Context, env proc.Env, dir string) (p Python, _ error) {
	program := "python3"
	if active := Active(env); active != "" {
		program = filepath.Join(active, "bin", "python")
	}
	var stderr strings.Builder
	cmd := proc.Command(ctx, env.Without("PYTHONPATH"), dir, program, "-B", "-c", probe)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		// A package may print as it loads.
		err = json.Unmarshal(out[max(0, bytes.LastIndex(out, []byte(`{"executable"`))):], &p)
	}
	if err != nil {
		return p, fmt.Errorf("%s does not run (%w)\n%s", program, err, strings.TrimSpace(stderr.String()))
	}
	return p, nil
}

// Fingerprint changes whenever the user installs or removes a package.
func (p Python) Fingerprint() string {
	var times []int64
	for _, dir := range slices.Concat(p.Sites, p.Scripts) {
		if info, err := os.Stat(dir); err == nil {
			times = append(times, info.ModTime().UnixNano())
		}
	}
	return fmt.Sprint(p, times)
}

// Overlay is a virtualenv to be made.
type Overlay struct {
	Dir string
	// Bytecode gets the compiled modules, which Python would write beside the user's packages.
	Bytecode string
	Tree     string
	// Relocate turns the paths into the user's checkout that a text holds into the tree's.
	Relocate func(string) string
}

// Make creates the overlay, in a folder that does not exist yet.
func (p Python) Make(o Overlay) error {
	bin, site := filepath.Join(o.Dir, "bin"), filepath.Join(o.Dir, p.SiteLayout)
	if err := errors.Join(os.MkdirAll(bin, 0o750), os.MkdirAll(site, 0o750)); err != nil {
		return err
	}
	errs := []error{os.Symlink("lib", filepath.Join(o.Dir, "lib64"))}
	for _, name := range []string{"python", "python3", "python" + p.Version[:max(0, strings.LastIndexByte(p.Version, '.'))]} {
		errs = append(errs, os.Symlink(p.Executable, filepath.Join(bin, name)))
	}
	// Packages such as Jupyter's look for their data under sys.prefix.
	for _, name := range []string{"share", "etc"} {
		if info, err := os.Stat(filepath.Join(p.Venv, name)); err == nil && info.IsDir() && p.Venv != "" {
			errs = append(errs, os.CopyFS(filepath.Join(o.Dir, name), os.DirFS(filepath.Join(p.Venv, name))))
		}
	}
	config := fmt.Sprintf("home = %s\ninclude-system-site-packages = false\nversion = %s\n", p.Home, p.Version)
	return errors.Join(append(errs, p.sharePackages(o, site), p.shareScripts(o), os.WriteFile(filepath.Join(o.Dir, "pyvenv.cfg"), []byte(config), 0o600))...)
}

// Escape makes the path dir fit for the string literals that it stands in, in Python source.
func Escape(source, dir string) string {
	return strings.ReplaceAll(source, dir, strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`).Replace(dir))
}
