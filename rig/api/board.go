package api

import "rig/rig"

// Board is the project's STEPs, as the rig's branch has them.
var Board = Method[None, StepBoard]{"board", Look, true}

// StepBoard has the ready STEPs first, then the blocked ones, each by priority, and then the closed ones.
type StepBoard struct {
	Commit string             `json:"commit"`
	Steps  []rig.StepStanding `json:"steps"`
	Faults int                `json:"faults"` // how many `rig state` lists
}
