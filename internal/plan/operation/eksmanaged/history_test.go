package eksmanaged

import (
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

func TestMostWanted(t *testing.T) {
	began := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	eks := func(from, to, maxSize int) group.SizeChange {
		return group.SizeChange{At: began, Call: group.UpdateGroup, From: from, To: group.Sizes{Desired: to, Max: maxSize}}
	}
	autoscaler := func(from, to int) group.SizeChange {
		return group.SizeChange{At: began, Call: group.SetDesired, From: from, To: group.Sizes{Desired: to}}
	}
	decrement := group.SizeChange{At: began, Call: group.TerminateInstance}
	for name, test := range map[string]struct {
		changes          []group.SizeChange
		desired, maxSize int
		want             int
	}{
		"no history":                     {nil, 9, 13, 6},
		"no history, and an autoscaler":  {nil, 11, 13, 8},
		"a surge":                        {[]group.SizeChange{eks(6, 9, 13)}, 9, 13, 6},
		"decrements that EKS makes up":   {[]group.SizeChange{eks(6, 9, 13), decrement, decrement, eks(7, 9, 13)}, 9, 13, 6},
		"an autoscaler fills the gap":    {[]group.SizeChange{eks(6, 9, 13), decrement, decrement, autoscaler(7, 9)}, 9, 13, 8},
		"it does so with no activity":    {[]group.SizeChange{eks(6, 9, 13), decrement, decrement}, 9, 13, 8},
		"it adds and gives back":         {[]group.SizeChange{eks(6, 9, 13), autoscaler(9, 12), autoscaler(12, 9)}, 9, 13, 9},
		"a person raises desired":        {[]group.SizeChange{eks(6, 9, 13), eks(9, 11, 13)}, 11, 13, 8},
		"desired is back before max":     {[]group.SizeChange{eks(6, 9, 13), decrement, decrement, eks(7, 6, 12)}, 6, 12, 6},
		"a step that is in no activity":  {[]group.SizeChange{eks(6, 9, 13)}, 8, 12, 6},
		"a raise that is in no activity": {[]group.SizeChange{eks(7, 8, 12)}, 9, 13, 6},
	} {
		asg := group.ASG{Sizes: group.Sizes{Desired: test.desired, Max: test.maxSize}, ReadAt: began.Add(time.Minute)}
		if got, _ := mostWanted(group.Sizes{Desired: 6, Max: 10}, test.changes, nil, asg); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

func TestMostWantedWhenEKSWritesOverARaisedMax(t *testing.T) {
	began := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	eks := func(minute, from, to, maxSize int) group.SizeChange {
		at := began.Add(time.Duration(minute) * time.Minute)
		return group.SizeChange{At: at, Call: group.UpdateGroup, From: from, To: group.Sizes{Desired: to, Max: maxSize}}
	}
	raises := []state.Raise{{At: began.Add(2 * time.Minute), Written: group.Sizes{Desired: 5, Max: 12}, AddedMax: 3}}
	changes := []group.SizeChange{eks(0, 1, 5, 9), eks(4, 5, 4, 8), eks(5, 4, 3, 7)}
	asg := group.ASG{Sizes: group.Sizes{Desired: 3, Max: 7}, ReadAt: began.Add(6 * time.Minute)}
	if got, _ := mostWanted(group.Sizes{Desired: 1, Max: 5}, changes, raises, asg); got != 1 {
		t.Errorf("got %d, want 1: the other nodes are still EKS's surge", got)
	}
}

// An update of three nodes, whose surge of two comes into service after a minute.
func TestHistory(t *testing.T) {
	began := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	at := func(minute int) time.Time { return began.Add(time.Duration(minute) * time.Minute) }
	launch := func(minute int, id string, changes ...group.SizeChange) group.Activity {
		return group.Activity{Started: at(minute), Ended: at(minute + 1), Launched: id, Changes: changes}
	}
	replace := func(minute int, id string) group.Activity { return group.Activity{Started: at(minute), Replaced: id} }
	decrement := func(minute int, id string) group.Activity {
		change := group.SizeChange{At: at(minute), Call: group.TerminateInstance, Instance: id, From: 5, To: group.Sizes{Desired: 4}}
		return group.Activity{Started: at(minute), Changes: []group.SizeChange{change}}
	}
	addOne := func(minute int) group.Activity {
		return launch(minute, "added", group.SizeChange{At: at(minute), Call: group.SetDesired, From: 4, To: group.Sizes{Desired: 5}})
	}
	surge := launch(0, "new", group.SizeChange{At: began, Call: group.UpdateGroup, From: 3, To: group.Sizes{Desired: 5, Max: 7}})
	for name, test := range map[string]struct {
		activities []group.Activity
		wanted     int
		empty      []string
	}{
		"a new node goes, and one is added":       {[]group.Activity{decrement(3, "new"), addOne(4)}, 3, nil},
		"an old one goes before any new one came": {[]group.Activity{decrement(0, "old"), addOne(4)}, 3, nil},
		"an old one goes, as EKS may have it":     {[]group.Activity{decrement(3, "old"), addOne(4)}, 4, nil},
		"an old one goes, and EKS replaces the rest": {
			[]group.Activity{decrement(3, "old"), addOne(4), replace(5, "a"), launch(5, "first"), replace(9, "b"), launch(9, "last")},
			3, []string{"last"},
		},
		"an autoscaler needs the last nodes": {[]group.Activity{decrement(3, "new"), replace(5, "a"), launch(5, "last"), addOne(6)}, 3, nil},
	} {
		activities := append([]group.Activity{surge}, test.activities...)
		slices.Reverse(activities)
		h, asg := newHistory(activities, began), group.ASG{Sizes: group.Sizes{Desired: 5, Max: 7}, ReadAt: at(20)}
		wanted, _ := mostWanted(group.Sizes{Desired: 3, Max: 5}, h.sizeChanges(), nil, asg)
		if wanted != test.wanted || !slices.Equal(h.launchedLast(), test.empty) {
			t.Errorf("%s: %d nodes are wanted and %q are empty; want %d and %q", name, wanted, h.launchedLast(), test.wanted, test.empty)
		}
	}
}
