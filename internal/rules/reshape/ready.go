package reshape

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// readyWithin is EKS's 15 minutes for a node to join, and 5 for a group to be made.
const readyWithin = 20 * time.Minute

// Arrival is the wait for new nodes to take pods.
type Arrival struct {
	Since time.Time     `json:"since"`
	Asked removal.Asked `json:"asked,omitzero"`
	Ready bool          `json:"ready,omitempty"`
}

// await returns neither a move nor an error once the turn's ASG is full and its new nodes are Ready.
func (a *Arrival) await(t *turn.Turn, isNew func(group.Instance) bool) (turn.Move, error) {
	if a.Ready {
		return turn.Move{}, nil
	}
	missing := t.ASG.Sizes.Desired - t.ASG.InService()
	what := fmt.Sprintf("%s not yet in service", prose.Count(missing, "new node"))
	switch ids := group.IDs(t.ASG.Where(func(i group.Instance) bool { return i.InService() && isNew(i) })); {
	case !t.Group.Status.Idle():
		what = fmt.Sprintf("%s still %s", t.Group.Name, t.Group.Status)
	case missing <= 0:
		inspection, move, err := a.Asked.Inspect(t, machine.Order{Instances: ids}, "the new nodes must be Ready before any pod moves")
		if move.Chosen() || err != nil {
			return move, err
		}
		unready := slices.DeleteFunc(ids, func(id string) bool { return inspection.Node(id).Ready })
		if a.Ready = len(unready) == 0; a.Ready {
			return turn.Move{}, nil
		}
		what = prose.List(unready) + " not yet Ready"
	}
	if t.Now.Sub(a.Since) > readyWithin {
		return turn.Move{}, fmt.Errorf("%s after %s", what, prose.Span(readyWithin))
	}
	return turn.Wait(machine.WaitForNewNodes, turn.Brisk, "%s", what), nil
}

func every(group.Instance) bool { return true }

// alarmed is the error of a change that one of the group's alarms speaks against.
func alarmed(t *turn.Turn) error {
	if why := t.AlarmTrouble(); why != "" {
		return errors.New(why)
	}
	return nil
}

// denial is the error of an order that AWS refused, or nil.
func denial(t *turn.Turn, token, what string) error {
	if outcome := t.OutcomeOf(token); outcome.Denied() {
		return fmt.Errorf("AWS refused to %s: %s", what, prose.Clause(outcome.Message))
	}
	return nil
}
