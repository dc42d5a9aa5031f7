package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/timeline"
)

// faults lists what is wrong at the end of a run. Every scenario ends at rest, so no leftover is excused.
func (s *stage) faults() []string {
	r := s.Report()
	found := r.Failures
	want := func(what string, got, want int) {
		if got != want {
			found = append(found, fmt.Sprintf("%s: %d; expected %d", what, got, want))
		}
	}
	want("cordoned nodes", r.Groups[subject].Cordoned, 0)
	want("protected nodes", r.Groups[subject].Protected, 0)
	want("Auto Scaling groups", len(s.AutoScaling.Groups()), 1)

	running := slices.DeleteFunc(s.States.Executions(), func(e states.Execution) bool { return e.Status != states.Running })
	want("running executions", len(running), 0)

	given, expected := map[string]int{}, map[string]int{}
	for _, n := range r.Notices {
		given[n.Type]++
	}
	expect, _ := s.scenario.Expect.Get(subject)
	for _, kind := range expect.Notices {
		expected[string(kind)]++
	}
	for _, kind := range []string{"Update Started", "Update Finished", "Update Failed", "Step Failed"} {
		want(kind+" notices", given[kind], expected[kind])
	}
	return found
}

func (s *stage) timeline() string {
	var page strings.Builder
	_, _ = lipgloss.Fprint(&page, timeline.Render(s.scenario, 140, timeline.Run{Label: "upgraded", Report: s.Report()})) // It cannot fail.
	return page.String()
}
