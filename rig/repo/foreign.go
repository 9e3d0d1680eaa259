package repo

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/rig"
)

// foreign is a git folder whose configuration an agent may have written: a worktree's clone, or a repository
// within it. rig reads its refs from their files, and lends its objects to a git that has rig's own configuration.
type foreign struct {
	dir string // "" if there is none
	// lent is rig's view of the same files, with that folder's objects.
	lent checkout
}

// clone returns the worktree's own repository.
func (c checkout) clone() foreign {
	f, _ := c.nested("")
	return f
}

// nested returns the repository that has its .git in a folder of the checkout, if there is one.
func (c checkout) nested(name string) (foreign, bool) {
	dir := filepath.Join(c.dir, name)
	admin, ok := adminDir(dir)
	if !ok {
		return foreign{lent: c}, false
	}
	c.git = c.with("GIT_WORK_TREE", dir)
	c.dir = dir
	return c.lend(admin), true
}

func (c checkout) lend(gitDir string) foreign {
	common := commonDir(gitDir)
	// In quotes, a colon is part of the path.
	objects := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(common, "objects")) + `"`
	c.git = c.with("GIT_ALTERNATE_OBJECT_DIRECTORIES", objects)
	if exists(common, "shallow") {
		c.git = c.with("GIT_SHALLOW_FILE", filepath.Join(common, "shallow"))
	}
	return foreign{dir: gitDir, lent: c}
}

// branch is the name of the branch that is checked out, or "".
func (f foreign) branch() string {
	if name, ok := strings.CutPrefix(readLine(f.dir, "HEAD"), "ref: refs/heads/"); ok {
		return name
	}
	return ""
}

// head is the commit that is checked out, or "" if there is none.
func (f foreign) head() string {
	if f.dir == "" {
		return ""
	}
	if f.branch() == "" {
		return hashIn(f.dir, "HEAD")
	}
	ref, common := "refs/heads/"+f.branch(), commonDir(f.dir)
	if hash := hashIn(common, ref); hash != "" {
		return hash
	}
	return parseRefs(readLine(common, "packed-refs"))[ref]
}

// parseRefs reads a packed-refs file.
func parseRefs(text string) map[string]string {
	refs := map[string]string{}
	for line := range strings.Lines(text) {
		if hash, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); rig.IsCommit(hash) {
			refs[name] = hash
		}
	}
	return refs
}

func (f foreign) refs() map[string]string {
	refs := parseRefs(readLine(f.dir, "packed-refs"))
	_ = fs.WalkDir(os.DirFS(f.dir), "refs", func(name string, file fs.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() {
			if hash := hashIn(f.dir, name); hash != "" {
				refs[name] = hash
			}
		}
		return nil
	})
	return refs
}

// tips sorts what the repository points at into what came from elsewhere, and what may have been made in it.
// A tag is either, as tagsFetched says.
func (f foreign) tips(tagsFetched bool) (fetched, local []string) {
	local = []string{f.head()}
	for name, hash := range f.refs() {
		if strings.HasPrefix(name, "refs/remotes/") || tagsFetched && strings.HasPrefix(name, "refs/tags/") {
			fetched = append(fetched, hash)
		} else {
			local = append(local, hash)
		}
	}
	// A commit that was fetched by its hash is named only here.
	for line := range strings.Lines(readLine(f.dir, "FETCH_HEAD")) {
		hash, _, _ := strings.Cut(line, "\t")
		fetched = append(fetched, hash)
	}
	// All but the newest stash are only in the log, whose lines begin with an old hash and a new one.
	for line := range strings.Lines(readLine(f.dir, "logs/refs/stash")) {
		if fields := strings.Fields(line); len(fields) > 1 {
			local = append(local, fields[1])
		}
	}
	for _, file := range setAsideFiles {
		local = append(local, readLine(f.dir, file))
	}
	invalid := func(hash string) bool { return !rig.IsCommit(hash) }
	return slices.DeleteFunc(fetched, invalid), slices.DeleteFunc(local, invalid)
}

