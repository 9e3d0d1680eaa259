package seats

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"

	"rig/adapters"
	"rig/adapters/script"
	"rig/test/sandbox"
	"rig/tmux"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// oneRecord keeps a seat's record, and nothing else.
type oneRecord struct {
	Store
	saved record
}

func (o *oneRecord) SaveSeat(_, _ string, r any) error {
	o.saved = r.(record)
	return nil
}

func (o *oneRecord) LoadSeat(_, _ string, into any) error {
	*into.(*record) = o.saved
	return nil
}

func TestStartsThatWaitBecomeOneWhichIsFreshIfAnyWas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := New(Config{Adapter: script.Adapter{}, Mark: t.TempDir()}, &oneRecord{}, nil, func() {})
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

func TestAFreshStartOutlivesTheDaemonThatWasAskedForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := Config{Adapter: script.Adapter{}, Mark: t.TempDir()}
		store := &oneRecord{saved: record{Used: true, Memo: adapters.Memo{Conversation: "old"}}}
		first, _ := New(config, store, nil, func() {})
		dead, die := context.WithCancel(t.Context())
		die()
		first.Start(dead, nil, true)
		synctest.Wait()

		next, _ := New(config, store, nil, func() {})
		next.Adopt(t.Context(), func(context.Context) (string, error) { return "", errors.New("no need to launch") })
		synctest.Wait()
		if next.record.Memo.Conversation != "" || next.record.Fresh {
			t.Errorf("the next daemon has %+v", next.record)
		}
	})
}

func TestALaunchThatIsCalledOffRecordsItsPaneAndDoesNotWaitForIt(t *testing.T) {
	w := sandbox.New(t)
	mute := filepath.Join(w.Root, "mute")
	w.Write(mute, "#!/bin/sh\nexec cat\n")
	config := Config{Adapter: script.Adapter{}, Launch: adapters.Launch{Dir: w.Root}, Server: tmux.Server{Env: w.Env}, Session: "seat"}
	store := &oneRecord{}
	s, _ := New(config, store, &Launcher{Self: mute}, func() {})
	off, callOff := context.WithCancel(t.Context())
	callOff()
	if err := s.open(off, false).Run(off, w.Env, "cat"); !errors.Is(err, context.Canceled) || store.saved.Pane.ID == "" {
		t.Errorf("got %v, with the pane %+v", err, store.saved.Pane)
	}
}
