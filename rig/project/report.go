package project

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"rig/rig"
)

// reportKind is how a report's file name begins.
type reportKind string

const (
	stepReview reportKind = "REVIEW-"
	planReview reportKind = "PLAN-REVIEW-"

	nameTime = "20060102T150405Z"

	pass = "pass"
	fail = "fail"
)

// report is the front matter of a review.
type report struct {
	Step     string `yaml:"step_id"`
	Verdict  string `yaml:"verdict"`
	Role     string `yaml:"reviewer_role"`
	Basis    string `yaml:"context_basis"`
	PlanHash string `yaml:"plan_content_hash"`
	path     string
}

type reportFile struct {
	path    string
	created time.Time
}

func (p *Project) reportFolder(kind reportKind, id string) string {
	if kind == planReview {
		return path.Join(p.planReviews, id)
	}
	return path.Join(p.reviews, id)
}

// reportFiles lists a STEP's reports, oldest first.
func (p *Project) reportFiles(kind reportKind, id string) ([]reportFile, error) {
	folder := p.reportFolder(kind, id)
	return p.listings.get(folder+"/"+string(kind), func() ([]reportFile, error) {
		entries, err := p.files.list(folder)
		var found []reportFile
		for _, entry := range entries {
			stamp, ours := strings.CutPrefix(strings.ToUpper(entry.Name()), string(kind))
			if created, err := time.Parse(nameTime+".MD", stamp); ours && err == nil {
				found = append(found, reportFile{path.Join(folder, entry.Name()), created})
			}
		}
		slices.SortStableFunc(found, func(a, b reportFile) int { return a.created.Compare(b.created) })
		return found, err
	})
}

func (p *Project) report(file, id string) (report, error) {
	return p.reports.get(file, func() (report, error) {
		r := report{path: file}
		text, err := p.files.read(file)
		if err != nil {
			return r, err
		}
		yamlText, _, err := cutFront(strings.Split(rig.UnixText(text), "\n"))
		if err == nil {
			_, err = decodeYAML(yamlText, &r)
		}
		r.Verdict, r.Role = strings.ToLower(r.Verdict), strings.ToLower(r.Role)
		if its, _ := StepID(r.Step); err == nil && its != id {
			err = fmt.Errorf("its `step_id:` is %.40q, not %s", r.Step, id)
		} else if err == nil && !slices.Contains([]string{pass, fail, blocked}, r.Verdict) {
			err = fmt.Errorf("its `verdict:` is %.40q, not pass, fail or blocked", r.Verdict)
		}
		if err != nil {
			return r, blockedf("%s does not parse: %v", file, err)
		}
		return r, nil
	})
}

func (p *Project) newestReport(kind reportKind, id string, wanted func(report) bool) (report, bool, error) {
	found, err := p.reportFiles(kind, id)
	for _, file := range slices.Backward(found) {
		if r, err := p.report(file.path, id); err != nil || wanted(r) {
			return r, err == nil, err
		}
	}
	return report{}, false, err
}
