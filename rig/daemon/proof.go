package daemon

import (
	"context"
	"fmt"
	"strings"

	"rig/rig"
	"rig/rig/brief"
	"rig/rig/workspace"
)

// proofLog is how much of each run's output the reviewers are shown.
const proofLog = 3 << 10

func (j job) prove(ctx context.Context) (rig.Event, error) {
	find := j.proveTests
	if j.task.Rules.Proof == rig.ProveBench {
		find = j.proveBench
	}
	var text string
	err := j.inSlot(ctx, func(ctx context.Context, w *workspace.Workspace) (err error) {
		text, err = find(ctx, w)
		return err
	})
	return rig.Proved{Effect: j.ID, Text: text}, err
}

// proveTests runs the checks on the base with the candidate's tests, where they ought to fail.
func (j job) proveTests(ctx context.Context, w *workspace.Workspace) (string, error) {
	changes, err := j.place.repo.Stat(ctx, j.task.Base, j.task.Candidate)
	var tests []string
	for _, change := range changes {
		if rig.IsTest(change.Path) {
			tests = append(tests, change.Path)
		}
	}
	switch {
	case err != nil:
		return "", err
	case len(j.Commands) == 0:
		return "Not proven: this rig has no checks to run without the fix.", nil
	case len(tests) == 0:
		return "Not proven: the change touches no file that is a test by its name.", nil
	}
	unfixed, err := j.place.repo.Graft(ctx, j.task.Base, j.task.Candidate, tests)
	if err != nil {
		return "", err
	}
	checks, err := j.runChecks(ctx, w, unfixed, j.Commands)
	names := rig.Ends(strings.Join(tests, ", "), proofLog)
	for _, check := range checks {
		if !check.Passed {
			return fmt.Sprintf("The tests fail without the fix: `%s` fails on the base with the candidate's %s.\n%s",
				check.Command, names, brief.Fence(rig.Ends(check.Log, proofLog))), err
		}
	}
	return fmt.Sprintf("Not proven: the checks pass on the base with the candidate's %s, so no test there needs the fix.", names), err
}

func (j job) proveBench(ctx context.Context, w *workspace.Workspace) (string, error) {
	if j.spec.Bench == "" {
		return "Not measured: rig.yaml has no `bench:` command.", nil
	}
	var text strings.Builder
	fmt.Fprintf(&text, "rig ran `%s` once on each side, while other work may have been running.", j.spec.Bench)
	for _, side := range [][2]string{{"base", j.task.Base}, {"candidate", j.task.Candidate}} {
		runs, err := j.runChecks(ctx, w, side[1], []string{j.spec.Bench})
		if err != nil {
			return "", err
		}
		took := fmt.Sprint(runs[0].Millis, " ms")
		if !runs[0].Passed {
			took = "FAILED after " + took
		}
		fmt.Fprintf(&text, "\nOn the %s (%s):\n%s", side[0], took, brief.Fence(rig.Ends(runs[0].Log, proofLog)))
	}
	return text.String(), nil
}
