package daemon

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/workspace"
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
	for _, seat := range d.seatFolders() {
		if len(commits) > 0 {
			// Failing that, the worktree's files are saved once more than they need be.
			_ = d.atDesk(seat, func(k *desk, tree *workspace.Workspace) error { return k.letGo(ctx, tree, tasks, commits) })
		}
	}
	return done, nil
}

// freeRefs chooses among files and the refs, and deletes the chosen refs.
func (d *Daemon) freeRefs(ctx context.Context, p api.GCParams, files []leftover) (chosen, kept []leftover, _ error) {
	survey, err := d.surveyRefs(ctx)
	if err != nil {
		return nil, nil, err
	}
	d.mu.Lock()
	unlock := sync.OnceFunc(d.mu.Unlock)
	defer unlock()
	all, err := d.leftRefs(ctx, survey)
	if err == nil {
		chosen, kept, err = d.choose(p, append(all, files...))
	}
	if err != nil || p.DryRun {
		return chosen, kept, err
	}
	var refs []repo.Ref
	for _, l := range chosen {
		refs = append(refs, l.refs...)
	}
	// No task may come back for work that is going. What has landed is on its branch, and can be very much.
	if !slices.ContainsFunc(chosen, func(l leftover) bool { return l.standing != spent }) {
		unlock()
	}
	return chosen, kept, survey.git.DeleteRefs(ctx, refs)
}

// choose picks what the user has named, or else all that is spent, under the lock.
func (d *Daemon) choose(p api.GCParams, all []leftover) (chosen, kept []leftover, _ error) {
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
	for i, l := range all {
		switch {
		case wanted[i], len(p.Names) == 0 && l.standing == spent:
			chosen = append(chosen, l)
		case len(p.Names) == 0:
			kept = append(kept, l)
		}
	}
	return chosen, kept, nil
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
