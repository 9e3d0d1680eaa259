package store

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rig/rig"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line overrides it
	os.Exit(m.Run())
}

// recounted is Stats from every task as it is stored.
func recounted(t *testing.T, s *Store) []rig.Pairing {
	stats := rig.Stats{}
	next, err := s.NextTaskID()
	must(t, err)
	for id := rig.TaskID(1); id < next; id++ {
		task, err := s.Task(id)
		must(t, err)
		usage, err := s.Usage(id)
		must(t, err)
		stats.Add(1, task.Tallies(usage)...)
	}
	return stats.Pairings()
}

func TestTheSumsStayTrueAsTasksFinishComeBackAndSpend(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "rig.db"))
	seats, began := rapid.SampledFrom([]string{"a", "b", "c"}), time.Now()
	review := rapid.Custom(func(r *rapid.T) (review rig.Review) {
		review.Seat, review.Time = seats.Draw(r, "reviewer"), began.Add(time.Duration(rapid.Uint32().Draw(r, "after")))
		review.Decision = rapid.SampledFrom([]rig.Decision{rig.Approve, rig.Reject}).Draw(r, "decision")
		review.Findings = slices.Repeat([]rig.Finding{{Kind: rig.Defect}}, rapid.IntRange(0, 2).Draw(r, "defects"))
		return review
	})
	rapid.Check(t, func(r *rapid.T) {
		next, err := s.NextTaskID()
		must(t, err)
		id := min(next, rig.TaskID(rapid.IntRange(1, 4).Draw(r, "task")))
		if id == next || rapid.Bool().Draw(r, "saves") {
			must(t, s.SaveTask(rig.Task{
				ID: id, UUID: id.String(), Created: began, LastOwner: seats.Draw(r, "owner"), Round: rapid.IntRange(0, 3).Draw(r, "round"),
				State:   rapid.SampledFrom([]rig.State{rig.Ready, rig.Landed, rig.Cancelled}).Draw(r, "state"),
				Reviews: rapid.SliceOfN(review, 0, 3).Draw(r, "reviews"),
			}))
		} else {
			seat := seats.Draw(r, "spender")
			brief, err := s.Post("", rig.Message{Seat: seat, Task: id})
			must(t, err)
			_, err = s.Advance(seat, brief, rig.MailDelivered)
			must(t, err)
			must(t, s.AddUsage(rig.Usage{Seat: seat, Input: 7, Output: 1}))
		}
		if stats, err := s.Stats(); err != nil || !slices.Equal(stats.Pairings(), recounted(t, s)) {
			r.Fatalf("got %v, %v, want %v", stats.Pairings(), err, recounted(t, s))
		}
	})
}

func TestSummariesComeAPageAtATime(t *testing.T) {
	const count = 450
	s := open(t, filepath.Join(t.TempDir(), "rig.db"))
	must(t, s.Atomically(func(tx *Store) error {
		for id := rig.TaskID(1); id <= count; id++ {
			must(t, tx.SaveTask(rig.Task{ID: id, UUID: id.String()}))
		}
		return nil
	}))
	for last := rig.TaskID(0); last < count; {
		page, err := s.Summaries(last)
		if err != nil || len(page) == 0 || len(page) == count {
			t.Fatalf("%d tasks after %s, %v", len(page), last, err)
		}
		for _, task := range page {
			if last++; task.ID != last {
				t.Fatalf("got %s, want %s", task.ID, last)
			}
		}
	}
}
