package decision_test

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

func TestResolveFindsWhatBecameOfACall(t *testing.T) {
	type list = []group.Update
	var (
		now, before = decisiontest.Now, decisiontest.Sizes(2, 3, 6)
		second      = group.Template{ID: "lt-1", Version: "2"}
		five        = machine.Order{Resize: group.Resize{Desired: new(5)}}
		batch       = machine.Order{Resize: group.Resize{Desired: new(4), Max: new(7)}}
		newer       = machine.Order{Release: decisiontest.NewRelease}
		twin        = machine.Order{Replacement: "web-2"}
	)
	sized := func(desired, most int) func(*group.Live) {
		return func(l *group.Live) { l.ASG.Sizes = decisiontest.Sizes(2, desired, most) }
	}
	status := func(s group.Status) func(*group.Live) { return func(l *group.Live) { l.Nodegroup.Status = s } }
	for name, test := range map[string]struct {
		step        machine.Step
		order       machine.Order
		selfManaged bool
		result      machine.Result // empty if the answer was lost
		since       func(*group.Live)
		updates     list
		history     group.SizeCall // the call that took desired from 3 to 5
		after       time.Duration
		want        decision.Status // empty if it must wait
		id          string
	}{
		"accepted":                 {step: machine.Scale, order: five, result: machine.Accepted, want: decision.Applied},
		"refused":                  {step: machine.Scale, order: five, result: machine.Refused, want: decision.Refused},
		"invalid":                  {step: machine.Upgrade, order: newer, result: machine.Invalid, want: decision.Refused},
		"stale, with no update":    {step: machine.Scale, order: five, result: machine.Stale, want: decision.NotMade},
		"busy for no reason":       {step: machine.Scale, order: five, result: machine.Busy, want: decision.Refused},
		"busy while it updates":    {step: machine.Scale, result: machine.Busy, since: status(group.Updating), want: decision.NotMade},
		"lost, and the group goes": {step: machine.Upgrade, order: newer, since: status(group.Deleting), want: decision.NotMade},
		"busy with another's update that has ended": {
			step: machine.Scale, order: five, result: machine.Busy, updates: list{{ID: "u", Created: now}}, want: decision.NotMade,
		},
		"busy with our own earlier attempt": {
			step: machine.Scale, order: five, result: machine.Busy, updates: list{{ID: "u", Created: now, Resize: five.Resize}},
			want: decision.Applied, id: "u",
		},
		"lost size call, to which the step added desired": {
			step: machine.Scale, order: machine.Order{Resize: group.Resize{Max: new(7)}},
			updates: list{{ID: "u", Created: now, Resize: batch.Resize}}, want: decision.Applied, id: "u",
		},
		"lost size call, and the same from a minute before": {
			step: machine.Scale, order: five, updates: list{{ID: "u", Created: now.Add(-time.Minute), Resize: five.Resize}},
			want: decision.NotMade,
		},
		"lost update settings": {
			step: machine.Configure, updates: list{{ID: "u", Created: now, SetsUpdateConfig: true}}, want: decision.Applied, id: "u",
		},
		"lost update, dated by a slow clock": {
			step: machine.Upgrade, order: newer,
			updates: list{{ID: "u", Created: now.Add(-time.Second), Version: true, Release: newer.Release}},
			want:    decision.Applied, id: "u",
		},
		"lost update, and another's to another release": {
			step: machine.Upgrade, order: newer, updates: list{{ID: "u", Created: now, Version: true, Release: "other"}},
			want: decision.NotMade,
		},
		"lost update to a template version": {
			step: machine.Upgrade, order: machine.Order{Template: second},
			updates: list{{ID: "u", Created: now, Version: true, TemplateVersion: "2"}}, want: decision.Applied, id: "u",
		},

		"lost batch that shows":      {step: machine.Scale, order: batch, selfManaged: true, since: sized(4, 7), want: decision.Applied},
		"lost batch, added to since": {step: machine.Scale, order: batch, selfManaged: true, since: sized(6, 7), want: decision.Applied},
		"lost batch, and another's":  {step: machine.Scale, order: batch, selfManaged: true, since: sized(4, 6), want: decision.NotMade},
		"lost shrink, not made": {
			step: machine.Shrink, order: machine.Order{Resize: group.Resize{Desired: new(2)}}, want: decision.NotMade,
		},
		"lost raise in the history": {
			step: machine.AddNodes, order: five, since: sized(6, 6), history: group.SetDesired, want: decision.Applied,
		},
		"lost raise, in no history": {step: machine.AddNodes, order: five, since: sized(6, 6), want: decision.NotMade},
		"lost repair, with no ASG": {
			step: machine.Repair, order: five, since: func(l *group.Live) { l.ASG = group.ASG{} }, want: decision.NotMade,
		},
		"lost drain":              {step: machine.Drain, want: decision.NotMade},
		"lost new version":        {step: machine.AddVersion, want: decision.NotMade},
		"lost template, not made": {step: machine.UseVersion, order: machine.Order{Template: second}, want: decision.NotMade},
		"lost template that shows": {
			step: machine.UseVersion, order: machine.Order{Template: second}, since: func(l *group.Live) { l.ASG.Template = second },
			want: decision.Applied,
		},
		"lost types, with the template as it was": {
			step: machine.UseVersion, order: machine.Order{Template: second, Types: []string{"m6i.large"}},
			since: func(l *group.Live) { l.ASG.Template = second }, want: decision.NotMade,
		},

		"lost deletion that shows":     {step: machine.DeleteGroup, since: status(group.Deleting), want: decision.Applied},
		"lost deletion, not made":      {step: machine.DeleteGroup, want: decision.NotMade},
		"deletion, busy for no reason": {step: machine.DeleteGroup, result: machine.Busy, want: decision.Refused},

		"new group, refused":            {step: machine.CreateReplacement, order: twin, result: machine.Refused, want: decision.Refused},
		"new group, not shown yet":      {step: machine.CreateReplacement, order: twin, result: machine.Accepted, after: time.Minute},
		"lost new group, not shown yet": {step: machine.CreateReplacement, order: twin, after: time.Minute},
		"lost new group, never shown":   {step: machine.CreateReplacement, order: twin, after: 2 * time.Minute, want: decision.NotMade},
		"new group, never shown": {
			step: machine.CreateReplacement, order: twin, result: machine.Accepted, after: 2 * time.Minute, want: decision.Refused,
		},
		"lost new group that shows": {
			step: machine.CreateReplacement, order: twin, since: func(l *group.Live) { l.Nodegroup.Name = "web-2" }, want: decision.Applied,
		},
	} {
		t.Run(name, func(t *testing.T) {
			facts := &decisiontest.Facts{Updates: test.updates}
			if test.history != "" {
				raised := group.SizeChange{At: now, Call: test.history, From: 3, To: group.Sizes{Desired: 5}}
				facts.History = []group.Activity{{Changes: []group.SizeChange{raised}}}
			}
			in := decisiontest.Input(facts, before)
			in.Group.SelfManaged = test.selfManaged
			call, live := in.Act(state.ForOperation, test.step, test.order, "").Call, in.Live()
			if test.since != nil {
				test.since(&live)
			}
			// An answer with another token is to an earlier call.
			outcome := machine.Outcome{Token: "earlier", Result: machine.Accepted}
			if test.result != "" {
				outcome = machine.Outcome{Token: call.Token, Result: test.result}
			}
			in.Now = now.Add(test.after)
			answer, wait := in.Resolve(*call, outcome, []group.Live{live}, decision.NewUpdateSearch(&state.SeenUpdates{}, before))
			if wait.HasStep() {
				answer.Status = ""
			}
			if answer.Status != test.want || answer.Outcome.ID != test.id || (answer.Refusal() != nil) != (test.want == decision.Refused) {
				t.Errorf("got %q with id %q; want %q with id %q", answer.Status, answer.Outcome.ID, test.want, test.id)
			}
		})
	}
}

