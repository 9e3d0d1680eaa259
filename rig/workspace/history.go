package workspace

import "sync"

// mostResults bounds a History. Forgetting costs only a run on the base.
const mostResults = 10_000

// History is how each check has ended on each tree. It is safe for concurrent use.
type History struct {
	mu      sync.Mutex
	results map[checkOnTree]Outcomes
	// filledDisk holds the commands during whose last run the disk filled.
	filledDisk sync.Map
}

type checkOnTree struct{ tree, command string }

// Outcomes says what has been seen of one check on one tree.
type Outcomes struct{ Passed, Failed bool }

// Flaky reports whether the check has both passed and failed.
func (o Outcomes) Flaky() bool { return o.Passed && o.Failed }

// Record adds one result.
func (h *History) Record(tree, command string, passed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.results == nil || len(h.results) >= mostResults {
		h.results = map[checkOnTree]Outcomes{}
	}
	seen := h.results[checkOnTree{tree, command}]
	h.results[checkOnTree{tree, command}] = Outcomes{Passed: seen.Passed || passed, Failed: seen.Failed || !passed}
}

// Of returns what has been seen.
func (h *History) Of(tree, command string) Outcomes {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.results[checkOnTree{tree, command}]
}

// sawFullDisk records whether the disk filled during a command, and reports whether it had the time before.
func (h *History) sawFullDisk(command string, full bool) (before bool) {
	last, _ := h.filledDisk.Swap(command, full)
	return last == true
}
