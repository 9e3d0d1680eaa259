package rig

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Pair is an owner and a reviewer of its work.
type Pair struct {
	Owner          string  `json:"owner"`
	OwnerHarness   Harness `json:"owner_harness"`
	Checker        string  `json:"checker"`
	CheckerHarness Harness `json:"checker_harness"`
}

// Pairing is how one owner's work has fared with one reviewer.
type Pairing struct {
	Pair
	Tasks int64 `json:"tasks"`
	// FirstPass is the share of those that the reviewer approved at first sight.
	FirstPass float64 `json:"first_pass"`
	Defects   int64   `json:"defects"`
	// The means for one task. Time runs from its sending to the reviewer's last verdict.
	Rounds        float64 `json:"rounds"`
	Seconds       float64 `json:"seconds"`
	OwnerTokens   float64 `json:"owner_tokens"`
	CheckerTokens float64 `json:"checker_tokens"`
}

// Tally is the sums behind a Pairing. They are whole numbers, so that a task can be taken out again exactly.
type Tally struct {
	Pair
	Tasks, FirstPass, Defects, Rounds, Millis, OwnerTokens, CheckerTokens int64
}

// Tallies counts a task once for each of its reviewers, with the tokens that its seats used.
func (t Task) Tallies(usage []Usage) (tallies []Tally) {
	for i, first := range t.Reviews {
		if t.LastOwner == "" || slices.ContainsFunc(t.Reviews[:i], func(r Review) bool { return r.Seat == first.Seat }) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(t.Reviews), func(r Review) bool { return r.Seat != first.Seat })
		tally := Tally{
			Pair: Pair{t.LastOwner, t.Vendor, first.Seat, first.Harness}, Tasks: 1, Defects: int64(len(Findings(own, Defect))), Rounds: int64(t.Round),
			Millis:      own[len(own)-1].Time.Sub(t.Created).Round(time.Millisecond).Milliseconds(),
			OwnerTokens: SpentBy(t.LastOwner, usage).Tokens, CheckerTokens: SpentBy(first.Seat, usage).Tokens,
		}
		if first.Decision == Approve {
			tally.FirstPass = 1
		}
		tallies = append(tallies, tally)
	}
	return tallies
}

// Stats adds tallies up by pair.
type Stats map[Pair]Tally

// Add counts tallies in that many times; -1 takes them out.
func (s Stats) Add(times int64, tallies ...Tally) {
	for _, t := range tallies {
		sum := s[t.Pair]
		s[t.Pair] = Tally{
			t.Pair, sum.Tasks + times*t.Tasks, sum.FirstPass + times*t.FirstPass, sum.Defects + times*t.Defects, sum.Rounds + times*t.Rounds,
			sum.Millis + times*t.Millis, sum.OwnerTokens + times*t.OwnerTokens, sum.CheckerTokens + times*t.CheckerTokens,
		}
	}
}

// Pairings lists the results.
func (s Stats) Pairings() []Pairing {
	all := []Pairing{}
	for pair, t := range s {
		if mean := func(sum int64) float64 { return float64(sum) / float64(t.Tasks) }; t.Tasks > 0 {
			all = append(all, Pairing{pair, t.Tasks, mean(t.FirstPass), t.Defects, mean(t.Rounds), mean(t.Millis) / 1000, mean(t.OwnerTokens), mean(t.CheckerTokens)})
		}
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
