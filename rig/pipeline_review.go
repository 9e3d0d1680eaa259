package rig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// panel is who has to rule on the candidate.
func (t Task) panel(spec Spec) (panel []Slot) {
	seats := slices.DeleteFunc(slices.Clone(spec.Seats), func(seat Seat) bool { return slices.Contains(t.Authors, seat.Name) })
	// Specialists come last, and one that writes reads only its own tasks.
	seats = slices.Concat(slices.DeleteFunc(slices.Clone(seats), func(seat Seat) bool { return seat.Specialist }),
		slices.DeleteFunc(seats, func(seat Seat) bool { return !seat.Specialist || seat.Role == RoleOwner }))
	add := func(role Role, slot func(Seat) Slot) {
		for _, seat := range seats {
			if seat.Role == role && (t.Rules.Report || !slices.Contains(panel, slot(seat))) {
				panel = append(panel, slot(seat))
			}
		}
	}
	anyOfRole := func(seat Seat) Slot {
		if seat.Specialist {
			return Slot{seat.Role, seat.Group}
		}
		return Slot{Role: seat.Role}
	}
	most := len(seats)
	switch level := t.ReviewLevel(); {
	case t.Rules.Report:
		// Nobody here wrote what is read, so an owner can be the second pair of eyes.
		for _, role := range []Role{RoleChecker, RolePlanner, RoleOwner} {
			add(role, anyOfRole)
		}
		most = t.Rules.Readers
	case level == MaxLevel:
		add(RolePlanner, func(seat Seat) Slot { return Slot{seat.Role, seat.Group} })
		add(RoleChecker, func(seat Seat) Slot { return Slot{seat.Role, seat.Group} })
		// Another vendor comes first, so that it is the one to stay if the others are dropped.
		other := slices.IndexFunc(panel, func(slot Slot) bool {
			return slices.ContainsFunc(seats, func(seat Seat) bool { return slot.admits(seat) && !slices.Contains(t.Harnesses(), seat.Harness) })
		})
		if other > 0 {
			panel[0], panel[other] = panel[other], panel[0]
		}
	case level == DefaultLevel:
		add(RolePlanner, anyOfRole)
		add(RoleChecker, anyOfRole)
	}
	if len(panel) == 0 || !t.Rules.Report && !slices.ContainsFunc(panel, func(slot Slot) bool { return slot.Role == RoleChecker }) {
		panel, most = append(panel, Slot{Role: RoleChecker}), len(panel)+1
	}
	if t.NoAudit {
		most = 1
	}
	return panel[:min(max(most, 1), len(panel))]
}

// FirstRulings are the reviews of the current version that were made without sight of each other.
func (t Task) FirstRulings() []Review {
	return slices.DeleteFunc(slices.Clone(t.Reviews), func(r Review) bool { return r.Version != len(t.Versions) || r.Candidate != t.Candidate || r.Cross })
}

// Standing is each reviewer's last word on a version.
func (t Task) Standing(version int) (standing []Review) {
	for _, review := range t.Reviews {
		if review.Version == version {
			standing = append(slices.DeleteFunc(standing, func(r Review) bool { return r.Seat == review.Seat }), review)
		}
	}
	return standing
}

// LatestReviews is each reviewer's last word on the newest version.
func (t Task) LatestReviews() []Review { return t.Standing(len(t.Versions)) }

// Findings merges the reviews' findings of one kind. Those that several reviewers made count once.
func Findings(reviews []Review, kind FindingKind) (merged []Finding) {
	for _, review := range reviews {
		for _, f := range review.Findings {
			if f.Kind == kind && !slices.ContainsFunc(merged, func(other Finding) bool { return other.ID == f.ID }) {
				merged = append(merged, f)
			}
		}
	}
	return merged
}

// EarlierReviews are those of the last version before this one that had any, with that version.
func (t Task) EarlierReviews() (reviews []Review, version int) {
	for version = len(t.Versions) - 1; version > 0 && len(reviews) == 0; version-- {
		reviews = t.Standing(version)
	}
	return reviews, version + 1
}

