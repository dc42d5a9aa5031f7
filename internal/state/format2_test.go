package state

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/bluegreen"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/operation/rolling"
	"github.com/nodetend/nodetend/internal/plan/operation/scalein"
)

// These documents give every key a value, so they are no state that a group could be in. Like format 1's, they may only gain keys.
var (
	//go:embed testdata/format2.json
	stateOfFormat2 string
	//go:embed testdata/details2.json
	detailsOfFormat2 string
)

func TestFormat2IsWrittenAsItWasRead(t *testing.T) {
	s := open(t, itemsOf(t, stateOfFormat2, Format))
	survives(t, stateOfFormat2, s.Changes(State{}))
}

func TestEachStrategysDetailIsWrittenAsItWasRead(t *testing.T) {
	var details map[change.Kind]json.RawMessage
	decode(t, []byte(detailsOfFormat2), &details)
	strategies := map[change.Kind]operation.Strategy{
		change.InPlace: &eksmanaged.Update{}, change.Recycle: &rolling.Recycle{},
		change.Replace: &bluegreen.Replacement{}, change.ScaleIn: &scalein.ScaleIn{},
	}
	for kind, strategy := range strategies {
		decode(t, details[kind], strategy)
	}
	survives(t, detailsOfFormat2, strategies)
}

func TestTheStoredWordsOfFormat2KeepTheirSpelling(t *testing.T) {
	for stored, word := range map[string]any{
		"EventBridge": notice.Bus, "chat": notice.Chat, "SNS": notice.Mail,
		"preparing": operation.Preparing, "surging": operation.Surging, "awaiting ready": operation.AwaitingReady,
		"draining": operation.Draining, "removing": operation.Removing, "cleaning up": operation.CleaningUp,
		"verifying": operation.Verifying, "updating": operation.Updating, "shrunk": operation.Shrunk, "repairing": operation.Repairing,
		"aborting": operation.Aborting, "awaiting room": operation.AwaitingRoom, "reverting": operation.Reverting,
		"discarding": operation.Discarding, "held": operation.Held, "deferred": operation.Deferred,

		"edits": decision.ForEdits, "raise": decision.ForRaise, "operation": decision.ForOperation, "leftover": decision.ForLeftover,
		"surplus": removal.Surplus, "edit": removal.Edit, "outdated": removal.Outdated, "undo": removal.Undo,
		"inspected": removal.Inspected, "evicting": removal.Evicting,
		"written": eksmanaged.Written, "skipped": eksmanaged.Skipped, "blocked": eksmanaged.Blocked,
	} {
		if fmt.Sprint(word) != stored {
			t.Errorf("tables have %q, which is now spelt %q", stored, word)
		}
	}
}
