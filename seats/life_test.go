package seats

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"rig/adapters"
	"rig/adapters/script"
)

type noStore struct{ Store }

func (noStore) SaveSeat(string, string, any) error { return nil }
func (noStore) LoadSeat(string, string, any) error { return nil }

func TestStartsThatWaitBecomeOneWhichIsFreshIfAnyWas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := New(Config{Adapter: script.Adapter{}, Mark: t.TempDir()}, noStore{}, nil, func() {})
		begun, gate := 0, make(chan struct{})
		prepare := func(context.Context) (string, error) {
			begun++
			<-gate
			return "", errors.New("no need to launch")
		}
		for _, fresh := range []bool{true, false} {
			begun, s.record.Used, s.record.Memo = 0, true, adapters.Memo{Conversation: "old"}
			s.Start(t.Context(), prepare, false)
			synctest.Wait()
			for i := range 5 {
				s.Start(t.Context(), prepare, fresh && i == 0)
			}
			for range 2 {
				gate <- struct{}{}
				synctest.Wait()
			}
			if kept := s.record.Memo.Conversation != ""; begun != 2 || kept == fresh {
				t.Fatalf("with fresh %v: %d starts began, not 2; the conversation was kept: %v", fresh, begun, kept)
			}
		}
	})
}
