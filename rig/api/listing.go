package api

import (
	"context"
	"slices"

	"rig/rig"
)

// Callable is a method as those see it who want one result.
type Callable[P, R any] interface {
	Call(ctx context.Context, c Client, params P) (R, error)
}

// Listing is the two ways to a list of tasks.
type Listing struct {
	Some Method[TasksParams, []rig.Summary]
	// All streams pages in order of id, so that the daemon never holds the whole list.
	All Method[None, []rig.Summary]
}

// Call returns the whole list, in the order of the queue.
func (l Listing) Call(ctx context.Context, c Client, params TasksParams) ([]rig.Summary, error) {
	if !params.All {
		return l.Some.Call(ctx, c, params)
	}
	var pages [][]rig.Summary
	err := l.All.Stream(ctx, c, None{}, func(page []rig.Summary) error {
		if page[0].ID == 1 { // the first page, which a new daemon sends again
			pages = nil
		}
		pages = append(pages, page)
		return nil
	})
	if len(pages) == 0 {
		return []rig.Summary{}, err // which JSON prints as a list
	}
	all := slices.Concat(pages...)
	slices.SortFunc(all, rig.Summary.Sooner)
	return all, err
}
