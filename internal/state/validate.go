package state

import (
	"encoding/json"
	"fmt"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
)

// validate refuses a state that the rules could not carry on from, such as one that a later release wrote.
func (s *State) validate(ref group.Ref) error {
	for _, op := range []*Operation{s.Operation, s.Parked} {
		if op == nil {
			continue
		}
		if err := op.validate(); err != nil {
			return fmt.Errorf("reading the operation of %v: %w", ref, err)
		}
	}
	switch s.Removal.For {
	case "", ForSurplus, ForCut, ForOutdated, ForUndo:
		return nil
	}
	return fmt.Errorf("reading the removal of %v: this release of nodetend does not know the purpose %q", ref, s.Removal.For)
}

func (op *Operation) validate() error {
	details := map[change.Kind]any{
		change.InPlace: &EKSUpdate{}, change.Recycle: &Recycle{}, change.Replace: &Replacement{}, change.ScaleIn: &ScaleIn{},
		change.Switch: &Replacement{},
	}
	detail, known := details[op.Change.Kind]
	switch {
	case !known:
		return fmt.Errorf("this release of nodetend does not know the kind %q", op.Change.Kind)
	case !op.Phase.known():
		return fmt.Errorf("this release of nodetend does not know the phase %q", op.Phase)
	case op.Phase.Parked() && !op.ParkedIn.known():
		return fmt.Errorf("this release of nodetend does not know the phase %q", op.ParkedIn)
	}
	return json.Unmarshal(op.Detail, detail)
}

func (p Phase) known() bool { return p == Done || transitions[p] != nil }
