package state

import (
	"encoding/json"
	"testing"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestAnOperationThatCannotBeCarriedOnIsUnreadable(t *testing.T) {
	for want, spoil := range map[string]func(*Operation){
		`the kind "migrate"`:  func(op *Operation) { op.Change.Kind = "migrate" },
		`the phase "warming"`: func(op *Operation) { op.Phase = "warming" },
		`the phase "cooling"`: func(op *Operation) { op.Phase, op.ParkedIn = Held, "cooling" },
		"cannot unmarshal":    func(op *Operation) { op.Detail = json.RawMessage(`[]`) },
	} {
		for _, item := range []string{"operation", "parked"} {
			op := &Operation{Change: change.Change{Kind: change.Recycle}, Phase: Draining, Detail: json.RawMessage(`{}`)}
			open := func() error {
				_, err := Open(group.Ref{Cluster: "prod", Name: "web"}, map[string]Item{item: {Format(item), encode(op)}})
				return err
			}
			simtest.Must(t, open())
			spoil(op)
			simtest.Mentions(t, open(), want)
		}
	}
}
