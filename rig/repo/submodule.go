package repo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rig/proc"
)

const (
	// fetchLimit bounds each attempt to fetch a submodule's commit.
	fetchLimit = 5 * time.Minute
	// A fetch that takes slowFailure to fail is not tried again for fetchPause.
	slowFailure, fetchPause = 5 * time.Second, 10 * time.Minute
)

// module is a submodule as .gitmodules declares it.
type module struct{ name, url, update string }

// modules reads the .gitmodules of a commit or tree, by path.
func (g git) modules(ctx context.Context, rev string) (map[string]module, error) {
	settings, err := g.settings(ctx, `^submodule\.`, "--blob", rev+":.gitmodules")
	modules := map[string]module{}
	for key, dir := range settings {
		if prefix, ok := strings.CutSuffix(key, ".path"); ok {
			modules[dir] = module{name: strings.TrimPrefix(prefix, "submodule."), url: settings[prefix+".url"], update: settings[prefix+".update"]}
		}
	}
	return modules, err
}

// gitlinks lists the paths of the gitlinks among entries whose folders hold anything.
func (c checkout) gitlinks(entries []entry) []string {
	var paths []string
	for _, e := range entries {
		// Behind a symlink may lie a repository that is not rig's to touch.
		if e.mode == gitlinkMode && occupied(c.dir, e.path) && proc.RealPath(filepath.Join(c.dir, e.path)) == filepath.Join(proc.RealPath(c.dir), e.path) {
			paths = append(paths, e.path)
		}
	}
	return slices.Compact(paths)
}

// moduleView is the admin folder through which rig checks out the submodule at dir.
func moduleView(parentView, dir string) string {
	return filepath.Join(parentView, "rig-modules", fmt.Sprintf("%.8x", sha256.Sum256([]byte(dir))))
}

