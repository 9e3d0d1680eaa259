// Package kinds holds small projects of the kinds that people use rig on, for tests and benchmarks to build with the real tools.
//
// In each, the tests want the value 1 from the library, and leave an ignored file named leftover behind when they pass.
package kinds

import (
	"maps"
	"strings"

	"rig/test/user"
)

// Kind is one project.
type Kind struct {
	Name  string
	Files map[string]string
	// Generate runs once before the first commit, to write lockfiles and the packages that the project depends on.
	Generate string
	// Install is what its user does in a new clone, beyond Setup.
	Install string
	// Activate is the folder of the virtualenv that its user has active.
	Activate     string
	Setup, Check string
	// Touch changes the library's source without changing what it does.
	Touch string
	// Sound and Broken are edits, by name, that leave it passing or failing. Each works after any of the sound ones.
	Sound, Broken map[string]string
}

// All lists the kinds.
func All() []Kind { return []Kind{golang, editable, uv, npm, pnpm, cargo, c} }

// Create makes the user's repository, with everything installed and built in it, as in a checkout that is in daily use.
func (k Kind) Create(u *user.User, rigFile string) {
	u.WithToolchains()
	files := maps.Clone(k.Files)
	files[".gitignore"] += "leftover\nrig.yaml\n"
	u.InitRepo(files)
	u.Sh(u.Repo, k.Generate+"\ngit add -A; git commit -q --amend --no-edit")
	u.Sh(u.Repo, k.Script())
	if k.Activate != "" {
		u.Env = u.Env.With("VIRTUAL_ENV", u.Path(k.Activate)).With("PATH", u.Path(k.Activate)+"/bin:"+u.Env.Get("PATH"))
	}
	if k.Setup != "" {
		rigFile += "setup: [" + k.Setup + "]\n"
	}
	u.Write("rig.yaml", rigFile+"checks: ["+k.Check+"]\n")
}

// Script is all that a user does to test a new clone.
func (k Kind) Script() string {
	lines := []string{k.Install, k.Setup, k.Check}
	if k.Activate != "" {
		lines[0] += "\n" + `if [ -d ` + k.Activate + ` ]; then export VIRTUAL_ENV="$PWD/` + k.Activate + `" PATH="$PWD/` + k.Activate + `/bin:$PATH"; fi`
	}
	return strings.Join(lines, "\n")
}

// replace is a shell line that edits a file in place.
func replace(file, from, to string) string {
	return "perl -pi -e 's{" + from + "}{" + to + "}' " + file
}
