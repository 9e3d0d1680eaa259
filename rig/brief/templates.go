package brief

import (
	"fmt"
	"io/fs"
	"maps"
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
	builtIn          = "templates"
)

// templateFiles maps each template in a folder to its file.
func templateFiles(from fs.FS, dir string) map[string]string {
	found := map[string]string{}
	entries, _ := fs.ReadDir(from, dir) // most projects have none
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if ext := path.Ext(name); (ext == ".yaml" || ext == ".yml") && name[0] != '.' {
			found[strings.TrimSuffix(name, ext)] = path.Join(dir, entry.Name())
		}
	}
	return found
}

// Templates lists the kinds of task.
func Templates(checkout fs.FS) []string {
	all := templateFiles(files, builtIn)
	maps.Copy(all, templateFiles(checkout, ProjectTemplates))
	return slices.Sorted(maps.Keys(all))
}

// Choices describes the templates that the lead can pick for a task, one line each.
func Choices(checkout fs.FS, task rig.Task) (lines []string) {
	for _, name := range Templates(checkout) {
		if _, rules, err := Template(checkout, name); err == nil && (!rules.Research || task.Researched) {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s (level %d): %s", name, rules.Level, rules.About), ": "))
		}
	}
	return lines
}

// Template finds a kind of task, and returns it under its own name. A project's file changes only the keys that it has.
func Template(checkout fs.FS, name string) (string, rig.Rules, error) {
	names := Templates(checkout)
	i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		if near := spec.Nearest(name, names); near != "" {
			return "", rig.Rules{}, rig.Invalidf("There is no template %q. Did you mean %q?", name, near)
		}
		return "", rig.Rules{}, rig.Invalidf("There is no template %q. The templates are: %s.", name, strings.Join(names, ", "))
	}
	rules := rig.Rules{Level: rig.DefaultLevel}
	for _, layer := range []struct {
		files fs.FS
		dir   string
	}{{files, builtIn}, {checkout, ProjectTemplates}} {
		file, found := templateFiles(layer.files, layer.dir)[names[i]]
		if !found {
			continue
		}
		data, err := fs.ReadFile(layer.files, file)
		if err == nil {
			rules, err = spec.Template(file, data, rules)
		}
		if err != nil {
			return "", rules, rig.Invalidf("%v", err)
		}
	}
	return names[i], rules, nil
}
