package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"rig/rig/repo"
)

const fetchNotes = "git fetch origin " + repo.NotesRef + ":" + repo.NotesRef

func (a *app) verifyCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "verify [RANGE]",
		Short: "Check that commits are as rig checked, reviewed and landed them",
		Long: `Holds commits against the git notes that rig wrote when it landed them. RANGE is
A..B, or a commit with all its history; the default is HEAD. It works in any
clone that has the notes, with no rig running.

It exits 1 if a commit was altered after it landed, or was landed with --force.
Commits that rig did not make are listed, and fail only with --strict.

The notes are not signed: they are as trustworthy as whoever can push them.
git leaves them out of a push or a clone unless it is told otherwise.`,
		Example: `  rig verify
  git push origin ` + repo.NotesRef + `
  ` + fetchNotes + `
  rig verify v1.2..main --strict`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			location, err := repo.Locate(a.dir)
			if err != nil {
				return err
			}
			git, revisions := repo.Open(location, a.env), ""
			if len(args) > 0 {
				revisions = args[0]
			}
			commits, err := git.Verify(cmd.Context(), revisions)
			if err := report(a, a.showVerified)(commits, err); err != nil {
				return err
			}
			if _, noted, err := git.Resolve(cmd.Context(), repo.NotesRef); err != nil {
				return err
			} else if !noted {
				a.warn("This clone has none of rig's notes, so nothing could be verified. Fetch them with `%s`.", fetchNotes)
			}
			return unverified(commits, strict)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on commits that rig did not make, too")
	return a.withJSON(cmd)
}

// showVerified prints the failures last, where a long history cannot scroll them away.
func (a *app) showVerified(commits []repo.Verified) {
	foreign, forced, altered := having(commits, repo.StandingForeign), having(commits, repo.StandingForced), having(commits, repo.StandingAltered)
	for _, c := range slices.Concat(foreign, forced, altered) {
		a.say("%-7s  %.12s  %s (%s)", c.Standing, c.Commit, c.Subject, c.Reason)
	}
	a.say("%d verified, %d altered, %d forced, %d not made by rig.", len(having(commits, repo.StandingVerified)), len(altered), len(forced), len(foreign))
}

// unverified returns an error if any of the commits fails.
func unverified(commits []repo.Verified, strict bool) error {
	failing := []repo.Standing{repo.StandingAltered, repo.StandingForced}
	if strict {
		failing = append(failing, repo.StandingForeign)
	}
	if failed := len(having(commits, failing...)); failed > 0 {
		return fmt.Errorf("%d of %d commits failed verification. Review them yourself, then verify from there on with `rig verify COMMIT..`", failed, len(commits))
	}
	return nil
}

func having(commits []repo.Verified, standings ...repo.Standing) []repo.Verified {
	return slices.DeleteFunc(slices.Clone(commits), func(c repo.Verified) bool { return !slices.Contains(standings, c.Standing) })
}
