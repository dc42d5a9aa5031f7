package world

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// autoscalerCache is how long Cluster Autoscaler trusts what it has read of an ASG.
const autoscalerCache = report.Seconds(time.Minute)

func (w *World) doToGroup(g *group, s scenario.Step) {
	switch {
	case s.CreateGroup != nil:
		w.note(report.Outside, "someone", g, "CreateNodegroup")
		w.noteRefusal(g, w.createGroup(g, s))
	case s.Abort != nil:
		w.abort(g, *s.Abort)
	case !s.Standby:
		w.doToHalf(g, g.half, s)
	case g.paired():
		w.note(report.Outside, "someone", g, "turns to the standby, %s", g.standby.realName)
		w.doToHalf(g, g.standby, s)
	default:
		w.note(report.Trouble, "AWS", g, "refuses a step: the group has no standby")
	}
}

func (w *World) createGroup(g *group, s scenario.Step) error {
	if !s.Standby {
		return w.makeHalves(g, s.CreateGroup.Group, w.EKS.Create)
	}
	if g.paired() && g.nodegroupOf(g.standby) != nil && g.nodegroupOf(g.standby).Status() != eks.Deleted {
		return errors.New("the group has a standby already")
	}
	_, err := w.EKS.Create(w.addStandby(g, s.CreateGroup.Group))
	return err
}

func (w *World) doToHalf(g *group, h *half, s scenario.Step) {
	ng := g.nodegroupOf(h)
	switch {
	case g.asgOf(h) == nil || ng != nil && ng.Status() == eks.Deleted && s.RecreateGroup == "":
		w.note(report.Trouble, "AWS", g, "refuses a step: the group does not exist")
	case s.Autoscaler != nil:
		w.noteRefusal(g, w.autoscale(g, g.scaled(s), *s.Autoscaler))
	case s.FailLaunches != nil:
		w.failLaunches(g, h, *s.FailLaunches)
	case s.Suspend != nil:
		names := processNames(s.Suspend.Processes)
		w.note(report.Outside, "someone", g, "sets the ASG's suspended processes to %s", cmp.Or(strings.Join(names, ", "), scenario.None))
		g.asgOf(h).Suspend(names)
	case s.RefreshInstances != "":
		w.note(report.Outside, "someone", g, "StartInstanceRefresh")
		w.noteRefusal(g, g.asgOf(h).StartRefresh())
	case s.DeleteASG != "":
		w.note(report.Outside, "someone", g, "DeleteAutoScalingGroup")
		g.asgOf(h).Delete(autoscaling.Actor{Party: autoscaling.Client})
	case s.Tag != nil:
		w.tag(g, h, s.Tag.Tags)
	case s.EditTemplate != nil:
		w.editTemplate("someone", g, h, s.EditTemplate.InstanceType, string(s.EditTemplate.Image))
	case s.Cordon != nil:
		nodes := g.oldest(h, s.Cordon.Nodes)
		w.note(report.Outside, "someone", g, "cordons %s", report.Nodes(len(nodes)))
		for _, node := range nodes {
			node.Cordon(kubernetes.Someone)
		}
	case s.DisableScaleDown != nil:
		nodes := g.oldest(h, s.DisableScaleDown.Nodes)
		w.note(report.Outside, "someone", g, "marks %s scale-down-disabled", report.Nodes(len(nodes)))
		for _, node := range nodes {
			node.DisableScaleDown(kubernetes.Someone)
		}
	case s.StopKubelet != nil:
		nodes := g.oldest(h, s.StopKubelet.Nodes)
		w.note(report.Outside, "Kubernetes", g, "loses the kubelet of %s", report.Nodes(len(nodes)))
		for _, node := range nodes {
			node.LoseKubelet()
		}
	case s.Restart != nil:
		w.restartOldest(g, h, s.Restart.Nodes)
	case ng != nil:
		w.doToNodegroup(g, h, ng, s)
	case s.Resize != nil:
		in := report.WriteInput{Min: s.Resize.Min, Desired: s.Resize.Desired, Max: s.Resize.Max}
		w.note(report.Outside, "someone", g, "UpdateAutoScalingGroup %v", in)
		if w.guardSize(g, sizeEdit(in)) {
			w.noteRefusal(g, g.selfManaged.Update(autoscaling.Actor{Party: autoscaling.Client}, sizeEdit(in)))
		}
	default:
		w.note(report.Trouble, "AWS", g, "refuses a step: EKS does not manage the group")
	}
}

