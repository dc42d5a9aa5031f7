package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// listed reports whether rollback names a release, or one of the generator's images, at the end.
func (w *witness) listed(g *group, name string) bool {
	return w.anyLevel(g, "rollback", w.now(), w.now(), func(list string) bool {
		return lists(list, name) || name == sourceImage && lists(list, sourceBuild)
	})
}

// listedBuildLeft requires that a group ends on no build that rollback lists, whatever gates it has.
func listedBuildLeft(w *witness, g *group, v *verdict) {
	if !w.everSet(g, "rollback") || w.setBack(g) || w.noTwinPossible(g) {
		return
	}
	if g.ownImage {
		bad := g.asg().Count(func(i *autoscaling.Instance) bool { return i.Live() && w.listed(g, i.Template.Image) })
		v.require(bad == 0, "%d nodes have an image that rollback lists", bad)
		return
	}
	first, now := g.release[0].value, g.current()
	denied := w.anyLevel(g, "deny", time.Time{}, w.now(), func(list string) bool { return lists(list, first) })
	// There must be somewhere to go back to.
	if buildOf(first) < buildOf(now.Release) && now.Kubernetes == g.firstKubernetes && !w.listed(g, first) && !denied {
		v.require(!w.listed(g, now.Release), "the group still runs %s, which rollback lists", now.Release)
	}
}

// sourceFollowed requires that an unhindered group on latest ends with the image that its source has published.
func sourceFollowed(w *witness, g *group, v *verdict) {
	now := w.now()
	follows := g.ownImage && w.everSet(g, "image-source") && w.setting(g, "release", now).value == "latest"
	otherwise := slices.ContainsFunc([]string{"image", "recycle"}, func(name string) bool { return w.everSet(g, name) })
	cannot := g.selfManaged != nil && (!w.drained(g) || !w.seeded(g).HasTemplate())
	if !follows || otherwise || cannot || !w.unhindered(g, releaseGates) || w.noTwinPossible(g) {
		return
	}
	old := g.asg().Count(func(i *autoscaling.Instance) bool { return i.Live() && i.Template.Image != sourceImage })
	v.require(old == 0, "%d nodes lack the source's image, and nothing holds it", old)
}
