package pair

import (
	"slices"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

func half(name string, nodes int, edits ...func(*group.Live)) group.Live {
	live := decisiontest.Group(decisiontest.Sizes(0, nodes, 9))
	live.Nodegroup.Name, live.Nodegroup.ARN, live.ASG.Name = name, name, name
	for _, edit := range edits {
		edit(&live)
	}
	return live
}

func marked(l *group.Live)   { l.ASG.Tags = map[string]string{group.StandbyTag: "true"} }
func deleting(l *group.Live) { l.Nodegroup.Status = group.Deleting }
func creating(l *group.Live) { l.Nodegroup.Status = group.Creating }

func TestWhichHalfIsInUse(t *testing.T) {
	type lives = []group.Live
	switching := state.State{Subject: state.Subject{ARN: "a"}, Operation: &state.Operation{}}
	for name, test := range map[string]struct {
		groups         lives
		set            string
		stored         state.State
		inUse, standby string
	}{
		"the one with nodes":        {groups: lives{half("a", 0), half("b", 3)}, inUse: "b", standby: "a"},
		"the tag counts for more":   {groups: lives{half("a", 2), half("b", 3, marked)}, inUse: "a", standby: "b"},
		"both are empty":            {groups: lives{half("a", 0, marked), half("b", 0)}, inUse: "b", standby: "a"},
		"the one that is left":      {groups: lives{half("a", 3, marked), half("b", 3)}, stored: switching, inUse: "a", standby: "b"},
		"switched by hand":          {groups: lives{half("a", 0), half("b", 3, marked)}, inUse: "b", standby: "a"},
		"not during a night's zero": {groups: lives{half("a", 0), half("b", 1, marked)}, stored: night(), inUse: "a", standby: "b"},
		"its half is deleted":       {groups: lives{half("a", 3, deleting), half("b", 0, marked)}, inUse: "b"},
		"its successor is coming":   {groups: lives{half("a", 3), half("b", 5, creating)}, inUse: "a", standby: "b"},
		"the standby is replaced":   {groups: lives{half("a", 3), half("b", 0, marked), half("c", 0)}, inUse: "a"},
		"the other is replaced":     {groups: lives{half("a", 3), half("b", 0, marked), half("c", 3)}},
		"no pair":                   {groups: lives{half("a", 3), half("b", 0, marked)}, set: "strategy=default"},
		"a typo":                    {groups: lives{half("a", 3), half("b", 0, marked)}, set: "strategy=piar", inUse: "a", standby: "b"},
	} {
		t.Run(name, func(t *testing.T) {
			set := "strategy=pair"
			if test.set != "" {
				set = test.set
			}
			for range 2 {
				h, ok := Split(test.groups, decisiontest.Settings(decisiontest.Web, set), &test.stored)
				if h.InUse.Nodegroup.Name != test.inUse || h.Standby.Nodegroup.Name != test.standby || ok != (test.inUse != "") {
					t.Errorf("%q is in use, and %q the standby (%v)", h.InUse.Nodegroup.Name, h.Standby.Nodegroup.Name, ok)
				}
				slices.Reverse(test.groups)
			}
		})
	}
}

func night() (s state.State) {
	s.Ledger.Written.Wrote.Desired = new(0)
	return s
}