func (w *World) doToNodegroup(g *group, h *half, ng *eks.Nodegroup, s scenario.Step) {
	switch {
	case s.Resize != nil:
		w.updateConfig("someone", g, h, report.WriteInput{Min: s.Resize.Min, Desired: s.Resize.Desired, Max: s.Resize.Max})
	case s.Update != nil:
		w.updateVersion("someone", g, h, report.WriteInput{Release: s.Update.Release, Kubernetes: string(s.Update.Kubernetes)})
	case s.FailUpdates != nil:
		w.failUpdates(g, h, s.FailUpdates.Code)
	case s.Health != nil:
		w.setHealth(g, ng, s.Health.Issue)
	case s.DeleteGroup != "":
		w.note(report.Outside, "someone", g, "DeleteNodegroup")
		ng.Delete()
	case s.RecreateGroup != "":
		w.note(report.Outside, "someone", g, "DeleteNodegroup, to create it again")
		ng.Recreate()
	}
}

// scaled returns the Auto Scaling group that an autoscaler acts on, or nil if it sees none.
// Aimed at the standby, it has a fixed list of groups. Otherwise it finds a pair's halves by their tags.
func (g *group) scaled(s scenario.Step) *autoscaling.Group {
	if s.Standby {
		return g.asgOf(g.standby)
	}
	cluster, _ := scenario.Split(g.name)
	first, seen := g.asg(), g.halves()
	if g.paired() {
		// It may pick either half, and the standby is the worse choice.
		seen = slices.DeleteFunc([]*autoscaling.Group{g.asgOf(g.standby), first}, func(asg *autoscaling.Group) bool {
			return !slices.Contains(g.halves(), asg) || !asg.Discovered(cluster)
		})
		if len(seen) == 0 {
			return nil
		}
		first = seen[len(seen)-1]
	}
	hasRoom := func(asg *autoscaling.Group) bool { return asg.Sizes().Desired < asg.Sizes().Max }
	grows := s.Autoscaler.Add != nil && *s.Autoscaler.Add > 0
	if at := slices.IndexFunc(seen, hasRoom); at >= 0 && grows {
		return seen[at] // a twin, once the old group may not grow
	}
	return first
}

