package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"rig/adapters"
	"rig/adapters/all"
	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/daemon"
	"rig/rig/repo"
	"rig/rig/spec"
)

// oldestTmux is the oldest that rig is tested with.
var oldestTmux = []int{3, 3}

type finding = adapters.Finding

func passed(name, detail string) finding {
	return finding{Name: name, Status: adapters.OK, Detail: detail}
}

func failed(name string, err error, fix string) finding {
	return finding{Name: name, Status: adapters.Fail, Detail: err.Error(), Fix: fix}
}

func (a *app) doctorCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "doctor",
		Short: "Check all that rig needs, and say how to mend what is amiss",
		Long: `Check tmux, git, each harness (version, login, folder trust, sandbox), the rig file, rig's
state, and which rig your PATH finds. It calls no model. It exits 1 if a check fails, and 0
if there are only warnings.

It runs each harness that is installed. One that has never run then makes its own files in
your home: .claude and .claude.json, or .codex.`,
		Example: "  rig doctor\n  rig doctor --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := a.examine(cmd.Context())
			if err := report(a, a.showFindings)(findings, nil); err != nil || !slices.ContainsFunc(findings, func(f finding) bool { return f.Status == adapters.Fail }) {
				return err
			}
			return &exitError{code: exitFailure}
		},
	})
}

func (a *app) showFindings(findings []finding) {
	const margin = "\n                      "
	for _, f := range findings {
		if f.Fix != "" {
			f.Detail += "\nfix: " + f.Fix
		}
		a.say("%-4s  %-14s  %s", f.Status, f.Name, strings.ReplaceAll(strings.TrimSpace(f.Detail), "\n", margin))
	}
}

// examine runs the slow checks side by side, and lists all of them in a fixed order.
func (a *app) examine(ctx context.Context) []finding {
	project, team, checkout := a.examineProject(ctx)
	checks := []func() []finding{
		func() []finding { return []finding{a.examinePath(), a.examineTmux(ctx)} },
		func() []finding { return project },
	}
	for _, adapter := range all.Adapters() {
		if adapter.Contract().Program != "" {
			checks = append(checks, func() []finding { return a.examineHarness(ctx, adapter, team, checkout) })
		}
	}
	results := make([][]finding, len(checks))
	var done sync.WaitGroup
	for i, check := range checks {
		done.Go(func() { results[i] = check() })
	}
	done.Wait()
	return slices.Concat(results...)
}

func (a *app) examinePath() finding {
	self := api.ThisBuild().Path
	first, err := a.env.LookPath("rig")
	ours, _ := os.Stat(self)
	theirs, _ := os.Stat(first)
	fix := "export PATH=" + proc.Quote(filepath.Dir(self)) + `:"$PATH"`
	switch {
	case err != nil:
		return finding{Name: "rig", Status: adapters.Warn, Detail: self + " is not on your PATH, where agents and scripts look for it", Fix: fix}
	case !os.SameFile(ours, theirs):
		return failed("rig", fmt.Errorf("another rig, %s, comes before %s on your PATH", first, self), fix)
	}
	return passed("rig", version()+", at "+first)
}

func (a *app) examineTmux(ctx context.Context) finding {
	const install = "sudo apt install tmux  # or: brew install tmux"
	out, err := adapters.Output(ctx, a.env, "tmux", "-V")
	if err != nil {
		return failed("tmux", errors.New("it is not installed, or does not run"), install)
	}
	have := make([]int, 2)
	if _, err := fmt.Sscanf(strings.TrimLeft(out, "tmux ne-"), "%d.%d", &have[0], &have[1]); err == nil && slices.Compare(have, oldestTmux) < 0 {
		return finding{Name: "tmux", Status: adapters.Warn, Detail: fmt.Sprintf("%s is older than %d.%d, the oldest that is tested", out, oldestTmux[0], oldestTmux[1]), Fix: install}
	}
	return passed("tmux", out)
}

