package proc

import "sync"

// Ahead starts work beside its caller, and returns the wait for its result. Most of a short git's time is its start.
func Ahead[T any](work func() (T, error)) (wait func() (T, error)) {
	wait = sync.OnceValues(work)
	go wait() //nolint:errcheck // kept for the caller
	return wait
}

// Beside is Ahead for work with one result.
func Beside[T any](work func() T) (wait func() T) {
	wait = sync.OnceValue(work)
	go wait()
	return wait
}