// ownCommits returns the newest commit of each line of work that was made in the repository.
// view is the admin folder, if any, from which rig made it: what that gave it is not its own.
func (f foreign) ownCommits(ctx context.Context, view string) ([]string, error) {
	if f.dir == "" {
		return nil, nil
	}
	// Only where rig made the repository does it know which tags that came with.
	fetched, local := f.tips(!exists(view, copiedRefsFile))
	return f.beyond(ctx, local, append(fetched, given(view)...))
}

// given lists the commits that a clone got from the admin folder view.
func given(view string) []string {
	commits := slices.Collect(maps.Values(parseRefs(readLine(view, copiedRefsFile))))
	if head := hashIn(view, "HEAD"); head != "" {
		commits = append(commits, head)
	}
	return commits
}

// beyond returns the newest commits that tips reach and known do not.
func (f foreign) beyond(ctx context.Context, tips, known []string) (newest []string, _ error) {
	isKnown := map[string]bool{}
	for _, hash := range known {
		isKnown[hash] = true
	}
	tips = slices.DeleteFunc(tips, func(hash string) bool { return isKnown[hash] })
	if len(tips) == 0 {
		return nil, nil
	}
	out, err := f.lent.input(revisionRange(tips, known)).out(ctx, "rev-list", "--ignore-missing", "--topo-order", "--parents", "--stdin")
	isParent := map[string]bool{}
	for line := range strings.Lines(out) {
		commits := strings.Fields(line)
		if !isParent[commits[0]] {
			newest = append(newest, commits[0])
		}
		for _, parent := range commits[1:] {
			isParent[parent] = true
		}
	}
	return newest, err
}

func revisionRange(tips, known []string) string {
	var text strings.Builder
	for _, hash := range tips {
		text.WriteString(hash + "\n")
	}
	for _, hash := range known {
		text.WriteString("^" + hash + "\n")
	}
	return text.String()
}

// hasEdits reports whether tracked files differ from HEAD.
func (f foreign) hasEdits(ctx context.Context) (bool, error) {
	if f.head() == "" {
		return true, nil
	}
	// Unlike a list of names, a patch leaves out the files of which only the time has changed.
	patch, err := f.withIndex().out(ctx, "diff-index", "--patch", "--unified=0", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all", f.head(), "--")
	return patch != "", err
}

// isDirty reports whether tracked files differ from HEAD, or there are new ones that git does not ignore.
func (f foreign) isDirty(ctx context.Context) (bool, error) {
	if edited, err := f.hasEdits(ctx); edited || err != nil {
		return edited, err
	}
	others, err := f.withIndex().out(ctx, "ls-files", "--others", "--exclude-standard")
	return others != "", err
}

func (f foreign) withIndex() git { return f.lent.with("GIT_INDEX_FILE", filepath.Join(f.dir, "index")) }

// importCommits copies commits from the clone to the user's repository. No ref is made for them.
func (c checkout) importCommits(ctx context.Context, commits []string) error {
	if len(commits) == 0 {
		return nil
	}
	lent := c.clone().lent
	objects, err := lent.input(revisionRange(commits, given(c.admin))).out(ctx, "rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin")
	if err != nil {
		return err
	}
	return c.importObjects(ctx, objects)
}

// importObjects copies objects from the clone, each named at the start of a line, and the LFS content that the clone has.
func (c checkout) importObjects(ctx context.Context, objects string) error {
	var pack bytes.Buffer
	if err := c.clone().lent.input(objects).print(ctx, &pack, "pack-objects", "--quiet", "--window=0", "--stdout"); err != nil {
		return err
	}
	// Unpacking works each object's name out anew, so a forged one cannot get in.
	if err := c.input(pack.String()).run(ctx, "unpack-objects", "-q"); err != nil {
		return err
	}
	return importLFS(c.clone().dir, c.repo.loc.Common)
}

// strandedCommits imports the clone's own commits, and returns those that no ref of the user's repository reaches.
func (c checkout) strandedCommits(ctx context.Context) (stranded []string, _ error) {
	commits, err := c.clone().ownCommits(ctx, c.admin)
	if err == nil {
		err = c.importCommits(ctx, commits)
	}
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		safe, err := c.repo.reachable(ctx, commit)
		if err != nil {
			return nil, err
		}
		if !safe {
			stranded = append(stranded, commit)
		}
	}
	return stranded, nil
}
