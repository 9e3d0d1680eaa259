package daemon

import (
	"context"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/project"
)

// board is how the project's STEPs stand on the rig's branch, which is what the team sees.
func (d *Daemon) board(ctx context.Context, _ api.Caller, _ api.None) (board api.StepBoard, err error) {
	j := d.about(rig.Task{})
	if board.Commit, err = j.place.repo.Tip(ctx, j.spec.Branch); err != nil {
		return board, err
	}
	err = j.inProject(ctx, board.Commit, func(docs *project.Project) error {
		state := docs.State()
		board.Steps, board.Faults = state.Steps, len(state.Diagnostics)
		return nil
	})
	return board, err
}
