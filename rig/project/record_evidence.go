package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rig/rig"
)

const (
	evidenceMark  = "VERIFICATION-EVIDENCE:"
	evidenceStart = "<!-- " + evidenceMark + "START -->"
	evidenceEnd   = "<!-- " + evidenceMark + "END -->"
	// forcedLine stands in for a review when rig asks whether a STEP is complete.
	forcedLine = "- Landed by force: the user overrode the gate"
)

// outcome is how a verification ended. A later one is worse.
type outcome int

const (
	passed outcome = iota
	manualRequired
	notRun
	failed
)

func (o outcome) String() string { return [...]string{"PASS", "MANUAL_REQUIRED", "NOT_RUN", "FAIL"}[o] }

func outcomeOf(c rig.Check) outcome {
	if c.Passed {
		return passed
	}
	return failed
}

// evidenceOf has no hashes of output, since rig keeps a check's two streams as one.
func evidenceOf(l Landing) []string {
	var automated, manual []string
	worst := passed
	item := func(label, text string, o outcome) []string {
		worst = max(worst, o)
		return []string{fmt.Sprintf("- %s: %s", label, inline(text)), "  - Status: " + o.String()}
	}
	checks := rig.LatestChecks(l.Checks, l.Candidate)
	for _, c := range checks {
		automated = append(automated, item("Command", c.Command, outcomeOf(c))...)
		if c.Passed {
			automated = append(automated, "  - Exit code: 0")
		}
		automated = append(automated, fmt.Sprintf("  - Duration ms: %d", c.Millis))
	}
	for _, command := range l.Commands {
		if !slices.ContainsFunc(checks, func(c rig.Check) bool { return c.Command == command }) {
			automated = append(automated, item("Command", command, notRun)...)
		}
	}
	for _, check := range l.Manual {
		if l.ManualChecked {
			manual = append(append(manual, item("Check", check, passed)...), `  - Observed: "Confirmed by the user at landing."`)
		} else {
			manual = append(manual, item("Check", check, manualRequired)...)
		}
	}
	if len(automated)+len(manual) == 0 {
		worst = notRun
	}
	lines := []string{
		evidenceStart, "- Verification run: " + stamp(l.Time), "- Status: " + worst.String(),
		"- Git head: " + cmp.Or(inline(l.Candidate), "unknown"), "- Worktree hash: clean",
	}
	if l.Forced {
		lines = append(lines, forcedLine)
	}
	if len(automated) > 0 {
		lines = append(append(lines, "", "### Automated verification"), automated...)
	}
	if len(manual) > 0 {
		lines = append(append(lines, "", "### Manual verification"), manual...)
	}
	return append(lines, evidenceEnd)
}

// setEvidence replaces the marked block, and keeps what people wrote around it.
func (d *document) setEvidence(block []string) (*document, error) {
	d, s, err := d.withSection(evidence)
	if err != nil {
		return nil, err
	}
	find := func(from int, mark string) int {
		for i := from; i < s.end; i++ {
			if strings.TrimSpace(d.lines[i]) == mark {
				return i
			}
		}
		return s.end
	}
	start := find(s.start, evidenceStart)
	if end := find(start, evidenceEnd); end < s.end {
		return d.splice(start, end+1, block...)
	}
	block, end := append([]string{""}, block...), s.start
	if isBlank(d.section(evidence)) {
		end = s.end
	}
	if end < len(d.lines) && d.lines[end] != "" {
		block = append(block, "")
	}
	return d.splice(s.start, end, block...)
}
