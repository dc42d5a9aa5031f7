package benchmarks

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// This file plays scenarios with the functions' binaries, and measures whatever invocations occur.

// rig has each function's binary, and what it has used, by its folder.
type rig struct {
	binaries map[string]string
	meters   map[string]*meter
}

func templateFunctions(b *testing.B) []stack.Function {
	b.Helper()
	s, err := stack.Load(nodetend.Template, "nodetend", nil)
	must(b, err)
	return s.Functions
}

func newRig(b *testing.B) rig {
	b.Helper()
	r := rig{map[string]string{}, map[string]*meter{}}
	for _, f := range templateFunctions(b) {
		r.binaries[folder(f)], r.meters[folder(f)] = buildOnSimulatedTime(b, folder(f)), &meter{}
	}
	return r
}

// asInTemplate leaves each function its own MemorySize.
const asInTemplate = 0

// startAhead sets a scenario in the future, because a process ends an invocation when the real clock passes its deadline.
func startAhead(b *testing.B, s *scenario.Scenario) *world.World {
	b.Helper()
	const day = 24 * time.Hour
	s.Start.Time = time.Now().UTC().Truncate(day).Add(2 * day)
	return start(b, s, world.Options{})
}

// deploy makes every function of a world a binary that has not run yet.
func (r rig) deploy(b *testing.B, w *world.World, memoryMB int) {
	for _, f := range w.Stack.Functions {
		if memoryMB != asInTemplate {
			f.MemoryMB = memoryMB
		}
		w.Lambda.Deploy(f, &host{b: b, world: w, function: f, binary: r.binaries[folder(f)], meter: r.meters[folder(f)]})
	}
}

// work is a scenario, and the test that it has been done.
type work struct {
	name     string
	scenario *scenario.Scenario
	done     func(*report.Report) bool
}

func everyKindOfWork() []work {
	var all []work
	for _, nodes := range []int{18, 450} {
		update, replacement := newReleaseFor(scenario.Profiles[0], nodes, aThird), newReleaseFor(scenario.Profiles[0], nodes, aThird)
		preset(update, web, "pace", "fast")
		replacement.Stack = append(replacement.Stack, scenario.Entry[scenario.Setting]{Key: "AllowReplace", Value: "true"})
		preset(replacement, web, "strategy", "replace")
		renewed := func(r *report.Report) bool { return changed(r.Groups[web]) && r.Groups[web].Release == newRelease }
		all = append(all,
			work{fmt.Sprintf("update/nodes=%d", nodes), withPods(update), renewed},
			work{fmt.Sprintf("replacement/nodes=%d", nodes), withPods(replacement), renewed})
	}
	edits := withPods(newReleaseFor(scenario.Profiles[0], 18, aThird))
	edits.Steps = nil
	for i, desired := range []string{"20", "24", "28", "12"} {
		at(edits, time.Duration(1+2*i)*time.Minute, put(web, "desired", desired))
	}
	all = append(all, work{"edits", edits, func(r *report.Report) bool { return r.Groups[web].Size == "1/12/28" }})
	// Only a sweep can find an edit whose event was lost.
	for _, groups := range []int{100, group.LargestFleet} {
		s := idleFleet(groups)
		last := s.Groups[groups-1].Key
		at(s, 0, scenario.Step{Events: &scenario.Events{Lose: 1}})
		at(s, time.Second, put(last, "max", "12"))
		found := func(r *report.Report) bool { return r.Groups[last].Size == "1/5/12" }
		all = append(all, work{fmt.Sprintf("sweep/groups=%d", groups), s, found})
	}
	return all
}

// BenchmarkFunctions gives each function's CPU time and memory over edits, and over updates, replacements and sweeps of two sizes.
func BenchmarkFunctions(b *testing.B) {
	const step, longest = 10 * time.Minute, 4 * time.Hour
	r := newRig(b)
	for _, job := range everyKindOfWork() {
		b.Run("play/"+job.name, func(b *testing.B) {
			for b.Loop() {
				w := startAhead(b, job.scenario)
				r.deploy(b, w, asInTemplate)
				before := w.Lambda.Usage()
				for now := step; !job.done(runUntil(b, w, now)); now += step {
					if now > longest {
						b.Fatalf("the work is not done after %v", longest)
					}
				}
				b.ReportMetric(float64(w.Lambda.Usage().Invocations-before.Invocations), "invocations")
				b.ReportMetric(w.Lambda.Usage().GBSeconds-before.GBSeconds, "GB-s")
			}
		})
	}
	for _, f := range templateFunctions(b) {
		b.Run("used/"+folder(f), func(b *testing.B) { r.meters[folder(f)].report(b, f) })
	}
}

func (m *meter) report(b *testing.B, f stack.Function) {
	b.Helper()
	if len(m.cold) == 0 {
		b.Fatal("no scenario invoked the function")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(m.cold)+len(m.warm)), "invocations")
	b.ReportMetric(milliseconds(median(m.cold)), "cold-cpu-ms")
	if len(m.warm) > 0 {
		b.ReportMetric(milliseconds(median(m.warm)), "warm-cpu-ms")
	}
	heaviest := slices.Max(slices.Concat(m.cold, m.warm))
	b.ReportMetric(milliseconds(heaviest), "heaviest-cpu-ms")
	fitsItsTimeout(b, heaviest, f)
	fitsItsMemory(b, m.peak, f)
}

// BenchmarkColdEdit times an edit on its way to EKS, when each function that it meets must start first.
// It also tries other sizes of memory, each for all the functions, to show what more would buy.
func BenchmarkColdEdit(b *testing.B) {
	const editedAt = 2 * time.Minute // between two sweeps
	r := newRig(b)
	for _, memoryMB := range []int{asInTemplate, 128, 256, 512, 1024} {
		name := fmt.Sprintf("MB=%d", memoryMB)
		if memoryMB == asInTemplate {
			name = "template"
		}
		b.Run(name, func(b *testing.B) {
			var delays, billed []float64
			for b.Loop() {
				for range 5 {
					s := idleFleet(1)
					at(s, editedAt, put(s.Groups[0].Key, "max", "12"))
					w := startAhead(b, s)
					runUntil(b, w, editedAt-time.Second)
					r.deploy(b, w, memoryMB)
					before := w.Lambda.Usage().GBSeconds
					writes := runUntil(b, w, editedAt+time.Minute).Writes
					if len(writes) != 1 {
						b.Fatalf("the writes are %+v; expected one", writes)
					}
					delays = append(delays, (time.Duration(writes[0].At) - editedAt).Seconds())
					billed = append(billed, w.Lambda.Usage().GBSeconds-before)
				}
			}
			b.ReportMetric(median(billed), "GB-s")
			b.ReportMetric(median(delays), "edit-s")
			if memoryMB == asInTemplate {
				below(b, median(delays), 10, "edit-s")
			}
		})
	}
}
