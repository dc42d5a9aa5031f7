package world

import (
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file is the person who has plain EKS, and makes its calls by hand.

// patience is how soon that person looks again at a busy group.
const patience = 10 * time.Second

// applyByHand updates the groups whose parameters ask for a release that has just been published.
func (w *World) applyByHand(c scenario.Channel, release string) {
	if !w.options.Without || w.options.ByHand != nil {
		return
	}
	for _, g := range w.fleet.groups {
		if wanted := w.setting(g.name, "release"); !strings.EqualFold(wanted, "latest") && wanted != release {
			continue
		}
		w.whenFree(g, func() {
			ng := g.current()
			if ng.AMIType.Name == string(c.AMIType) && ng.Kubernetes == string(c.Kubernetes) && newer(ng.AMIType, release, ng.Release) {
				w.updateVersion("you", g, g.half, report.WriteInput{Release: release})
			}
		})
	}
}

// scheduleByHand repeats another run's EKS and EC2 calls, each group's in their order, up to its first twin.
func (w *World) scheduleByHand() {
	calls, twinned := map[string][]report.Write{}, map[string]bool{}
	for _, write := range w.options.ByHand {
		twinned[write.Group] = twinned[write.Group] || write.Call == "eks:CreateNodegroup"
		if write.Error == nil && !write.Repeat && !twinned[write.Group] && !strings.HasPrefix(write.Call, "autoscaling:") {
			calls[write.Group] = append(calls[write.Group], write)
		}
	}
	for _, g := range w.fleet.groups {
		w.repeatByHand(g, calls[w.qualify(g.name)])
	}
}

func (w *World) repeatByHand(g *group, calls []report.Write) {
	if len(calls) == 0 {
		return
	}
	w.Engine.At(w.scenario.Start.Add(time.Duration(calls[0].At)), func() {
		w.whenFree(g, func() {
			switch in := calls[0].Input; calls[0].Call {
			case "eks:UpdateNodegroupVersion":
				w.updateVersion("you", g, g.half, in)
			case "eks:UpdateNodegroupConfig":
				w.updateConfig("you", g, g.half, in)
			default:
				w.editTemplate("you", g, g.half, in.InstanceType, in.Image)
			}
			w.repeatByHand(g, calls[1:])
		})
	})
}

// whenFree calls act once EKS is not working on the group, if it exists.
func (w *World) whenFree(g *group, act func()) {
	switch ng := g.current(); {
	case ng == nil:
	case ng.Status() == eks.Updating || ng.Status() == eks.Creating:
		w.Engine.After(patience, func() { w.whenFree(g, act) })
	default:
		act()
	}
}
