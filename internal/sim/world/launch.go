package world

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file is what groups launch from: launch templates, and the self-managed groups' own settings.

// prepareLaunch registers a group's own image and launch template, as far as it has them.
func (w *World) prepareLaunch(g *group, h *half, from scenario.Group) {
	v := ec2.TemplateVersion{
		UserData: base64.StdEncoding.EncodeToString([]byte("# for " + g.name)), CreatedAt: w.Engine.Now().Add(-autoscaling.SeedAge),
	}
	if from.OwnImage() {
		v.Image = from.StartingRelease()
	}
	for _, image := range []string{v.Image, string(from.OverrideImage)} {
		if _, known := w.EC2.Images[image]; !known && image != "" {
			t, _ := ec2.FindInstanceType(from.StartingType())
			w.EC2.Images[image] = ec2.Image{State: ec2.Available, Architecture: t.Architecture, Created: w.scenario.Start.Add(-2 * writtenAgo)}
		}
	}
	h.template = nil
	if !from.HasTemplate() {
		return
	}
	if from.LaunchTemplate == scenario.WithType {
		v.InstanceType = from.StartingType()
	}
	if from.SelfManaged {
		v.Profile = "eks-node"
	}
	if from.Snapshot {
		v.Volumes = []ec2.Volume{{Device: "/dev/xvda", Size: "20"}, {Device: "/dev/xvdb", Size: "100", Snapshot: "snap-0123456789abcdef0"}}
	}
	id := fnv.New64a()
	name := g.name
	if g.paired() {
		name += "/" + h.realName
	}
	_, _ = id.Write([]byte(name)) // a hash never fails to write
	h.template = &ec2.LaunchTemplate{ID: fmt.Sprintf("lt-0%016x", id.Sum64()), Name: name, Versions: []ec2.TemplateVersion{v}}
	w.EC2.Add(h.template)
}

func (w *World) seedSelfManaged(g *group, from scenario.Group) error {
	w.prepareLaunch(g, g.half, from)
	cluster, name := scenario.Split(g.name)
	s := autoscaling.Spec{
		Name: cmp.Or(from.RealName, cluster+"-"+name), Sizes: autoscaling.Sizes(from.Size), Zones: from.Zones,
		Tags: w.tags(g.name, from), Settings: scalingSettings(from),
		Template: autoscaling.Template{Configuration: name + "-1", InstanceType: from.StartingType(), Image: from.StartingRelease()},
	}
	if tagged := cmp.Or(from.ClusterTag, cluster); tagged != scenario.None {
		s.Tags["kubernetes.io/cluster/"+tagged] = "owned"
		s.Tags["nodetend:cluster"] = cmp.Or(s.Tags["nodetend:cluster"], tagged) // The manual asks for both.
	}
	if g.template != nil {
		s.Source = source(g.template, from)
	}
	w.EKS.AddCluster(cluster, string(from.Kubernetes))
	w.fleet.byASG[s.Name], g.traits[s.Name], g.kubernetes = g, traits(from), string(from.Kubernetes)
	asg, err := w.AutoScaling.Seed(s)
	if err != nil {
		return err
	}
	g.selfManaged = asg
	g.asks.Record(w.now(), s.Sizes.Desired)
	w.fleet.desired += s.Sizes.Desired
	return nil
}

// source puts the type in an override where the template names none, or where there are weights or an image.
func source(t *ec2.LaunchTemplate, from scenario.Group) *autoscaling.Source {
	s := &autoscaling.Source{Template: t, Version: from.TemplateVersion}
	if s.Version == "number" {
		s.Version = "1"
	}
	if from.MixedInstances == scenario.Weighted {
		family, _, _ := strings.Cut(from.StartingType(), ".")
		s.Overrides = []autoscaling.Override{
			{InstanceType: from.StartingType(), WeightedCapacity: "1"}, {InstanceType: family + ".8xlarge", WeightedCapacity: "4"},
		}
	} else if from.LaunchTemplate == scenario.WithoutType || from.OverrideImage != "" {
		s.Overrides = []autoscaling.Override{{InstanceType: from.StartingType()}}
	}
	for n := range s.Overrides {
		s.Overrides[n].Image = string(from.OverrideImage)
	}
	s.Mixed = s.Overrides != nil || from.MixedInstances != scenario.None
	return s
}

func (w *World) refuseLaunch(asg *autoscaling.Group) string {
	t := asg.Template()
	return cmp.Or(w.fleet.ofASG(asg).halfOf(asg).launchFailure, w.EC2.Unlaunchable(t.InstanceType, t.Image, t.Architecture), w.overLimit(asg))
}

