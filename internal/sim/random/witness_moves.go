package random

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// makeup is what a group's nodes are made of. software is a release or an image.
type makeup struct{ software, instanceType string }

func makeupOf(t autoscaling.Template) makeup { return makeup{t.Image, t.InstanceType} }

// A move is one try at changing a group's nodes, by anyone and in any way.
type move struct {
	from, to makeup
	// The work was over no sooner than ended, and no later than told. While it runs, both are now.
	began, ended, told           time.Time
	succeeded, outsider, renewal bool
	// crossing says that it changes the Kubernetes version.
	crossing bool
	// neverJoined says that it failed for want of new nodes.
	neverJoined bool
}

// moves lists a group's updates, replacements and recycles in order.
func (w *witness) moves(g *group) (moves []move) {
	for _, u := range g.updates {
		m := move{
			from: g.before[u], to: makeup{u.Release, g.before[u].instanceType},
			began: u.StartedAt, ended: cmp.Or(u.EndedAt, w.now()), told: w.endOf(g, u),
			succeeded: u.Status == eks.Successful, outsider: u.By.Outsider(),
			neverJoined: len(u.Errors) > 0 && u.Errors[0].Code == string(eks.NodeCreationFailure),
			crossing:    u.Kubernetes != string(g.channel.at(u.StartedAt).value.Kubernetes),
		}
		if u.TemplateVersion > 0 {
			m.to.instanceType = cmp.Or(u.Nodegroup.LaunchTemplate.Versions[u.TemplateVersion-1].InstanceType, m.to.instanceType)
		}
		moves = append(moves, m)
	}
	runs := makeupOf(g.firstTemplate)
	for _, r := range g.renewals {
		m := move{from: runs, began: cmp.Or(r.started, r.began), ended: cmp.Or(r.decided, w.now()), told: w.now(), renewal: true}
		switch {
		case r.twin != nil:
			m.from, m.to = makeupOf(r.old.Template()), makeupOf(r.twin.ASG.Template())
		case len(r.surges) > 0:
			m.to = makeupOf(r.surges[0].value)
		default:
			continue
		}
		if outcomes := g.noticesOf(m.began, "Update Finished", "Update Failed"); len(outcomes) > 0 {
			m.told, m.succeeded = outcomes[0].at, outcomes[0].value.kind == "Update Finished"
		}
		if moves = append(moves, m); m.succeeded {
			runs = m.to
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return a.began.Compare(b.began) })
	return moves
}

// older reports whether the move is to an older release of the same Kubernetes version.
func (m move) older() bool {
	return !m.crossing && !ec2.IsImageID(m.to.software) && buildOf(m.to.software) < buildOf(m.from.software)
}

// revisits reports whether a move is to a type or an image that the group's nodes have had before.
func (g *group) revisits(m move) bool {
	had := func(from, to string) bool {
		return from != to && !g.served[to].IsZero() && g.served[to].Before(m.began)
	}
	return had(m.from.instanceType, m.to.instanceType) || ec2.IsImageID(m.to.software) && had(m.from.software, m.to.software)
}

// sameBuild reports whether two releases are of one build, or two images the same.
func sameBuild(a, b string) bool { return buildIn(a) == buildIn(b) }
