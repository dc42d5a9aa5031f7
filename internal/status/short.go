package status

import (
	"strings"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/review"
)

// This file is about a group that lacks nodes.

// addShortage takes in a lack of nodes, if it has lasted. Running work is expected to lack some.
func (g *Group) addShortage(s plan.Snapshot, short *condition.Condition) {
	if short == nil || g.Change != nil || !short.Counts(s.Now) {
		return
	}
	g.shortage = short
	g.dropLaunchIssue(s)
	g.drop(short.Entry())
	g.add(short, s.Now)
}

// dropLaunchIssue lets a problem about launches stand for EKS's health issue too, if that is about nothing else.
func (g *Group) dropLaunchIssue(s plan.Snapshot) {
	if live, _ := s.Subject(); review.LaunchIssue(live.Nodegroup) != nil {
		g.drop(condition.Unhealthy)
	}
}

func (g *Group) explainShortage(s plan.Snapshot, live group.Live, sources Sources) {
	if live.ASG.InService() >= live.ASG.Sizes.Desired {
		return
	}
	activities := sources.Activities(live.ASG.Name)
	// The sweep may have noticed the shortage up to five minutes late.
	if g.shortage == nil {
		now := review.Group{Ref: s.Ref, Settings: s.Settings, Live: live, Before: &s.State, After: &s.State}
		g.addShortage(s, now.Shortage(group.ShortSince(activities, live.ASG)))
	}
	if g.shortage != nil && g.shortage.Explain().Detail == "" {
		failures := strings.Join(group.LaunchFailures(activities, live.ASG), " ")
		g.addShortage(s, g.shortage.And("failures", failures, "noFailure", failures == ""))
	}
}
