// Package baseline keeps what was last seen of a group while it was idle. EKS
// records neither the sizes from before an update nor when an update ended.
package baseline

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/release"
)

const periodsKept = 8

// Shape is an ASG before an update.
type Shape struct {
	ASG      string         `json:"asg"`
	Sizes    group.Sizes    `json:"sizes"`
	Template group.Template `json:"template"`
	Zones    []string       `json:"zones,omitempty"` // those that hold a node
}

// ShapeOf reads the shape of an idle ASG.
func ShapeOf(asg group.ASG) Shape {
	return Shape{ASG: asg.Name, Sizes: asg.Sizes, Template: asg.Template, Zones: asg.Occupied()}
}

func (s Shape) equal(other Shape) bool {
	return s.ASG == other.ASG && s.Sizes == other.Sizes && s.Template == other.Template && slices.Equal(s.Zones, other.Zones)
}

// ReleasePeriod is a period in which the group ran one release. It ends when the next began.
type ReleasePeriod struct {
	Release string    `json:"release"`
	Began   time.Time `json:"began"` // when the update to it started, as far as is known
	Since   time.Time `json:"since"` // when every node ran it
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

// Record is the stored baseline. It changes only when the group does, so that an
// idle sweep writes nothing.
type Record struct {
	Shape   Shape           `json:"shape,omitzero"`
	At      time.Time       `json:"at,omitzero"` // when Shape was read
	Channel release.Channel `json:"channel,omitzero"`
	Periods []ReleasePeriod `json:"stints,omitempty"` // oldest first
	// ShortSince is set while fewer nodes are in service than desired.
	ShortSince time.Time `json:"shortSince,omitzero"`
}

// Observe brings the record up to date with an idle group. A shape that is no newer
// than the last change through EKS is read anew even if it looks the same.
func (r *Record) Observe(nodegroup group.Nodegroup, asg group.ASG, lastChange time.Time) {
	// Our own updates are recorded as they end, so a new release on the same group is someone else's.
	r.Ran(ReleasePeriod{Release: nodegroup.Release, Began: asg.ReadAt, Since: asg.ReadAt, Outside: r.Shape.ASG == asg.Name})
	if shape := ShapeOf(asg); !shape.equal(r.Shape) || !r.At.After(lastChange) {
		r.Shape, r.At = shape, asg.ReadAt
	}
	r.Channel = release.ChannelOf(nodegroup)
	if asg.InService() >= asg.Sizes.Desired {
		r.ShortSince = time.Time{}
	} else if r.ShortSince.IsZero() {
		r.ShortSince = asg.ReadAt
	}
	if len(r.Periods) > 0 {
		r.Periods[len(r.Periods)-1].observe(asg)
	}
}

func (p *ReleasePeriod) observe(asg group.ASG) {
	switch empty := asg.InService() == 0; {
	case empty && p.EmptySince.IsZero():
		p.EmptySince = asg.ReadAt
	case !empty && !p.EmptySince.IsZero():
		p.Since, p.EmptySince = asg.ReadAt.Add(-p.RanFor(asg.ReadAt)), time.Time{}
	}
}

// Ran records a change of release.
func (r *Record) Ran(period ReleasePeriod) {
	if period.Release == "" || period.Release == r.Current().Release {
		return
	}
	r.Periods = append(r.Periods, period)
	r.Periods = r.Periods[max(0, len(r.Periods)-periodsKept):]
}

// Current is the latest period, or the zero ReleasePeriod.
func (r *Record) Current() ReleasePeriod { return r.back(1) }

// Previous is the period before the current one, or the zero ReleasePeriod.
func (r *Record) Previous() ReleasePeriod { return r.back(2) }

func (r *Record) back(n int) ReleasePeriod {
	if len(r.Periods) < n {
		return ReleasePeriod{}
	}
	return r.Periods[len(r.Periods)-n]
}

// PeriodOf finds the group's last period on a build, and its end if it is over.
func (r *Record) PeriodOf(build string) (period ReleasePeriod, until time.Time, found bool) {
	for _, period := range slices.Backward(r.Periods) {
		if r.Channel.Family().Build(period.Release) == build {
			return period, until, true
		}
		until = period.Began
	}
	return ReleasePeriod{}, time.Time{}, false
}
