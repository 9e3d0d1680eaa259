package repo

import (
	"context"
	"strings"
)

const (
	executableMode = "100755"
	symlinkMode    = "120000"
	gitlinkMode    = "160000"
)

// entry is a path in a tree or an index.
type entry struct{ mode, id, path string }

// listing is what a checkout holds.
type listing struct {
	tracked   []entry
	assumed   []entry  // tracked, but marked assume-unchanged
	skipped   []entry  // tracked, but marked skip-worktree
	untracked []string // files
	nested    []string // untracked repositories
}

// files lists the index, and the untracked paths that git does not ignore.
func (g git) files(ctx context.Context) (listing, error) {
	return g.lsFiles(ctx, "--others", "--exclude-standard")
}

// lsFiles lists the index, and what args add to it.
func (g git) lsFiles(ctx context.Context, args ...string) (listing, error) {
	records, err := g.list(ctx, append([]string{"ls-files", "-z", "-v", "--stage"}, args...)...)
	return parseListing(records), err
}

func parseListing(records []string) (l listing) {
	l.tracked = make([]entry, 0, len(records))
	for _, record := range records {
		tag, rest, _ := strings.Cut(record, " ")
		if tag == "?" {
			if dir, ok := strings.CutSuffix(rest, "/"); ok {
				l.nested = append(l.nested, dir)
			} else {
				l.untracked = append(l.untracked, rest)
			}
			continue
		}
		mode, id, _, path := columns(rest)
		e := entry{mode, id, path}
		l.tracked = append(l.tracked, e)
		switch tag {
		case "h":
			l.assumed = append(l.assumed, e)
		case "S", "s":
			l.skipped = append(l.skipped, e)
		}
	}
	return l
}

// columns splits a row of an index or a tree. There is one for every file, so it allocates nothing.
func columns(record string) (first, second, third, path string) {
	first, record, _ = strings.Cut(record, " ")
	second, record, _ = strings.Cut(record, " ")
	third, path, _ = strings.Cut(record, "\t")
	return first, second, third, path
}

// tree lists the files of a commit or tree: all of them, or those at and under paths.
func (g git) tree(ctx context.Context, rev string, paths ...string) ([]entry, error) {
	records, err := g.list(ctx, append([]string{"ls-tree", "-r", "-z", rev, "--"}, literal(paths...)...)...)
	entries := make([]entry, len(records))
	for i, record := range records {
		mode, _, id, path := columns(record)
		entries[i] = entry{mode, id, path}
	}
	return entries, err
}

// rawChange is a path as it is after a change, with git's letter for what happened to it.
type rawChange struct {
	entry
	status byte
}

// parseRaw reads a diff made with --raw -z.
func parseRaw(raw string) (changes []rawChange) {
	for records := splitRecords(raw); len(records) > 0; records = records[2:] {
		fields := strings.Fields(records[0])
		status := fields[4][0]
		if status == 'R' {
			records = records[1:] // the old name
		}
		changes = append(changes, rawChange{entry{mode: fields[1], id: fields[3], path: records[1]}, status})
	}
	return changes
}

func entriesOf(changes []rawChange) (entries []entry) {
	for _, change := range changes {
		entries = append(entries, change.entry)
	}
	return entries
}

func pathsOf(entries []entry) (paths []string) {
	for _, e := range entries {
		paths = append(paths, e.path)
	}
	return paths
}

// setEntries writes entries to the index afresh: unmarked, and with no claim that their files match.
func (g git) setEntries(ctx context.Context, entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	records := make([]string, len(entries))
	for i, e := range entries {
		records[i] = e.mode + " " + e.id + "\t" + e.path
	}
	return g.records(records).run(ctx, "update-index", "-z", "--index-info")
}

func parseStatus(records []string) (head string, changed []string) {
	// How many fields come before the path, for each kind of record.
	fields := map[string]int{"1": 8, "u": 10, "?": 1, "!": 1}
	for _, record := range records {
		if id, ok := strings.CutPrefix(record, "# branch.oid "); ok {
			head = id
		} else if n := fields[record[:1]]; n > 0 {
			changed = append(changed, strings.SplitN(record, " ", n+1)[n])
		}
	}
	return head, changed
}
