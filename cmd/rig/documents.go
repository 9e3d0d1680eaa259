package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/repo"
)

// documents is the files of the checkout, or of one commit.
type documents struct {
	fs.ReadLinkFS
	git    *repo.Repo
	commit string
}

func (d documents) Close() error {
	if tree, ok := d.ReadLinkFS.(*repo.Tree); ok {
		return tree.Close()
	}
	return nil
}

func revFlag(cmd *cobra.Command, rev *string) {
	cmd.Flags().StringVar(rev, "rev", "", "read this commit, not the checkout")
}

func (a *app) openDocuments(ctx context.Context, rev string) (documents, error) {
	location, err := repo.Locate(a.dir)
	if err != nil {
		return documents{}, err
	}
	// Parsing makes much garbage, and the command is over before memory matters.
	debug.SetGCPercent(400)
	git := repo.Open(location, a.env)
	if rev == "" {
		return documents{os.DirFS(location.Top).(fs.ReadLinkFS), git, ""}, nil
	}
	commit, ok, err := git.Resolve(ctx, rev)
	if err != nil {
		return documents{}, fmt.Errorf("--rev: %w", err)
	} else if !ok {
		return documents{}, rig.Invalidf("%.80q names no commit. Give --rev a branch, a tag or a hash.", rev)
	}
	tree, err := git.Tree(ctx, commit)
	if err != nil {
		return documents{}, err
	}
	return documents{tree, git, commit}, nil
}
