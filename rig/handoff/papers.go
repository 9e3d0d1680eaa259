package handoff

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/project"
	"rig/rig/repo"
)

// The files that a handoff adds to its branch. Their names are a stored format.
const (
	folder       = ".rig/handoff"
	documentFile = "handoff.json"
	taskFile     = "task.md"
	planFile     = "plan.md"
	reviewFile   = "plan-review.json"
	findingsFile = "findings.md"
	documentPath = folder + "/" + documentFile
)

// Papers are the texts that go with the work.
type Papers struct{ Task, Plan, Findings string }

// planReview is a checker's verdict on the plan. Its JSON is a stored format.
type planReview struct {
	PlanHash string       `json:"planContentHash"`
	Decision rig.Decision `json:"decision"`
	Summary  string       `json:"summary"`
}

func hashOf(text string) string {
	if text == "" {
		return ""
	}
	return project.ContentHash(text)
}

// at runs use on the files of a commit.
func at[T any](ctx context.Context, git *repo.Repo, commit string, use func(fs.FS) (T, error)) (result T, err error) {
	files, err := git.Tree(ctx, commit)
	if err != nil {
		return result, err
	}
	defer files.Close()
	return use(files)
}

// hasFolder reports whether the handoff's folder is there, and refuses anything else in its way.
func hasFolder(files fs.FS) (bool, error) {
	for _, dir := range []string{path.Dir(folder), folder} {
		switch info, err := fs.Lstat(files, dir); {
		case errors.Is(err, fs.ErrNotExist):
			return false, nil
		case err != nil:
			return false, err
		case !info.IsDir():
			return false, Refuse(PathUnsafe, "%s is a link or a file, where a handoff needs a folder. Move it away.", dir)
		}
	}
	return true, nil
}

// read returns one of the handoff's files, or nil if it is absent.
func read(files fs.FS, name string, limit int64) ([]byte, error) {
	if there, err := hasFolder(files); !there {
		return nil, err
	}
	name = path.Join(folder, name)
	switch info, err := fs.Lstat(files, name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, Refuse(PathUnsafe, "%s is a link or a folder, not a plain file. Write the handoff again with `rig handoff write`.", name)
	case info.Size() > limit:
		return nil, Refuse(SchemaInvalid, "%s is over its limit of %d KB. Write the handoff again with `rig handoff write`.", name, limit>>10)
	}
	return fs.ReadFile(files, name)
}

func readDocument(files fs.FS) (Document, error) {
	data, err := read(files, documentFile, maxDocument)
	if err != nil {
		return Document{}, err
	}
	if data == nil {
		return Document{}, Refuse(NotFound, "The branch has no %s. Run `rig handoff write ID` on the other computer, push, and fetch here.", documentPath)
	}
	return Parse(data)
}

// readPapers returns the texts, if they are those that the facts describe.
func readPapers(files fs.FS, facts Facts) (papers Papers, _ error) {
	for _, paper := range []struct {
		file, hash string
		text       *string
	}{{taskFile, facts.TaskHash, &papers.Task}, {planFile, facts.PlanHash, &papers.Plan}, {findingsFile, facts.FindingsHash, &papers.Findings}} {
		data, err := read(files, paper.file, rig.MaxText+1) // with its last newline
		if err != nil {
			return papers, err
		}
		if len(data) > 0 {
			if *paper.text, err = rig.CleanText("file "+path.Join(folder, paper.file), strings.TrimSuffix(string(data), "\n")); err != nil {
				return papers, Refuse(ContractUnproven, "%v", err)
			}
		}
		if hashOf(*paper.text) != paper.hash {
			return papers, Refuse(ContractStale, "%s/%s has changed since the handoff was written. %s", folder, paper.file, rewrite)
		}
	}
	if facts.PlanStatus != PlanReviewed {
		return papers, nil
	}
	data, err := read(files, reviewFile, rig.MaxText)
	var review planReview
	if err == nil && (json.Unmarshal(data, &review) != nil || review.PlanHash != facts.PlanHash || review.Decision != rig.Approve) {
		err = Refuse(ReviewMissing, "The handoff says that its plan was reviewed, but %s/%s holds no approval of that plan. %s", folder, reviewFile, rewrite)
	}
	return papers, err
}

// describe gathers a task's papers, and the facts about them, as the files of the handoff's folder.
func describe(task rig.Task, text string) (facts Facts, files map[string][]byte, err error) {
	papers := Papers{Task: text, Findings: rig.Cut(api.FindingsList(rig.Findings(task.LatestReviews(), rig.Defect)), rig.MaxEntry)}
	for _, note := range task.Notes {
		papers.Task += "\n\nAdded later: "
		if note.Question != "" {
			papers.Task += fmt.Sprintf("Asked: %s\nAnswer: ", note.Question)
		}
		papers.Task += note.Text
	}
	facts = Facts{Template: task.Template, Level: task.Level, PlanStatus: PlanNone}
	if from := task.Arrival(); from != nil {
		if papers.Plan, facts.Harnesses = from.Plan, from.Harnesses; len(task.Reviews) == 0 {
			papers.Findings = from.Findings
		}
	}
	facts.Harnesses = Union(facts.Harnesses, task.Harnesses())
	if task.Plan != nil {
		papers.Plan = task.Plan.Text
	}

	files = map[string][]byte{}
	for _, paper := range []struct {
		file, text string
		hash       *string
	}{{taskFile, papers.Task, &facts.TaskHash}, {planFile, papers.Plan, &facts.PlanHash}, {findingsFile, papers.Findings, &facts.FindingsHash}} {
		if paper.text == "" {
			continue
		}
		clean, err := rig.CleanText("text for "+paper.file, paper.text)
		if err != nil {
			return facts, nil, Refuse(NotPublishable, "%v", err)
		}
		files[paper.file], *paper.hash = []byte(clean+"\n"), hashOf(clean)
	}

	switch last := len(task.Debate) - 1; {
	case papers.Plan == "":
	case task.Plan != nil && task.Step != nil && task.Step.Adopted:
		facts.PlanStatus = PlanStored
	case task.Plan != nil && last >= 0 && task.Debate[last].Decision == rig.Approve && rig.Names(task.Debate[last].Candidate, task.Plan.Hash):
		facts.PlanStatus = PlanReviewed
		files[reviewFile], err = json.MarshalIndent(planReview{facts.PlanHash, rig.Approve, rig.Cut(task.Debate[last].Summary, rig.MaxEntry)}, "", "  ")
	default:
		facts.PlanStatus = PlanUnreviewed
	}
	return facts, files, err
}

// Union joins lists, and keeps the first of each item.
func Union[T comparable](lists ...[]T) (all []T) {
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
