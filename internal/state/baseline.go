package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

const periodsKept = 8

// ASGShape is an ASG before an update.
type ASGShape struct {
	ASG      string         `json:"asg"`
	Sizes    group.Sizes    `json:"sizes"`
	Template group.Template `json:"template"`
	Zones    []string       `json:"zones,omitempty"` // those that hold a node
}

// ShapeOf reads the shape of an idle ASG.
func ShapeOf(asg group.ASG) ASGShape {
	return ASGShape{ASG: asg.Name, Sizes: asg.Sizes, Template: asg.Template, Zones: asg.Occupied()}
}

func (s ASGShape) equal(other ASGShape) bool {
	return s.ASG == other.ASG && s.Sizes == other.Sizes && s.Template == other.Template && slices.Equal(s.Zones, other.Zones)
}

// Baseline is the stored baseline. It changes only when the group does, so that an
// idle sweep writes nothing.
type Baseline struct {
	Shape   ASGShape        `json:"shape,omitzero"`
	At      time.Time       `json:"at,omitzero"` // when Shape was read
	Channel release.Channel `json:"channel,omitzero"`
	Periods ReleasePeriods  `json:"stints,omitempty"`
	// NextChannel is the one that the group is to move to, so that the poll follows it too.
	NextChannel release.Channel `json:"nextChannel,omitzero"`
	// OwnImage is kept for a group with a custom image.
	OwnImage OwnImage `json:"ownImage,omitzero"`
	// TakenBack is when someone took the group back a Kubernetes version, until it goes forward again. It outlasts the period that shows it.
	TakenBack time.Time `json:"takenBack,omitzero"`
	// ShortSince is set while fewer nodes are in service than desired.
	ShortSince time.Time `json:"shortSince,omitzero"`
	// Held is set while the next change waits with no end in sight.
	Held Hold `json:"held,omitzero"`
	// Oldest spares a group with restart or max-age a read of its instances at each sweep.
	Oldest OldestNode `json:"oldest,omitzero"`
	// Unenrolled spares the group's launches a read of its settings.
	Unenrolled bool `json:"unenrolled,omitempty"`
}

// OldestNode is when the first of a group's members was launched. It holds for as long as the group has just those members.
type OldestNode struct {
	Members  string    `json:"members"`
	Launched time.Time `json:"launched"`
}

// OldestOf finds it among an ASG's machines. It is zero unless they are all there.
func OldestOf(asg group.ASG, oldestFirst []group.Machine) OldestNode {
	ids := group.IDs(asg.Members())
	if len(ids) == 0 || len(oldestFirst) < len(ids) {
		return OldestNode{}
	}
	return OldestNode{Members: group.ShortHash(ids), Launched: oldestFirst[0].Launched}
}

// In is the launch of an ASG's oldest member, or zero if that is not known.
func (o OldestNode) In(asg group.ASG) time.Time {
	if o.Members != group.ShortHash(group.IDs(asg.Members())) {
		return time.Time{}
	}
	return o.Launched
}

// Hold is the code of a hold, and when that was first seen.
type Hold struct {
	Code  string    `json:"code"`
	Since time.Time `json:"since"`
}

// OwnImage is the Kubernetes version that a launch template's image is taken to have.
type OwnImage struct {
	Template   group.Template `json:"template"`
	Kubernetes string         `json:"kubernetes"`
}

// Observe brings the record up to date with an idle group. A shape that is no newer
// than the last change through EKS is read anew even if it looks the same.
func (r *Baseline) Observe(nodegroup group.Nodegroup, asg group.ASG, lastChange time.Time) {
	// Our own updates are recorded as they end, so a new release on the same group is someone else's.
	r.Ran(ReleasePeriod{
		Release: nodegroup.Release, Kubernetes: nodegroup.Kubernetes, Began: asg.ReadAt, Outside: r.Shape.ASG == asg.Name,
	}, asg.ReadAt)
	if shape := ShapeOf(asg); !shape.equal(r.Shape) || !r.At.After(lastChange) {
		r.Shape, r.At = shape, asg.ReadAt
	}
	r.Channel = release.ChannelOf(nodegroup)
	if asg.InService() >= asg.Sizes.Desired {
		r.ShortSince = time.Time{}
	} else if r.ShortSince.IsZero() {
		r.ShortSince = asg.ReadAt
	}
}

// Describes reports whether the group has all its nodes, had them when it was last seen, and has kept its shape.
func (r *Baseline) Describes(asg group.ASG) bool {
	return ShapeOf(asg).equal(r.Shape) && r.ShortSince.IsZero() && asg.InService() >= asg.Sizes.Desired
}

// Ran records a change of release, or of Kubernetes version. Bottlerocket can change the second without the first.
// since is when every node ran it.
func (r *Baseline) Ran(period ReleasePeriod, since time.Time) {
	if period.Release == "" {
		return
	}
	if now := r.Current(); release.Same(now.Release, period.Release) && cmp.Or(now.Kubernetes, period.Kubernetes) == period.Kubernetes {
		// Format 1 did not store the version, and format 2 had only the id of an image.
		last := &r.Periods[len(r.Periods)-1]
		last.Release, last.Kubernetes = max(now.Release, period.Release), period.Kubernetes
		return
	}
	period.Evidence = release.Evidence{Since: since, EmptySince: r.Current().EmptySince, NodesSince: r.Current().NodesSince}
	if order := period.versionAgainst(r.Current()); order < 0 && !period.Rollback {
		r.TakenBack = period.Began
	} else if order > 0 {
		r.TakenBack = time.Time{}
	}
	r.Periods = append(r.Periods, period)
	r.Periods = r.Periods[max(0, len(r.Periods)-periodsKept):]
}

// Current is the latest period, or the zero ReleasePeriod.
func (r *Baseline) Current() ReleasePeriod { return r.Periods.At(len(r.Periods) - 1) }

// Previous is the period before the current one, or the zero ReleasePeriod.
func (r *Baseline) Previous() ReleasePeriod { return r.Periods.At(len(r.Periods) - 2) }
