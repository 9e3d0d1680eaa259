package workspace

import (
	"path"
	"strings"

	"rig/proc"
	"rig/rig/repo"
)

// withFreshGoTests keeps Go's test cache from passing a test on another commit's result.
//
// The cache knows the files and variables that a test reads, but not those that a program which the
// test starts reads. So two variables that the cache does know are made to stand for those files.
func withFreshGoTests(env proc.Env, files repo.Files, tree string) proc.Env {
	isGo, hasPrograms := false, false
	for file := range files.All() {
		isGo = isGo || path.Base(file.Path) == "go.mod"
		hasPrograms = hasPrograms || file.Executable
	}
	if !isGo {
		return env
	}
	// A test that starts a program by its name reads PATH.
	env = env.With("PATH", env.Get("PATH")+":/nonexistent/rig-"+tree)
	if !hasPrograms {
		return env
	}
	// One that starts a script of the project's by its path reads nothing. Every test depends on GODEBUG, which ignores unknown names.
	others := files.Digest(func(f repo.File) bool { return path.Ext(f.Path) != ".go" })
	return env.With("GODEBUG", strings.TrimPrefix(env.Get("GODEBUG")+",rigfiles="+others, ","))
}
