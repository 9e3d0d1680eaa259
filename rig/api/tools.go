package api

import (
	"reflect"
	"slices"

	"rig/rig"
)

// Tool is something that a seat can call, over MCP or with `rig seat call`.
type Tool struct {
	Name        string
	Description string
	Args        reflect.Type
	Roles       []rig.Role // none means all
}

// Allows reports whether a seat of this role may call the tool.
func (t Tool) Allows(role rig.Role) bool { return len(t.Roles) == 0 || slices.Contains(t.Roles, role) }

// The arguments of the tools.
type (
	// SubmitArgs are those of `submit`.
	SubmitArgs struct {
		Message string `json:"message" jsonschema:"the commit message for the whole change, in this project's style"`
	}
	// NewTask are those of `add_task`.
	NewTask struct {
		Text     string   `json:"text" jsonschema:"the outcome, complete enough for someone who has not seen this conversation"`
		Template string   `json:"template,omitempty" jsonschema:"code, bugfix, refactor, test, optimize, architect, review or audit"`
		Level    int      `json:"level,omitempty" jsonschema:"1 (tiny, no plan), 2, or 3 (risky)"`
		After    []string `json:"after,omitempty" jsonschema:"ids of tasks that it builds on"`
	}
	// PlanArgs are those of `plan`.
	PlanArgs struct {
		Text  string   `json:"text"`
		Files []string `json:"files,omitempty" jsonschema:"paths from the repository's root that are sure to change"`
	}
	// TriageArgs are those of `triage`.
	TriageArgs struct {
		Template string     `json:"template,omitempty"`
		Level    int        `json:"level,omitempty"`
		Role     string     `json:"role,omitempty"`
		Parts    []PartArgs `json:"parts,omitempty" jsonschema:"to split it"`
	}
	// PartArgs is one part of a task that is split.
	PartArgs struct {
		Text     string `json:"text" jsonschema:"complete in itself; the first line is its title"`
		Template string `json:"template,omitempty"`
		Level    int    `json:"level,omitempty"`
		Role     string `json:"role,omitempty"`
		After    []int  `json:"after,omitempty" jsonschema:"the parts that it builds on, by place in this list, from 1"`
	}
	// ReportArgs are those of `report`.
	ReportArgs struct {
		Summary  string        `json:"summary"`
		Findings []rig.Finding `json:"findings,omitempty"`
	}
	// AnswerArgs are those of `answer`.
	AnswerArgs struct {
		Text string `json:"text"`
	}
	// ContextArgs are those of `context`.
	ContextArgs struct {
		Path   string `json:"path"`
		Reason string `json:"reason"`
	}
	// TaskArgs are those of `task`.
	TaskArgs struct {
		ID string `json:"id" jsonschema:"such as T1"`
	}
	// SendArgs are those of `send`.
	SendArgs struct {
		To   string `json:"to" jsonschema:"a seat's name"`
		Text string `json:"text"`
	}
	// AskArgs are those of `ask`.
	AskArgs struct {
		Question string `json:"question"`
	}
	// BlockedArgs are those of `blocked`.
	BlockedArgs struct {
		Reason string `json:"reason" jsonschema:"what stops you, and what the user can do about it"`
	}
)

// CheckReport is the result of `check`.
type CheckReport struct {
	Passed bool        `json:"passed"`
	Checks []rig.Check `json:"checks"`
}

// Tools is the one table of seat tools. Descriptions go into every request, so they leave out what a
// brief or the tool's own result says, such as to end the turn.
func Tools() []Tool {
	owner, lead, checker := []rig.Role{rig.RoleOwner}, []rig.Role{rig.RoleLead}, []rig.Role{rig.RoleChecker, rig.RolePlanner}
	return []Tool{
		{"submit", "Hand in your finished work. rig commits the worktree, runs the checks and has it reviewed.", reflect.TypeFor[SubmitArgs](), owner},
		{"check", "Run the project's checks on your work so far, outside your sandbox, and wait for the result. Costs no fix round.", reflect.TypeFor[None](), owner},
		{"verdict", "Give your ruling on the candidate.", reflect.TypeFor[rig.Verdict](), checker},
		{"dispute", "Contest a defect that is mistaken. Then fix the others, and submit.", reflect.TypeFor[rig.Dispute](), owner},
		{"plan", "Hand in the plan.", reflect.TypeFor[PlanArgs](), []rig.Role{rig.RolePlanner}},
		{"triage", "Say how the task is to be run, or split it.", reflect.TypeFor[TriageArgs](), lead},
		{"answer", "Answer the question that a seat has put to you.", reflect.TypeFor[AnswerArgs](), lead},
		{"report", "Finish an assignment whose brief asks for a report.", reflect.TypeFor[ReportArgs](), slices.Concat(owner, lead, checker)},
		{"context", "For a STEP: get a file beyond your brief's context. The reason goes on record.", reflect.TypeFor[ContextArgs](), slices.Concat(owner, checker)},
		{"add_task", "Queue work as a new task.", reflect.TypeFor[NewTask](), []rig.Role{rig.RoleLead, rig.RoleOwner}},
		{"tasks", "List the unfinished tasks.", reflect.TypeFor[None](), nil},
		{"task", "Show a task with its checks and reviews.", reflect.TypeFor[TaskArgs](), nil},
		{"send", "Message another seat. Only for what it needs in order to act; never to acknowledge.", reflect.TypeFor[SendArgs](), nil},
		{"ask", "Ask for a decision that is not yours to make. The answer comes as a message.", reflect.TypeFor[AskArgs](), nil},
		{"blocked", "Tell the user that you cannot go on.", reflect.TypeFor[BlockedArgs](), nil},
	}
}

// ToolNames lists the tools that a role may call.
func ToolNames(role rig.Role) []string {
	var names []string
	for _, tool := range Tools() {
		if tool.Allows(role) {
			names = append(names, tool.Name)
		}
	}
	return names
}
