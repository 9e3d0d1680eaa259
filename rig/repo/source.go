package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/proc"
)

const sparseFile = "info/sparse-checkout"

// source is what a clone takes over from the user's repository.
type source struct {
	common   string
	settings map[string]string
	// configFiles are those of the user's that git would not read for the clone by itself.
	configFiles []string
	refs        map[string]string // commits or tags, by full name
	symbolic    map[string]string // such as origin/HEAD
	patterns    string            // of a sparse checkout, or ""
	cone        bool
}

func (c checkout) readSource(ctx context.Context) (source, error) {
	r := c.repo
	s := source{common: r.loc.Common, refs: map[string]string{}, symbolic: map[string]string{}}
	listing := proc.Ahead(func() (string, error) {
		return r.git.out(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes", "refs/tags", "refs/replace")
	})
	config, err := r.git.out(ctx, "config", "--list", "--show-scope", "--show-origin", "-z")
	refs, listErr := listing()
	if err := errors.Join(err, listErr); err != nil {
		return s, err
	}
	s.settings, s.configFiles = parseConfig(config, r.git.dir)
	for line := range strings.Lines(refs) {
		switch fields := strings.Split(strings.TrimSuffix(line, "\n"), " "); fields[2] {
		case "":
			s.refs[fields[0]] = fields[1]
		default:
			s.symbolic[fields[0]] = fields[2]
		}
	}
	if admin, ok := adminDir(r.loc.Top); ok && !c.disposable && s.enabled("core.sparsecheckout") {
		s.patterns, s.cone = readLine(admin, sparseFile)+"\n", s.enabled("core.sparsecheckoutcone")
	}
	return s, nil
}

func (s source) enabled(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s.settings[key]))
}

// parseConfig reads `git config --list --show-scope --show-origin -z`, as it was printed in dir.
func parseConfig(out, dir string) (settings map[string]string, files []string) {
	settings = map[string]string{}
	// A condition on the git folder's path holds for the user's repository, and not for a clone elsewhere.
	conditional := false
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(record) < 3 || record[0] == "command" { // which are rig's own overrides
			continue
		}
		key, value, hasValue := strings.Cut(record[2], "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = value
		file, inFile := strings.CutPrefix(record[1], "file:")
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		if inFile && (conditional || record[0] == "local" || record[0] == "worktree") && !slices.Contains(files, file) {
			files = append(files, file)
		}
		conditional = conditional || strings.HasPrefix(key, "includeif.gitdir")
	}
	return settings, files
}

// shareKeys lets git-crypt, which looks in the git folder, find the user's keys from another one.
// Each key is a link, so that none is copied and `git-crypt lock` there leaves the user's alone.
func (s source) shareKeys(gitDir string) error {
	const folder = "git-crypt/keys"
	keys, _ := os.ReadDir(filepath.Join(s.common, folder))
	for _, key := range keys {
		link := filepath.Join(gitDir, folder, key.Name())
		if exists(link, "") {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(filepath.Join(s.common, folder, key.Name()), link)); err != nil {
			return err
		}
	}
	return nil
}
