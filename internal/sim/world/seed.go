package world

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/cloudwatch"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// spec turns a scenario's group into EKS's terms, and registers what it launches from.
func (w *World) spec(of *group, h *half, g scenario.Group) eks.Spec {
	w.prepareLaunch(of, h, g)
	cluster, group := scenario.Split(of.name)
	s := eks.Spec{
		Cluster: cluster, Name: cmp.Or(g.RealName, group), Sizes: autoscaling.Sizes(g.Size), Zones: g.Zones,
		Kubernetes: string(g.Kubernetes), AMIType: string(g.StartingAMIType()), Release: g.StartingRelease(),
		InstanceType: g.StartingType(), OtherTypes: g.OtherTypes, LaunchTemplate: h.template,
		Config: eks.UpdateConfig{MaxUnavailable: g.MaxUnavailable.N, Strategy: g.UpdateStrategy},
		Tags:   w.tags(of.name, g), Traits: traits(g), Scaling: scalingSettings(g),
	}
	if g.MaxUnavailable.Percent {
		s.Config.MaxUnavailable, s.Config.MaxUnavailablePercentage = 0, g.MaxUnavailable.N
	}
	if _, tagged := s.Tags["nodetend:name"]; !tagged && s.Name != group {
		s.Tags["nodetend:name"] = group
	}
	if g.Status == string(eks.Degraded) {
		s.Issues = []eks.Issue{eks.LaunchFailures}
	}
	return s
}

// seedGroups starts the groups, and each public parameter at the newest release that one of them runs.
func (w *World) seedGroups() error {
	for _, g := range w.scenario.Groups {
		if err := w.seedGroup(w.fleet.byName[g.Key], g.Value); err != nil {
			return w.scenario.Errorf("groups."+g.Key, "%v", err)
		}
	}
	var channels []scenario.Channel
	newest := map[scenario.Channel]string{}
	for _, g := range w.scenario.AllHalves() {
		c := scenario.Channel{AMIType: g.Value.StartingAMIType(), Kubernetes: g.Value.Kubernetes}
		if newest[c] == "" && c.AMIType.Details().Family != eks.Custom {
			channels = append(channels, c)
		}
		if release := g.Value.StartingRelease(); newest[c] == "" || newer(c.AMIType.Details(), release, newest[c]) {
			newest[c] = release
		}
	}
	for _, c := range channels {
		w.point(c, newest[c], w.scenario.Start.Add(-writtenAgo))
	}
	return nil
}

func (w *World) seedGroup(g *group, from scenario.Group) error {
	if from.SelfManaged {
		return w.seedSelfManaged(g, from)
	}
	return w.makeHalves(g, from, w.EKS.Seed)
}

// makeHalves makes a managed group, and its standby if it has one.
func (w *World) makeHalves(g *group, from scenario.Group, create func(eks.Spec) (*eks.Nodegroup, error)) error {
	first := w.spec(g, g.half, from)
	if from.Standby == nil {
		_, err := create(first)
		return err
	}
	second := w.addStandby(g, from.OtherHalf(g.name))
	first.Tags["nodetend:name"] = second.Tags["nodetend:name"]
	if _, err := create(first); err != nil {
		return err
	}
	_, err := create(second)
	return err
}

// point makes a release the latest, for Parameter Store and for EKS.
func (w *World) point(c scenario.Channel, release string, written time.Time) {
	t, version := c.AMIType.Details(), string(c.Kubernetes)
	w.SSM.Publish(t.Parameter(version), t.ParameterValue(release), written)
	w.EKS.Publish(t, version, release)
}

// newer compares two well-formed releases by their numbers.
func newer(t eks.AMIType, release, than string) bool {
	numbers := func(release string) []int {
		if t.Family == eks.Bottlerocket {
			release, _, _ = strings.Cut(release, "-") // a commit has no order
		}
		var found []int
		for field := range strings.SplitSeq(strings.ReplaceAll(release, "-", "."), ".") {
			n, _ := strconv.Atoi(field)
			found = append(found, n)
		}
		return found
	}
	return slices.Compare(numbers(release), numbers(than)) > 0
}

func (w *World) seedParameters() error {
	for _, p := range w.scenario.Parameters {
		if err := w.SSM.Seed(p.Key, string(p.Value), w.scenario.Start.Add(-writtenAgo)); err != nil {
			return w.scenario.Errorf("parameters."+p.Key, "expected what Parameter Store accepts: %v", err)
		}
	}
	return nil
}

// seedAlarms makes every alarm that the scenario names. One is composite if any step says so.
func (w *World) seedAlarms() {
	parameters := slices.Clone(w.scenario.Parameters)
	for _, step := range w.scenario.Steps {
		parameters = append(parameters, step.Put...)
		if step.Alarm != nil && step.Alarm.Composite {
			w.CloudWatch.Add(step.Alarm.Name, cloudwatch.Composite)
		}
	}
	for _, step := range w.scenario.Steps {
		if step.Alarm != nil {
			w.CloudWatch.Add(step.Alarm.Name, cloudwatch.Metric)
		}
	}
	for _, p := range parameters {
		if path.Base(p.Key) == "alarms" {
			for name := range strings.SplitSeq(string(p.Value), ",") {
				w.CloudWatch.Add(bare(name), cloudwatch.Metric)
			}
		}
	}
}

// setting returns the parameter that applies to a group: its own, or else the nearest default.
func (w *World) setting(group, name string) string {
	value, _ := w.lookUp(group, name)
	return value
}

func (w *World) lookUp(group, name string) (value string, written time.Time) {
	cluster, _ := scenario.Split(group)
	for _, scope := range []string{group, cluster + "/_defaults", "_defaults"} {
		if p, ok := w.SSM.Get(w.parameterName(scope, name)); ok {
			return bare(p.Value), p.Modified
		}
	}
	return "", time.Time{}
}

func (w *World) parameterName(scope, name string) string {
	return path.Join(w.Stack.Parameters["Root"], scope, name)
}

// bare strips what shells and tools leave around a value.
func bare(value string) string { return strings.Trim(value, " \t\r\n\"'") }
