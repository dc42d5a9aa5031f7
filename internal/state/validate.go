package state

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/bluegreen"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/plan/operation/rolling"
	"github.com/nodetend/nodetend/internal/plan/operation/scalein"
)

// Strategies has every kind of operation that can be stored.
var Strategies = operation.Driver{
	change.InPlace: func(nodes group.Inspection) operation.Strategy { return eksmanaged.New(nodes) },
	change.Recycle: func(group.Inspection) operation.Strategy { return &rolling.Recycle{} },
	change.Replace: func(group.Inspection) operation.Strategy { return &bluegreen.Replacement{} },
	change.ScaleIn: func(group.Inspection) operation.Strategy { return &scalein.ScaleIn{} },
}

// phases are those that can be stored.
var phases = []operation.Phase{
	operation.Preparing, operation.Surging, operation.AwaitingReady, operation.Draining, operation.Removing,
	operation.CleaningUp, operation.Verifying, operation.Done, operation.Updating, operation.Shrunk, operation.Repairing,
	operation.Aborting, operation.AwaitingRoom, operation.Reverting, operation.Discarding, operation.Held, operation.Deferred,
}

// validate refuses an operation that the rules could not carry on, such as one that a later release began.
func (s *State) validate(ref group.Ref) error {
	for _, op := range []*operation.Operation{s.Operation, s.Parked} {
		if op == nil {
			continue
		}
		err := validateOperation(op)
		if err != nil {
			return fmt.Errorf("reading the operation of %v: %w", ref, err)
		}
	}
	return nil
}

func validateOperation(op *operation.Operation) error {
	strategy, known := Strategies[op.Change.Kind]
	switch {
	case !known:
		return fmt.Errorf("this release of nodetend does not know the kind %q", op.Change.Kind)
	case !slices.Contains(phases, op.Phase):
		return fmt.Errorf("this release of nodetend does not know the phase %q", op.Phase)
	case op.Phase.Parked() && !slices.Contains(phases, op.ParkedIn):
		return fmt.Errorf("this release of nodetend does not know the phase %q", op.ParkedIn)
	}
	return json.Unmarshal(op.Detail, strategy(group.Inspection{}))
}
