package group

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParseRef(t *testing.T) {
	for text, want := range map[string]Ref{"prod/web": {"prod", "web"}, "Prod_1/web.v-2": {"Prod_1", "web.v-2"}, "prod/_defaults": ClusterScope("prod"), "_defaults": Fleet} {
		if got, err := ParseRef(text); err != nil || got != want || got.String() != text {
			t.Errorf("%q gives %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "prod", "prod/", "/web", "prod/web/min", "prod/my web", "prod/wéb", "_defaults/web"} {
		if got, err := ParseRef(text); err == nil {
			t.Errorf("%q gives %#v; want an error", text, got)
		}
	}
}

func TestTheNameTagMustNameOneGroupOfItsCluster(t *testing.T) {
	for tag, want := range map[string]string{"": "prod/web-123", "web": "prod/web", "lab/web": "", "_defaults": "", "my web": ""} {
		ref, ok := Nodegroup{Name: "web-123", Tags: map[string]string{NameTag: tag}}.Ref("prod")
		if ok != (want != "") || ok && ref.String() != want {
			t.Errorf("the tag %q gives %v, %t; want %q", tag, ref, ok, want)
		}
	}
}

func TestSurgeCeiling(t *testing.T) {
	for name, test := range map[string]struct {
		pace                 Pace
		zones, desired, want int
	}{
		"twice the zones":         {Pace{Unavailable: Unavailable{Nodes: 1}}, 5, 40, 10},
		"max-unavailable":         {Pace{Unavailable: Unavailable{Nodes: 20}}, 5, 40, 20},
		"a percentage, rounded":   {Pace{Unavailable: Unavailable{Percent: 33}}, 3, 120, 40},
		"never more than 100":     {Pace{Unavailable: Unavailable{Percent: 50}}, 3, 450, 100},
		"minimal adds no surplus": {Pace{Unavailable: Unavailable{Nodes: 20}, Minimal: true}, 3, 40, 0},
	} {
		if got := test.pace.SurgeCeiling(ASG{Zones: test.zones, Sizes: Sizes{Desired: test.desired}}); got != test.want {
			t.Errorf("%s: got %d; want %d", name, got, test.want)
		}
	}
}

func TestLifecycleStates(t *testing.T) {
	type class struct{ counts, protectable bool }
	for want, states := range map[class][]string{
		{true, true}:   {"InService"},
		{true, false}:  {"Pending", "Pending:Wait", "Pending:Proceed", "ReplacingRootVolume"},
		{false, true}:  {"EnteringStandby", "Standby"},
		{false, false}: {"Terminating", "Terminating:Wait", "Terminating:Retained", "Terminated", "Detaching", "Detached"},
	} {
		for _, state := range states {
			i := Instance{Lifecycle: state}
			if got := (class{i.Counts(), i.Protectable()}); got != want {
				t.Errorf("%s: got %+v; want %+v", state, got, want)
			}
		}
	}
}

func TestAnOrderFitsOnlyTheASGThatItWasGivenFor(t *testing.T) {
	planned := ASG{Sizes: Sizes{1, 2, 4}, Instances: []Instance{{ID: "i-1", Lifecycle: "InService"}, {ID: "i-2", Lifecycle: "Terminating"}}}
	order := Order{Sizes: &planned.Sizes, Roster: planned.Roster()}
	for name, test := range map[string]struct {
		change func(*ASG)
		fits   bool
	}{
		"a leaver has gone":   {func(a *ASG) { a.Instances = a.Instances[:1] }, true},
		"desired rose":        {func(a *ASG) { a.Sizes.Desired++ }, false},
		"a newcomer":          {func(a *ASG) { a.Instances[1].Lifecycle = "Pending" }, false},
		"protection is moved": {func(a *ASG) { a.Instances[0].Protected = true }, false},
	} {
		live := planned
		live.Instances = slices.Clone(planned.Instances)
		if test.change(&live); order.Fits(live) != test.fits {
			t.Errorf("%s: fits is %t", name, !test.fits)
		}
	}
}

func TestOneCauseIsToldOnce(t *testing.T) {
	var outbox Outbox
	tell := func(cause string) { outbox.AddOnce("drift", cause, Notice{Message: cause}) }
	tell("a")
	tell("a")
	tell("b")
	outbox.Forget("drift")
	tell("b")
	if want := []Notice{{Message: "a"}, {Message: "b"}, {Message: "b"}}; !slices.Equal(outbox.Pending, want) {
		t.Errorf("got %v; want %v", outbox.Pending, want)
	}
}

func TestWords(t *testing.T) {
	for _, test := range [][2]string{
		{Span(0), "0s"},
		{Span(90 * time.Minute), "1h30m"},
		{Span(72*time.Hour + time.Minute), "3d"},
		{Quote("5\n\x1b[2J"), `"5\n\x1b[2J"`},
		{Quote(strings.Repeat("é", 121)), `"` + strings.Repeat("é", 120) + `"...`},
		{Clause(" Rate\n exceeded.\n"), "Rate exceeded"},
		{List(strings.Split("abcdefghijkl", "")), "a, b, c, d, e, f, g, h, i, j and 2 more"},
		{Resize{Min: new(0), Max: new(5)}.String(), "min 0, max 5"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s; want %s", test[0], test[1])
		}
	}
}
