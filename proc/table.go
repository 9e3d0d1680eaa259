package proc

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// table lists the processes, less those whose pids are in the sorted list except.
func table(except []int) (rows []info) {
	for _, pid := range pids() {
		if _, skip := slices.BinarySearch(except, pid); !skip {
			if p, ok := inspect(pid); ok {
				rows = append(rows, p)
			}
		}
	}
	return rows
}

// marked is a live process other than this one, with its mark.
type marked struct {
	info
	mark string
}

func markedTable(except []int) (rows []marked) {
	for _, p := range table(except) {
		if !p.zombie && p.PID != os.Getpid() {
			rows = append(rows, marked{p, markOf(p.PID)})
		}
	}
	return rows
}

// census shares one reading of every process among all who asked before it began, as seats do that start or stop together.
var census struct {
	asked atomic.Int64
	sync.Mutex
	answered int64
	rows     []marked
}

// everyProcess is markedTable for all of them. The result is not to be changed.
func everyProcess() []marked {
	turn := census.asked.Add(1)
	census.Lock()
	defer census.Unlock()
	if census.answered < turn {
		census.answered = census.asked.Load()
		census.rows = markedTable(nil)
	}
	return census.rows
}

// family lists those of the processes that are roots or marked under prefix, with
// their descendants and the members of the sessions that they lead.
func family(live []marked, prefix string, roots []ID) []ID {
	in := map[int]bool{}
	var found []ID
	for first, grew := true, true; grew; first = false {
		grew = false
		for _, p := range live {
			if in[p.PID] {
				continue
			}
			if in[p.parent] || in[p.session] || first && (slices.Contains(roots, p.ID) || Under(p.mark, prefix)) {
				in[p.PID], grew = true, true
				found = append(found, p.ID)
			}
		}
	}
	return found
}
