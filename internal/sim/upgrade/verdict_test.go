package upgrade

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/timeline"
)

// faults lists what is wrong at the end of a run. It judges by the simulator's facts and the notices' types alone.
func (s *stage) faults(r *report.Report) []string {
	return slices.Concat(r.Failures, s.leftovers(r), s.outcomeFaults(r))
}

func differs(what string, got, want int) []string {
	if got == want {
		return nil
	}
	return []string{fmt.Sprintf("%s: %d; expected %d", what, got, want)}
}

// leftovers excuses only timers, since every scenario ends at rest.
func (s *stage) leftovers(r *report.Report) []string {
	var cordoned, protected, groups, running int
	for _, g := range r.Groups {
		cordoned, protected = cordoned+g.Cordoned, protected+g.Protected
	}
	for _, site := range s.Sites() {
		groups += len(site.Scenario().Groups)
		for _, step := range site.Scenario().Steps {
			if step.DeleteASG != "" {
				groups--
			}
		}
		for _, e := range site.States.Executions() {
			var p payload
			_ = json.Unmarshal([]byte(e.Input), &p) // What can't be read is no timer.
			if e.Status == states.Running && p.WakeAt == "" {
				running++
			}
		}
	}
	return slices.Concat(
		differs("cordoned nodes", cordoned, 0),
		differs("protected nodes", protected, 0),
		differs("Auto Scaling groups", len(asgs(s.World)), groups),
		differs("running executions", running, 0),
	)
}

// outcomeFaults wants the notices of an operation's start and end exactly as often as the scenario lists them.
func (s *stage) outcomeFaults(r *report.Report) (found []string) {
	for group := range r.Groups {
		given, expected := map[string]int{}, map[string]int{}
		for _, n := range r.Notices {
			if n.Group == group {
				given[n.Type]++
			}
		}
		expect, _ := s.scenario.Expect.Get(group)
		for _, kind := range expect.Notices {
			expected[string(kind)]++
		}
		for _, kind := range []string{"Update Started", "Update Finished", "Update Failed", "Step Failed"} {
			found = append(found, differs(group+" "+kind+" notices", given[kind], expected[kind])...)
		}
	}
	return found
}

// noticeFaults wants the two releases together to tell a group each type of notice as often as the old one did alone.
// More is something told twice, and fewer is something that the upgrade kept from being told.
// If the execution was lost, the work goes on later and may have other news, so only a repeat is a fault.
func noticeFaults(now, old *sequel, lost bool) (found []string) {
	all := maps.Clone(old.Notices)
	maps.Copy(all, now.Notices)
	for _, kind := range slices.Sorted(maps.Keys(all)) {
		got, want := now.Notices[kind], old.Notices[kind]
		repeated := want > 0 && got > want
		if repeated || !lost {
			found = append(found, differs(kind+" notices, against no upgrade", got, want)...)
		}
	}
	return found
}

// lateness wants the first write after an upgrade at rest to come within a minute of when it would have come without one.
// A sweep makes up for a timer or a message that was lost, so only the time can show that.
func (s *stage) lateness(upgradedAt int64, now, old *sequel) []string {
	next := func(writes []int64) time.Duration {
		i := slices.IndexFunc(writes, func(at int64) bool { return at > upgradedAt })
		if i < 0 {
			return time.Duration(s.scenario.Run)
		}
		return time.Duration(writes[i]) * time.Millisecond
	}
	got, want := next(now.Writes), next(old.Writes)
	if got > want+time.Minute {
		return []string{fmt.Sprintf("the next write is late: at %v; expected %v", got, want)}
	}
	return nil
}

func (s *stage) timeline() string {
	var page strings.Builder
	_, _ = lipgloss.Fprint(&page, timeline.Render(s.scenario, 140, timeline.Run{Label: "upgraded", Report: s.Report()})) // It cannot fail.
	return page.String()
}
