package repo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rig/proc"
)

const sparseFile = "info/sparse-checkout"

// source is what a clone takes over from the user's repository.
type source struct {
	top, common string
	settings    map[string]string
	// own are the settings that git would not find for the clone by itself, in their order.
	own      []setting
	refs     map[string]string // commits or tags, by full name
	symbolic map[string]string // such as origin/HEAD
	patterns string            // of a sparse checkout, or ""
	cone     bool
}

type setting struct{ key, value string }

// readSource shares one reading among the worktrees that are laid out at the same moment.
func (c checkout) readSource(ctx context.Context) (source, error) {
	read, err, _ := c.repo.reading.Do("source", func() (any, error) { return c.repo.readSource(context.WithoutCancel(ctx)) })
	s := read.(source)
	if c.disposable {
		s.patterns = ""
	}
	return s, err
}

func (r *Repo) readSource(ctx context.Context) (source, error) {
	s := source{top: r.loc.Top, common: r.loc.Common, refs: map[string]string{}, symbolic: map[string]string{}}
	listing := proc.Ahead(func() (string, error) {
		return r.git.out(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes", "refs/tags", "refs/replace")
	})
	config, err := r.git.out(ctx, "config", "--list", "--show-scope", "--show-origin", "-z")
	refs, listErr := listing()
	if err := errors.Join(err, listErr); err != nil {
		return s, err
	}
	s.settings, s.own = parseConfig(config)
	for line := range strings.Lines(refs) {
		switch fields := strings.Split(strings.TrimSuffix(line, "\n"), " "); fields[2] {
		case "":
			s.refs[fields[0]] = fields[1]
		default:
			s.symbolic[fields[0]] = fields[2]
		}
	}
	if admin, ok := adminDir(r.loc.Top); ok && s.enabled("core.sparsecheckout") {
		s.patterns, s.cone = readLine(admin, sparseFile)+"\n", s.enabled("core.sparsecheckoutcone")
	}
	return s, nil
}

func (s source) enabled(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s.settings[key]))
}

// parseConfig reads `git config --list --show-scope --show-origin -z`. It returns the last value of each
// key, and the settings that hold only for this repository.
func parseConfig(out string) (settings map[string]string, own []setting) {
	settings = map[string]string{}
	// A condition on the git folder's path holds for the user's repository, and not for a clone elsewhere.
	var conditional []setting
	includer := ""
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(record) < 3 || record[0] == "command" { // which are rig's own overrides
			continue
		}
		scope, file := record[0], record[1]
		key, value, hasValue := strings.Cut(record[2], "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = value
		switch {
		case scope == "local" || scope == "worktree":
			own = append(own, setting{key, value})
		case includer == "" && strings.HasPrefix(key, "includeif.gitdir"):
			includer = file
		case includer != "" && file != includer:
			conditional = append(conditional, setting{key, value})
		}
	}
	conditional = slices.DeleteFunc(conditional, func(s setting) bool {
		return settings[s.key] != s.value || slices.ContainsFunc(own, func(o setting) bool { return o.key == s.key })
	})
	return settings, append(conditional, own...)
}

// filterFolder finds the folder of the git folder in which a filter's command looks, as transcrypt's does.
var filterFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`--git-(?:common-)?dir\)"?/([\w-]+)/`) })

// filterFiles lists the keys and scripts that the user's filters keep in the git folder.
func (s source) filterFiles() (files []string) {
	folders := []string{"git-crypt/keys"}
	for key, command := range s.settings {
		if found := filterFolder().FindStringSubmatch(command); found != nil && strings.HasPrefix(key, "filter.") && found[1] != "hooks" {
			folders = append(folders, found[1])
		}
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(s.common, folder))
		for _, entry := range entries {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// shareFilterFiles lets the filters find those from another git folder. Each is a link,
// so that no key is copied, and `git-crypt lock` there leaves the user's alone.
func (s source) shareFilterFiles(gitDir string) error {
	for _, name := range s.filterFiles() {
		link := filepath.Join(gitDir, name)
		if exists(link, "") {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(filepath.Join(s.common, name), link)); err != nil {
			return err
		}
	}
	return nil
}

// checkoutRules changes whenever git would write the same file otherwise, for a cause outside the commit.
func (s source) checkoutRules() string {
	rules := maps.Clone(s.settings)
	maps.DeleteFunc(rules, func(key, _ string) bool {
		return !strings.HasPrefix(key, "filter.") && !slices.Contains([]string{"core.autocrlf", "core.eol", "core.symlinks", "core.attributesfile"}, key)
	})
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, rules, s.filterFiles(), s.patterns, readLine(s.common, "info/attributes"))))
}
