//go:build !chaos

package daemon

// boundary marks the moments around an effect. Only a binary built for test/chaos stops at them.
func (job) boundary(string) {}
