package workspace

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"

	"rig/rig/repo"
)

// holder is a claim that keeps its slot until it is released or cancelled.
type holder struct {
	slot    string // the folder that it got, once it has one
	release chan struct{}
	err     error
}

func hold(ctx context.Context, p *Pool, limit int, claim Claim) *holder {
	h := &holder{release: make(chan struct{})}
	project := &Project{Repo: repo.Open(repo.Location{}, nil)}
	go func() {
		h.err = p.Use(ctx, project, limit, claim, func(ctx context.Context, w *Workspace) error {
			h.slot = w.Dir()
			select {
			case <-h.release:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	}()
	synctest.Wait()
	return h
}

func (h *holder) end() {
	close(h.release)
	synctest.Wait()
}

func TestALandingGoesFirstAndACancelledClaimLosesItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &Pool{Changed: func() {}}
		cancelled, cancel := context.WithCancel(t.Context())
		first := hold(t.Context(), p, 1, Claim{"T1", Normal})
		hold(cancelled, p, 1, Claim{"T2", Normal})
		third, landing := hold(t.Context(), p, 1, Claim{"T3", Normal}), hold(t.Context(), p, 1, Claim{"T4", Urgent})
		if names, ahead := p.Waiting(); fmt.Sprint(names) != "[T4 T2 T3]" || len(ahead) != 1 || ahead[0].Name != "T1" {
			t.Fatalf("%v wait for %v", names, ahead)
		}
		cancel()
		for _, next := range []*holder{first, landing, third} {
			if next.slot != "checks/1" || next != third && third.slot != "" {
				t.Fatalf("out of order: %+v %+v %+v", first, landing, third)
			}
			next.end()
		}
		if !p.Idle() {
			t.Fatal("a slot was lost")
		}
	})
}

func TestBackgroundWorkGivesWayAndHandsOverItsWarmSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &Pool{Changed: func() {}}
		background := hold(t.Context(), p, 2, Claim{Priority: Background})
		candidate := hold(t.Context(), p, 2, Claim{"T1", Normal})
		late := hold(t.Context(), p, 2, Claim{Priority: Background})
		if !errors.Is(background.err, ErrBusy) || candidate.slot != "checks/1" || !errors.Is(late.err, ErrBusy) || late.slot != "" {
			t.Fatalf("%+v %+v %+v", background, candidate, late)
		}
		candidate.end()
	})
}
