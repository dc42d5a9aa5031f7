package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// unmet lists, in words, the expectations that a report does not meet.
func unmet(expectations scenario.Map[scenario.Expect], r *report.Report) []string {
	var failures []string
	for _, e := range expectations {
		found := []string{"the group was never created"}
		if _, ok := r.Groups[e.Key]; ok {
			found = slices.Concat(unmetState(e.Key, e.Value, r), unmetNotices(e.Key, e.Value, r.Notices))
		}
		for _, failure := range found {
			failures = append(failures, e.Key+": "+failure)
		}
	}
	return failures
}

func unmetState(name string, want scenario.Expect, r *report.Report) []string {
	var failures []string
	differ := func(what string, got, want any) {
		if got != want {
			failures = append(failures, fmt.Sprintf("%s %v; expected %v", what, got, want))
		}
	}
	g := r.Groups[name]
	if want.Size != nil {
		differ("size is", g.Size, want.Size.String())
	}
	if want.Release != "" {
		differ("release is", g.Release, want.Release)
	}
	if want.MaxUnavailable != nil {
		differ("max-unavailable is", fmt.Sprint(cmp.Or[any](g.MaxUnavailable, scenario.None)), want.MaxUnavailable.String())
	}
	if want.UpdateStrategy != "" {
		differ("update-strategy is", *cmp.Or(g.UpdateStrategy, new(scenario.None)), want.UpdateStrategy)
	}
	if want.Nodes != nil {
		differ("nodes in service are", g.Nodes, *want.Nodes)
	}
	if want.Protected != nil {
		differ("protected nodes are", g.Protected, *want.Protected)
	}
	if want.InstanceType != "" && g.Nodes > 0 {
		differ("instance types are", strings.Join(slices.Sorted(maps.Keys(g.InstanceTypes)), ", "), want.InstanceType)
	}
	if want.Image != "" && g.Nodes > 0 {
		differ("images are", strings.Join(slices.Sorted(maps.Keys(g.Images)), ", "), string(want.Image))
	}
	if want.TemplateVersions != nil {
		differ("launch template versions are", g.TemplateVersions, *want.TemplateVersions)
	}
	if want.Replacements != nil {
		differ("replacements are", len(g.Replacements), *want.Replacements)
	}
	if want.Cordoned != nil {
		differ("cordoned nodes are", g.Cordoned, *want.Cordoned)
	}
	for workload, ready := range want.Ready.All() {
		differ("Ready pods of "+workload+" are", r.Workloads[workload].Ready, ready)
	}
	for workload, dropped := range want.Dropped.All() {
		differ("pods of "+workload+" that went while in their load balancer are", r.Workloads[workload].Dropped, dropped)
	}
	for workload, least := range want.LowestReady.All() {
		if lowest := r.Workloads[workload].LowestReady; lowest < least {
			differ("Ready pods of "+workload+" fell to", lowest, fmt.Sprint("at least ", least))
		}
	}
	if want.Writes != nil {
		differ("writes are", acceptedWrites(name, r.Writes), *want.Writes)
	}
	if want.Updates != nil {
		differ("updates are", len(g.Updates), *want.Updates)
	}
	if want.Lowest != nil && g.Lowest < *want.Lowest {
		differ("nodes in service fell to", g.Lowest, fmt.Sprint("at least ", *want.Lowest))
	}
	return failures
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

func unmetNotices(name string, want scenario.Expect, notices []report.Notice) []string {
	cluster, _ := scenario.Split(name)
	messages := map[scenario.NoticeType][]string{}
	for _, n := range notices {
		if kind := scenario.NoticeType(n.Type); slices.Contains([]string{name, cluster, cluster + "/_defaults", "_defaults", ""}, n.Group) {
			messages[kind] = append(messages[kind], n.Message)
		}
	}
	var failures []string
	for _, kind := range want.Notices {
		if len(messages[kind]) == 0 {
			failures = append(failures, fmt.Sprintf("no %s notice; expected one", kind))
		}
	}
	for _, kind := range want.NoNotices {
		if len(messages[kind]) > 0 {
			failures = append(failures, fmt.Sprintf("expected no %s notice, and one says: %s", kind, messages[kind][0]))
		}
	}
	for _, text := range want.NoticeText {
		hasAll := func(message string) bool {
			return !slices.ContainsFunc(text.Contains, func(part string) bool { return !strings.Contains(message, part) })
		}
		if !slices.ContainsFunc(messages[text.Type], hasAll) {
			failures = append(failures, fmt.Sprintf("no %s notice contains %q", text.Type, text.Contains))
		}
	}
	return failures
}
