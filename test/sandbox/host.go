package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// host is all that a world takes from the machine.
type host struct {
	Scratch  string            // where worlds are made
	Tools    string            // the folder that scripts/test fills
	Programs map[string]string // paths by name
	Go       struct{ GOROOT, GOCACHE, GOMODCACHE, GOMOD string }
}

// scratchParent is short, for the sake of socket paths, and is not /tmp, which
// Codex's sandbox lets every command write.
const scratchParent = "/var/tmp"

var thisHost = sync.OnceValues(func() (h host, err error) {
	if isolated() {
		err = json.Unmarshal([]byte(os.Getenv(hostVar)), &h)
		return h, err
	}
	settings, err := exec.Command("go", "env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE", "GOMOD").Output()
	if err != nil {
		return h, fmt.Errorf("go env: %w", err)
	}
	if err := json.Unmarshal(settings, &h.Go); err != nil {
		return h, err
	}
	h.Programs = map[string]string{}
	for _, name := range []string{"go", "gofmt"} {
		h.Programs[name] = filepath.Join(h.Go.GOROOT, "bin", name)
	}
	for name, program := range map[string]string{"git": "git", "node": "node", "npm": "npm", "tmux": cmp.Or(os.Getenv(tmuxVar), "tmux")} {
		if program, err = exec.LookPath(program); err == nil {
			h.Programs[name], err = filepath.Abs(program)
		}
		if err != nil {
			return h, fmt.Errorf("%w. %s", err, installAdvice)
		}
	}
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	h.Tools = cmp.Or(os.Getenv(toolsVar), filepath.Join(cache, "rig-test"))
	h.Scratch, err = filepath.EvalSymlinks(scratchParent)
	return h, err
})

const (
	toolsVar      = "RIG_TEST_TOOLS"
	tmuxVar       = "RIG_TEST_TMUX" // a tmux to test with, in place of the one on PATH
	installAdvice = "Run scripts/install-tools, or scripts/test."
)

func mustHost(tb testing.TB) host {
	tb.Helper()
	h, err := thisHost()
	must(tb, err)
	return h
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// ProjectRoot returns the root of the checkout under test.
func ProjectRoot() string {
	h, err := thisHost()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(h.Go.GOMOD)
}
