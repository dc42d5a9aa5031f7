package plan

import (
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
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
	d.sizer().RetryCuts(in, asked)
	stored.Check = state.ClusterCheck{}
	if op := stored.Parked; op != nil && op.Phase == state.Deferred && !op.Since.After(asked) {
		op.Enter(op.ParkedIn, in.Now)
	}

	switch left := stored.Leftover.Nodes; {
	case left == nil || left.Since.After(asked) || stored.Operation != nil:
	case in.Settings.Retry == settings.RetryKeepNodes:
		stored.Leftover.Nodes = nil
	case in.Settings.Drain:
		d.sizer().TakeBack(in, request, max(left.Wanted, live.ASG.Sizes.Min))
	}
}
