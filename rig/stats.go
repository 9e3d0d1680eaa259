package rig

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Pairing is how one owner's work has fared with one reviewer.
type Pairing struct {
	Owner          string  `json:"owner"`
	OwnerHarness   Harness `json:"owner_harness"`
	Checker        string  `json:"checker"`
	CheckerHarness Harness `json:"checker_harness"`
	Tasks          int     `json:"tasks"`
	// FirstPass is the share of those that the reviewer approved at first sight.
	FirstPass float64 `json:"first_pass"`
	Defects   int     `json:"defects"`
	// The means for one task. Time runs from its sending to the reviewer's last verdict.
	Rounds        float64 `json:"rounds"`
	Seconds       float64 `json:"seconds"`
	OwnerTokens   float64 `json:"owner_tokens"`
	CheckerTokens float64 `json:"checker_tokens"`
}

// Stats adds reviewed tasks up by pairing. The zero value is ready for use.
type Stats struct{ sums map[Pairing]*Pairing }

// Add counts a task, with the tokens that its seats used.
func (s *Stats) Add(t Task, usage []Usage) {
	tokens := func(seat string) (total float64) {
		for _, u := range usage {
			if u.Seat == seat {
				total += float64(u.Total())
			}
		}
		return total
	}
	if s.sums == nil {
		s.sums = map[Pairing]*Pairing{}
	}
	for i, first := range t.Reviews {
		if t.LastOwner == "" || slices.ContainsFunc(t.Reviews[:i], func(r Review) bool { return r.Seat == first.Seat }) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(t.Reviews), func(r Review) bool { return r.Seat != first.Seat })
		key := Pairing{Owner: t.LastOwner, OwnerHarness: t.Vendor, Checker: first.Seat, CheckerHarness: first.Harness}
		if s.sums[key] == nil {
			s.sums[key] = new(key)
		}
		sum := s.sums[key]
		if sum.Tasks++; first.Decision == Approve {
			sum.FirstPass++
		}
		sum.Defects += len(Findings(own, Defect))
		sum.Rounds += float64(t.Round)
		sum.Seconds += own[len(own)-1].Time.Sub(t.Created).Round(time.Millisecond).Seconds()
		sum.OwnerTokens += tokens(t.LastOwner)
		sum.CheckerTokens += tokens(first.Seat)
	}
}

// Pairings lists the results.
func (s *Stats) Pairings() []Pairing {
	all := []Pairing{}
	for _, sum := range s.sums {
		p := *sum
		for _, mean := range []*float64{&p.FirstPass, &p.Rounds, &p.Seconds, &p.OwnerTokens, &p.CheckerTokens} {
			*mean /= float64(p.Tasks)
		}
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b Pairing) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Checker, b.Checker), cmp.Compare(a.OwnerHarness, b.OwnerHarness), cmp.Compare(a.CheckerHarness, b.CheckerHarness))
	})
	return all
}

// PairingHeader names the columns of Pairing.Row.
const PairingHeader = "OWNER REVIEWER TASKS FIRST-PASS DEFECTS ROUNDS TIME OWNER-TOKENS REVIEWER-TOKENS"

// Row is the pairing as people read it.
func (p Pairing) Row() []any {
	return []any{
		fmt.Sprintf("%s (%s)", p.Owner, p.OwnerHarness), fmt.Sprintf("%s (%s)", p.Checker, p.CheckerHarness), p.Tasks,
		fmt.Sprintf("%.0f%%", 100*p.FirstPass), p.Defects, fmt.Sprintf("%.1f", p.Rounds), time.Duration(p.Seconds) * time.Second,
		int(p.OwnerTokens), int(p.CheckerTokens),
	}
}