// review opens the reviews that the candidate lacks, side by side, or else draws the conclusion from them.
func (s *step) review() {
	s.State = Reviewing
	first, missing := s.FirstRulings(), s.panel(s.spec)
	for _, review := range first {
		if i := slices.Index(missing, review.Slot); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		}
	}
	earlier, _ := s.EarlierReviews()
	toRuleOn := len(Findings(first, Defect)) + len(Findings(first, Opinion)) + len(Findings(earlier, Defect))
	cross := len(missing) == 0 && s.Level == MaxLevel && !s.Rules.Report && len(first) > 1 && toRuleOn > 0
	for _, review := range s.LatestReviews() {
		if seat, _ := s.spec.Seat(review.Seat); cross && !review.Cross && seat.Role == review.Role {
			missing = append(missing, Slot{review.Role, review.Seat})
		}
	}
	for _, slot := range missing {
		s.Open = append(s.Open, Assignment{ID: s.nextID(), Kind: KindReview, Round: s.Round, Slot: slot, Cross: cross})
	}
	if len(missing) == 0 {
		s.conclude(s.LatestReviews())
	}
}

func (s *step) conclude(standing []Review) {
	defects := Findings(standing, Defect)
	switch {
	case s.Rules.Report && len(defects) > 0 && s.Rules.Fix != "" && s.FollowUp == 0 && !s.Uncommitted && s.spec.Has(RoleOwner):
		s.start(Effect{Do: DoSpawn})
	case s.Rules.Report:
		s.State = Done
		s.log(string(Done), "", "%s and %s; see `rig report %s`", Count(len(defects), "defect"), Count(len(Findings(standing, Opinion)), "opinion"), s.ID)
	case len(defects) == 0:
		s.Approval = &Approval{Seat: standing[0].Seat, Reviewed: s.Candidate, Covers: s.Candidate}
		s.gate()
	default:
		s.reject(standing, defects)
	}
}

func (s *step) reject(standing []Review, defects []Finding) {
	s.Back = &Back{Cause: CauseReview}
	rejection := standing[slices.IndexFunc(standing, func(r Review) bool { return r.Decision == Reject })]
	uncontested := func(f Finding) bool {
		return !slices.ContainsFunc(standing, func(r Review) bool {
			return r.Decision == Approve && slices.ContainsFunc(r.Rulings, func(u Ruling) bool { return u.ID == f.ID && u.Ruling == disagree })
		})
	}
	switch upheld, stall := slices.IndexFunc(defects, func(f Finding) bool { return s.disputed(f.ID) }), s.stall(defects); {
	case upheld >= 0:
		s.escalate(NeedDispute, fmt.Sprintf("The owner disputes %s, and its reviewer holds to it: %s", defects[upheld].ID, Title(defects[upheld].Text)))
	case !slices.ContainsFunc(defects, uncontested):
		s.escalate(NeedDispute, fmt.Sprintf("The reviewers disagree, even after reading each other. %s rejects it: %s", rejection.Seat, Title(rejection.Summary)))
	case stall != "" && s.Spent < s.spec.Rounds:
		s.escalate(NeedRounds, "The fix rounds were stopped early, since "+stall+".")
	default:
		s.sendBack(*s.Back, rejection.Seat+" still rejects it: "+strings.TrimSuffix(Title(rejection.Summary), "."))
	}
}

// stall says why another round looks pointless, by comparing these defects with those of the review before.
func (s *step) stall(now []Finding) string {
	reviews, version := s.EarlierReviews()
	before := Findings(reviews, Defect)
	if len(before) == 0 || version <= s.Decided || s.Versions[version-1].Base != s.Base {
		return ""
	}
	onlyIn := func(these, those []Finding) bool {
		return slices.ContainsFunc(these, func(f Finding) bool {
			return !slices.ContainsFunc(those, func(g Finding) bool { return g.ID == f.ID })
		})
	}
	added, resolved := onlyIn(now, before), onlyIn(before, now)
	switch {
	case added && worst(now) > worst(before):
		return "the last fix brought a new and graver defect (REGRESSION)"
	case !added && !resolved && s.Versions[version-1].Tree != s.Tree:
		return "the same defects were found again (REPEATED_FINDINGS)"
	case !resolved && worst(now) >= worst(before):
		return "the last round resolved nothing (NO_PROGRESS)"
	}
	return ""
}

// worst is the highest severity. One that is not given counts as medium.
func worst(findings []Finding) (most int) {
	for _, f := range findings {
		most = max(most, 2+map[string]int{"low": -1, "high": 1, "critical": 2}[strings.ToLower(f.Severity)])
	}
	return most
}