// editTemplate does as `terraform apply` would: a self-managed group launches
// the new thing from now on, and a managed group is left on its version.
func (w *World) editTemplate(who string, g *group, h *half, instanceType, image string) {
	change, asg := report.WriteInput{InstanceType: instanceType, Image: image}, g.selfManaged
	defer w.noticeStaleNodes(g)
	if h.template == nil {
		if asg == nil {
			w.note(report.Trouble, "AWS", g, "refuses a step: the group has no launch template")
			return
		}
		w.note(report.Outside, who, g, "gives it a new launch configuration: %v", change)
		t := asg.Template()
		t.Configuration, t.InstanceType, t.Image = "configuration-"+w.Engine.UUID(), cmp.Or(instanceType, t.InstanceType), cmp.Or(image, t.Image)
		asg.SetTemplate(t)
		return
	}
	old := h.template.Versions[len(h.template.Versions)-1]
	h.template.Versions = append(h.template.Versions, ec2.TemplateVersion{
		InstanceType: cmp.Or(instanceType, old.InstanceType), Image: cmp.Or(image, old.Image),
		UserData: old.UserData, Profile: old.Profile, Volumes: old.Volumes, CreatedAt: w.Engine.Now(),
	})
	number := len(h.template.Versions)
	w.note(report.Outside, who, g, "adds launch template version %d: %v", number, change)
	if asg == nil {
		return
	}
	if instanceType != "" && asg.Source.Overrides != nil {
		asg.Source.Overrides[0].InstanceType = instanceType
	}
	if asg.Source.Version == "$Default" {
		h.template.Default = number
	} else if asg.Source.Version != "$Latest" {
		asg.Source.Version = strconv.Itoa(number)
	}
}

func (f *fleet) ofTemplate(t *ec2.LaunchTemplate) (*group, *half) {
	for _, g := range f.groups {
		for _, h := range []*half{g.half, g.standby} {
			if t != nil && h != nil && h.template == t {
				return g, h
			}
		}
		// A client of a served world can give a name a second node group, with a template of its own.
		if t != nil && slices.ContainsFunc(g.nodegroups, func(ng *eks.Nodegroup) bool { return ng.LaunchTemplate == t }) {
			return g, g.half
		}
	}
	return nil, nil
}

// judgeVersion records what the newest version of a group's template, which is nodetend's, fails to carry on.
func (h *half) judgeVersion(removals *invariant.Removals) {
	before, after := h.template.Versions[0], h.template.Versions[len(h.template.Versions)-1]
	lost := map[string]bool{
		"its user data": before.UserData != after.UserData, "its instance profile": before.Profile != after.Profile,
		"a volume or its snapshot": !reflect.DeepEqual(before.Volumes, after.Volumes),
	}
	for _, what := range slices.Sorted(maps.Keys(lost)) {
		if lost[what] {
			removals.Losses = append(removals.Losses, what)
		}
	}
}

func traits(from scenario.Group) eks.Traits {
	t := eks.Traits{CapacityType: from.CapacityType, Labels: texts(from.Labels)}
	if from.WarmPool > 0 {
		t.WarmPoolConfig = &eks.WarmPoolConfig{Enabled: true, MinSize: from.WarmPool}
	}
	for _, taint := range from.Taints {
		t.Taints = append(t.Taints, eks.Taint(taint))
	}
	return t
}

func scalingSettings(from scenario.Group) autoscaling.Settings {
	return autoscaling.Settings{Suspended: processNames(from.Suspended), ProtectsNew: from.ProtectsNew, WarmPool: from.WarmPool}
}

func processNames(processes []scenario.Process) []string {
	var names []string
	for _, process := range processes {
		names = append(names, string(process))
	}
	return names
}

func (w *World) tags(name string, from scenario.Group) map[string]string {
	all := texts(from.Tags)
	if from.CloudFormation {
		stack := strings.ReplaceAll(name, "/", "-")
		all["aws:cloudformation:stack-name"], all["aws:cloudformation:logical-id"] = stack, "Nodes"
		all["aws:cloudformation:stack-id"] = w.Network.Home.ARN("cloudformation", "stack/"+stack+"/1")
	}
	return all
}

func texts(settings scenario.Map[scenario.Setting]) map[string]string {
	m := map[string]string{}
	for key, value := range settings.All() {
		m[key] = string(value)
	}
	return m
}