func TestAskUsesOnlyTheAnswerToTheSameOrder(t *testing.T) {
	in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(2, 3, 6))
	order := machine.Order{Instances: []string{"i-000"}}
	_, asked, _ := in.Ask(machine.Inspect, order, "")
	accepted := decisiontest.Accepted(asked, machine.Outcome{ID: "seen"})
	for name, test := range map[string]struct {
		answer        decision.Answer
		step          machine.Step
		order         machine.Order
		id            string
		asks, refused bool
	}{
		"answered": {answer: accepted, step: machine.Inspect, order: order, id: "seen"},
		"refused":  {answer: decisiontest.Refused(asked, "no"), step: machine.Inspect, order: order, refused: true},
		"lost": {
			answer: decision.Answer{PendingCall: *asked.Call, Status: decision.NotMade}, step: machine.Inspect, order: order, asks: true,
		},
		"another order": {answer: accepted, step: machine.Inspect, asks: true},
		"another step":  {answer: accepted, step: machine.Drain, order: order, asks: true},
	} {
		in.Answer = test.answer
		outcome, result, err := in.Ask(test.step, test.order, "")
		if outcome.ID != test.id || result.HasStep() != test.asks || (err != nil) != test.refused {
			t.Errorf("%s: got the id %q, the step %q and the error %v", name, outcome.ID, result.Step, err)
		}
	}
}
