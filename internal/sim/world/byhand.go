package world

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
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

// InPlace returns a run's writes as someone who uses no standby would make them. Each switch to another
// release becomes an update of the half in use, and one that was undone becomes two.
func InPlace(r *report.Report) []report.Write {
	calls := slices.DeleteFunc(slices.Clone(r.Writes), func(write report.Write) bool { return write.Standby })
	for _, name := range slices.Sorted(maps.Keys(r.Groups)) {
		for _, change := range r.Groups[name].Replacements {
			if !change.ChangesRelease() {
				continue
			}
			calls = append(calls, updateTo(name, change.Release, change.StartedAt)...)
			if change.Status == report.RolledBack {
				calls = append(calls, updateTo(name, change.FromRelease, *change.EndedAt)...)
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b report.Write) int { return cmp.Compare(a.At, b.At) })
	return calls
}

// newestVersion stands for the number of the launch template version that was made last.
const newestVersion = "$Latest"

func updateTo(group, release string, at report.Seconds) []report.Write {
	update := report.Write{At: at, Group: group, Call: "eks:UpdateNodegroupVersion", Input: report.WriteInput{Release: release}}
	if !ec2.IsImageID(release) {
		return []report.Write{update}
	}
	update.Input = report.WriteInput{TemplateVersion: newestVersion}
	return []report.Write{{At: at, Group: group, Call: "ec2:CreateLaunchTemplateVersion", Input: report.WriteInput{Image: release}}, update}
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
			in := calls[0].Input
			in.Nodegroup = ""
			if in.TemplateVersion == newestVersion && g.template != nil {
				in.TemplateVersion = strconv.Itoa(len(g.template.Versions))
			}
			switch calls[0].Call {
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
