package decision_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

func TestWhichUpdatesAreRememberedAndOutdateTheBaseline(t *testing.T) {
	for name, test := range map[string]struct {
		update         group.Update
		seen, outdates bool
	}{
		"running":            {update: group.Update{Running: true, Version: true}},
		"a version":          {update: group.Update{Version: true}, seen: true, outdates: true},
		"other sizes":        {update: group.Update{Resize: group.Resize{Max: new(9)}}, seen: true, outdates: true},
		"the same sizes":     {update: group.Update{Resize: group.Resize{Max: new(6)}}, seen: true},
		"only its own setup": {update: group.Update{SetsUpdateConfig: true}, seen: true},
	} {
		t.Run(name, func(t *testing.T) {
			test.update.ID, test.update.Created = "u", decisiontest.Now
			in := decisiontest.Input(&decisiontest.Facts{Updates: []group.Update{test.update}}, decisiontest.Sizes(2, 3, 6))
			var seen state.SeenUpdates
			every := func(group.Update) bool { return true }
			search := decision.NewUpdateSearch(&seen, in.ASG.Sizes)
			for range 2 {
				if found, _ := search.Find(in, every); found.ID != "u" {
					t.Error("a search in the first decision does not find it")
				}
			}
			if got := search.Outdates(in.Now.Add(-time.Second)); got != test.outdates || search.Outdates(in.Now.Add(time.Second)) {
				t.Errorf("the last change is at %v", seen.LastChange)
			}
			if found, _ := decision.NewUpdateSearch(&seen, in.ASG.Sizes).Find(in, every); (found.ID == "") != test.seen {
				t.Errorf("the next decision finds %q", found.ID)
			}
		})
	}
}

func TestALongListOfUpdatesIsSearchedOverSeveralDecisions(t *testing.T) {
	facts := &decisiontest.Facts{}
	for i := range 250 {
		facts.Updates = append(facts.Updates, group.Update{ID: strconv.Itoa(i), Running: i == 249})
	}
	in := decisiontest.Input(facts, decisiontest.Sizes(2, 3, 6))
	var seen state.SeenUpdates
	for i, want := range []string{"", "", "249"} {
		found, wait := decision.NewUpdateSearch(&seen, in.ASG.Sizes).Find(in, func(u group.Update) bool { return u.Running })
		if found.ID != want || wait.HasStep() != (want == "") {
			t.Errorf("decision %d finds %q, with the step %q; want %q", i, found.ID, wait.Step, want)
		}
	}
}

func TestTheStatusGetsOneLookToCatchUpWithAnEndedUpdate(t *testing.T) {
	in := decisiontest.Input(&decisiontest.Facts{Updates: []group.Update{{ID: "u"}}}, decisiontest.Sizes(2, 3, 6))
	in.Group.Status = group.Updating
	running := state.RunningUpdate{ID: "u"}
	for look, want := range []bool{true, false} {
		if _, wait := in.ReadUpdate(&running); wait.HasStep() != want {
			t.Errorf("look %d has the step %q", look, wait.Step)
		}
	}
}
