package workspace

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"rig/proc"
	"rig/rig/repo"
	"rig/rig/workspace/venv"
)

// Lacks says why a command, given by its words, could not start in a fresh clone before `setup`. It returns "" if it could.
func (p *Project) Lacks(ctx context.Context, words []string) string {
	program := words[0]
	found, err := p.Env.LookPath(program)
	if err != nil {
		return fmt.Sprintf("`%s` is not on your PATH", program)
	}
	name, _ := filepath.Rel(p.Repo.Top(), filepath.Join(proc.RealPath(filepath.Dir(found)), program))
	if p.Slot(1).tree().Path(found) != found && !venv.Is(filepath.Dir(filepath.Dir(found))) && !p.copies(name) {
		if tracking, err := p.Repo.Tracking(ctx, name); err == nil && tracking != repo.Tracked {
			return fmt.Sprintf("`%s` is %s in your checkout, which is neither committed nor under `copy:`", program, name)
		}
	}
	isPython := regexp.MustCompile(`^python[\d.]*$`).MatchString(program)
	if isPython && len(words) > 2 && words[1] == "-m" && regexp.MustCompile(`^\w+$`).MatchString(words[2]) {
		const notFound = 3
		probe := proc.Command(ctx, p.Env, p.Repo.Top(), found, "-B", "-c",
			fmt.Sprintf("import importlib.util, sys; sys.exit(0 if importlib.util.find_spec(sys.argv[1]) else %d)", notFound), words[2])
		if _ = probe.Run(); probe.ProcessState.ExitCode() == notFound {
			return fmt.Sprintf("%s has no module `%s`", found, words[2])
		}
	}
	return ""
}

// copies reports whether `copy:` takes in a path.
func (p *Project) copies(name string) bool {
	for ; filepath.IsLocal(name) && name != "."; name = path.Dir(name) {
		if matchesAny(p.Copy, name) {
			return true
		}
	}
	return false
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(path.Clean(pattern), name)
		return matches
	})
}
