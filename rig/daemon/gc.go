package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/store"
)

// standing is how far something is still wanted.
type standing int

const (
	spent standing = iota // it holds nobody's work
	owned                 // it is freed if the user names it
	inUse                 // it is never freed
)

// leftover is something that `rig gc` has found: refs, or else files that remove deletes.
type leftover struct {
	api.Leftover
	standing standing
	task     rig.TaskID
	refs     []repo.Ref
	remove   func() error
}

func newLeftover(kind api.LeftoverKind, name string, s standing, format string, args ...any) leftover {
	l := leftover{Leftover: api.Leftover{Kind: kind, Name: name, Reason: fmt.Sprintf(format, args...)}, standing: s}
	if s == owned {
		l.Command = "rig gc " + name
	}
	return l
}

func (d *Daemon) gc(ctx context.Context, _ api.Caller, p api.GCParams) (api.Collected, error) {
	// No seat joins or leaves meanwhile.
	d.upDown.Lock()
	defer d.upDown.Unlock()
	done := api.Collected{DryRun: p.DryRun, Freed: []api.Leftover{}, Kept: []api.Leftover{}, Failed: []api.Leftover{}}
	chosen, kept, err := d.freeRefs(ctx, p, d.leftFiles(ctx))
	if err != nil {
		return done, err
	}
	ctx = context.WithoutCancel(ctx)
	tasks, commits := map[rig.TaskID]bool{}, map[string]bool{}
	for _, l := range chosen {
		if l.task != 0 {
			tasks[l.task] = true
		}
		for _, ref := range l.refs {
			commits[ref.Commit] = true
		}
		if l.Command = ""; l.remove != nil && !p.DryRun {
			if err := l.remove(); err != nil {
				l.Reason = err.Error()
				done.Failed = append(done.Failed, l.Leftover)
				continue
			}
		}
		done.Freed = append(done.Freed, l.Leftover)
	}
	for _, l := range kept {
		done.Kept = append(done.Kept, l.Leftover)
	}
	if p.DryRun || len(done.Freed) == 0 {
		return done, nil
	}
	var freed []string
	for _, l := range done.Freed {
		freed = append(freed, l.Name)
	}
	d.note("freed", "", strings.Join(freed, ", "))
	for _, seat := range d.folders("worktrees") {
		if len(commits) > 0 && !strings.HasSuffix(seat, asideSuffix) {
			// Failing that, the worktree's files are saved once more than they need be.
			_ = d.atDesk(seat, func(k *desk, tree *repo.Worktree) error { return k.letGo(ctx, tree, tasks, commits) })
		}
	}
	return done, nil
}

// freeRefs chooses among files and the refs, and deletes the chosen refs. No task moves in between.
func (d *Daemon) freeRefs(ctx context.Context, p api.GCParams, files []leftover) (chosen, kept []leftover, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	all, err := d.leftRefs(ctx)
	if err != nil {
		return nil, nil, err
	}
	all = append(all, files...)
	wanted := make([]bool, len(all))
	for _, name := range p.Names {
		names, err := d.meant(name, all)
		if err != nil {
			return nil, nil, err
		}
		for i, l := range all {
			if wanted[i] = wanted[i] || slices.Contains(names, l.Name); wanted[i] && l.standing == inUse {
				return nil, nil, fmt.Errorf("Nothing was freed, since %s has to stay: %s.", l.Name, l.Reason)
			}
		}
	}
	var refs []repo.Ref
	for i, l := range all {
		switch {
		case wanted[i], len(p.Names) == 0 && l.standing == spent:
			chosen, refs = append(chosen, l), append(refs, l.refs...)
		case len(p.Names) == 0:
			kept = append(kept, l)
		}
	}
	if !p.DryRun {
		err = d.place.repo.DeleteRefs(ctx, refs)
	}
	return chosen, kept, err
}

// meant turns what the user typed into the names of leftovers, under the lock.
func (d *Daemon) meant(name string, all []leftover) (names []string, _ error) {
	name = strings.TrimSuffix(name, "/")
	id, notID := rig.ParseTaskID(name)
	// T1 is the task even where a seat is called t1.
	seat := strings.ToLower(name)
	if notID == nil && name == id.String() {
		seat = ""
	}
	if slices.ContainsFunc(d.config.Spec.Seats, func(s rig.Seat) bool { return s.Name == seat || s.Group == seat }) {
		return nil, fmt.Errorf("Nothing was freed, since %s is in the team. Take it out of rig.yaml and run `rig up` first.", seat)
	}
	for _, l := range all {
		ofOneSeat := strings.HasPrefix(name, savedRefs) && strings.HasPrefix(l.Name, name+"/")
		if l.task == 0 && (l.Name == name || l.Kind == api.LeftSeat && l.Name == seat || ofOneSeat) {
			names = append(names, l.Name)
		}
	}
	if len(names) > 0 {
		return names, nil
	}
	if notID != nil {
		return nil, rig.Invalidf("Nothing was freed, since rig holds nothing called %q. `rig gc --dry-run` lists what it holds.", rig.Title(name))
	}
	task, err := d.task(id)
	if err != nil {
		return nil, err
	}
	if !task.State.Finished() {
		return nil, fmt.Errorf("Nothing was freed, since %s is %s. To discard it, run `rig cancel %[1]s` first.", id, task.State)
	}
	for _, part := range append(slices.Clone(task.Children), id) {
		names = append(names, part.String())
	}
	return names, nil
}

