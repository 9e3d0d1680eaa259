package daemon

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"rig/rig"
	"rig/rig/api"
)

// spawn queues the parts of a split task, or the task that mends what a report has found.
func (j job) spawn(ctx context.Context) (rig.Event, error) {
	parent, parts := j.task, j.task.Parts
	if parent.Rules.Report {
		text := fmt.Sprintf("Fix what %s found: %s\n\nConfirm each defect before you fix it, and add a test for it. The line numbers are those of the commit %s.\n\n%s",
			parent.ID, parent.Title, rig.Short(parent.Candidate), api.FindingsList(rig.Findings(parent.LatestReviews(), rig.Defect)))
		part, err := j.resolve(api.PartArgs{Text: rig.Ends(text, rig.MaxText/2), Template: parent.Rules.Fix, Role: parent.Role})
		if err != nil || part.Rules.Report {
			return nil, cmp.Or(err, fmt.Errorf("The template %s cannot fix anything: it ends in a report itself.", part.Template))
		}
		parts = []rig.Part{part}
	}
	research := ""
	if parent.Researched {
		text, err := j.store.Text(parent.ID)
		if err != nil {
			return nil, err
		}
		research = text[max(strings.Index(text, researchHeading), 0):]
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	event := rig.Spawned{Effect: j.ID}
	for i, part := range parts {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// Made from the parent's, so that a repeat finds the same tasks.
		child := fromPart(uuid.NewSHA1(uuid.NameSpaceOID, fmt.Append(nil, parent.UUID, i)).String(), part)
		child.AddedBy, child.Branch, child.Role = rig.FromRig, parent.Branch, cmp.Or(parent.Role, part.Role)
		child.Priority, child.NoDebate, child.NoAudit, child.Researched = parent.Priority, parent.NoDebate, parent.NoAudit, parent.Researched
		if child.After = slices.Clone(parent.After); !parent.Rules.Report {
			child.Parent = parent.ID
		}
		for _, n := range part.After {
			child.After = append(child.After, event.Tasks[n-1])
		}
		id, err := j.create(child, part.Text+research)
		if err != nil {
			return nil, err
		}
		event.Tasks = append(event.Tasks, id)
	}
	// Applied under the same lock, so that no decision finds the parts without their parent knowing them.
	err := j.applyLocked(parent.ID, event, nil)
	return event, err
}
