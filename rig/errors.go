package rig

import "fmt"

// InvalidError is input that could never be right, as opposed to a request that failed.
type InvalidError struct{ Text string }

func (e *InvalidError) Error() string { return e.Text }

// Invalidf makes an InvalidError.
func Invalidf(format string, args ...any) error {
	return &InvalidError{fmt.Sprintf(format, args...)}
}
