// Package rig is the domain: the team, its tasks and the rules that move them.
// It does no I/O and reads no clock.
package rig

import (
	"path"
	"slices"
	"strings"
	"time"
)

// Role is what a seat does for the team.
type Role string

// The roles.
const (
	RoleLead    Role = "lead"
	RolePlanner Role = "planner"
	RoleOwner   Role = "owner"
	RoleChecker Role = "checker"
	RoleNone    Role = "none"
)

// Reviews reports whether the role rules on others' work.
func (r Role) Reviews() bool { return r == RoleChecker || r == RolePlanner }

// Harness names the program that fills a seat.
type Harness string

// The harnesses.
const (
	HarnessClaude   Harness = "claude"
	HarnessCodex    Harness = "codex"
	HarnessTerminal Harness = "terminal"
	HarnessScript   Harness = "script"
)

// Harnesses lists every harness, and Vendors those that are a vendor's own agent.
var (
	Harnesses = []Harness{HarnessClaude, HarnessCodex, HarnessTerminal, HarnessScript}
	Vendors   = []Harness{HarnessClaude, HarnessCodex}
)

// Vendor reports whether the harness is a vendor's own agent, and not just any program.
func (h Harness) Vendor() bool { return slices.Contains(Vendors, h) }

// Access is how much a seat's harness lets it change.
type Access string

// The levels of access.
const (
	AccessRead  Access = "read"
	AccessWrite Access = "write"
	AccessFull  Access = "full"
)

// Billing is what a harness's use of its model is charged to.
type Billing string

// The ways of billing.
const (
	BillPlan Billing = "plan"
	BillAPI  Billing = "api" // by the token
)

// Account is what a harness says of its login. It holds no secret.
type Account struct {
	Billing Billing `json:"billing"`
	Detail  string  `json:"detail"` // the plan's name, the key's source or the provider
}

func (a Account) String() string {
	if a.Detail == "" {
		return string(a.Billing)
	}
	return string(a.Billing) + " (" + a.Detail + ")"
}

// LandMode says who lands an approved task.
type LandMode string

// The ways to land.
const (
	LandAsk  LandMode = "ask"
	LandAuto LandMode = "auto"
	LandPR   LandMode = "pr"
)

// Spec is a rig file with every default filled in, except Branch: that stays
// empty until `rig up` has seen which branch is checked out.
type Spec struct {
	Name          string        `json:"name"`
	Seats         []Seat        `json:"seats"`
	Checks        []string      `json:"checks"`
	Bench         string        `json:"bench,omitempty"` // a shell line, run on base and candidate of an optimize task
	Setup         []string      `json:"setup"`
	Copy          []string      `json:"copy"`
	Cache         []string      `json:"cache,omitempty"`
	Branch        string        `json:"branch"`
	Land          LandMode      `json:"land"`
	Rounds        int           `json:"rounds"`
	CheckJobs     int           `json:"check_jobs"`
	CheckTimeout  time.Duration `json:"check_timeout"`    // for each check and each setup line
	Notify        string        `json:"notify,omitempty"` // a shell line, run when something needs the user or is ready
	CommitTimeout time.Duration `json:"commit_timeout"`
	// StallTimeout is how long a seat at work may give no sign of life.
	StallTimeout time.Duration `json:"stall_timeout"`
	Budget       Budget        `json:"budget,omitzero"`
	// Standing is the user's own instructions for every agent.
	Standing []string `json:"standing,omitempty"`
}

// Seat is one member of the team, after `count` has been expanded.
type Seat struct {
	Name     string    `json:"name"`
	Group    string    `json:"group"` // its key in the file: "owner" for owner-2
	Role     Role      `json:"role"`
	Harness  Harness   `json:"harness"`
	Model    string    `json:"model,omitempty"`
	Effort   string    `json:"effort,omitempty"`
	Command  string    `json:"command,omitempty"`
	Args     []string  `json:"args,omitempty"`
	Allow    []string  `json:"allow,omitempty"`
	Network  bool      `json:"network,omitempty"`
	Access   Access    `json:"access"`
	Billing  Billing   `json:"billing,omitempty"` // empty for the plan if there is one
	Fallback *Fallback `json:"fallback,omitempty"`
	// Preset is the named role that the seat plays, built in or the project's, and Instructions is its text.
	Preset       string `json:"preset,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// Specialist is set on a seat that takes only the work that names it. Another seat of its Role takes the rest.
	Specialist bool `json:"specialist,omitempty"`
	// Dir is the folder of its worktree in which it starts, or "" for the root.
	Dir string `json:"dir,omitempty"`
	Pod string `json:"pod,omitempty"`
	// Standing is the user's own instructions for it, and Startup their messages for a start without a conversation.
	Standing []string `json:"standing,omitempty"`
	Startup  []string `json:"startup,omitempty"`
	// Adopted marks a session of the user's. Its Command is the name of the program that ran there then.
	Adopted bool `json:"adopted,omitempty"`
	// Origin says where a model or effort comes from that the seat's own keys do not give.
	Origin string `json:"-"`
	// Env holds KEY=value entries. They may be secrets, so they are never stored.
	Env []string `json:"-"`
}

// Fallback is the harness that fills a seat while its own is at a usage limit.
type Fallback struct {
	Harness Harness  `json:"harness"`
	Model   string   `json:"model,omitempty"`
	Effort  string   `json:"effort,omitempty"`
	Args    []string `json:"args,omitempty"`
	Network bool     `json:"network,omitempty"`
	Billing Billing  `json:"billing,omitempty"`
}

// Prompts reports whether the seat's harness may stop to ask the user.
func (s Seat) Prompts() bool {
	return !s.Role.Reviews() && s.Access != AccessFull
}

// Runs reports whether the harness is the seat's own or its fallback.
func (s Seat) Runs(h Harness) bool {
	return s.Harness == h || s.Fallback != nil && s.Fallback.Harness == h
}

// Shell reports whether the seat would run a message as commands.
func (s Seat) Shell() bool {
	program, _, _ := strings.Cut(strings.TrimPrefix(s.Command, "exec "), " ")
	shells := strings.Fields(". sh bash zsh fish dash ash ksh csh tcsh nu pwsh xonsh elvish ssh mosh-client su sudo $SHELL") // "." is no command at all
	return s.Harness == HarnessTerminal && slices.Contains(shells, path.Base(program))
}

// SeatAddressed is the seat that a person means by a name in any letter case, or by pod.member.
func SeatAddressed(name string) string { return strings.ReplaceAll(strings.ToLower(name), ".", "-") }

// Covered is the seat with its fallback in place of its own harness.
func (s Seat) Covered() Seat {
	f := s.Fallback
	s.Harness, s.Model, s.Effort, s.Args, s.Network, s.Billing = f.Harness, f.Model, f.Effort, f.Args, f.Network, f.Billing
	return s
}

// Seat finds a seat by its exact name.
func (s Spec) Seat(name string) (Seat, bool) {
	i := slices.IndexFunc(s.Seats, func(seat Seat) bool { return seat.Name == name })
	if i < 0 {
		return Seat{}, false
	}
	return s.Seats[i], true
}

// Has reports whether some seat has the role.
func (s Spec) Has(role Role) bool {
	return slices.ContainsFunc(s.Seats, func(seat Seat) bool { return seat.Role == role })
}