// resetSubmodules makes each submodule a fresh clone too. One that the user has not checked out
// is fetched, and stays empty if that fails or their settings leave it out.
func (c checkout) resetSubmodules(ctx context.Context, parent Layout, s source) error {
	links := slices.DeleteFunc(slices.Clone(parent.Files.entries), func(e entry) bool { return e.mode != gitlinkMode || !isRealDir(c.dir, e.path) })
	if len(links) == 0 {
		return nil
	}
	var modules map[string]module
	if parent.Files.Has(".gitmodules") {
		var err error
		if modules, err = c.modules(ctx, parent.Files.rev); err != nil {
			return err
		}
	}
	for _, link := range links {
		sub, ok, err := c.openSubmodule(ctx, link, modules[link.path], s)
		if err == nil && ok {
			err = sub.resetAsSubmodule(ctx, link, parent.Keep)
		} else if err == nil {
			dir := filepath.Join(c.dir, link.path)
			err = errors.Join(proc.RemoveAll(dir), os.Mkdir(dir, 0o750))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c checkout) resetAsSubmodule(ctx context.Context, link entry, keep func(string) Keep) error {
	files, err := c.listFiles(ctx, link.id)
	if err != nil {
		return err
	}
	to := Layout{Head: link.id, Files: files}
	if keep != nil {
		to.Keep = func(name string) Keep { return keep(path.Join(link.path, name)) }
	}
	return c.reset(ctx, to)
}

// openSubmodule returns a view of the submodule at link whose repository has its commit.
func (c checkout) openSubmodule(ctx context.Context, link entry, m module, s source) (_ checkout, ok bool, _ error) {
	dir, view := filepath.Join(c.dir, link.path), moduleView(c.admin, link.path)
	theirs := filepath.Join(c.repo.loc.Top, link.path)
	admin, checkedOut := adminDir(theirs)
	key := "submodule." + m.name
	leftOut := cmp.Or(s.settings[key+".update"], m.update) == "none" || s.settings[key+".active"] == "false"
	url := cmp.Or(s.settings[key+".url"], resolveURL(cmp.Or(s.settings["remote.origin.url"], c.repo.loc.Top), m.url))
	if !checkedOut && (leftOut || url == "") {
		return c, false, nil
	}
	common := commonDir(admin)
	if !checkedOut {
		common = filepath.Join(view, "fetched.git")
		if err := c.initMirror(ctx, common, url, s); err != nil {
			return c, false, err
		}
	}
	if err := writeFiles(view, map[string]string{"HEAD": link.id + "\n", "commondir": common + "\n"}); err != nil {
		return c, false, err
	}
	source := Open(Location{Top: theirs, Common: common}, c.repo.env)
	sub := source.checkout(dir, view)
	source.git = sub.git
	sub.aside, sub.disposable = c.aside, c.disposable

	if due, ok := c.repo.unfetchable.Load(url + link.id); ok && !checkedOut && time.Now().Before(due.(time.Time)) {
		return c, false, nil
	}
	began := time.Now()
	err := sub.fetch(ctx, link.id, !checkedOut)
	if err != nil && !checkedOut && ctx.Err() == nil {
		if time.Since(began) > slowFailure {
			c.repo.unfetchable.Store(url+link.id, time.Now().Add(fetchPause)) // or every check would wait for it again
		}
		return c, false, nil
	}
	return sub, err == nil, err
}

// initMirror makes the repository that a submodule is fetched into if the user has none of it.
func (c checkout) initMirror(ctx context.Context, dir, url string, s source) error {
	if !exists(dir, "HEAD") {
		format := "--object-format=" + cmp.Or(s.settings["extensions.objectformat"], "sha1")
		if err := plumbing(c.repo.env, c.dir).with("GIT_DEFAULT_REF_FORMAT", "files").run(ctx, "init", "--quiet", "--bare", "--template=", format, "--", dir); err != nil {
			return err
		}
	}
	for key, value := range map[string]string{"url": url, "fetch": "+refs/heads/*:refs/remotes/origin/*"} {
		if err := c.run(ctx, "config", "--file", filepath.Join(dir, "config"), "--", "remote.origin."+key, value); err != nil {
			return err
		}
	}
	return nil
}

// resolveURL makes a submodule's address whole where it is relative to that of the repository around it.
func resolveURL(base, url string) string {
	if !strings.HasPrefix(url, "./") && !strings.HasPrefix(url, "../") {
		return url
	}
	base = strings.TrimRight(base, "/") + "/"
	for url = path.Clean(url); strings.HasPrefix(url, "../"); url = url[len("../"):] {
		base = base[:strings.LastIndexAny(strings.TrimRight(base, "/"), "/:")+1]
	}
	return base + url
}

// fetch makes sure that a submodule's repository has commit. Only a mirror of rig's has its refs updated.
func (c checkout) fetch(ctx context.Context, commit string, mirror bool) error {
	attempts := [][]string{{"--no-tags", "--refmap=", "origin", commit}, {"--no-tags", "--refmap=", "origin", "HEAD"}}
	if mirror {
		attempts = [][]string{{"origin"}, {"origin", commit}}
	}
	// The address may be an agent's, so git is told to trust it no more than for any submodule.
	cautious := c.with("GIT_PROTOCOL_FROM_USER", "0")
	log := ""
	for {
		if _, ok, err := c.resolve(ctx, commit); ok || err != nil {
			return err
		}
		if len(attempts) == 0 {
			return fmt.Errorf("the submodule at %s cannot get commit %s: push that commit to its remote, then try again\n%s", c.dir, commit, log)
		}
		result, err := cautious.job(ctx, fetchLimit, append([]string{"fetch", "--quiet", "--no-recurse-submodules"}, attempts[0]...)...)
		if err != nil {
			return err
		}
		log, attempts = strings.TrimSpace(result.Log), attempts[1:]
	}
}

// unsavedRepository is a repository within a worktree that holds work which exists nowhere else.
type unsavedRepository struct{ path, what string }

// unsavedRepositories finds them in the checkout of f, which rig laid out from the admin folder view.
func (f foreign) unsavedRepositories(ctx context.Context, view string) (found []unsavedRepository, _ error) {
	c := f.lent
	index := c.git
	if exists(f.dir, "index") {
		index = f.withIndex()
	}
	l, err := index.files(ctx)
	if err != nil {
		if l, err = c.files(ctx); err != nil { // its own index is damaged
			return nil, err
		}
	}
	for _, name := range l.nested {
		found = append(found, unsavedRepository{name, "the repository " + name})
	}
	for _, name := range c.gitlinks(l.tracked) {
		what, err := c.unsavedInSubmodule(ctx, name, moduleView(view, name))
		if err != nil {
			return nil, err
		}
		if what != "" {
			found = append(found, unsavedRepository{name, what})
		}
	}
	what, err := c.unsavedModules(ctx, f.dir)
	if what != "" && isRealDir(c.dir, ".git/modules") {
		found = append(found, unsavedRepository{".git/modules", what})
	}
	return found, err
}

func (c checkout) unsavedInSubmodule(ctx context.Context, name, view string) (string, error) {
	sub, ok := c.nested(name)
	if !ok {
		return "files in " + name + ", a submodule that is not checked out", nil
	}
	if dirty, err := sub.isDirty(ctx); dirty || err != nil {
		return "edits in the submodule " + name, ctx.Err() // one that cannot be read may hold anything
	}
	if commits, err := sub.ownCommits(ctx, view); len(commits) > 0 || err != nil {
		return unpushedIn(name), ctx.Err()
	}
	deeper, err := sub.unsavedRepositories(ctx, view)
	if len(deeper) > 0 {
		return deeper[0].what + " in " + name, nil
	}
	return "", err
}

// unsavedModules looks where git keeps a submodule's commits even once it is no longer checked out.
func (c checkout) unsavedModules(ctx context.Context, gitDir string) (what string, _ error) {
	modules := filepath.Join(gitDir, "modules")
	err := filepath.WalkDir(modules, func(dir string, _ fs.DirEntry, _ error) error {
		if !exists(dir, "HEAD") || !isDir(dir, "objects") {
			return nil
		}
		name := strings.TrimPrefix(dir, modules+"/")
		if commits, err := c.lend(dir).ownCommits(ctx, moduleView(c.admin, name)); len(commits) > 0 || err != nil {
			what = unpushedIn(name)
			return cmp.Or(ctx.Err(), fs.SkipAll)
		}
		return fs.SkipDir
	})
	return what, err
}

func unpushedIn(submodule string) string {
	return "commits or a stash in the submodule " + submodule + " that none of its remotes has"
}

// saveRepositories keeps the work that is in the worktree's clone, or in repositories within it, before they are replaced.
func (c checkout) saveRepositories(ctx context.Context) error {
	stranded, err := c.strandedCommits(ctx)
	if err != nil {
		return err
	}
	for _, commit := range stranded {
		if err := c.rescue(ctx, commit); err != nil {
			return err
		}
	}
	unsaved, err := c.clone().unsavedRepositories(ctx, c.admin)
	for _, repository := range unsaved {
		err = errors.Join(err, c.moveAside(repository.path))
	}
	return err
}
