package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// unmet lists, in words, the expectations that a report does not meet.
func unmet(expectations scenario.Map[scenario.Expect], r *report.Report) []string {
	var failures []string
	for name, want := range expectations.All() {
		found := []string{"the group was never created"}
		if _, ok := r.Groups[name]; ok {
			found = judge(name, want, r)
		}
		for _, failure := range found {
			failures = append(failures, name+": "+failure)
		}
	}
	return failures
}

// verdict collects the ways in which one group differs from what was expected of it.
type verdict struct {
	name     string
	want     scenario.Expect
	group    report.Group
	report   *report.Report
	failures []string
}

func judge(name string, want scenario.Expect, r *report.Report) []string {
	v := &verdict{name: name, want: want, group: r.Groups[name], report: r}
	for _, part := range []func(){v.settings, v.nodes, v.makeUp, v.standby, v.changes, v.pods, v.notices, v.choices} {
		part()
	}
	return v.failures
}

func (v *verdict) fail(format string, args ...any) {
	v.failures = append(v.failures, fmt.Sprintf(format, args...))
}

func (v *verdict) text(what, got, want string) {
	if want != "" && got != want {
		v.fail("%s %s; expected %s", what, got, want)
	}
}

func (v *verdict) count(what string, got int, want *scenario.Count) {
	if want != nil && !want.Admits(got) {
		v.fail("%s %d; expected %v", what, got, want)
	}
}

func (v *verdict) settings() {
	g, want := v.group, v.want
	if want.Size != nil {
		v.text("size is", g.Size, want.Size.String())
	}
	if want.MaxUnavailable != nil {
		v.text("max-unavailable is", fmt.Sprint(cmp.Or[any](g.MaxUnavailable, scenario.None)), want.MaxUnavailable.String())
	}
	v.text("the Kubernetes version is", g.Kubernetes, string(want.Kubernetes))
	v.text("update-strategy is", *cmp.Or(g.UpdateStrategy, new(scenario.None)), want.UpdateStrategy)
	v.count("launch template versions are", g.TemplateVersions, want.TemplateVersions)
}

func (v *verdict) nodes() {
	g, want := v.group, v.want
	v.count("nodes in service are", g.Nodes, want.Nodes)
	v.count("replaced nodes are", g.Replaced, want.Replaced)
	v.count("protected nodes are", g.Protected, want.Protected)
	v.count("cordoned nodes are", g.Cordoned, want.Cordoned)
	if want.Lowest != nil && g.Lowest < *want.Lowest {
		v.fail("nodes in service fell to %d; expected at least %d", g.Lowest, *want.Lowest)
	}
	if want.Highest != nil && g.Highest > *want.Highest {
		v.fail("nodes in service rose to %d; expected at most %d", g.Highest, *want.Highest)
	}
	if want.Zones != nil && !slices.EqualFunc(want.Zones, g.Zones, scenario.Count.Admits) {
		v.fail("nodes by zone are %v; expected %v", g.Zones, want.Zones)
	}
}

// makeUp judges by the nodes. A group that has none is judged by the node that it would launch.
func (v *verdict) makeUp() {
	g, want := v.group, v.want
	all := func(nodes map[string]int, launches string) string {
		return cmp.Or(strings.Join(slices.Sorted(maps.Keys(nodes)), ", "), launches)
	}
	v.text("instance types are", all(g.InstanceTypes, g.Launches.InstanceType), want.InstanceType)
	v.text("images are", all(g.Images, g.Launches.Image), string(want.Image))
	v.text("the labelled release is", g.Release, want.LabelledRelease)
	if g.Release != want.Release {
		v.text("release is", g.Release, want.Release)
	} else {
		v.text("the nodes run", all(g.Images, g.Launches.Image), want.Release)
	}
	for trait, count := range want.NodesWith.All() {
		v.count("nodes with "+trait+" are", g.InstanceTypes[trait]+g.Images[trait], &count)
	}
	for _, trait := range want.Launches {
		if trait != g.Launches.InstanceType && trait != g.Launches.Image {
			v.fail("the group launches %s with %s; expected %s", g.Launches.InstanceType, g.Launches.Image, trait)
		}
	}
}

func (v *verdict) standby() {
	got, want := v.group.Standby, v.want.Standby
	if want == nil {
		return
	}
	if got == nil || got.Deleted {
		v.fail("the group has no standby; expected one")
		return
	}
	if want.Size != nil {
		v.text("the standby's size is", got.Size, want.Size.String())
	}
	v.text("the standby is", got.Name, want.Name)
	v.text("the standby's release is", got.Release, want.Release)
	v.text("the standby's Kubernetes version is", got.Kubernetes, string(want.Kubernetes))
	v.text("the standby's instance type is", got.InstanceType, want.InstanceType)
	v.count("the standby's nodes in service are", got.Nodes, want.Nodes)
	v.count("updates of an empty standby are", got.Updates, want.Updates)
	if want.Discovered != nil && got.Discovered != *want.Discovered {
		v.fail("that the autoscaler finds the standby is %t; expected %t", got.Discovered, *want.Discovered)
	}
}

