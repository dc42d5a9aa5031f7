package group

import (
	"testing"
	"time"
)

var noon = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

func ago(minutes int) time.Time { return noon.Add(-time.Duration(minutes) * time.Minute) }

// twoOf is an ASG with the instances a and b in service.
func twoOf(desired int) ASG {
	instances := []Instance{{ID: "a", Lifecycle: "InService"}, {ID: "b", Lifecycle: "InService"}}
	return ASG{Sizes: Sizes{Desired: desired}, ReadAt: noon, Instances: instances}
}

func TestShortSince(t *testing.T) {
	raise := func(minutes, from, to int) Activity {
		change := SizeChange{At: ago(minutes), From: from, To: Sizes{Desired: to}}
		return Activity{Started: change.At, Failure: "No quota.", Changes: []SizeChange{change}}
	}
	launch := func(id string) Activity { return Activity{Started: ago(5), Launched: id} }
	for name, c := range map[string]struct {
		activities []Activity
		want       time.Time
	}{
		"no history":                          {nil, time.Time{}},
		"a raise that was never met":          {[]Activity{launch("b"), raise(20, 1, 4)}, ago(20)},
		"two raises":                          {[]Activity{raise(5, 3, 4), raise(20, 2, 3)}, ago(20)},
		"a raise that was taken back unseen":  {[]Activity{raise(5, 2, 4), raise(900, 2, 4)}, ago(5)},
		"a raise that was met, and then lost": {[]Activity{launch("c"), launch("d"), raise(20, 2, 4)}, time.Time{}},
	} {
		if got := ShortSince(c.activities, twoOf(4)); !got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestALaunchThatWorkedEndsEarlierFailures(t *testing.T) {
	failure := Activity{Started: ago(5), Failure: "No quota."}
	worked := func(minutes int) Activity { return Activity{Started: ago(minutes), Launched: "b"} }
	for name, c := range map[string]struct {
		activities    []Activity
		desired, want int
	}{
		"the last launch failed": {[]Activity{failure, worked(30)}, 4, 1},
		"one of two failed":      {[]Activity{worked(5), failure}, 4, 1},
		"a later one worked":     {[]Activity{worked(1), failure}, 4, 0},
		"no node is lacking":     {[]Activity{failure}, 2, 0},
	} {
		if got := LaunchFailures(c.activities, twoOf(c.desired)); len(got) != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
