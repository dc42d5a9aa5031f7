package reshape

import (
	"errors"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// Added is the launch template version that was last asked for.
type Added struct {
	For     string `json:"for"` // a mark of the Wanted
	Token   string `json:"token"`
	Version string `json:"version,omitempty"`
}

// Version gets the launch template version that a change needs, and puts it in the
// change. The step finds a version that it made before, so asking twice is harmless.
func (s *State) Version(t *turn.Turn, wanted Wanted, change *rollout.Change) (turn.Move, error) {
	if wanted == (Wanted{}) {
		return turn.Move{}, nil
	}
	mark := group.ShortHash(wanted.Source.ID, wanted.Source.Version, wanted.Type, wanted.Image)
	if s.Added.For == mark {
		outcome := t.OutcomeOf(s.Added.Token)
		if outcome.Denied() {
			s.Added = Added{}
			return turn.Move{}, errors.New(prose.Clause(outcome.Message))
		}
		if outcome.Result == machine.Accepted {
			s.Added.Version = outcome.ID
		}
		if s.Added.Version != "" {
			change.Template = group.Template{ID: wanted.Source.ID, Version: s.Added.Version}
			return turn.Move{}, nil
		}
	}
	order := machine.Order{Template: wanted.Source, Image: wanted.Image}
	if wanted.Type != "" {
		order.Types = []string{wanted.Type}
	}
	move := t.Act(machine.AddVersion, order, "the launch template needs a version with %s", change.To)
	s.Added = Added{For: mark, Token: move.Order.Token}
	// An ASG that follows $Latest is outdated from the moment that the version exists.
	s.Owed = t.Group.SelfManaged
	return move, nil
}
