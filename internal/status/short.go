package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file is about a group that lacks nodes.

// addShortage gives a group that has lacked nodes since a time its problem, if that is long enough.
func (g *Group) addShortage(s plan.Snapshot, asg group.ASG, since time.Time) {
	serving := asg.InService()
	if serving >= asg.Sizes.Desired || since.IsZero() || s.Now.Sub(since) < state.ShortFor {
		return
	}
	p := decision.NewProblem(Short, "Only %d of %s have been in service since %s", serving, phrase.Count(asg.Sizes.Desired, "node"),
		phrase.Clock(since)).Advise("Fix what keeps nodes from launching. The Auto Scaling group keeps trying.")
	if asg.Suspends("Launch") != "" {
		p.Detail, p.Advice = launchSuspended, "Resume it."
	}
	// An edit would enroll a group that is not, and no nodes at all will not do.
	if !s.Settings.Enroll || serving == 0 {
		p.Command = "aws autoscaling describe-scaling-activities --max-items 5 --auto-scaling-group-name " + shellWord(asg.Name)
		g.Add(g.withLaunchIssue(p))
		return
	}
	p = p.Run("scale %v --desired %d", g.Group, serving)
	if serving < asg.Sizes.Min {
		p = p.Run("scale %v --min %d --desired %[2]d", g.Group, serving)
		if s.State.Edits.Schedule.Min != nil {
			p.Command += " --for DURATION" // Only an override wins over the entry in force.
		}
	}
	p.Advice += " Only if the nodes that there are will do, ask for no more:"
	g.Add(g.withLaunchIssue(withEditHold(p, s.Settings)))
}

// shellWord quotes a name if need be. That of a self-managed group may have any printable character.
func shellWord(name string) string {
	if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == "" {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

const launchSuspended = "The Auto Scaling group's Launch process is suspended."

// withLaunchIssue lets a problem about launches stand for EKS's health issue too, if that is about nothing else.
func (g *Group) withLaunchIssue(p Problem) Problem {
	if len(g.Issues) == 1 && g.Issues[0].Code == "AsgInstanceLaunchFailures" {
		g.Problems = slices.DeleteFunc(g.Problems, func(other Problem) bool { return strings.HasPrefix(g.Trouble, other.Cause) })
		p.Detail = cmp.Or(p.Detail, fmt.Sprintf("EKS reports %v.", g.Issues[0]))
	}
	return p
}

func (g *Group) explainShortage(s plan.Snapshot, asg group.ASG, sources Sources) {
	if asg.InService() >= asg.Sizes.Desired {
		return
	}
	// The sweep may have noticed the shortage up to five minutes late.
	activities := sources.Activities(asg.Name)
	if !g.Has(Short) {
		g.addShortage(s, asg, group.ShortSince(activities, asg))
	}
	if i := slices.IndexFunc(g.Problems, func(p Problem) bool { return p.State == Short }); i >= 0 {
		g.Problems[i].Detail = cmp.Or(g.Problems[i].Detail, launchFailures(activities, asg), "The Auto Scaling group reports no failed launch.")
	}
}
