package workspace

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rig/rig/repo"
)

// dependencyFolders maps a package manager's manifest to the folders beside it that it installs into.
var dependencyFolders = map[string][]string{
	"package.json":     {"node_modules"},
	"pyproject.toml":   {".venv", "venv"},
	"setup.py":         {".venv", "venv"},
	"requirements.txt": {".venv", "venv"},
	"Pipfile":          {".venv"},
	"composer.json":    {"vendor"},
	"Gemfile":          {"vendor/bundle"},
	"mix.exs":          {"deps"},
}

// dependencyLists match the names of the other files that decide what is installed.
var dependencyLists = []string{
	"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "pnpm-workspace.yaml", ".npmrc", ".yarnrc*", ".pnpmfile.*", "*.patch",
	"*requirements*.txt", "constraints*.txt", "pylock*.toml", "setup.cfg", "uv.toml", ".python-version", "gems.locked", "*.gemspec",
}

func namesDependencies(f repo.File) bool {
	dir, name := path.Split(f.Path)
	if dependencyFolders[name] != nil || path.Base(dir) == "requirements" {
		return true
	}
	return slices.ContainsFunc(dependencyLists, func(pattern string) bool {
		// Most names end otherwise, and a large project has many.
		if end := pattern[len(pattern)-1]; end != '*' && end != name[len(name)-1] {
			return false
		}
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// installCommand matches a package manager's own command, which brings its folder up to date with its files.
var installCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(npm|pnpm|yarn|bun|pip3?|uv|poetry|pdm|pipenv|composer|bundle|mix)\b[^;&|]*\s(install|i|ci|sync|deps\.get)\b|^\s*(yarn|bundle)\s*$`)
})

// dependencyInputs is a digest of all that decides what setup installs. It is "" if rig cannot tell what that is.
func (w *Workspace) dependencyInputs(files repo.Files) string {
	if !slices.ContainsFunc(w.Setup, installCommand().MatchString) {
		return ""
	}
	named := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.Join(w.Setup, " "), func(r rune) bool { return strings.ContainsRune(" \t\n;&|<>()='\"", r) }) {
		named[path.Base(word)] = true
	}
	usesPip, usesMake := named["pip"] || named["pip3"], named["make"] || named["just"]
	return w.recipeDigest() + files.Digest(func(f repo.File) bool {
		name, extension := path.Base(f.Path), path.Ext(f.Path)
		return namesDependencies(f) || named[name] ||
			usesPip && extension == ".txt" || // one list of requirements may include any other
			usesMake && (extension == ".mk" || strings.HasSuffix(strings.ToLower(name), "makefile") || strings.HasSuffix(strings.ToLower(name), "justfile"))
	})
}

// selfContained matches the npm packages, and the install scripts, that are known to fetch or build only the package's own program.
var selfContained = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(esbuild|sharp|core-js(-pure)?|protobufjs|puppeteer|cypress|electron|workerd|bun|nx|turbo|lefthook|unrs-resolver|fsevents|` +
		`es5-ext|@swc/core|@parcel/watcher|@tailwindcss/oxide|@biomejs/biome|@sentry/cli|@scarf/scarf|@nestjs/core) |` +
		` (node-gyp|node-gyp-build|node-gyp-build-optional-packages|node-pre-gyp|prebuild-install|napi-postinstall)\b`)
})

// hasInstallScript reports whether an npm package among these paths runs code when it is installed. Such code may
// generate files from the project's, as Prisma's does, and does not run again while the package is in place.
func hasInstallScript(dir string, paths map[string]fileVersion) bool {
	for name := range paths {
		folder, file := path.Split(name)
		parent := path.Dir(path.Clean(folder))
		if strings.HasPrefix(path.Base(parent), "@") {
			parent = path.Dir(parent)
		}
		if file != "package.json" || path.Base(parent) != "node_modules" {
			continue
		}
		var manifest struct {
			Name    string
			Scripts struct{ Preinstall, Install, Postinstall string }
		}
		text, _ := os.ReadFile(filepath.Join(dir, name))
		_ = json.Unmarshal(text, &manifest) // npm runs nothing from one that it cannot read
		for _, script := range []string{manifest.Scripts.Preinstall, manifest.Scripts.Install, manifest.Scripts.Postinstall} {
			if script != "" && !selfContained().MatchString(manifest.Name+" "+script) {
				return true
			}
		}
	}
	return false
}
