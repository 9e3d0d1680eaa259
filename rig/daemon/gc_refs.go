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
