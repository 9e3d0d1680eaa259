package brief

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/spec"
)

const (
	// DefaultTemplate is that of a task which names none.
	DefaultTemplate = "code"
	// ProjectTemplates is the folder of a checkout whose files add to the built-in templates, or change them.
	ProjectTemplates = ".rig/templates"
	extension        = ".yaml"
)

// Templates lists the kinds of task.
func Templates(checkout fs.FS) []string {
	names, _ := fs.Glob(files, "templates/*"+extension)
	own, _ := fs.Glob(checkout, ProjectTemplates+"/*"+extension)
	names = append(names, own...)
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), extension)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Template finds a kind of task, and returns it under its own name. A project's file changes only the keys that it has.
func Template(checkout fs.FS, name string) (string, rig.Rules, error) {
	names := Templates(checkout)
	i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if near := spec.Nearest(name, names); i < 0 && near != "" {
		return "", rig.Rules{}, rig.Invalidf("There is no template %q. Did you mean %q?", name, near)
	} else if i < 0 {
		return "", rig.Rules{}, rig.Invalidf("There is no template %q. The templates are: %s.", name, strings.Join(names, ", "))
	}
	rules := rig.Rules{Level: rig.DefaultLevel}
	for _, layer := range []struct {
		files fs.FS
		dir   string
	}{{files, "templates"}, {checkout, ProjectTemplates}} {
		file := path.Join(layer.dir, names[i]+extension)
		data, err := fs.ReadFile(layer.files, file)
		if err == nil {
			rules, err = spec.Template(file, data, rules)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", rules, rig.Invalidf("%v", err)
		}
	}
	return names[i], rules, nil
}
