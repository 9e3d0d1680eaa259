package claude

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// maxImportDepth is how far Claude Code follows one file's import of another.
const maxImportDepth = 5

var (
	codePattern   = regexp.MustCompile("(?s)```.*?```|~~~.*?~~~|`[^`\n]*`")
	importPattern = regexp.MustCompile(`(?:^|\s)@((?:\\ |[^\s\\#])+)`)
)

// addInstructions puts the project's instructions into the role text, for a seat whose Claude Code loads none itself.
// A reviewer's worktree has the base's versions of these files, but the candidate's version of a file that they import.
func (r *recipe) addInstructions() {
	tree := os.DirFS(r.Dir)
	names := []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"}
	if !r.Reviews() {
		names = append(names, "CLAUDE.local.md")
		if text, err := os.ReadFile(filepath.Join(configDir(r.Env), "CLAUDE.md")); err == nil {
			r.Role += "\n\n# The user's own instructions\n\n" + string(text)
		}
	}
	_ = fs.WalkDir(tree, ".claude/rules", func(name string, _ fs.DirEntry, _ error) error { // most projects have no such folder
		if strings.HasSuffix(name, ".md") {
			names = append(names, name)
		}
		return nil
	})
	for _, name := range names {
		if text, err := fs.ReadFile(tree, name); err == nil {
			r.addInstruction(name, string(text), maxImportDepth)
		}
	}
}

func (r *recipe) addInstruction(name, text string, depth int) {
	if r.instructed[name] {
		return
	}
	r.instructed[name] = true
	if !strings.Contains(r.Role, text) {
		r.Role += fmt.Sprintf("\n\n# The project's instructions, from %s\n\n%s", name, text)
	}
	if depth == 0 {
		return
	}
	for _, imported := range imports(name, text) {
		if content, err := r.ReadBase(imported); err == nil { // a word such as @team names no file
			r.addInstruction(imported, string(content), depth-1)
		}
	}
}

// imports lists the files of the repository that a file's text names with @PATH, outside code.
func imports(name, text string) (files []string) {
	text = codePattern.ReplaceAllString(strings.TrimPrefix(text, "\uFEFF"), " ")
	for _, match := range importPattern.FindAllStringSubmatch(text, -1) {
		target := strings.ReplaceAll(match[1], `\ `, " ")
		if file := path.Join(path.Dir(name), target); fs.ValidPath(file) && !path.IsAbs(target) && target[0] != '~' {
			files = append(files, file)
		}
	}
	return files
}
