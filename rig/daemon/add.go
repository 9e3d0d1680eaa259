package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/store"
)

// maxSeatTasks keeps agents from setting each other to work all night.
const maxSeatTasks = 20

func (d *Daemon) add(ctx context.Context, from api.Caller, p api.AddParams) (added api.Added, err error) {
	d.mu.Lock()
	j, checkout := d.aboutLocked(rig.Task{}), d.config.Checkout
	d.mu.Unlock()
	if from.Seat != "" && (p.Research != "" || p.Uncommitted) {
		return added, errors.New("Only the user can add a task about their own files. Use `ask`.")
	}
	if p.Step != "" {
		if err := j.fromStep(ctx, &p); err != nil {
			return added, err
		}
	}
	task, text, err := j.newTask(p)
	if err == nil && (p.Research != "" || task.Rules.Research) {
		task.Researched = true
		text, err = withResearch(text, p.Research, checkout)
	}
	if err == nil {
		err = j.locateSubject(ctx, &task, p)
	}
	if err != nil {
		return added, err
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if seat, _ := d.config.Spec.Seat(from.Seat); from.Seat != "" {
		// An owner with nothing in hand can only have it from the user, and takes it itself.
		added.Yours = seat.Role == rig.RoleOwner && d.holdings()[seat.Name] == 0 && !task.Rules.Report
		if task.AddedBy = from.Seat; added.Yours {
			task.Role = seat.Name
		}
		task.Untriaged = task.Untriaged && !added.Yours && seat.Role != rig.RoleLead
		if id, err := d.store.ActiveTaskByText(from.Seat, text); !errors.Is(err, store.ErrNotFound) {
			return api.Added{ID: id, Up: d.config.Up}, err
		}
	}
	added.Up, added.Reads = d.config.Up, p.Uncommitted
	added.ID, err = d.create(task, text)
	return added, err
}

// create queues a task, under the lock. One with the same UUID is the same task.
func (d *Daemon) create(task rig.Task, text string) (rig.TaskID, error) {
	id, err := d.store.TaskByUUID(task.UUID)
	if !errors.Is(err, store.ErrNotFound) {
		return id, err
	}
	if task.ID, err = d.store.NextTaskID(); err == nil {
		err = d.mayAdd(task, text)
	}
	if err == nil {
		_, err = d.step(task, rig.Created{}, func(tx *store.Store, t rig.Task) error { return tx.SaveText(t.ID, text) })
	}
	return task.ID, err
}

// cutPrefixes takes a leading "bugfix:" or "L3:" off the text. An option that says the same thing wins.
func (j job) cutPrefixes(p *api.AddParams) {
	for range 2 {
		word, rest, _ := strings.Cut(p.Text, ":")
		if len(word) > len(p.Text)-2 || strings.ContainsAny(word, " \n") || strings.TrimSpace(rest) == rest {
			return
		}
		switch level := slices.Index([]string{"L1", "L2", "L3"}, strings.ToUpper(word)) + 1; {
		case level > 0:
			p.Level = cmp.Or(p.Level, level)
		case slices.ContainsFunc(brief.Templates(j.place.checkout), func(name string) bool { return strings.EqualFold(name, word) }):
			p.Template = cmp.Or(p.Template, word)
		default:
			return
		}
		p.Text = strings.TrimSpace(rest)
	}
}

func (j job) newTask(p api.AddParams) (task rig.Task, text string, err error) {
	// It becomes part of a ref's name.
	if id, err := uuid.Parse(p.Key); err != nil || id.String() != p.Key {
		return task, "", rig.Invalidf("The request's key is not a UUID.")
	}
	if p.Text, err = rig.CleanText("task", p.Text); err != nil {
		return task, "", err
	}
	if j.cutPrefixes(&p); p.Range != "" || p.Uncommitted {
		p.Template = cmp.Or(p.Template, "review")
	}
	part, err := j.resolve(api.PartArgs{Text: p.Text, Template: p.Template, Level: p.Level, Role: p.Role})
	task = fromPart(p.Key, part)
	task.Untriaged = p.Template == "" && p.Level == 0
	task.Priority, task.NoDebate, task.NoAudit, task.Uncommitted = p.Priority, p.NoDebate, p.NoAudit, p.Uncommitted
	if p.Step != "" {
		task.Step = &rig.StepRef{ID: p.Step}
		if task.Rules.Report {
			err = rig.Invalidf("A STEP ends in a commit, so it cannot have the template %s.", task.Template)
		}
	}
	for _, name := range p.After {
		id, bad := rig.ParseTaskID(name)
		task.After, err = append(task.After, id), cmp.Or(err, bad)
	}
	return task, part.Text, err
}

func fromPart(key string, part rig.Part) rig.Task {
	return rig.Task{UUID: key, Title: rig.Title(part.Text), Template: part.Template, Level: part.Level, Rules: part.Rules, Options: rig.Options{Role: part.Role}}
}

// resolve checks how a task is to be run, and fills in its template's rules.
func (j job) resolve(args api.PartArgs) (part rig.Part, err error) {
	part = rig.Part{Text: args.Text, Role: strings.ToLower(args.Role), After: args.After}
	if part.Template, part.Rules, err = brief.Template(j.place.checkout, cmp.Or(args.Template, brief.DefaultTemplate)); err != nil {
		return part, err
	}
	if part.Level = cmp.Or(args.Level, part.Rules.Level); part.Level < rig.MinLevel || part.Level > rig.MaxLevel {
		return part, rig.Invalidf("There is no level %d. Use 1, 2 or 3.", part.Level)
	}
	owners := ownerGroups(j.spec)
	named := func(s rig.Seat) bool {
		return s.Role == rig.RoleOwner && (s.Name == part.Role || s.Preset == part.Role)
	}
	if part.Role != "" && !slices.ContainsFunc(j.spec.Seats, named) && !slices.Contains(owners, part.Role) {
		return part, rig.Invalidf("No owner seat goes by %q. The owners are: %s.", args.Role, strings.Join(owners, ", "))
	}
	return part, nil
}

func ownerGroups(spec rig.Spec) (groups []string) {
	for _, seat := range spec.Seats {
		if seat.Role == rig.RoleOwner && !slices.Contains(groups, seat.Group) {
			groups = append(groups, seat.Group)
		}
	}
	return groups
}

// locateSubject finds the commits that a report is to be about. Without any, it is about the code as it stands.
func (j job) locateSubject(ctx context.Context, task *rig.Task, p api.AddParams) (err error) {
	switch git := j.place.repo; {
	case p.Range == "" && !p.Uncommitted:
		return nil
	case !task.Rules.Report || p.Range != "" && p.Uncommitted:
		return rig.Invalidf("Use one of --range and --uncommitted, and only with a template that ends in a report, such as review or audit.")
	case p.Uncommitted:
		task.Base, task.Candidate, err = git.Uncommitted(ctx)
	default:
		task.Base, task.Candidate, err = git.Range(ctx, p.Range)
	}
	if err != nil {
		return rig.Invalidf("%v", err)
	}
	return j.place.repo.SetRef(ctx, candidateRef(*task, task.Candidate), task.Candidate)
}

func (d *Daemon) mayAdd(task rig.Task, text string) error {
	spec := d.config.Spec
	name, _, _ := strings.Cut(strings.ToLower(text), "@")
	switch {
	case task.AddedBy == rig.FromRig:
		return nil
	case task.Step != nil && task.Handoff == nil && d.taskOfStep(task.Step.ID) != 0:
		return fmt.Errorf("%s is queued already, as %s. See `rig show %[2]s`.", task.Step.ID, d.taskOfStep(task.Step.ID))
	case !strings.ContainsAny(text, " \t\n") && slices.ContainsFunc(spec.Seats, func(s rig.Seat) bool { return s.Name == name || s.Group == name }):
		return rig.Invalidf("%q is a seat, not a task. To message it, add the text: rig send %[1]s \"…\"", text)
	case !spec.Has(rig.RoleOwner) && (!task.Rules.Report || !spec.Has(rig.RoleChecker)):
		return errors.New("This rig has no owner seat, so it takes no tasks. Add an owner and a checker to rig.yaml, or message a seat with `rig send SEAT TEXT`.")
	case slices.Contains(task.After, task.ID):
		return rig.Invalidf("This task would be %s, and a task cannot come after itself: that is a cycle.", task.ID)
	}
	// Only tasks that exist can be named, so there is no longer cycle either.
	for _, id := range task.After {
		if _, err := d.task(id); err != nil {
			return rig.Invalidf("%v", err)
		}
	}
	if task.AddedBy == "" {
		return nil
	}
	if err := d.mayCall(task.AddedBy, toolAddTask); err != nil {
		return err
	}
	count, err := d.store.AddedBySeats()
	if count >= maxSeatTasks {
		return fmt.Errorf("Seats have added %d tasks since the user last sent one, which is the limit. Use `ask` to put this to the user.", count)
	}
	return err
}
