// Package stage lets a group follow others through a release. Each group's part is summed up in a report,
// and a follower judges by reports alone, so a leader can be in another account.
package stage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/verdict"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// localReport sums up one of this site's groups. Its At is zero if there is no such group.
func localReport(facts decision.Facts, now time.Time, ref group.Ref) decision.StageReport {
	peer, own := facts.Peer(ref), facts.SettingsOf(ref)
	r := decision.StageReport{
		Group: ref, Family: peer.Channel.Family(), After: own.After, Enrolled: own.MayBeEnrolled(),
		Latest: own.Release == settings.ReleaseLatest && own.Image == "" && peer.Channel.Publishes() && !peer.Channel.EndOfLife(),
		Deny:   lastFew(own.Deny), Rollback: lastFew(own.Rollback),
		Updating: peer.Updating,
		Unsure:   peer.Updating.IsZero() && !release.Lists(peer.Releases, peer.Record.Current().Release),
	}
	if peer.Exists {
		r.At = now
	}
	witness := verdict.Witness{Facts: facts, ASG: peer.Record.Shape.ASG, Alarms: own.Alarms}
	r.Periods = witness.JudgePeriods(peer.Record.Periods, cmp.Or(r.Updating, r.At))
	if peer.Record.Current().Empty() {
		r.Wakes = Wakes(own, now)
	} else {
		r.Silent, r.SilentSince = witness.Silent()
	}
	if own.Unreadable(settings.Alarms) != "" {
		r.Fault = fmt.Sprintf("the alarms of %v can't be read", ref)
	} else if i := slices.IndexFunc(own.Alarms, func(name string) bool { return !facts.Alarm(name).Exists }); i >= 0 {
		r.Fault = fmt.Sprintf("the alarm %s of %v does not exist", phrase.Quote(own.Alarms[i]), ref)
	}
	return r
}

// lastFew keeps a report small. What is added to a list last is the likeliest to matter.
func lastFew(names []string) []string { return names[max(0, len(names)-10):] }

// Wakes is the next moment at which a schedule may give an empty group nodes, or zero.
func Wakes(s settings.Settings, now time.Time) time.Time {
	setsNodes := func(e settings.Entry) bool {
		return e.Sizes.Desired != nil || e.Sizes.Min != nil && *e.Sizes.Min > 0 || e.Sizes.Max != nil && *e.Sizes.Max == 0
	}
	if s.Stopped() != "" || !slices.ContainsFunc(slices.Concat(s.Schedule, s.Override), setsNodes) {
		return time.Time{}
	}
	return s.NextBoundary(now)
}

// ForHub is a group's report for other sites. They can't read its alarms, so it has every block that those give.
func ForHub(facts decision.Facts, now time.Time, ref group.Ref) decision.StageReport {
	r := localReport(facts, now, ref)
	for _, block := range facts.Blocks() {
		if block.Leader == ref && block.InForce() {
			r.Blocks = append(r.Blocks, block)
		}
	}
	for _, period := range r.Periods {
		for _, version := range []string{"", period.Kubernetes} {
			if block, blocked := findBlock(facts, r, release.BuildOf(period.Release), version); blocked && !slices.Contains(r.Blocks, block) {
				r.Blocks = append(r.Blocks, block)
			}
		}
	}
	for i := range r.Periods {
		e := &r.Periods[i].Evidence
		*e = release.Evidence{Since: e.Since, EmptySince: e.EmptySince, NodesSince: e.NodesSince} // The blocks stand for the rest.
	}
	return r
}

// findBlock returns the group's block on a build, from a Kubernetes version on, or on any if that is "".
// For a local group, it makes one if an alarm fired while the group ran that.
func findBlock(facts decision.Facts, r decision.StageReport, build, version string) (release.Block, bool) {
	known := r.Blocks
	if r.Group.Site == "" {
		known = facts.Blocks()
	}
	var cleared time.Time
	for _, block := range known {
		if !release.Means(block.Build, build) && !release.Means(build, block.Release) || block.Leader != r.Group {
			continue
		} else if block.InForce() && release.CompareKubernetes(block.Kubernetes, version) >= 0 {
			return block, true
		}
		cleared = moment.Latest(cleared, block.Cleared)
	}
	run := r.Periods.LastRun(func(p state.ReleasePeriod) bool {
		return release.Means(build, p.Release) && release.CompareKubernetes(p.Kubernetes, version) >= 0
	})
	if len(run.Periods) == 0 || r.Group.Site != "" {
		return release.Block{}, false
	}
	for i, ran := range run.Periods {
		until := cmp.Or(run.Periods.At(i+1).Began, run.Ended, r.Updating, r.At)
		if alarm, at := ran.Against(facts.SettingsOf(r.Group).Alarms, cleared, until); alarm != "" {
			return release.Block{Leader: r.Group, Build: build, Release: ran.Release, Kubernetes: ran.Kubernetes, Alarm: alarm, Fired: at}, true
		}
	}
	return release.Block{}, false
}
