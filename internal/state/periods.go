package state

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// ReleasePeriod is a period in which the group ran one release. It ends when the next began.
type ReleasePeriod struct {
	Release    string    `json:"release"`
	Kubernetes string    `json:"kubernetes,omitempty"`
	Began      time.Time `json:"began"` // when the update to it started, as far as is known
	Since      time.Time `json:"since"` // when every node ran it
	// Outside is set when someone else made the update.
	Outside bool `json:"outside,omitempty"`
	// EmptySince is set while the group has no node. Since moves on by that time when nodes come.
	EmptySince time.Time `json:"emptySince,omitzero"`
}

// RanFor is how long nodes have run the release by a time.
func (p ReleasePeriod) RanFor(until time.Time) time.Duration {
	if !p.EmptySince.IsZero() && p.EmptySince.Before(until) {
		until = p.EmptySince
	}
	return max(until.Sub(p.Since), 0)
}

func (p *ReleasePeriod) observe(asg group.ASG) {
	switch empty := asg.InService() == 0; {
	case empty && p.EmptySince.IsZero():
		p.EmptySince = asg.ReadAt
	case !empty && !p.EmptySince.IsZero():
		p.Since, p.EmptySince = asg.ReadAt.Add(-p.RanFor(asg.ReadAt)), time.Time{}
	}
}

// ReleasePeriods are a group's latest, oldest first.
type ReleasePeriods []ReleasePeriod

// At returns one of the periods, or the zero ReleasePeriod.
func (ps ReleasePeriods) At(i int) ReleasePeriod {
	if i < 0 || i >= len(ps) {
		return ReleasePeriod{}
	}
	return ps[i]
}

// ReleaseRun is an unbroken series of periods that have something in common.
type ReleaseRun struct {
	Periods ReleasePeriods
	// Ended is when the next period began, if there is one.
	Ended time.Time
	// Rollback is set if the run began by going back to an older release.
	WayBack bool
}

// LastRun finds the last series of periods that are wanted. It has no Periods if there is none.
func (ps ReleasePeriods) LastRun(wanted func(ReleasePeriod) bool) ReleaseRun {
	end := len(ps)
	for end > 0 && !wanted(ps[end-1]) {
		end--
	}
	if end == 0 {
		return ReleaseRun{}
	}
	start := end - 1
	for start > 0 && wanted(ps[start-1]) {
		start--
	}
	first := ps[start].Release
	return ReleaseRun{
		Periods: slices.Clip(ps[start:end]), Ended: ps.At(end).Began, WayBack: release.FamilyOf(first).Compare(first, ps.At(start-1).Release) < 0,
	}
}

// On finds the last run on a build. A change of Kubernetes version alone does not end it.
func (ps ReleasePeriods) On(build string) ReleaseRun {
	return ps.LastRun(func(p ReleasePeriod) bool { return release.BuildOf(p.Release) == build })
}

// Last is the run's last period.
func (r ReleaseRun) Last() ReleasePeriod { return r.Periods.At(len(r.Periods) - 1) }

// During is the run's period at a time.
func (r ReleaseRun) During(at time.Time) ReleasePeriod {
	for _, period := range slices.Backward(r.Periods) {
		if !period.Began.After(at) {
			return period
		}
	}
	return r.Periods.At(0)
}

// RanFor is how long nodes have been in the run by a time. The updates between its periods do not count.
func (r ReleaseRun) RanFor(until time.Time) (total time.Duration) {
	for _, period := range slices.Backward(r.Periods) {
		total, until = total+period.RanFor(until), period.Began
	}
	return total
}
