package project

import (
	"iter"
	"slices"
)

// Insights is what follows from the graph as a whole.
type Insights struct {
	// Each of Cycles is a set of STEPs that depend on one another.
	Cycles [][]string `json:"cycles"`
	// LongestChain begins with the STEP that has to be done first.
	LongestChain []string `json:"longestChain"`
	Blocked      []Impact `json:"blocked"`
	Uncovered    []string `json:"uncoveredRequirements"`
	Isolated     []string `json:"isolated"`
}

// Impact is the open STEPs that wait for one whose status is blocked.
type Impact struct {
	ID      string   `json:"id"`
	HoldsUp []string `json:"holdsUp"`
}

// dependencies has, for each of g.steps, the places in it of those that it depends on.
func (g *graph) dependencies() [][]int {
	needs := make([][]int, len(g.steps))
	for i, id := range g.steps {
		if d := g.documents[id]; d != nil {
			for _, other := range d.DependsOn {
				if at, ok := slices.BinarySearchFunc(g.steps, other, byNumber); ok {
					needs[i] = append(needs[i], at)
				}
			}
		}
	}
	return needs
}

func (g *graph) named(places []int) []string {
	ids := make([]string, len(places))
	for i, at := range places {
		ids[i] = g.steps[at]
	}
	return ids
}

func (g *graph) insights() Insights {
	in := Insights{Cycles: [][]string{}, Blocked: []Impact{}, Uncovered: []string{}, Isolated: []string{}}
	needs := g.dependencies()
	var longest []int
	length, before, last := make([]int, len(needs)), make([]int, len(needs)), -1
	for _, group := range components(needs) {
		step := group[0]
		if len(group) > 1 || slices.Contains(needs[step], step) {
			slices.Sort(group)
			in.Cycles = append(in.Cycles, g.named(group))
			continue
		}
		length[step], before[step] = 1, -1
		for _, other := range needs[step] {
			if length[other] >= length[step] {
				length[step], before[step] = length[other]+1, other
			}
		}
		if last < 0 || length[step] > length[last] {
			last = step
		}
	}
	for ; last >= 0; last = before[last] {
		longest = append(longest, last)
	}
	slices.Reverse(longest)
	in.LongestChain = g.named(longest)

	linked := map[string]bool{}
	for _, e := range g.Edges {
		linked[e.Source], linked[e.Target] = true, true
	}
	for _, node := range g.Nodes {
		if node.Status == uncovered && node.Type == string(REQ) {
			in.Uncovered = append(in.Uncovered, node.ID)
		}
		// A principle applies without any link.
		if g.documents[node.ID] != nil && !linked[node.ID] && node.Type != string(PRN) {
			in.Isolated = append(in.Isolated, node.ID)
		}
	}
	return in
}

// components finds the strongly connected ones, by Tarjan's method. Each comes after all that it leads to.
func components(edges [][]int) (found [][]int) {
	place, done := make([]int, len(edges)), make([]bool, len(edges)) // a place on the stack counts from 1
	var stack []int
	var visit func(node int) (lowest int)
	visit = func(node int) int {
		stack = append(stack, node)
		place[node] = len(stack)
		lowest := place[node]
		for _, next := range edges[node] {
			if place[next] == 0 {
				lowest = min(lowest, visit(next))
			} else if !done[next] {
				lowest = min(lowest, place[next])
			}
		}
		if lowest == place[node] {
			group := slices.Clone(stack[lowest-1:])
			for _, member := range group {
				done[member] = true
			}
			stack, found = stack[:lowest-1], append(found, group)
		}
		return lowest
	}
	for node := range edges {
		if place[node] == 0 {
			visit(node)
		}
	}
	return found
}

// waiting has, for each of g.steps, the open ones that depend on it, directly or through other open ones.
func (g *graph) waiting() iter.Seq2[int, []string] {
	dependants := make([][]int, len(g.steps))
	for step, needs := range g.dependencies() {
		for _, other := range needs {
			if !closed(g.documents[g.steps[step]].Status) {
				dependants[other] = append(dependants[other], step)
			}
		}
	}
	return func(yield func(int, []string) bool) {
		seenFrom := make([]int, len(g.steps))
		var reached []int
		for start := range g.steps {
			reached, seenFrom[start] = append(reached[:0], start), start+1
			for i := 0; i < len(reached); i++ {
				for _, next := range dependants[reached[i]] {
					if seenFrom[next] != start+1 {
						reached, seenFrom[next] = append(reached, next), start+1
					}
				}
			}
			if !yield(start, g.named(reached[1:])) {
				return
			}
		}
	}
}
