package sizing

import (
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// Defer keeps the edits of a group that can't take them now, and says why.
func (s *State) Defer(t *turn.Turn, why string) {
	pending := s.pending(t)
	if len(pending) == 0 || t.AwaitQuiet().Chosen() {
		return
	}
	if t.Settings.Stopped() != "" || t.Settings.DryRun {
		s.startLapse(t)
	}
	t.TellOnce(waitingTopic, pending.id()+why, t.Notice(group.EditWaiting, "The edit of %v waits, because %s. The latest values are applied afterwards.", pending, why))
}

// Asked is the number of nodes that the waiting edits ask for, given the sizes that
// the group would have without its update. It is 0 unless that is more nodes.
func (s *State) Asked(t *turn.Turn, calm group.Sizes) int {
	pending := s.pending(t)
	if len(pending) == 0 || t.Settings.Stopped() != "" || t.Settings.DryRun || t.AwaitQuiet().Chosen() {
		return 0
	}
	_, call, conflict := choose(calm, pending)
	nodes := call.Over(calm).Desired
	if conflict != nil || nodes <= calm.Desired {
		return 0
	}
	if s.GrownFrom == nil {
		s.GrownFrom = &calm
	}
	return nodes
}