// examineProject also returns the team that `rig up` would start, and the repository, as far as there are any.
func (a *app) examineProject(ctx context.Context) (found []finding, team rig.Spec, checkout string) {
	out, err := adapters.Output(ctx, a.env, "git", "version")
	if err != nil {
		return []finding{failed("git", errors.New("it is not installed, or does not run"), "sudo apt install git  # or: brew install git")}, team, ""
	}
	found = []finding{passed("git", out)}
	location, err := repo.Locate(a.dir)
	if errors.Is(err, repo.ErrNoRepository) {
		return append(found, finding{Name: "repository", Status: adapters.Warn, Detail: "this folder is in none, so no project was checked", Fix: "cd YOUR-PROJECT  # or: git init"}), team, ""
	} else if err != nil {
		return append(found, failed("repository", err, "git -C MAIN-CHECKOUT worktree repair")), team, ""
	}
	git := repo.Open(location, a.env)
	root, rootErr := api.Root(a.env)
	home := api.HomeOf(root, location.Common)
	card, cardErr := home.Card()
	file, team, err := a.readSpec("", location.Top, card.File)
	found = append(found, examineRepository(ctx, git, location.Top, team)...)
	_, unreadable := errors.AsType[*rig.InvalidError](err)
	switch _, mistaken := errors.AsType[*spec.Error](err); {
	case mistaken, err != nil && file != "":
		found = append(found, failed("rig.yaml", err, a.editor()+" "+proc.Quote(cmp.Or(file, "rig.yaml"))))
	case unreadable:
		found = append(found, failed("rig.yaml", err, "ls -ld "+proc.Quote(location.Top)+"/rig.y*ml  # it has to be a text file that you can read"))
	case err != nil:
		found = append(found, failed("rig.yaml", err, all.Adapters()[0].Contract().Install+"  # or Codex; or write a rig.yaml"))
	default:
		found = append(found, passed("rig.yaml", describe(team, file)[0]))
		found = append(found, a.examinePrograms(ctx, git, home, team)...)
	}

	if err := cmp.Or(rootErr, writable(string(home))); err != nil {
		found = append(found, failed("state", err, `export RIG_HOME="$HOME/some/folder"`))
	} else if errors.Is(cardErr, fs.ErrNotExist) {
		found = append(found, passed("state", "none yet; it will be in "+string(home)))
	} else if err := daemon.Examine(home); err != nil {
		found = append(found, failed("state", err, "df -h "+proc.Quote(string(home))+"  # if there is room, do as it says"))
	} else {
		found = append(found, passed("state", string(home)))
	}
	return found, team, git.MainCheckout()
}

// examineRepository lists what would stop `rig up` or a task's commit, in the order in which it can be mended.
func examineRepository(ctx context.Context, git *repo.Repo, top string, team rig.Spec) (found []finding) {
	fail := func(err error, fix string) { found = append(found, failed("repository", err, fix)) }
	if err := git.Identity(ctx); err != nil {
		fail(err, `git config --global user.name "Your Name" && git config --global user.email you@example.com`)
	}
	if _, born, _ := git.Resolve(ctx, "HEAD"); !born {
		fail(errors.New("it has no commits yet"), "git commit --allow-empty -m Start  # after `git add` of what the team should see")
	} else if err := git.Preflight(ctx); err != nil {
		fail(err, "sudo apt install git git-lfs && git lfs install")
	} else if team.Branch != "" {
		if _, err := git.Tip(ctx, team.Branch); err != nil {
			fail(err, "git branch -- "+proc.Quote(team.Branch))
		}
	} else if _, err := git.CurrentBranch(ctx); err != nil && len(team.Seats) > 0 {
		fail(err, "git switch -c NEW-BRANCH  # or: git switch BRANCH")
	}
	if found == nil {
		return []finding{passed("repository", top)}
	}
	return found
}

// writable says why dir, or the folder in which it would be made, cannot be written to.
func writable(dir string) error {
	err := unix.Access(dir, unix.W_OK|unix.X_OK)
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		return writable(filepath.Dir(dir))
	} else if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

func (a *app) examineHarness(ctx context.Context, adapter adapters.Adapter, team rig.Spec, checkout string) []finding {
	contract, env := adapter.Contract(), all.Unmarked(a.env)
	name := contract.Program
	found := []finding{failed(name, errors.New("it is not installed"), contract.Install)}
	if _, err := env.LookPath(name); err == nil {
		switch have := contract.Version(ctx, env); have {
		case "":
			found[0] = failed(name, errors.New("it does not run, or does not tell its version"), contract.InstallTested())
		case contract.Tested:
			found[0] = passed(name, have)
		default:
			found[0] = finding{Name: name, Status: adapters.Warn, Fix: contract.InstallTested() + "  # only if a seat says so",
				Detail: fmt.Sprintf("%s; rig is tested with %s, and tries whether its messages arrive when a seat starts", have, contract.Tested)}
		}
		if examiner, ok := adapter.(adapters.Examiner); ok && found[0].Status != adapters.Fail {
			for _, f := range examiner.Examine(ctx, env, checkout) {
				f.Name = name + " " + f.Name
				found = append(found, f)
			}
		}
	}
	// What is amiss with a harness that no seat needs stops nothing.
	needed := len(all.Installed(env)) == 0 && len(team.Seats) == 0 || slices.ContainsFunc(team.Seats, func(seat rig.Seat) bool { return seat.Runs(contract.Harness) })
	for i, f := range found {
		if f.Status == adapters.Fail && !needed {
			found[i].Status = adapters.Warn
		}
	}
	return found
}
