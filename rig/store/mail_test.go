package store

import (
	"strings"
	"testing"

	"rig/rig"
)

func TestADeliveryHoldsOneSendersPlainMessagesAndNeverChanges(t *testing.T) {
	s := open(t, database(t, ""))
	post := func(seat, from string, kind rig.Kind, texts ...string) {
		for _, text := range texts {
			_, err := s.Post("", rig.Message{Seat: seat, From: from, Kind: kind, Text: text})
			must(t, err)
		}
	}
	dispatch := func(room int, want string) int64 {
		t.Helper()
		m, _, err := s.NextMessage("ann", false)
		must(t, err)
		texts, err := s.Dispatch(m, room)
		if got := strings.Join(texts, " "); got != want || err != nil {
			t.Fatalf("got %q, want %q (%v)", got, want, err)
		}
		return m.ID
	}
	receipt := func(id int64) {
		_, err := s.Advance("ann", id, rig.MailDelivered)
		must(t, err)
	}
	post("ann", rig.FromUser, rig.KindMessage, "a")
	post("bob", rig.FromUser, rig.KindMessage, "other")
	post("ann", rig.FromUser, rig.KindMessage, "b", "c", "d")
	post("ann", rig.FromRig, rig.KindMessage, "e")
	post("ann", rig.FromRig, rig.KindFix, "f", "g")

	first := dispatch(2, "a b")
	dispatch(100, "a b")
	receipt(first)
	second := dispatch(100, "c d")
	receipt(first)
	dispatch(0, "c d")
	receipt(second)
	for _, alone := range []string{"e", "f", "g"} {
		receipt(dispatch(100, alone))
	}
	if left, err := s.UnsentBySeat(); len(left) != 1 || left["bob"] != 1 {
		t.Fatal(left, err)
	}
}