// The folders of refs that candidates.go names.
const (
	ownRefs   = "refs/rig/"
	taskRefs  = ownRefs + "tasks/"
	savedRefs = ownRefs + "saved/"
)

// leftRefs sorts rig's refs by what they belong to, under the lock.
func (d *Daemon) leftRefs(ctx context.Context) (found []leftover, _ error) {
	refs, err := d.place.repo.Refs(ctx, ownRefs)
	if err != nil {
		return nil, err
	}
	byTask := map[string][]repo.Ref{}
	for _, ref := range refs {
		if rest, ok := strings.CutPrefix(ref.Name, taskRefs); ok {
			uuid, _, _ := strings.Cut(rest, "/")
			byTask[uuid] = append(byTask[uuid], ref)
			continue
		}
		l := newLeftover(api.LeftRef, ref.Name, owned, "work that was saved from a worktree")
		l.refs = []repo.Ref{ref}
		found = append(found, l)
	}
	survey := refSurvey{git: d.place.repo, users: d.users(), onBranch: map[string]map[string]bool{}}
	for uuid, refs := range byTask {
		l := newLeftover(api.LeftRef, taskRefs+uuid, owned, "the work of a task that this rig has no record of")
		if id, err := d.store.TaskByUUID(uuid); !errors.Is(err, store.ErrNotFound) {
			t, failed := d.store.Task(id)
			if err = cmp.Or(err, failed); err != nil {
				return nil, err
			}
			l = survey.judge(ctx, t, refs)
			l.task = id
		}
		l.refs = refs
		found = append(found, l)
	}
	slices.SortFunc(found, func(a, b leftover) int {
		return cmp.Or(-cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.task, b.task), cmp.Compare(a.Name, b.Name))
	})
	return found, nil
}

// users maps each commit that an unfinished task stands on, or is yet to, to that task. It is called under the lock.
func (d *Daemon) users() map[string]rig.TaskID {
	users := map[string]rig.TaskID{}
	for i := range d.tasks {
		t := &d.tasks[i]
		users[t.Base], users[t.Onto] = t.ID, t.ID
		for _, needed := range rig.Lookup(d.find).Needs(t) {
			users[needed.Candidate] = t.ID
		}
	}
	return users
}

// refSurvey decides whose refs can go.
type refSurvey struct {
	git      *repo.Repo
	users    map[string]rig.TaskID
	onBranch map[string]map[string]bool
}

// holds reports whether the branch has a commit that a task's ref points at. One that cannot be read has none.
func (s refSurvey) holds(ctx context.Context, branch, commit string) bool {
	if s.onBranch[branch] == nil {
		s.onBranch[branch] = map[string]bool{}
		refs, _ := s.git.RefsOn(ctx, branch, taskRefs)
		for _, ref := range refs {
			s.onBranch[branch][ref.Commit] = true
		}
	}
	return s.onBranch[branch][commit]
}

func (s refSurvey) judge(ctx context.Context, t rig.Task, refs []repo.Ref) leftover {
	verdict := func(standing standing, format string, args ...any) leftover {
		return newLeftover(api.LeftTask, t.ID.String(), standing, format, args...)
	}
	switch {
	case !t.State.Finished():
		l := verdict(inUse, "it is %s", t.State)
		l.Command = fmt.Sprintf("rig cancel %s && rig gc %[1]s", t.ID)
		return l
	case t.Active():
		return verdict(inUse, "its last edits are still being saved")
	}
	for _, ref := range refs {
		if user := s.users[ref.Commit]; user != 0 && !s.holds(ctx, t.Branch, ref.Commit) {
			return verdict(inUse, "%s builds on it, and has to land or be cancelled first", user)
		}
	}
	switch {
	case t.State != rig.Landed:
		return verdict(owned, "it is %s, and its work has not landed here", t.State)
	case !s.holds(ctx, t.Branch, t.Landed):
		return verdict(owned, "it landed as %s, which %s no longer holds", rig.Short(t.Landed), t.Branch)
	}
	return verdict(spent, "it has landed on %s (%s)", t.Branch, rig.Count(len(refs), "ref"))
}

// stillKept refuses to bring back a task whose work, or that of a part of it, has been freed. It is called under the lock.
func (d *Daemon) stillKept(t rig.Task, event rig.Event) error {
	if _, retried := event.(rig.Retried); !retried || t.State != rig.Cancelled {
		return nil
	}
	for _, id := range t.Children {
		part, err := d.task(id)
		if err == nil && part.State == rig.Cancelled && part.Hold.With == t.ID {
			err = d.stillKept(part, event)
		}
		if err != nil {
			return err
		}
	}
	if t.Work == "" && (t.Candidate == "" || t.Candidate == t.Base) {
		return nil
	}
	refs, err := d.place.repo.Refs(d.life, taskRefs+t.UUID)
	if err == nil && len(refs) == 0 {
		err = fmt.Errorf("The work of %s was freed by `rig gc`, so it cannot come back. Send it as a new task; `rig show %[1]s` has its text.", t.ID)
	}
	return err
}
