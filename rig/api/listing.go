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

// Listing is a list of tasks. That of All comes in pages, in order of id, so that the daemon never holds the whole of it.
type Listing struct {
	Method[TasksParams, []rig.Summary]
}

// Call returns the whole list, in the order of the queue.
func (l Listing) Call(ctx context.Context, c Client, params TasksParams) ([]rig.Summary, error) {
	var pages [][]rig.Summary
	err := l.Stream(ctx, c, params, func(page []rig.Summary) error {
		if !params.All || len(page) > 0 && page[0].ID == 1 { // the first page, which a new daemon sends again
			pages = nil
		}
		pages = append(pages, page)
		return nil
	})
	all := slices.Concat(pages...)
	if all == nil {
		all = []rig.Summary{} // which JSON prints as a list
	}
	slices.SortFunc(all, rig.Summary.Sooner)
	return all, err
}
