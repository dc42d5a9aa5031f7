package world

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
)

// siteReport describes this site under its local names, and judges it as if the run ended here.
func (w *World) siteReport() *report.Report {
	r := &report.Report{
		Groups:    map[string]report.Group{},
		Workloads: map[string]report.Workload{},
		Writes:    w.journal.writes,
		Notices:   w.journal.notices,
		Usage:     w.usage(),
	}
	for _, g := range w.fleet.groups {
		if g.asg() != nil {
			r.Groups[g.name] = w.reportGroup(g)
		}
	}
	for name, load := range w.fleet.workloads {
		lowest, _ := load.readyLog.Between(min(0, w.now()), w.now()).Range()
		r.Workloads[name] = report.Workload{
			Ready: load.Ready(), LowestReady: lowest, Dropped: load.Dropped(), FirstLossAt: firstFall(load.readyLog), Moves: load.moves,
		}
	}
	record := w.record()
	r.Failures = slices.Concat(invariant.Check(record), invariant.CheckRemovals(record, w.removals()), w.checkTurns())
	if w.Engine.Err() == nil { // a run that was cut short misses its expectations for that reason alone
		r.Failures = append(r.Failures, unmet(w.scenario.Expect, r)...)
	}
	return r
}

func firstFall(counts report.Series) *report.Seconds {
	for i := 1; i < len(counts); i++ {
		if counts[i].Count < counts[i-1].Count {
			return new(counts[i].At)
		}
	}
	return nil
}

func (w *World) totalUsage() report.Usage {
	machine := w.States.Usage()
	return report.Usage{Executions: machine.Executions, Transitions: machine.Transitions, Invocations: w.Lambda.Usage().Invocations}
}

func (w *World) usage() report.Usage {
	total, before := w.totalUsage(), w.journal.atStart
	if w.now() < 0 {
		before = total
	}
	peaks := map[string]float64{}
	for service, rate := range w.journal.rates {
		peaks[service] = rate.Peak()
	}
	return report.Usage{
		Executions:  total.Executions - before.Executions,
		Transitions: total.Transitions - before.Transitions,
		Invocations: total.Invocations - before.Invocations,
		Calls:       w.journal.calls,
		PeakRates:   peaks,
	}
}

func (w *World) reportGroup(g *group) report.Group {
	asg := g.asg()
	out := report.Group{
		Size: asg.Sizes().String(), Release: asg.Template().Image, Kubernetes: g.kubernetes,
		Nodes: g.inService, Protected: g.protected(), Listed: slices.Clone(g.listedLog),
		Cordoned: g.cordoned(kubernetes.Client, kubernetes.EKS, kubernetes.Someone),
		Zones:    make([]int, len(asg.Zones)), InstanceTypes: map[string]int{}, Images: map[string]int{},
		Launches: report.Launch{InstanceType: asg.Template().InstanceType, Image: asg.Template().Image},
		Updates:  []report.Update{}, Replacements: w.reportReplacements(g), Standby: g.reportStandby(),
	}
	if ng := g.current(); ng != nil {
		out.Release, out.Kubernetes, out.Deleted = ng.Release, ng.Kubernetes, ng.Status() == eks.Deleted
		out.MaxUnavailable = ng.Config.MaxUnavailable
		if percent := ng.Config.MaxUnavailablePercentage; percent > 0 {
			out.MaxUnavailable = strconv.Itoa(percent) + "%"
		}
		if ng.Config.Strategy != "" {
			out.UpdateStrategy = new(ng.Config.Strategy)
		}
	}
	if g.template != nil {
		out.TemplateVersions = len(g.template.Versions)
	}
	w.countNodes(g, &out)
	for _, u := range g.updates {
		if u.ofEmptyStandby {
			continue
		}
		summary, surplus := w.reportUpdate(g, u)
		out.Updates = append(out.Updates, summary)
		out.SurplusNodeMinutes += surplus
	}
	out.SurplusNodeMinutes = math.Round(out.SurplusNodeMinutes*10) / 10
	return out
}

// countNodes counts the nodes of both halves, and tells what those of the half in use are made of.
func (w *World) countNodes(g *group, out *report.Group) {
	out.Lowest, out.Highest = g.serviceLog.Between(0, w.now()).Range()
	out.Replaced = g.serviceLog.At(-1)
	for i := range g.states {
		if i.State != autoscaling.InService {
			continue
		}
		if zone := slices.Index(g.asg().Zones, i.Zone); zone >= 0 {
			out.Zones[zone]++
		}
		if i.LaunchedAt.Before(w.scenario.Start.Time) {
			out.Replaced--
		}
		if g.halfOf(i.Group) == g.half {
			out.InstanceTypes[i.Template.InstanceType]++
			out.Images[i.Template.Image]++
		}
	}
}

func (w *World) reportUpdate(g *group, u *rollout) (out report.Update, surplusNodeMinutes float64) {
	out = report.Update{
		By: "nodetend", Release: u.Release, Status: string(u.Status), StartedAt: w.since(u.StartedAt),
		PodsMovedAt:    u.podsMovedAt,
		OldNodesGoneAt: w.ifEver(u.OldNodesGoneAt), SurplusGoneAt: w.ifEver(u.SurplusGoneAt), EndedAt: w.ifEver(u.EndedAt),
	}
	if u.By.Outsider() {
		out.By = "outsider"
	}
	if u.Kubernetes != u.from {
		out.FromKubernetes, out.Kubernetes = u.from, u.Kubernetes
	}
	end, needed := w.now(), u.Before.Desired
	if out.EndedAt != nil {
		end = *out.EndedAt
	}
	out.Lowest, _ = g.serviceLog.Between(out.StartedAt, end).Range()
	if out.SurplusGoneAt != nil {
		end, needed = *out.SurplusGoneAt, u.endDesired
	}
	return out, g.listedLog.Between(out.StartedAt, end).MinutesAbove(needed, end)
}

func (w *World) ifEver(t time.Time) *report.Seconds {
	if t.IsZero() {
		return nil
	}
	return new(w.since(t))
}
