package leftover

import (
	"cmp"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

func TestMaxGoesBackOnlyWhenThatRemovesNoNodeAndNobodyWantsIt(t *testing.T) {
	for name, test := range map[string]struct {
		desired, most  int
		set            string
		edit           func(*state.LeftoverMax)
		restores, kept bool
	}{
		"desired fits":        {desired: 4, most: 12, restores: true, kept: true},
		"desired is too high": {desired: 5, most: 12, kept: true},
		"it is to stay":       {desired: 4, most: 12, edit: func(m *state.LeftoverMax) { m.Fits = nil }, kept: true},
		"paused":              {desired: 4, most: 12, set: "paused=on", kept: true},
		"dry run":             {desired: 4, most: 12, set: "dry-run=on", kept: true},
		"someone moved max":   {desired: 4, most: 10},
		"another ASG":         {desired: 4, most: 12, edit: func(m *state.LeftoverMax) { m.ASG = "other" }},
	} {
		in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(1, test.desired, test.most), cmp.Or(test.set, "enroll=on"))
		s := state.Leftover{Max: &state.LeftoverMax{ASG: in.ASG.Name, Before: 6, Raised: 12, Fits: new(4)}}
		if test.edit != nil {
			test.edit(s.Max)
		}
		result := (Restorer{&s}).Restore(in)
		kept := s.Max != nil && s.Without(in.ASG.Sizes).Max == 6
		if (result.Order.Resize.String() == "max 6") != test.restores || kept != test.kept {
			t.Errorf("%s: the call is %q, and %+v is left", name, result.Order.Resize, s.Max)
		}
	}
}

func TestARefusalIsToldOnceAndTriedAgainLater(t *testing.T) {
	in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(1, 4, 12), "enroll=on")
	s := state.Leftover{Max: &state.LeftoverMax{ASG: in.ASG.Name, Before: 6, Raised: 12, Fits: new(4)}}
	for try := range 2 {
		result := (Restorer{&s}).Restore(in)
		if result.Step != machine.Repair {
			t.Fatalf("try %d has the step %q", try, result.Step)
		}
		if in.Answer = decisiontest.Refused(result, "denied"); (Restorer{&s}).Restore(in).HasStep() {
			t.Error("the call is made again at once")
		}
		in.Now, in.Answer = in.Now.Add(10*time.Minute), decision.Answer{}
	}
	decisiontest.Tells(t, in, condition.MaxNotRestored.With("want", 6, "error", "denied"))
}

func TestExtraNodesAreForgottenOnceTheyAreGoneOrAccepted(t *testing.T) {
	for name, test := range map[string]struct {
		least, desired int
		set            string
		age            time.Duration
		kept           bool
	}{
		"still there":            {1, 4, "enroll=on", time.Hour, true},
		"gone":                   {1, 3, "enroll=on", time.Hour, false},
		"min needs them":         {5, 5, "enroll=on", time.Hour, false},
		"desired written since":  {1, 5, "desired=5", time.Hour, false},
		"desired written before": {1, 5, "desired=3", time.Second, true},
	} {
		in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(test.least, test.desired, 9), test.set)
		s := state.Leftover{Nodes: &state.LeftoverNodes{ASG: in.ASG.Name, Wanted: 3, Since: in.Now.Add(-test.age)}}
		if (Restorer{&s}).Restore(in); (s.Nodes != nil) != test.kept {
			t.Errorf("%s: %+v is left", name, s.Nodes)
		}
	}
}
