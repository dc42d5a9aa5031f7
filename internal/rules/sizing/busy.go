package sizing

import (
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// Defer keeps the edits of a group that can't take them now, and says why. It reports whether there are any.
func (s *State) Defer(t *turn.Turn, why string) bool {
	pending := s.pending(t)
	if len(pending) == 0 || t.AwaitQuiet().Chosen() {
		return len(pending) > 0
	}
	if t.Settings.Stopped() != "" || t.Settings.DryRun {
		s.startLapse(t)
	} else if !s.Desired.Conflicted && s.RetryAt.IsZero() {
		s.Desired.HeldSince = time.Time{} // waiting for EKS is not being held back
	}
	t.TellOnce(waitingTopic, pending.id()+why, t.Notice(notice.EditWaiting, "The edit of %v waits, because %s. The latest values are applied afterwards.", pending, why))
	return true
}

// Asked is the number of nodes that the waiting edits ask for, given the sizes that
// the group would have without its update. It is 0 unless that is more nodes.
func (s *State) Asked(t *turn.Turn, calm group.Sizes) int {
	pending := s.pending(t)
	if len(pending) == 0 || t.Settings.Stopped() != "" || t.Settings.DryRun || t.AwaitQuiet().Chosen() {
		return 0
	}
	chosen, call, conflict := choose(calm, pending)
	nodes := call.Over(calm).Desired
	if conflict != nil || nodes <= calm.Desired {
		return 0
	}
	if desired := chosen.resize().Desired; desired != nil {
		s.Desired.Acted = max(s.Desired.Acted, *desired)
	}
	if s.GrownFrom == nil {
		s.GrownFrom = &calm
	}
	return nodes
}
