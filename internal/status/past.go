package status

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/notice"
)

// This file is about what was said of a group earlier: in a notice, or in a report to the hub.

// lastsAs gives the kinds of problem that a notice's cause shows as while it lasts. Any other notice may last as any.
var lastsAs = map[notice.Type][]condition.Severity{
	notice.SettingRejected: {condition.Rejected, condition.Missing},
	notice.DriftDetected:   {condition.Drifted},
	notice.GroupUnhealthy:  {condition.Degraded, condition.Short},
	notice.CapacityShort:   {condition.Short},
	notice.UpdateFailed:    {condition.Failed, condition.Blocked},
	notice.StepFailed:      {condition.Failed},
	notice.ApprovalNeeded:  {condition.Blocked},
	notice.DrainBlocked:    {condition.Blocked, condition.Failed},
}

// Recall takes in the group's latest notices, newest first. Its last problem is over if the group shows nothing of it any more.
func (g *Group) Recall(notices []notice.Notice) {
	i := slices.IndexFunc(notices, func(n notice.Notice) bool { return n.NeedsPerson })
	if i < 0 {
		return
	}
	g.Problem = &notices[i]
	states, known := lastsAs[g.Problem.Type]
	finished := slices.ContainsFunc(notices[:i], func(n notice.Notice) bool { return n.Type == notice.UpdateFinished })
	switch {
	case g.Problem.Type == notice.UpdateBlocked && finished:
		g.ProblemOver = true
	case known && g.Has(states...), !known && g.NeedsPerson:
	// How the work ends will tell.
	case g.Update != nil && (g.Problem.Type == notice.UpdateFailed || g.Problem.Time.After(g.Update.Began)):
	case g.Change != nil && g.Problem.Type == notice.DrainBlocked:
	// A retry has been taken, and its try has yet to come.
	case g.Problem.Type == notice.UpdateFailed && g.Problem.Change != nil && g.Problem.Change.Outcome == notice.Failed &&
		!g.Outlook.Why.Is(condition.Denied) && g.Outlook.Next != "" && g.Outlook.Change.Fields().To == g.Problem.Change.To:
	case g.Problem.Type == notice.CapacityShort && g.Live != nil && g.InService < g.Live.Desired:
	case g.Problem.Type == notice.UpdateBlocked && g.Outlook.Hold != "" &&
		(g.Outlook.Change.Backward || g.Outlook.Why.Is(condition.NotOffered, condition.PinNotOffered)):
	default:
		g.ProblemOver = true
	}
}

// Reported takes in when a status from the hub was last known to be true.
func (g *Group) Reported(at, now time.Time) {
	g.ReportedAt = at
	if now.Sub(at) > condition.ReportLife {
		stale := condition.ReportStale.With("state", g.State, "at", at)
		g.Reason, g.Problems, g.Conditions, g.Busy = stale.String(), nil, nil, false
		g.Stop(stale)
	}
}
