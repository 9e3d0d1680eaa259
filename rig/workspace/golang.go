package workspace

import (
	"context"
	"path"
	"strings"

	"rig/proc"
	"rig/rig/repo"
)

// startsByPath matches Go code that starts a program by its path, or by a name that is not spelled out there.
const startsByPath = `exec\.Command\(([^"]|"[^"]*/)|exec\.CommandContext\([^,]*, *([^" ]|"[^"]*/)|os\.StartProcess\(`

// withFreshGoTests keeps Go's test cache from passing a test on another commit's result.
//
// The cache knows the files and variables that a test reads, but not those that a program which the
// test starts reads. So the tree's id goes into a variable that such a test depends on.
func (w *Workspace) withFreshGoTests(ctx context.Context, env proc.Env, files repo.Files, tree string) (proc.Env, error) {
	isGo, hasScripts := false, false
	for file := range files.All() {
		isGo = isGo || path.Base(file.Path) == "go.mod"
		hasScripts = hasScripts || file.Executable
	}
	if !isGo {
		return env, nil
	}
	// A test that starts a program by its name reads PATH.
	env = env.With("PATH", env.Get("PATH")+":/nonexistent/rig-"+tree)
	if !hasScripts {
		return env, nil
	}
	// One that starts a script of the project's by its path reads nothing. Every test depends on GODEBUG, which ignores unknown names.
	byPath, err := w.Repo.Holds(ctx, tree, "*.go", startsByPath)
	if byPath {
		env = env.With("GODEBUG", strings.TrimPrefix(env.Get("GODEBUG")+",rigtree="+tree, ","))
	}
	return env, err
}
