package rig

import "slices"

// Action is the kind of an effect.
type Action string

// What the coordinator can be told to do, with the event that answers each. Any may also end in Failed.
const (
	DoBrief   Action = "brief"   // Briefed or Reread
	DoRelease Action = "release" // Released
	DoCommit  Action = "commit"  // Committed or HookRefused
	DoCheck   Action = "check"   // Checked
	DoProve   Action = "prove"   // Proved
	DoSpawn   Action = "spawn"   // Spawned
	DoAdmit   Action = "admit"   // Admitted
	DoRecord  Action = "record"  // Recorded
	DoPublish Action = "publish" // Published
	DoRebase  Action = "rebase"  // Rebased
	DoLand    Action = "land"    // Merged, Moved or Obstructed
)

// Effect is work that a step leaves to the coordinator. It stays in the task
// until its answer is applied, so each one must be safe to carry out twice.
type Effect struct {
	ID        int      `json:"id"`
	Do        Action   `json:"do"`
	Seat      string   `json:"seat,omitempty"`      // brief, release
	Interrupt bool     `json:"interrupt,omitempty"` // release
	Commands  []string `json:"commands,omitempty"`  // check, prove
}

// Awaits reports whether the effect with this id is still wanted.
func (t Task) Awaits(id int) bool {
	return slices.ContainsFunc(t.Pending, func(e Effect) bool { return e.ID == id })
}

// Doing reports whether an effect of this kind is outstanding.
func (t Task) Doing(action Action) bool {
	return slices.ContainsFunc(t.Pending, func(e Effect) bool { return e.Do == action })
}
