package repo

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// CommitFiles makes one commit on parent that writes just these files, with the user's identity and signing.
// No hook runs, since one could change other files.
func (r *Repo) CommitFiles(ctx context.Context, parent string, files map[string][]byte, message string, timeout time.Duration) (string, error) {
	if err := revisions(parent); err != nil {
		return "", err
	}
	tree, err := r.withFiles(ctx, parent, nil, "", files)
	if err != nil {
		return "", err
	}
	return r.Commit(ctx, tree, message, timeout, parent)
}

// withFiles returns tree with these entries set, and then these files written under dir.
func (r *Repo) withFiles(ctx context.Context, tree string, entries []entry, dir string, files map[string][]byte) (string, error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		blob, err := r.git.input(string(files[name])).line(ctx, "hash-object", "-w", "--stdin")
		if err != nil {
			return "", err
		}
		entries = append(entries, entry{mode: "100644", id: blob, path: path.Join(dir, name)})
	}
	return r.users().buildTree(ctx, "", func(c checkout, _ string) error {
		if err := c.run(ctx, "read-tree", tree); err != nil {
			return err
		}
		return c.setEntries(ctx, entries)
	})
}

// judgeRecords says whether a commit is just the records of the one that rig landed before it.
func (r *Repo) judgeRecords(ctx context.Context, commit Identity, record, parent *Record) (Standing, string, error) {
	if record.Commit.Hash != commit.Hash || record.Reviewed != commit.Parent || parent == nil || parent.Task != record.Task || parent.Step != record.Step {
		return StandingAltered, "it is noted as the records of a commit that it does not follow", nil
	}
	changed, err := r.changedPaths(ctx, commit.Parent, commit.Hash)
	own := regexp.MustCompile(`(?is)` + regexp.QuoteMeta(strings.ToValidUTF8(record.Step, "")) + `(\D.*)?\.md$`)
	for _, name := range changed {
		if !own.MatchString(name) {
			return StandingAltered, fmt.Sprintf("it is noted as the records of %s, but changes %s", record.Step, name), err
		}
	}
	return StandingVerified, "rig's own records of " + record.Step, err
}
