package spec

import (
	"reflect"
	"strings"

	"rig/rig"
)

// The types of this file are a rig file as it is written. The parser takes its keys
// from them, Schema is made from them, and Import writes them.

// lines is a list of texts, or one text.
type lines []string

// seatFiles is the seats by name, or as a list. It is written as the former.
type seatFiles []namedSeat

type (
	toggle    bool
	timeLimit string
	amounts   []string
	roleName  string
	effort    string
	vendor    string
	variables map[string]string
)

type rigFile struct {
	Name          string       `json:"name,omitempty" jsonschema:"The rig's name, as in owner@shop. Default: the folder's name."`
	Seats         seatFiles    `json:"seats" jsonschema:"The team: each seat's name with its settings, or a list of settings that each have a name."`
	Instructions  lines        `json:"instructions,omitempty" jsonschema:"Standing instructions for every Claude Code and Codex seat."`
	Checks        lines        `json:"checks,omitempty" jsonschema:"Shell lines that a commit has to pass before review."`
	Setup         lines        `json:"setup,omitempty" jsonschema:"Shell lines that prepare a worktree."`
	Copy          lines        `json:"copy,omitempty" jsonschema:"Ignored files to copy into each worktree: paths or globs."`
	Cache         lines        `json:"cache,omitempty" jsonschema:"Ignored folders to keep from one commit to the next: paths or globs. What is in them can change a check's result."`
	Branch        string       `json:"branch,omitempty" jsonschema:"Where tasks land. Default: the branch checked out at rig up."`
	Land          rig.LandMode `json:"land,omitempty" jsonschema:"ask waits for rig land, auto lands approved work, pr opens a pull request."`
	Rounds        int          `json:"rounds,omitempty" jsonschema:"Fix rounds before the task comes to you. Default: 3."`
	CheckJobs     int          `json:"check_jobs,omitempty" jsonschema:"Check runs at a time. Default: 1."`
	CheckTimeout  timeLimit    `json:"check_timeout,omitempty" jsonschema:"Limit for each check and each setup line. Default: 30m."`
	CommitTimeout timeLimit    `json:"commit_timeout,omitempty" jsonschema:"Limit for making a commit, with its hooks and signing. Default: 2m."`
	StallTimeout  timeLimit    `json:"stall_timeout,omitempty" jsonschema:"How long a working seat may give no sign of life. Default: 20m."`
	Notify        string       `json:"notify,omitempty" jsonschema:"A shell line to run when something needs you or is ready."`
	Bench         string       `json:"bench,omitempty" jsonschema:"A shell line that is run on the base and the candidate of an optimize task."`
	Budget        budgetFile   `json:"budget,omitzero" jsonschema:"The work pauses and asks when one of these is spent."`
	Tiers         tiersFile    `json:"tiers,omitzero" jsonschema:"The model and effort of each tier, for each harness."`
}

type namedSeat struct {
	Name string `json:"name" jsonschema:"The seat's name: up to 32 letters, digits, _ and -."`
	seatFile
}

type seatFile struct {
	Harness      rig.Harness   `json:"harness" jsonschema:"The program that fills the seat."`
	Role         roleName      `json:"role,omitempty" jsonschema:"A duty, or a role that rig roles lists. Default: the seat's name."`
	Tier         Tier          `json:"tier,omitempty" jsonschema:"How much model the seat gets. Default: its role's."`
	Count        int           `json:"count,omitempty" jsonschema:"How many such seats. Two owners are owner-1 and owner-2."`
	Pod          string        `json:"pod,omitempty" jsonschema:"A name that several seats share, for the option --pod."`
	Model        string        `json:"model,omitempty" jsonschema:"A model name that the harness knows."`
	Effort       effort        `json:"effort,omitempty" jsonschema:"How hard the model thinks."`
	Command      string        `json:"command,omitempty" jsonschema:"The shell line of a terminal or script seat."`
	Args         lines         `json:"args,omitempty" jsonschema:"Further arguments for the harness or the command."`
	Env          variables     `json:"env,omitempty" jsonschema:"Variables for the seat."`
	Dir          string        `json:"dir,omitempty" jsonschema:"The folder of its worktree in which the seat starts."`
	Allow        lines         `json:"allow,omitempty" jsonschema:"More commands to run unasked, with any further arguments."`
	Network      toggle        `json:"network,omitempty" jsonschema:"Lets Codex's sandbox reach the network."`
	Access       rig.Access    `json:"access,omitempty" jsonschema:"What the seat may change. full has no sandbox and no prompts."`
	Billing      rig.Billing   `json:"billing,omitempty" jsonschema:"The seat takes no work on the other kind of account."`
	Fallback     *fallbackFile `json:"fallback,omitempty" jsonschema:"What stands in at a usage limit: a harness, or one with settings."`
	Instructions lines         `json:"instructions,omitempty" jsonschema:"Standing instructions for this seat, in each of its conversations."`
	Startup      lines         `json:"startup,omitempty" jsonschema:"Messages for the seat when rig up starts it without a conversation."`
}

type fallbackFile struct {
	Harness vendor `json:"harness,omitempty" jsonschema:"Default: the seat's own."`
	choiceFile
	Args    lines       `json:"args,omitempty" jsonschema:"Further arguments for the harness."`
	Network toggle      `json:"network,omitempty" jsonschema:"Lets Codex's sandbox reach the network."`
	Billing rig.Billing `json:"billing,omitempty" jsonschema:"The kind of account that it has to be on."`
}

type choiceFile struct {
	Model  string `json:"model,omitempty" jsonschema:"A model name that the harness knows."`
	Effort effort `json:"effort,omitempty" jsonschema:"How hard the model thinks."`
}

type budgetFile struct {
	Task amounts `json:"task,omitempty" jsonschema:"For one task: tokens (2M), dollars ($5), or a list of both."`
	Day  amounts `json:"day,omitempty" jsonschema:"For one day: tokens (200M), dollars ($50), or a list of both."`
}

type tiersFile struct {
	Strong   tierFile `json:"strong,omitzero"`
	Balanced tierFile `json:"balanced,omitzero"`
	Cheap    tierFile `json:"cheap,omitzero"`
}

type tierFile struct {
	Claude choiceFile `json:"claude,omitzero"`
	Codex  choiceFile `json:"codex,omitzero"`
}

// keysOf lists the keys of one of these types, in order.
func keysOf[T any]() (keys []string) {
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if !f.Anonymous {
			keys = append(keys, keyOf(f))
		}
	}
	return keys
}

func keyOf(f reflect.StructField) string {
	key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return key
}
