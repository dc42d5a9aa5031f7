package gate

import (
	"cmp"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/settings"
)

// This file has the gates that ask how far the earlier stages have come.

func reliableStages(r Request) *condition.Condition {
	if len(r.Settings.After) == 0 {
		return nil
	}
	follower := stage.FollowerOf(r.Input)
	for _, fault := range []func() string{follower.Missing, follower.Fault} {
		if why := fault(); why != "" {
			return condition.StagesUnusable.With("why", why)
		}
	}
	return r.Unreadable(settings.Soak)
}

// stagesReport holds at once. Its condition counts only once it has lasted, so that one failed read wakes nobody.
func stagesReport(r Request) *condition.Condition {
	why := stage.FollowerOf(r.Input).Unreported()
	if why == nil {
		return nil
	}
	return why.From(cmp.Or(r.History.NoReportSince, why.Since, r.Now))
}

func keepNoReportSince(r Request, why *condition.Condition) { r.History.NoReportSince = why.Since }

func soaked(r Request) *condition.Condition {
	follower, c := stage.FollowerOf(r.Input), r.Change
	if c.Kubernetes == "" {
		return follower.Soaked(c.Release)
	}
	known := append(r.Facts.Releases(c.Channel(r.Group)).After(r.Group.Release), release.Release{Name: c.Release})
	return follower.SoakedVersion(c.Kubernetes, c.Build(), known)
}
