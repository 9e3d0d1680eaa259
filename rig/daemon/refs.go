package daemon

import "rig/rig"

// The folders of the refs that rig keeps. All names here are a stored format.
const (
	ownRefs   = "refs/rig/"
	taskRefs  = ownRefs + "tasks/"
	savedRefs = ownRefs + "saved/"
)

func workRef(t rig.Task) string    { return taskRefs + t.UUID + "/work" }
func handoffRef(t rig.Task) string { return taskRefs + t.UUID + "/handoff" }

func candidateRef(t rig.Task, commit string) string {
	return taskRefs + t.UUID + "/candidates/" + commit
}

func savedRef(seat, name string) string { return savedRefs + seat + "/" + name }
