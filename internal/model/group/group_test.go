package group

import (
	"testing"
)

func TestParseRef(t *testing.T) {
	for text, want := range map[string]Ref{
		"prod/web": {"", "prod", "web"}, "Prod_1/web.v-2": {"", "Prod_1", "web.v-2"}, "prod/_defaults": ClusterScope("prod"), "_defaults": Fleet,
	} {
		if got, err := ParseRef(text); err != nil || got != want || got.String() != text {
			t.Errorf("%q gives %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, text := range []string{
		"", "prod", "prod/", "/web", "prod/web/min", "prod/my web", "prod/wéb", "_defaults/web", "prod/*", "live:prod/web",
	} {
		if got, err := ParseRef(text); err == nil {
			t.Errorf("%q gives %#v; want an error", text, got)
		}
	}
}

func TestEveryRefSurvivesItsText(t *testing.T) {
	for _, local := range []Ref{{"", "prod", "web"}, {"", "prod", Every}, ClusterScope("prod"), Fleet} {
		for _, want := range []Ref{local, local.At("live")} {
			var got Ref
			if err := got.UnmarshalText([]byte(want.String())); err != nil || got != want {
				t.Errorf("%v comes back as %#v, %v", want, got, err)
			}
		}
	}
}

func TestWhatAPlaceCovers(t *testing.T) {
	web := Ref{"", "prod", "web"}
	for place, want := range map[Ref]bool{
		web: true, ClusterScope("prod"): true, Fleet: true, {"", "prod", Every}: true,
		{}: false, {"", "prod", "api"}: false, ClusterScope("dev"): false, Fleet.At("live"): false, web.At("live"): false,
	} {
		if place.Covers(web) != want {
			t.Errorf("%v covers %v: %t", place, web, !want)
		}
	}
	if web.Covers(ClusterScope("prod")) || ClusterScope("prod").Covers(Fleet) {
		t.Error("a place covers one above it")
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
		pace                 UpdateConfig
		zones, desired, want int
	}{
		"twice the zones":         {UpdateConfig{Unavailable: Unavailable{Nodes: 1}}, 5, 40, 10},
		"max-unavailable":         {UpdateConfig{Unavailable: Unavailable{Nodes: 20}}, 5, 40, 20},
		"a percentage, rounded":   {UpdateConfig{Unavailable: Unavailable{Percent: 33}}, 3, 120, 40},
		"never more than 100":     {UpdateConfig{Unavailable: Unavailable{Percent: 50}}, 3, 450, 100},
		"minimal adds no surplus": {UpdateConfig{Unavailable: Unavailable{Nodes: 20}, Minimal: true}, 3, 40, 0},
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

func TestAResizeNamesOnlyWhatItSends(t *testing.T) {
	if got, want := (Resize{Min: new(0), Max: new(5)}).String(), "min 0, max 5"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}
