package state

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/notice"
)

// These documents give every key a value, so they are no state that a group could be in. Like format 1's, they may only gain keys.
var (
	//go:embed testdata/format2.json
	stateOfFormat2 string
	//go:embed testdata/format3.json
	stateOfFormat3 string
	//go:embed testdata/details2.json
	detailsOfFormat2 string
)

func TestFormat2IsWrittenAsItWasRead(t *testing.T) {
	items := itemsOf(t, stateOfFormat2, func(name string) int { return min(Format(name), 2) })
	s := open(t, items)
	written := s.Changes(State{})
	written["edits"] = items["edits"].Body // It has a later format.
	survives(t, stateOfFormat2, written)
}

func TestFormat3IsWrittenAsItWasRead(t *testing.T) {
	s := open(t, itemsOf(t, stateOfFormat3, Format))
	survives(t, stateOfFormat3, s.Changes(State{}))
}

func TestEachStrategysDetailIsWrittenAsItWasRead(t *testing.T) {
	var details map[change.Kind]json.RawMessage
	decode(t, []byte(detailsOfFormat2), &details)
	strategies := map[change.Kind]any{
		change.InPlace: &EKSUpdate{}, change.Recycle: &Recycle{},
		change.Replace: &Replacement{}, change.ScaleIn: &ScaleIn{},
	}
	for kind, strategy := range strategies {
		decode(t, details[kind], strategy)
	}
	survives(t, detailsOfFormat2, strategies)
}

func TestTheStoredWordsOfFormat2KeepTheirSpelling(t *testing.T) {
	for stored, word := range map[string]any{
		"EventBridge": notice.Bus, "chat": notice.Chat, "SNS": notice.Mail,
		"preparing": Preparing, "surging": Surging, "awaiting ready": AwaitingReady,
		"draining": Draining, "removing": Removing, "cleaning up": CleaningUp,
		"verifying": Verifying, "updating": Updating, "shrunk": Shrunk, "repairing": Repairing,
		"aborting": Aborting, "awaiting room": AwaitingRoom, "reverting": Reverting,
		"discarding": Discarding, "held": Held, "deferred": Deferred,

		"edits": ForEdits, "raise": ForRaise, "operation": ForOperation, "leftover": ForLeftover,
		"surplus": ForSurplus, "edit": ForCut, "outdated": ForOutdated, "undo": ForUndo,
		"inspected": NodesInspected, "evicting": Evicting,
		"written": ShrinkWritten, "skipped": ShrinkSkipped, "blocked": ShrinkBlocked,
	} {
		if fmt.Sprint(word) != stored {
			t.Errorf("tables have %q, which is now spelt %q", stored, word)
		}
	}
}
