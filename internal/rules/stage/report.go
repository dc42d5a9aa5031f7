// Package stage lets a group follow others through a release. Each group's part is summed up in a Report,
// and a follower judges by reports alone.
package stage

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/decision"
	"github.com/nodetend/nodetend/internal/settings"
)

// Verdict is what a group's experience says of a build.
type Verdict string

// The verdicts.
const (
	NotRun     Verdict = "not run"
	Running    Verdict = "running"
	Empty      Verdict = "empty" // The group is on the build, but has no node.
	MovedOn    Verdict = "moved on"
	RolledBack Verdict = "rolled back"
	Unsure     Verdict = "unsure" // The group has changed since nodetend last looked at it.
)

// Report is what one group's followers need to know of it and of one build.
type Report struct {
	Group  group.Ref
	Exists bool
	Family release.Family
	// After are the groups that it follows itself.
	After []group.Ref
	// Fault says why its alarms can't be relied on, or is empty.
	Fault string

	Build   string
	Verdict Verdict
	// Healthy is how long its nodes have run the build.
	Healthy time.Duration
	// Block is set if one of its alarms has fired on the build.
	Block *release.Block
}

// ReportOn sums a group up. With no build, the report is only about the group itself.
func ReportOn(facts decision.Facts, now time.Time, ref group.Ref, build string) Report {
	peer, own := facts.Peer(ref), facts.SettingsOf(ref)
	r := Report{Group: ref, Exists: peer.Exists, Family: peer.Channel.Family(), After: own.After, Build: build, Verdict: NotRun}
	if own.Unreadable(settings.Alarms) != "" {
		r.Fault = fmt.Sprintf("the alarms of %v can't be read", ref)
	} else if i := slices.IndexFunc(own.Alarms, func(name string) bool { return !facts.Alarm(name).Exists }); i >= 0 {
		r.Fault = fmt.Sprintf("the alarm %s of %v does not exist", prose.Quote(own.Alarms[i]), ref)
	}
	if build == "" {
		return r
	}
	if block, blocked := findBlock(facts, now, r, own.Alarms); blocked {
		r.Block = &block
	}

	period, ended, ran := peer.Record.PeriodOf(build)
	if !ran {
		return r
	}
	until, last := firstOf(ended, peer.Updating, now), peer.Record.Current().Release
	switch r.Healthy = period.RanFor(until); {
	case peer.Updating.IsZero() && !slices.Contains(peer.Releases, last):
		r.Verdict = Unsure
	case r.Family.Compare(last, period.Release) < 0:
		r.Verdict = RolledBack
	case until.Before(now):
		r.Verdict = MovedOn
	case !period.EmptySince.IsZero():
		r.Verdict = Empty
	default:
		r.Verdict = Running
	}
	return r
}

func firstOf(times ...time.Time) time.Time {
	return times[slices.IndexFunc(times, func(t time.Time) bool { return !t.IsZero() })]
}

// findBlock returns the group's stored block on the build, or makes one if an alarm fired while the group ran it.
func findBlock(facts decision.Facts, now time.Time, r Report, alarms []string) (release.Block, bool) {
	var cleared time.Time
	for _, block := range facts.Blocks() {
		if block.Build == r.Build && block.Leader == r.Group {
			if cleared = block.Cleared; block.InForce() {
				return block, true
			}
		}
	}
	peer := facts.Peer(r.Group)
	period, ended, ran := peer.Record.PeriodOf(r.Build)
	if !ran {
		return release.Block{}, false
	}
	from := slices.MaxFunc([]time.Time{period.Began, cleared}, time.Time.Compare)
	for _, alarm := range alarms {
		if at, fired := decision.FirstFired(facts, alarm, from, firstOf(ended, peer.Updating, now)); fired {
			return release.Block{Leader: r.Group, Build: r.Build, Release: period.Release, Alarm: alarm, Fired: at}, true
		}
	}
	return release.Block{}, false
}