func (v *verdict) changes() {
	g, want := v.group, v.want
	v.count("replacements are", len(g.Replacements), want.Replacements)
	v.count("updates are", len(g.Updates), want.Updates)
	v.count("writes are", acceptedWrites(v.name, v.report.Writes), want.Writes)

	cluster, _ := scenario.Split(v.name)
	updated := 0
	for name, other := range v.report.Groups {
		if its, _ := scenario.Split(name); its == cluster && len(other.Updates) > 0 {
			updated++
		}
	}
	v.count("the cluster's groups that had an update are", updated, want.UpdatedInCluster)

	starts, outcomes := changesOfNodes(g)
	v.text("outcomes are", cmp.Or(strings.Join(outcomes, ", "), scenario.None), strings.Join(want.Outcomes, ", "))
	switch {
	case want.StartsAfter == nil:
	case len(starts) == 0:
		v.fail("no change of nodes started; expected one after %v", want.StartsAfter)
	case starts[0] < report.Seconds(*want.StartsAfter):
		v.fail("a change of nodes started at %v; expected none before %v", time.Duration(starts[0]), want.StartsAfter)
	}
}

// changesOfNodes lists a group's updates, replacements and recycles together, in the order in which they started.
func changesOfNodes(g report.Group) (starts []report.Seconds, outcomes []string) {
	add := func(at report.Seconds, status string) {
		i, _ := slices.BinarySearch(starts, at+1)
		starts, outcomes = slices.Insert(starts, i, at), slices.Insert(outcomes, i, status)
	}
	for _, u := range g.Updates {
		add(u.StartedAt, u.Status)
	}
	for _, r := range g.Replacements {
		add(r.StartedAt, r.Status)
	}
	return starts, outcomes
}

func acceptedWrites(name string, writes []report.Write) int {
	count := 0
	for _, w := range writes {
		if w.Group == name && w.Error == nil && !w.Repeat {
			count++
		}
	}
	return count
}

func (v *verdict) pods() {
	for workload, ready := range v.want.Ready.All() {
		v.count("Ready pods of "+workload+" are", v.report.Workloads[workload].Ready, &ready)
	}
	for workload, dropped := range v.want.Dropped.All() {
		v.count("pods of "+workload+" that went while in their load balancer are", v.report.Workloads[workload].Dropped, &dropped)
	}
	for workload, least := range v.want.LowestReady.All() {
		if lowest := v.report.Workloads[workload].LowestReady; lowest < least {
			v.fail("Ready pods of %s fell to %d; expected at least %d", workload, lowest, least)
		}
	}
}

// given returns the notices that concern the group, and have the wanted type, code and texts.
func (v *verdict) given(want scenario.NoticeText) (found []report.Notice) {
	cluster, _ := scenario.Split(v.name)
	levels := []string{v.name, cluster, cluster + "/_defaults", "_defaults", ""}
	for _, n := range v.report.Notices {
		ofType := want.Type == "" || n.Type == string(want.Type)
		ofCode := want.Code == "" || n.Code == string(want.Code)
		lacksText := slices.ContainsFunc(want.Contains, func(text string) bool { return !strings.Contains(n.Message, text) })
		if ofType && ofCode && !lacksText && slices.Contains(levels, n.Group) {
			found = append(found, n)
		}
	}
	return found
}

func (v *verdict) notices() {
	for _, kind := range v.want.Notices {
		v.noticeText(scenario.NoticeText{Type: kind})
	}
	for _, kind := range v.want.NoNotices {
		if found := v.given(scenario.NoticeText{Type: kind}); len(found) > 0 {
			v.fail("expected no %s notice, and one says: %s", kind, found[0].Message)
		}
	}
	for _, text := range v.want.NoticeText {
		v.noticeText(text)
	}
}

func (v *verdict) noticeText(want scenario.NoticeText) {
	found, lost := v.given(want), v.report.Workloads[want.BeforeLossOf].FirstLossAt
	kind := cmp.Or(string(want.Code), string(want.Type))
	switch {
	case want.Count != nil && want.Contains != nil:
		v.count(fmt.Sprintf("%s notices that contain %q are", kind, want.Contains), len(found), want.Count)
	case want.Count != nil:
		v.count(kind+" notices are", len(found), want.Count)
	case len(found) > 0:
	case want.Contains != nil:
		v.fail("no %s notice contains %q", kind, want.Contains)
	default:
		v.fail("no %s notice; expected one", kind)
	}
	if len(found) > 0 && lost != nil && *lost <= found[0].At {
		v.fail("%s lost a pod at %v; expected the %s notice first", want.BeforeLossOf, time.Duration(*lost), kind)
	}
}

func (v *verdict) choices() {
	var reasons []string
	for _, choice := range v.want.AnyOf {
		failures := judge(v.name, choice, v.report)
		if len(failures) == 0 {
			return
		}
		reasons = append(reasons, "("+strings.Join(failures, ", and ")+")")
	}
	if reasons != nil {
		v.fail("none of the choices holds: %s", strings.Join(reasons, " "))
	}
}
