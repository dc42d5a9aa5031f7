package review

import (
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Shortage is the condition of a group that has lacked nodes since a time, or nil.
func (g Group) Shortage(since time.Time) *condition.Condition {
	asg := g.Live.ASG
	serving := asg.InService()
	if serving >= asg.Sizes.Desired || since.IsZero() {
		return nil
	}
	belowMin := serving < asg.Sizes.Min
	// Only an override wins over the entry in force.
	short := condition.NodesLacking.With("belowMin", belowMin, "scheduled", belowMin && g.Before.Ledger.Written.Wrote.Min != nil)
	if !g.Settings.Enroll || serving == 0 {
		short = condition.LaunchesFailing.With("asg", shellWord(asg.Name))
	}
	suspended := asg.Suspends("Launch") != ""
	if issue := LaunchIssue(g.Live.Nodegroup); issue != nil && !suspended {
		short = short.And("issue", *issue)
	}
	return short.From(since).And("serving", serving, "nodes", phrase.Count(asg.Sizes.Desired, "node"), "since", since,
		"suspended", suspended, "launching", !suspended).And(g.context()...)
}

// LaunchIssue is EKS's health issue if that is about launches alone, or nil. A condition about launches then stands for it.
func LaunchIssue(nodegroup group.Nodegroup) *group.Issue {
	if issues := nodegroup.Issues; len(issues) == 1 && issues[0].Code == "AsgInstanceLaunchFailures" {
		return &issues[0]
	}
	return nil
}

// shellWord quotes a name if need be. That of a self-managed group may have any printable character.
func shellWord(name string) string {
	if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == "" {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
