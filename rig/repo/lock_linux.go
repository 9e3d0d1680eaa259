package repo

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"rig/proc"
)

// gitsOn lists the running gits that may be working on a git folder.
func gitsOn(scope string) (found []proc.ID, _ error) {
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		dir := filepath.Join("/proc", entry.Name())
		pid, _ := strconv.Atoi(entry.Name())
		if pid == 0 || !strings.HasPrefix(readLine(dir, "comm")+"-", "git-") {
			continue
		}
		if id, alive := proc.Identify(pid); alive && worksOn(dir, scope) {
			found = append(found, id)
		}
	}
	return found, err
}

func worksOn(process, scope string) bool {
	cwd, err := os.Readlink(filepath.Join(process, "cwd"))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist) // another user's could be anywhere
	}
	for _, file := range []string{"cmdline", "environ"} {
		if data, _ := os.ReadFile(filepath.Join(process, file)); bytes.Contains(data, []byte(scope)) {
			return true
		}
	}
	location, _ := Locate(cwd)
	admin, _ := adminDir(location.Top)
	return proc.Under(cwd, scope) || location.Common == scope || location.Top != "" && admin == scope
}
