package daemon

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"rig/rig"
	"rig/rig/workspace"
	"rig/seats"
)

// briefWait is how long a task may wait for a slot before anyone is told.
const briefWait = time.Second

// inSlot runs use on a workspace of rig's own, once one is free. A landing goes first, since every other one waits for it.
func (j job) inSlot(ctx context.Context, use func(context.Context, *workspace.Workspace) error) error {
	claim := workspace.Claim{Name: j.task.ID.String(), Priority: workspace.Normal}
	if j.task.State == rig.Landing {
		claim.Priority = workspace.Urgent
	}
	return j.slots.Use(ctx, j.place.project, j.spec.CheckJobs, claim, use)
}

// revision is a commit as a task's workspaces have it.
func (j job) revision(head string) workspace.Revision {
	return workspace.Revision{Head: head, Branch: taskBranch(j.task)}
}

// taskBranch is the branch that a task's workspaces are on. It exists only there.
func taskBranch(t rig.Task) string { return "rig/" + cmp.Or(t.ID.String(), "new") }

// explainWaits says of each task that waits for a slot what it waits for. It is part of a pass.
func (d *Daemon) explainWaits() {
	waits := map[rig.TaskID]string{}
	names, ahead := d.slots.Waiting()
	var causes []string
	for _, activity := range ahead {
		if activity.Command != "" && activity.Name != "" && len(names) > 0 && d.due(activity.Since.Add(briefWait)) {
			causes = append(causes, fmt.Sprintf("%s, whose `%s` has been running since %s", activity.Name, rig.Title(activity.Command), seats.Clock(activity.Since)))
		}
	}
	for _, name := range names {
		if id, err := rig.ParseTaskID(name); err == nil && len(causes) > 0 {
			waits[id] = fmt.Sprintf("It waits for %s. That is ended after %s, or by `rig cancel %s`; `check_jobs` lets more run at once.",
				strings.Join(causes, ", and "), d.config.Spec.CheckTimeout, ahead[0].Name)
		}
	}
	before := d.waits
	d.waits = waits
	for i := range d.tasks {
		task := &d.tasks[i]
		if waits[task.ID] == before[task.ID] {
			continue
		}
		if before[task.ID] == "" {
			d.record(rig.Entry{Kind: "waiting", Task: task.ID, Text: waits[task.ID]})
		}
		for w := range d.watchers {
			w.tasks[task.ID] = d.summary(task)
		}
	}
}

// summary is a task's row, with what only a running daemon knows. It is called under the lock.
func (d *Daemon) summary(t *rig.Task) rig.Summary {
	row := t.Summary()
	row.Waiting = d.waits[t.ID]
	return row
}
