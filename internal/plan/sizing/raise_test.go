package sizing

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// written is a group at 2/6/12 that has these edits. The earlier ones were written five minutes before the later.
func written(earlier, later string) decision.Input {
	in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(2, 6, 12))
	parameters := decisiontest.Settings(in.Ref, strings.Fields(earlier)...).Own
	for i := range parameters {
		parameters[i].Modified = parameters[i].Modified.Add(-5 * time.Minute)
	}
	parameters = append(parameters, decisiontest.Settings(in.Ref, strings.Fields(later)...).Own...)
	in.Settings = settings.Resolve(decisiontest.Root, in.Ref, parameters)
	return in
}

func TestRaiseTakesWhatLowersNothing(t *testing.T) {
	superseded := func(edit string) *condition.Condition { return condition.EditSuperseded.With("edit", edit) }
	for name, test := range map[string]struct {
		earlier, later string
		settled        int // the last desired that was applied
		want           string
		told           *condition.Condition
	}{
		"desired":                    {later: "desired=8", want: "desired 8"},
		"desired as it is":           {later: "desired=6", want: "desired 6"},
		"min, which lifts desired":   {later: "min=8", want: "min 8, desired 8"},
		"past the old max":           {later: "desired=15 max=20", want: "desired 15, max 20"},
		"past max, alone":            {later: "desired=15"},
		"a cut":                      {later: "desired=4"},
		"a raise beside a cut":       {later: "desired=4 max=20", want: "max 20"},
		"paused":                     {later: "desired=8 paused=on"},
		"dry run":                    {later: "desired=8 dry-run=on"},
		"above the last, below live": {later: "desired=5", settled: 3, told: condition.DesiredIsNoCut.With("was", 3, "is", 5)},

		"min supersedes a cut of desired": {earlier: "desired=3", later: "min=5", want: "min 5", told: superseded("desired 3")},
		"desired supersedes a cut of max": {earlier: "max=4", later: "desired=8", want: "desired 8", told: superseded("max 4")},
		"a cut that the raise allows":     {earlier: "desired=4", later: "min=3", want: "min 3"},
		"max supersedes nothing":          {earlier: "desired=4", later: "max=20", want: "max 20"},
		"a contradiction in one edit":     {later: "desired=3 min=5"},
	} {
		t.Run(name, func(t *testing.T) {
			in := written(test.earlier, test.later)
			s := New(&state.State{}, nil)
			if test.settled > 0 {
				last := settings.Parameter{Version: 1, Modified: in.Now.Add(-time.Hour)}
				s.Desired.Settled = state.SizeValue{Edit: last.Edit(), Number: test.settled}
			}
			sizes, got := in.ASG.Sizes, ""
			in.ASG.Sizes = decisiontest.Sizes(2, 12, 18) // An update's surge must not count.
			if request := s.Raise(in, sizes); request != nil {
				got = request.Resize.String()
			}
			if got != test.want {
				t.Errorf("got %q; want %q", got, test.want)
			}
			decisiontest.Tells(t, in, test.told)
		})
	}
}

func TestAServedRaiseIsNotAppliedAgainAndTheRestStillIs(t *testing.T) {
	in := written("", "min=1 desired=8")
	s := New(&state.State{}, nil)
	s.Applied(in, s.Raise(in, in.ASG.Sizes))
	in.ASG.Sizes.Desired = 10
	if request, _ := s.Request(in); request == nil || request.Resize.String() != "min 1" {
		t.Errorf("the request is %+v; want only min 1", request)
	}
	decisiontest.Tells(t, in, condition.Scaled.With("before", "2/6/12", "after", "2/8/12"))
}

func TestARefusedRaiseIsTriedLaterUnlessItsValuesWereRefused(t *testing.T) {
	kinds := map[machine.Result]*condition.Entry{machine.Refused: condition.EditRefused, machine.Invalid: condition.SizesRejected}
	for result, kind := range kinds {
		in := written("", "max=20")
		s := New(&state.State{}, nil)
		s.Refused(in, s.Raise(in, in.ASG.Sizes), machine.Outcome{Result: result, Message: "over the quota"})
		atOnce := s.Raise(in, in.ASG.Sizes)
		in.Now = in.Now.Add(10 * time.Minute)
		if later := s.Raise(in, in.ASG.Sizes); atOnce != nil || (later != nil) != (result == machine.Refused) {
			t.Errorf("%s: the request is %+v at once, and %+v later", result, atOnce, later)
		}
		decisiontest.Tells(t, in, kind.With("error", "quota"))
	}
}
