package removal

import (
	"fmt"
	"slices"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

func counted(name string, ready int) group.Workload {
	return group.Workload{WorkloadID: group.WorkloadID{Hash: name}, Ready: ready}
}

func TestACountRisesAndNeverFalls(t *testing.T) {
	goal := Goal{Counted: []group.Workload{counted("api", 5), counted("elsewhere", 2)}}
	s := state.Removal{Drain: &state.Drain{}}
	drainer{s.Drain}.inspected(group.Inspection{Workloads: []group.Workload{counted("api", 4), counted("db", 3), counted("web", 2)}}, goal)
	drainer{s.Drain}.inspected(group.Inspection{Workloads: []group.Workload{counted("db", 2), counted("web", 6)}}, goal)

	want := []group.Workload{counted("db", 3), counted("web", 6), counted("api", 5)}
	if !slices.Equal(s.Drain.Workloads, want) {
		t.Errorf("the drain follows %#v; want %#v", s.Drain.Workloads, want)
	}
	want = append(want, counted("elsewhere", 2))
	if got := (Remover{Removal: &s}).Counted(goal.Counted); !slices.Equal(got, want) {
		t.Errorf("the operation keeps %#v; want %#v", got, want)
	}
}

func TestEarlierBatchesLeaveRoomForThisOnesWorkloads(t *testing.T) {
	var d state.Drain
	for i := range group.MostWorkloads {
		d.Workloads = append(d.Workloads, counted(fmt.Sprint(i), 1))
	}
	(drainer{&d}).inspected(group.Inspection{Workloads: []group.Workload{counted("api", 2)}}, Goal{})
	if len(d.Workloads) != group.MostWorkloads || !slices.Contains(d.Workloads, counted("api", 2)) {
		t.Errorf("the drain follows %d workloads, first %#v; want %d, with api", len(d.Workloads), d.Workloads[0], group.MostWorkloads)
	}
}
