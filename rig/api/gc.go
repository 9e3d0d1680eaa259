package api

// GC frees what has landed, or what the user names.
var GC = Method[GCParams, Collected]{"gc", Decide, false}

// GCParams selects what to free. With no Names, that is whatever holds nobody's work.
type GCParams struct {
	Names  []string `json:"names"`
	DryRun bool     `json:"dry_run"`
}

// Collected is `rig gc`. After a dry run, Freed is what would have been.
type Collected struct {
	DryRun bool       `json:"dry_run"`
	Freed  []Leftover `json:"freed"`
	Kept   []Leftover `json:"kept"`
	Failed []Leftover `json:"failed"`
}

// LeftoverKind is what a Leftover consists of.
type LeftoverKind string

// The kinds.
const (
	LeftTask   LeftoverKind = "task"   // its refs
	LeftSeat   LeftoverKind = "seat"   // its worktree and files
	LeftRef    LeftoverKind = "ref"    // one that belongs to no task
	LeftFolder LeftoverKind = "folder" // in the rig's home
	LeftFile   LeftoverKind = "file"
)

// Leftover is something that rig holds on to.
type Leftover struct {
	Kind    LeftoverKind `json:"kind"`
	Name    string       `json:"name"`
	Reason  string       `json:"reason"`  // why it was freed, or why not
	Command string       `json:"command"` // what would free one that is kept
}
