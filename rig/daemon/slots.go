package daemon

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"rig/rig"
	"rig/rig/repo"
)

// slots hands out rig's own worktrees, in which commits are made and checks run, first come first served.
// A landing goes first, since every other one waits for it.
type slots struct {
	mu      sync.Mutex
	busy    []int
	waiting []chan int
	// passesOnBase remembers which checks pass on a commit, so that fix rounds do not run them there again.
	passesOnBase sync.Map
}

func (s *slots) take(ctx context.Context, limit int, landing bool) (int, error) {
	s.mu.Lock()
	for slot := 1; slot <= max(limit, 1); slot++ {
		if !slices.Contains(s.busy, slot) {
			s.busy = append(s.busy, slot)
			s.mu.Unlock()
			return slot, nil
		}
	}
	turn := make(chan int, 1)
	if landing {
		s.waiting = slices.Insert(s.waiting, 0, turn)
	} else {
		s.waiting = append(s.waiting, turn)
	}
	s.mu.Unlock()
	select {
	case slot := <-turn:
		return slot, nil
	case <-ctx.Done():
		go func() { s.give(<-turn) }()
		return 0, ctx.Err()
	}
}

func (s *slots) give(slot int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		s.busy = slices.DeleteFunc(s.busy, func(busy int) bool { return busy == slot })
		return
	}
	s.waiting[0] <- slot
	s.waiting = s.waiting[1:]
}

// whileFree runs use unless the slot is taken. No slot is handed out meanwhile.
func (s *slots) whileFree(slot int, use func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.busy, slot) {
		return errors.New("a check is running in it")
	}
	return use()
}

// inSlot runs use on a worktree of rig's own, once one is free.
func inSlot[T any](ctx context.Context, j job, use func(context.Context, *repo.Worktree) (T, error)) (result T, err error) {
	slot, err := j.slots.take(ctx, j.spec.CheckJobs, j.task.State == rig.Landing)
	if err != nil {
		return result, err
	}
	defer j.slots.give(slot)
	tree := j.place.repo.Worktree(j.home.Path("checks", strconv.Itoa(slot)), j.place.recipe)
	if err := tree.Ensure(ctx, j.task.Base); err != nil {
		return result, err
	}
	return use(ctx, tree)
}
