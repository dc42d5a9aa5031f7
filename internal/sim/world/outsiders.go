package world

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// autoscalerCache is how long Cluster Autoscaler trusts what it has read of an ASG.
const autoscalerCache = report.Seconds(time.Minute)

func (w *World) doToGroup(g *group, s scenario.Step) {
	ng := g.current()
	switch {
	case s.CreateGroup != nil:
		w.note(report.Outside, "someone", g, "CreateNodegroup")
		_, err := w.EKS.Create(spec(g.name, s.CreateGroup.Group))
		w.noteRefusal(g, err)
	case s.Abort != nil:
		w.abort(g, *s.Abort)
	case ng == nil || ng.Status() == eks.Deleted && s.RecreateGroup == "":
		w.note(report.Trouble, "AWS", g, "refuses a step: the group does not exist")
	case s.Autoscaler != nil:
		w.noteRefusal(g, w.autoscale(g, *s.Autoscaler))
	case s.Resize != nil:
		w.updateConfig("someone", g, report.WriteInput{Min: s.Resize.Min, Desired: s.Resize.Desired, Max: s.Resize.Max})
	case s.Update != nil:
		w.updateVersion("someone", g, s.Update.Release)
	case s.FailUpdates != nil:
		w.failUpdates(g, s.FailUpdates.Code)
	case s.FailLaunches != nil:
		w.failLaunches(g, s.FailLaunches.Reason)
	case s.Tag != nil:
		w.tag(g, s.Tag.Tags)
	case s.DeleteGroup != "":
		w.note(report.Outside, "someone", g, "DeleteNodegroup")
		ng.Delete()
	case s.RecreateGroup != "":
		w.note(report.Outside, "someone", g, "DeleteNodegroup, to create it again")
		ng.Recreate()
	}
}

// autoscale acts as Cluster Autoscaler does: within the ASG's bounds, growing it
// with an absolute number and shrinking it by terminating nodes of its own choice.
func (w *World) autoscale(g *group, a scenario.Autoscaler) error {
	asg, by := g.current().ASG, autoscaling.Actor{Party: autoscaling.Autoscaler}
	live := asg.Sizes()
	known := live.Desired
	if a.Stale {
		known = g.asks.At(w.now() - autoscalerCache)
	}
	if a.Add != nil && *a.Add < 0 {
		nodes := slices.DeleteFunc(asg.Instances(), func(i *autoscaling.Instance) bool { return i.State != autoscaling.InService })
		count := max(min(-*a.Add, known-live.Min, len(nodes)), 0)
		w.note(report.Outside, "autoscaler", g, "removes %s from %v", report.Nodes(count), live)
		for _, node := range nodes[len(nodes)-count:] {
			if err := asg.Terminate(by, true, node.ID); err != nil {
				return err
			}
		}
		return nil
	}
	desired := a.Desired
	if desired == nil {
		desired = new(known + *a.Add)
	}
	fitted := min(max(*desired, live.Min), live.Max)
	w.note(report.Outside, "autoscaler", g, "sets desired from %d to %d", live.Desired, fitted)
	if w.guardSize(g, autoscaling.Edit{Desired: &fitted}); w.Engine.Err() != nil {
		return nil
	}
	return asg.SetDesiredCapacity(by, fitted)
}

// updateConfig makes an outsider's UpdateNodegroupConfig.
func (w *World) updateConfig(who string, g *group, in report.WriteInput) {
	request := eks.ConfigRequest{Sizes: sizeEdit(in)}
	config := eks.UpdateConfig{MaxUnavailable: in.MaxUnavailable, MaxUnavailablePercentage: in.MaxUnavailablePercentage, Strategy: in.Strategy}
	if config != (eks.UpdateConfig{}) {
		request.Config = &config
	}
	w.note(report.Outside, who, g, "UpdateNodegroupConfig %v", in)
	_, err := g.current().UpdateConfig(wire.Caller{}, request)
	if err == nil {
		w.guardSize(g, request.Sizes)
	}
	w.noteRefusal(g, err)
}

func (w *World) updateVersion(who string, g *group, release string) {
	w.note(report.Outside, who, g, "UpdateNodegroupVersion to %s", cmp.Or(release, "the latest release"))
	request := eks.VersionRequest{Release: release}
	if release != "" {
		request.Kubernetes = g.current().Kubernetes
	}
	_, err := g.current().UpdateVersion(wire.Caller{}, request)
	w.noteRefusal(g, err)
}

func (w *World) failUpdates(g *group, code string) {
	if code == "none" {
		w.note(report.Outside, "EKS", g, "updates work again")
		code = ""
	} else {
		w.note(report.Outside, "EKS", g, "updates will fail with %s", code)
	}
	g.current().FailUpdates(eks.Failure(code))
}

func (w *World) failLaunches(g *group, reason string) {
	if strings.EqualFold(reason, "none") {
		w.note(report.Outside, "EC2", g, "launches work again")
		reason = ""
	} else {
		reason = cmp.Or(reason, autoscaling.QuotaExceeded)
		w.note(report.Outside, "EC2", g, "launches will fail").Why = reason
	}
	g.current().ASG.FailLaunches(reason)
}

func (w *World) tag(g *group, tags scenario.Map[scenario.Setting]) {
	for _, tag := range tags {
		if tag.Value == "" {
			w.note(report.Outside, "someone", g, "removes the tag %s", tag.Key)
			delete(g.current().Tags, tag.Key)
		} else {
			w.note(report.Outside, "someone", g, "tags it %s = %s", tag.Key, tag.Value)
			g.current().Tags[tag.Key] = string(tag.Value)
		}
	}
}