// identify gives each finding the id that it has had before, or a new one. The id is what rounds are compared by.
func (t Task) identify(a Assignment, findings []Finding) []Finding {
	var known []Finding
	// A reviewer cannot mean an id from a review beside its own, which it has not seen.
	seen := map[string]bool{}
	for i, review := range slices.Concat(t.Debate, t.Reviews) {
		known = append(known, review.Findings...)
		for _, f := range review.Findings {
			seen[f.ID] = seen[f.ID] || i < len(t.Debate) || review.Version < len(t.Versions) || a.Cross
		}
	}
	words := func(f Finding) string { return strings.Join(strings.Fields(strings.ToLower(f.Text)), " ") }
	named := []Finding{}
	for _, f := range findings {
		same := slices.IndexFunc(known, func(k Finding) bool {
			return k.ID == f.ID && seen[k.ID] && (f.File == k.File || f.File == "") || f.File == k.File && words(k) == words(f)
		})
		if same >= 0 && !slices.ContainsFunc(named, func(n Finding) bool { return n.ID == known[same].ID }) {
			f.ID = known[same].ID
		}
		taken := func(k Finding) bool { return k.ID == f.ID }
		for n := 1; f.ID == "" || f.ID == PlanFinding || slices.ContainsFunc(named, taken) || slices.ContainsFunc(known, taken) && (same < 0 || known[same].ID != f.ID); n++ {
			f.ID = fmt.Sprint("F", n)
		}
		named = append(named, f)
	}
	return named
}

// Judged is a reviewer's `verdict`, or its `report`.
type Judged struct {
	Seat    string
	Verdict Verdict
}

func (e Judged) apply(s *step) error {
	v := e.Verdict
	if slices.Contains(s.Authors, e.Seat) {
		return fmt.Errorf("You wrote part of %s, so you cannot review it. End your turn; another seat will.", s.ID)
	}
	if _, open := s.AssignmentOf(e.Seat); !open && s.HasVerdict(e.Seat, v) {
		return ErrStale
	} else if !open {
		return fmt.Errorf("You have no open review of %s. End your turn; rig will message you when there is one.", s.ID)
	}
	a, err := s.finishing(e.Seat, KindReview, KindPlanReview)
	if err != nil {
		return err
	}
	subject := s.Subject(a)
	if !Names(v.Candidate, subject) {
		return fmt.Errorf("That verdict is for another commit or plan. Review the candidate %s, and name it in your verdict.", subject)
	}
	if err := v.validate(); err != nil {
		return err
	}
	seat, _ := s.spec.Seat(e.Seat)
	review := Review{
		Seat: e.Seat, Candidate: subject, Decision: v.Decision, Summary: v.Summary, HowToVerify: v.HowToVerify,
		Findings: s.identify(a, v.Findings), Round: s.Round, Time: s.now,
		Slot: a.Taker(), Harness: seat.Harness, Version: len(s.Versions), Cross: a.Cross, Rulings: v.Rulings,
	}
	did := map[Decision]string{Approve: "approved", Reject: "rejected"}[v.Decision]
	if s.Rules.Report {
		did = "reported"
	}
	s.log(did, e.Seat, "%s: %s", Short(subject), Title(v.Summary))
	if a.Kind == KindPlanReview {
		s.debate(review)
	} else if s.Reviews = append(s.Reviews, review); len(s.Open) == 0 {
		s.gate()
	}
	return nil
}

// Subject is the hash that a verdict on this assignment has to name.
func (t Task) Subject(a Assignment) string {
	if a.Kind == KindPlanReview {
		return t.Plan.Hash
	}
	return t.Candidate
}

// Dispute is an owner's reason for leaving a finding as it is.
type Dispute struct {
	ID     string `json:"id" jsonschema:"the finding's id, or plan for a planned file that needs no change"`
	Reason string `json:"reason" jsonschema:"why it is mistaken, with evidence"`
}

func (t Task) disputed(id string) bool {
	return slices.ContainsFunc(t.Disputes, func(d Dispute) bool { return d.ID == id })
}

// Disputed is an owner's `dispute`. Its assignment stays open.
type Disputed struct {
	Seat string
	Dispute
}

func (e Disputed) apply(s *step) error {
	if a, ok := s.AssignmentOf(e.Seat); !ok || !a.Kind.Writes() {
		return fmt.Errorf("You are not writing %s, so you have nothing to dispute.", s.ID)
	}
	var ids []string
	for _, f := range Findings(s.Reviews, Defect) {
		ids = append(ids, f.ID)
	}
	if s.Plan != nil {
		ids = append(ids, PlanFinding)
	}
	if !slices.Contains(ids, e.ID) {
		return fmt.Errorf("%s has no defect %q. You can dispute: %s.", s.ID, e.ID, cmp.Or(strings.Join(ids, ", "), "nothing yet"))
	}
	s.Disputes = append(slices.DeleteFunc(s.Disputes, func(d Dispute) bool { return d.ID == e.ID }), e.Dispute)
	s.log("disputed", e.Seat, "%s: %s", e.ID, Title(e.Reason))
	return nil
}
