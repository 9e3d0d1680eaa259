package daemon

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/rig"
)

// researchHeading opens each file of research at the end of a task's text.
const researchHeading = "\n\n### Research: "

// researchFiles are what a folder of research is read for, and researchFolders where it is looked for.
var (
	researchFiles   = []string{"architecture_proposal.md", "dev_plan.md", "research_summary.md"}
	researchFolders = []string{".", "research", "docs"}
)

// withResearch adds the research in dir, or else in a usual place of the checkout, to a task's text.
func withResearch(text, dir, checkout string) (string, error) {
	dirs := []string{dir}
	if dir == "" {
		dirs = nil
		for _, folder := range researchFolders {
			dirs = append(dirs, filepath.Join(checkout, folder))
		}
	}
	for _, dir := range dirs {
		var research strings.Builder
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !slices.Contains(researchFiles, strings.ToLower(entry.Name())) {
				continue
			}
			content, err := readText(filepath.Join(dir, entry.Name()))
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&research, researchHeading+"%s\n%s", entry.Name(), content)
		}
		if research.Len() > 0 {
			return rig.CleanText("task with its research", text+research.String())
		}
	}
	return "", rig.Invalidf("There is no research in %s. Give a folder that has %s: --inject-plan DIR", cmp.Or(dir, "the repository's root, research/ or docs/"), strings.Join(researchFiles, " or "))
}

func readText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > rig.MaxText || !info.Mode().IsRegular()) {
		return "", rig.Invalidf("%s is not a file of at most 1 MB.", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return rig.CleanText("file "+path, string(data))
}
