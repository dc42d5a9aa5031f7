package removal

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Protect protects those of some nodes that are in service and unprotected.
func (s Remover) Protect(in decision.Input, ids []string) decision.Result {
	exposed := group.IDs(in.ASG.Where(func(i group.Instance) bool { return i.InService() && !i.Protected && slices.Contains(ids, i.ID) }))
	if len(exposed) == 0 {
		return decision.Result{}
	}
	s.Protected = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Protected, exposed))))
	return s.setProtection(in, machine.Protect, exposed, "%s must stay, whoever lowers desired")
}

// setProtection has no step for a while after AWS has refused this very call. why takes the count of nodes.
func (s Remover) setProtection(in decision.Input, step machine.Step, ids []string, why string) decision.Result {
	order := machine.Order{Instances: ids}
	if _, _, err := in.Ask(step, order, ""); err != nil {
		s.Refused = state.Because("", "AWS refused to change the nodes' scale-in protection: %v", err).Till(in.Now.Add(tryAgain))
	}
	if s.Refused != nil && in.Now.Before(s.Refused.Until) {
		return decision.Result{}
	}
	s.Refused = nil
	return in.Act(state.Anyone, step, order, why, phrase.Count(len(ids), "node"))
}

func (s Remover) refusal() error {
	if s.Refused == nil {
		return nil
	}
	return s.Refused
}

// ours returns those of ids that still have our protection, and can lose it.
func (s Remover) ours(in decision.Input, ids []string) []string {
	return group.IDs(in.ASG.Where(func(i group.Instance) bool {
		return i.Protected && i.Protectable() && slices.Contains(ids, i.ID) && slices.Contains(s.Protected, i.ID)
	}))
}

// Retains reports whether only our protection keeps the ASG from terminating nodes, since someone has lowered desired.
func (s Remover) Retains(in decision.Input) bool {
	return len(s.ours(in, s.Protected)) > in.ASG.Sizes.Desired
}
