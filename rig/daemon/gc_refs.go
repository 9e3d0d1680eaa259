package daemon

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/store"
)

// refSurvey is rig's refs, by what they belong to.
type refSurvey struct {
	git      *repo.Repo
	strays   []leftover
	tasks    []taskRefSet
	onBranch map[string]map[string]bool
}

// taskRefSet is a task with its refs.
type taskRefSet struct {
	store.Fate
	refs []repo.Ref
}

// surveyRefs does the reading that takes long in an old rig, and so takes no lock.
func (d *Daemon) surveyRefs(ctx context.Context) (s refSurvey, _ error) {
	s = refSurvey{git: d.git(), onBranch: map[string]map[string]bool{}}
	refs, err := s.git.Refs(ctx, ownRefs)
	if err != nil {
		return s, err
	}
	stray := func(name, what string, refs ...repo.Ref) {
		l := newLeftover(api.LeftRef, name, owned, "%s", what)
		l.refs = refs
		s.strays = append(s.strays, l)
	}
	byTask := map[string][]repo.Ref{}
	for _, ref := range refs {
		if rest, ok := strings.CutPrefix(ref.Name, taskRefs); ok {
			uuid, _, _ := strings.Cut(rest, "/")
			byTask[uuid] = append(byTask[uuid], ref)
		} else {
			stray(ref.Name, "work that was saved from a worktree", ref)
		}
	}
	fates, err := d.store.Fates(slices.Sorted(maps.Keys(byTask)))
	for _, t := range fates {
		s.tasks = append(s.tasks, taskRefSet{t, byTask[t.UUID]})
		if delete(byTask, t.UUID); t.State == rig.Landed {
			s.holds(ctx, t.Branch, t.Landed)
		}
	}
	for uuid, refs := range byTask {
		stray(taskRefs+uuid, "the work of a task that this rig has no record of", refs...)
	}
	return s, cmp.Or(err, ctx.Err())
}

// leftRefs says which of the refs can go, under the lock.
func (d *Daemon) leftRefs(ctx context.Context, s refSurvey) ([]leftover, error) {
	found, users := s.strays, d.users()
	for _, set := range s.tasks {
		// One that was active may have other refs by now, so it stays as the survey found it. Others may have come back.
		if set.State != rig.Landed && !set.Active {
			t, err := d.task(set.ID)
			if err != nil {
				return nil, err
			}
			set.Fate = store.FateOf(t)
		}
		l := s.judge(ctx, set, users)
		l.task, l.refs = set.ID, set.refs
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

func (s refSurvey) judge(ctx context.Context, t taskRefSet, users map[string]rig.TaskID) leftover {
	verdict := func(standing standing, format string, args ...any) leftover {
		return newLeftover(api.LeftTask, t.ID.String(), standing, format, args...)
	}
	switch {
	case !t.State.Finished():
		l := verdict(inUse, "it is %s", t.State)
		l.Command = fmt.Sprintf("rig cancel %s && rig gc %[1]s", t.ID)
		return l
	case t.Active:
		return verdict(inUse, "its last edits are still being saved")
	}
	for _, ref := range t.refs {
		if user := users[ref.Commit]; user != 0 && !s.holds(ctx, t.Branch, ref.Commit) {
			return verdict(inUse, "%s builds on it, and has to land or be cancelled first", user)
		}
	}
	switch {
	case t.State != rig.Landed:
		return verdict(owned, "it is %s, and its work has not landed here", t.State)
	case !s.holds(ctx, t.Branch, t.Landed):
		return verdict(owned, "it landed as %s, which %s no longer holds", rig.Short(t.Landed), t.Branch)
	}
	return verdict(spent, "it has landed on %s (%s)", t.Branch, rig.Count(len(t.refs), "ref"))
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
