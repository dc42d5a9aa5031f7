package invariant

import (
	"strings"
	"testing"
	"time"
)

func TestCheckRemovals(t *testing.T) {
	for want, removals := range map[string]Removals{
		"broke the budget of api":     {Breaches: []Breach{{Workload: "api"}}},
		"with 2 evictable pods":       {Deletions: []Deletion{{Nodegroup: "empty"}, {Nodegroup: "web", Pods: 2}}},
		"someone else's cordon":       {Lifted: []time.Duration{time.Minute}},
		"protection was lifted":       {Exposed: []time.Duration{time.Minute}},
		"lost its user data":          {Losses: []string{"its user data"}},
		"2 nodes are still cordoned":  {Cordoned: 2},
		"the twin web-01 is orphaned": {Twins: []string{"web-01"}},
	} {
		got := CheckRemovals(sound(), map[string]Removals{"prod/web": removals})
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("CheckRemovals() = %q, want %q", got, want)
		}
	}
}

func TestWorkInHandMayLeaveCordons(t *testing.T) {
	r := sound()
	r.Groups[0].DisturbedAt = r.Now - time.Minute
	if got := CheckRemovals(r, map[string]Removals{"prod/web": {Cordoned: 2}}); got != nil {
		t.Errorf("CheckRemovals() = %q, want nothing", got)
	}
}