// autoscale acts as Cluster Autoscaler does: within the ASG's bounds, growing it
// with an absolute number and shrinking it by terminating nodes of its own choice.
func (w *World) autoscale(g *group, asg *autoscaling.Group, a scenario.Autoscaler) error {
	if asg == nil {
		w.note(report.Trouble, "autoscaler", g, "finds neither half by its tags")
		return nil
	}
	h, by, which := g.halfOf(asg), autoscaling.Actor{Party: autoscaling.Autoscaler}, ""
	if g.paired() {
		which = ", in " + h.realName
	}
	live := asg.Sizes()
	known := live.Desired
	if a.Stale {
		known = h.asks.At(w.now() - autoscalerCache)
	}
	if a.Add != nil && *a.Add < 0 {
		nodes := slices.DeleteFunc(asg.Instances(), func(i *autoscaling.Instance) bool {
			return i.State != autoscaling.InService || g.nodes[i] != nil && g.nodes[i].UnsafeToEvict()
		})
		count := max(min(-*a.Add, known-live.Min, len(nodes)), 0)
		w.note(report.Outside, "autoscaler", g, "removes %s from %v%s", report.Nodes(count), live, which)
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
	w.note(report.Outside, "autoscaler", g, "sets desired from %d to %d%s", live.Desired, fitted, which)
	if !w.guardSize(g, autoscaling.Edit{Desired: &fitted}) {
		return nil
	}
	return asg.SetDesiredCapacity(by, fitted)
}

// updateConfig makes an outsider's UpdateNodegroupConfig.
func (w *World) updateConfig(who string, g *group, h *half, in report.WriteInput) {
	request := eks.ConfigRequest{Sizes: sizeEdit(in)}
	config := eks.UpdateConfig{MaxUnavailable: in.MaxUnavailable, MaxUnavailablePercentage: in.MaxUnavailablePercentage, Strategy: in.Strategy}
	if config != (eks.UpdateConfig{}) {
		request.Config = &config
	}
	w.note(report.Outside, who, g, "UpdateNodegroupConfig %v", in)
	_, err := g.nodegroupOf(h).UpdateConfig(wire.Caller{}, request)
	if err == nil {
		w.guardSize(g, request.Sizes)
	}
	w.noteRefusal(g, err)
}

func (w *World) updateVersion(who string, g *group, h *half, in report.WriteInput) {
	w.note(report.Outside, who, g, "UpdateNodegroupVersion %s", cmp.Or(in.String(), "to the latest release"))
	request := eks.VersionRequest{Release: in.Release, Kubernetes: in.Kubernetes}
	if in.TemplateVersion != "" && h.template != nil {
		request.LaunchTemplate = &eks.TemplateRef{ID: h.template.ID, Version: in.TemplateVersion}
	}
	if ng := g.nodegroupOf(h); in.Release != "" {
		request.Kubernetes = cmp.Or(in.Kubernetes, ng.AMIType.VersionOf(in.Release), ng.Kubernetes)
	}
	_, err := g.nodegroupOf(h).UpdateVersion(wire.Caller{}, request)
	w.noteRefusal(g, err)
}

func (w *World) failUpdates(g *group, h *half, code string) {
	if code == "none" {
		w.note(report.Outside, "EKS", g, "updates work again")
		code = ""
	} else {
		w.note(report.Outside, "EKS", g, "updates will fail with %s", code)
	}
	g.nodegroupOf(h).FailUpdates(eks.Failure(code))
}

func (w *World) setHealth(g *group, ng *eks.Nodegroup, code string) {
	if strings.EqualFold(code, scenario.None) {
		w.note(report.Outside, "EKS", g, "clears the health issues of %s", ng.Name)
		ng.Issues = nil
		return
	}
	w.note(report.Outside, "EKS", g, "finds %s in %s", code, ng.Name)
	ng.Issues = []eks.Issue{{Code: code, Message: "The node group has the issue " + code}}
}

func (w *World) failLaunches(g *group, h *half, f scenario.FailLaunches) {
	reason := f.Reason
	if f.KMSKey {
		reason = autoscaling.KeyUnusable
	}
	if strings.EqualFold(reason, "none") {
		w.note(report.Outside, "EC2", g, "launches work again")
		reason = ""
	} else {
		reason = cmp.Or(reason, autoscaling.QuotaExceeded)
		w.note(report.Outside, "EC2", g, "launches will fail").Why = reason
	}
	h.launchFailure = reason
}

func (w *World) tag(g *group, h *half, tags scenario.Map[scenario.Setting]) {
	have := g.asgOf(h).Tags
	if ng := g.nodegroupOf(h); ng != nil {
		have = ng.Tags
	}
	for _, tag := range tags {
		if tag.Value == "" {
			w.note(report.Outside, "someone", g, "removes the tag %s", tag.Key)
			delete(have, tag.Key)
		} else {
			w.note(report.Outside, "someone", g, "tags it %s = %s", tag.Key, tag.Value)
			have[tag.Key] = string(tag.Value)
		}
	}
}
