package plan

import (
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
)

// retry takes each write of the parameter retry once. It only forgets what had failed by then, so every gate is still asked.
func (d *decider) retry(s Snapshot) {
	in, stored := d.in, &d.state
	request := in.Settings.Source(settings.Retry)
	live, found := s.Subject()
	if in.Settings.Retry == "" || !found || stored.History.Took(request) {
		return
	}
	in, asked := in.About(live), request.Modified
	stored.History.Retry(request)
	stored.Edits.RetryCuts(in, asked)
	stored.Check = gate.ClusterCheck{}
	if op := stored.Parked; op != nil && op.Phase == operation.Deferred && !op.Since.After(asked) {
		op.Enter(op.ParkedIn, in.Now)
	}

	switch left := stored.Leftover.Nodes; {
	case left == nil || left.Since.After(asked) || stored.Operation != nil:
	case in.Settings.Retry == settings.RetryKeepNodes:
		stored.Leftover.Nodes = nil
	case in.Settings.Drain:
		stored.Edits.TakeBack(in, request, max(left.Wanted, live.ASG.Sizes.Min))
	}
}
