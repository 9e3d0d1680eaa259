package rig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// maxLeadQuestions is how many of a task's questions the lead gets before they go straight to the user.
	maxLeadQuestions = 3
	maxParts         = 20
)

// Part is a task that another one gives rise to.
type Part struct {
	Text     string `json:"text"`
	Template string `json:"template"`
	Level    int    `json:"level"`
	Role     string `json:"role,omitempty"`
	Rules    Rules  `json:"rules"`
	// After lists the parts that it builds on, by their places in the list, from 1.
	After []int `json:"after,omitempty"`
}

// Triaged is the lead's `triage`: how the task is to be run or, with Parts, what it is split into.
type Triaged struct {
	Seat  string
	Whole Part
	Parts []Part
}

func (e Triaged) apply(s *step) error {
	if _, err := s.finishing(e.Seat, KindTriage); err != nil {
		return err
	}
	parts, err := inOrder(e.Parts)
	if err != nil {
		return err
	}
	if s.Untriaged, s.Parts = false, parts; len(parts) > 0 {
		s.log("triaged", e.Seat, "split into %s", Count(len(parts), "part"))
	} else {
		s.Template, s.Level, s.Rules, s.Role = e.Whole.Template, e.Whole.Level, e.Whole.Rules, cmp.Or(s.Role, e.Whole.Role)
		s.log("triaged", e.Seat, "%s at level %d", s.Template, s.Level)
	}
	s.begin()
	return nil
}

// inOrder sorts parts so that each comes after those that it builds on.
func inOrder(parts []Part) (sorted []Part, _ error) {
	if len(parts) > maxParts {
		return nil, fmt.Errorf("%d parts are too many; the limit is %d. Make them larger.", len(parts), maxParts)
	}
	place := map[int]int{}
	for len(sorted) < len(parts) {
		before := len(sorted)
		for i, part := range parts {
			if slices.ContainsFunc(part.After, func(n int) bool { return n < 1 || n > len(parts) }) {
				return nil, fmt.Errorf("Part %d comes after one that is not in the list. Number the parts from 1 to %d.", i+1, len(parts))
			}
			if place[i+1] > 0 || slices.ContainsFunc(part.After, func(n int) bool { return place[n] == 0 }) {
				continue
			}
			part.After = slices.Clone(part.After)
			for j, n := range part.After {
				part.After[j] = place[n]
			}
			sorted = append(sorted, part)
			place[i+1] = len(sorted)
		}
		if len(sorted) == before {
			return nil, errors.New("The parts wait for each other in a cycle, so none of those could start. Change their `after`.")
		}
	}
	return sorted, nil
}

// Spawned says that the task's parts, or the task that mends its findings, have been queued.
type Spawned struct {
	Effect int
	Tasks  []TaskID
}

func (e Spawned) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoSpawn); err != nil {
		return err
	}
	if s.log("spawned", "", "%s", List(e.Tasks)); s.Rules.Report {
		s.FollowUp = e.Tasks[0]
		s.gate()
		return nil
	}
	s.Parts, s.Children = nil, e.Tasks
	s.begin()
	return nil
}

// List writes task ids in a row.
func List(ids []TaskID) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", ", ")
}

// Gathered says where a split task stands, going by its children.
type Gathered struct {
	State  State
	Landed string // the last child's commit
}

func (e Gathered) apply(s *step) error {
	switch whole := e.State == Ready || e.State == Landed || e.State == Done; {
	case len(s.Children) == 0 || s.Hold != nil || len(s.Open)+len(s.Pending) > 0 || s.State.Finished() || s.State == e.State:
		return ErrStale
	case e.State == Cancelled:
		return Dropped{}.apply(s)
	case whole && s.Conclusion == "" && s.spec.Has(RoleLead):
		s.open(KindSummary, Triage)
	case whole:
		s.State, s.Landed, s.Held = e.State, e.Landed, ""
		s.log(string(e.State), "", "with all its parts: %s", List(s.Children))
	default:
		s.State = e.State
	}
	return nil
}

// Concluded is the lead's `report` on a split task.
type Concluded struct{ Seat, Text string }

func (e Concluded) apply(s *step) error {
	if _, err := s.finishing(e.Seat, KindSummary); err != nil {
		return err
	}
	s.Conclusion = e.Text
	s.log("summarised", e.Seat, "%s", Title(e.Text))
	s.begin()
	return nil
}

// Advised is the lead's `answer` to a seat's question.
type Advised struct{ Seat, Text string }

func (e Advised) apply(s *step) error {
	if _, err := s.finishing(e.Seat, KindQuestion); err != nil {
		return err
	}
	s.Notes = append(s.Notes, Note{From: e.Seat, Question: s.Asking.Question, Text: e.Text})
	s.log("answered", e.Seat, "%s", Title(e.Text))
	s.goOn(s.Asking.ToOwner)
	return nil
}

// passOn puts the question that the lead has to the user.
func (s *step) passOn(why string) {
	hold := *s.Asking
	hold.Text += "\n" + why
	s.hold(hold)
}
