package random

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// company is the record of every site. A world without sites has one, whose name is "".
type company []*witness

func watchAll(simulated *world.World) (c company) {
	for _, site := range simulated.Sites() {
		c = append(c, watch(site.Scenario(), site))
	}
	for _, w := range c {
		w.company = c
	}
	return c
}

func (c company) site(name string) *witness {
	return c[slices.IndexFunc(c, func(w *witness) bool { return w.SiteName() == name })]
}

// calledHub notes a site's writes to the hub. No report of the site's can be newer than the last.
func (w *witness) calledHub(x wire.Exchange) {
	if w.Hub != nil && x.Err == nil && x.Call.Action == "dynamodb:PutItem" && slices.Contains(x.Call.Resources, w.Hub.ARN()) {
		w.reported.add(w.now(), true)
	}
}

// label is the group's name in a report.
func (g *group) label() string { return scenario.Qualify(g.site.SiteName(), g.name) }

func (g *group) clusterName() string {
	cluster, _ := scenario.Split(g.name)
	return cluster
}

func (g *group) family() eks.Family { return g.channel[0].value.AMIType.Details().Family }

// controlPlane is the Kubernetes version of a group's cluster at a moment.
func (w *witness) controlPlane(g *group, t time.Time) scenario.Version {
	return w.controlPlanes[g.clusterName()].at(t).value
}

// under reports whether a scope's settings reach a group.
func (g *group) under(scope string) bool { return slices.Contains(scopes(g.name), scope) }

// leaders lists the groups that a group's own after names at a moment.
func (w *witness) leaders(g *group, t time.Time) (leaders []*group) {
	after := w.setting(g, "after", t).value
	if unreadable("after", after) {
		return nil
	}
	for _, item := range items(after) {
		site := w
		siteName, name := scenario.SplitSite(item)
		if siteName != "" {
			site = w.company.site(siteName)
		}
		cluster, whole := strings.CutSuffix(name, "/*")
		for _, other := range site.groups {
			if other.name == name || whole && other.clusterName() == cluster && other.family() == g.family() && w.listed(other, t) {
				leaders = append(leaders, other)
			}
		}
	}
	return leaders
}

// listed reports whether a site must count a group among its cluster's enrolled ones. Another site's list may be a report old.
func (w *witness) listed(g *group, t time.Time) bool {
	from := t.Add(-orderLife)
	if g.site != w {
		from = from.Add(-reportLife)
	}
	return !g.absent(from, t) && !g.site.unenrolled(g, from, t)
}
