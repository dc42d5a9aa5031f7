package settings

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/model/group"
)

// tree holds values by their names under the root.
type tree map[string]string

func (tr tree) resolve(ref group.Ref) Settings {
	var parameters []Parameter
	for _, name := range slices.Sorted(maps.Keys(tr)) {
		parameters = append(parameters, Parameter{Name: root + "/" + name, Value: tr[name]})
	}
	return Resolve(root, ref, parameters)
}

func TestWithNoParameterAGroupIsLeftAlone(t *testing.T) {
	want := Values{
		Release: ReleaseOff, Soak: time.Hour, Bake: time.Hour, OnAlarm: OnAlarmNotify, Concurrency: 1, Pace: PaceGroup, Shrink: ShrinkOwn,
		DrainTimeout: 15 * time.Minute,
	}
	if diff := cmp.Diff(want, tree{}.resolve(web).Values); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheNearestLevelWins(t *testing.T) {
	parameters := tree{"_defaults/soak": "1d", "prod/_defaults/soak": "2d", "prod/web/soak": "3d", "prod/web-2/soak": "4d"}
	for ref, days := range map[group.Ref]int{web: 3, {Cluster: "prod", Name: "api"}: 2, {Cluster: "lab", Name: "web"}: 1} {
		if got := parameters.resolve(ref).Soak; got != time.Duration(days)*24*time.Hour {
			t.Errorf("%v soaks for %v; want %d days", ref, got, days)
		}
	}
}

func TestANearerListReplacesAWiderOne(t *testing.T) {
	s := tree{
		"_defaults/alarms": "a,b", "prod/web/alarms": "c",
		"_defaults/after": "lab/web", "prod/web/after": "none",
		"_defaults/window": "Sat 02:00-06:00", "prod/_defaults/window": "always",
	}.resolve(web)
	if !slices.Equal(s.Alarms, []string{"c"}) || s.After != nil || s.Windows != nil {
		t.Errorf("got alarms %v, after %v and windows %v", s.Alarms, s.After, s.Windows)
	}
}

func TestAGroupCannotOptOutOfAStop(t *testing.T) {
	s := tree{
		"_defaults/paused": "on", "prod/web/paused": "off",
		"prod/_defaults/dry-run": "on", "prod/web/dry-run": "off",
		"_defaults/deny": "1.33.8-20260304", "prod/_defaults/deny": "1.33.8-20260311", "prod/web/deny": "none",
		"_defaults/freeze": "2026-03-02", "prod/_defaults/freeze": "2026-03-03", "prod/web/freeze": "none",
	}.resolve(web)
	if !s.Paused || !s.DryRun {
		t.Errorf("paused is %t and dry-run %t; want both on", s.Paused, s.DryRun)
	}
	if want := []string{"1.33.8-20260304", "1.33.8-20260311"}; !slices.Equal(s.Deny, want) {
		t.Errorf("deny is %v; want %v", s.Deny, want)
	}
	if got, want := thaws(s.Freezes, monday), utc("2026-03-04 00:00"); !got.Equal(want) {
		t.Errorf("thaws at %v; want %v", got, want)
	}
}

func TestStopped(t *testing.T) {
	for name, test := range map[string]struct {
		tree tree
		want string
	}{
		"a parameter of its own":    {tree{"prod/web/min": "1"}, ""},
		"only defaults":             {tree{"_defaults/release": "latest"}, "the group is not enrolled"},
		"enrolled by a default":     {tree{"_defaults/enroll": "on"}, ""},
		"opted out":                 {tree{"_defaults/enroll": "on", "prod/web/enroll": "off"}, "the group is not enrolled"},
		"paused":                    {tree{"prod/web/paused": "on"}, "the group is paused"},
		"a bad enroll":              {tree{"prod/web/enroll": "yes"}, "the setting enroll can't be read"},
		"a bad dry-run":             {tree{"prod/web/dry-run": "yes"}, "the setting dry-run can't be read"},
		"a bad pause for the fleet": {tree{"_defaults/paused": "yes", "prod/web/paused": "off"}, "the setting paused can't be read"},
		"a bad window":              {tree{"prod/web/window": "weekends"}, ""},
		"another group's fault":     {tree{"prod/web/min": "1", "prod/api/paused": "yes"}, ""},
	} {
		if got := test.tree.resolve(web).Stopped(); got != test.want {
			t.Errorf("%s: got %q; want %q", name, got, test.want)
		}
	}
}

func TestABadValueDoesNotFallBackToADefault(t *testing.T) {
	s := tree{
		"_defaults/release": "latest", "prod/web/release": "1.33",
		"_defaults/shrink": "on", "prod/web/shrink": "never",
		"_defaults/drift": "revert", "prod/web/drift": "ignore",
		"prod/web/min": "five", "prod/web/max": "9",
	}.resolve(web)
	if s.Release != ReleaseOff || s.Shrink != ShrinkOff || s.RevertDrift || s.Min != nil || *s.Max != 9 {
		t.Errorf("got %+v", s.Values)
	}
}

func TestABadDefaultIsTheScopesToTellOf(t *testing.T) {
	parameters := tree{"_defaults/window": "weekends", "prod/web/window": "always", "prod/api/min": "1"}
	api := group.Ref{Cluster: "prod", Name: "api"}
	for ref, want := range map[group.Ref]struct {
		rejections int
		unreadable Name
	}{group.Fleet: {1, Window}, group.ClusterScope("prod"): {0, Window}, api: {0, Window}, web: {0, ""}} {
		if s := parameters.resolve(ref); len(s.Rejections) != want.rejections || s.Unreadable(Window) != want.unreadable {
			t.Errorf("%v has rejections %v, and can't read %q; want %+v", ref, s.Rejections, s.Unreadable(Window), want)
		}
	}
	if held, free := parameters.resolve(api).BadDefaults(), parameters.resolve(web).BadDefaults(); len(held) != 1 || len(free) != 0 {
		t.Errorf("the bad defaults are %v and %v; want one, and none under a good value", held, free)
	}
}

func TestAPauseOfUpdatesAddsUpWithOthers(t *testing.T) {
	const all, updates = "the group is paused", "updates are paused"
	for _, c := range []struct{ fleet, own, stopped, updatesStopped string }{
		{"updates", "off", "", updates}, {"off", " Updates\n", "", updates}, {"updates", "on", all, all}, {"on", "updates", all, all},
		{"applying", "updates", all, all}, {"off", "applying+updates", all, all},
		{"updates", "update", "the setting paused can't be read", "the setting paused can't be read"},
	} {
		s := tree{"_defaults/paused": c.fleet, "prod/web/paused": c.own}.resolve(web)
		if s.Stopped() != c.stopped || s.UpdatesStopped() != c.updatesStopped {
			t.Errorf("%+v: got %q and %q", c, s.Stopped(), s.UpdatesStopped())
		}
	}
}

func TestABadDrainSettingRemovesNoNode(t *testing.T) {
	for want, parameters := range map[string]tree{
		"the setting drain can't be read":                {"_defaults/drain": "yes"},
		"the setting drain-timeout can't be read":        {"_defaults/drain": "on", "prod/web/drain-timeout": "15"},
		"the setting deregistration-delay can't be read": {"_defaults/drain": "on", "prod/web/deregistration-delay": "30"},
		"": {"prod/web/drain-timeout": "15", "prod/web/deregistration-delay": "30"},
	} {
		if got := parameters.resolve(web).CannotRemove(); got != want {
			t.Errorf("%v: got %q; want %q", parameters, got, want)
		}
	}
}

func TestADefaultThatListsAGroupPutsItFirst(t *testing.T) {
	parameters := tree{"prod/_defaults/after": "prod/web,prod/canary"}
	if after := parameters.resolve(web).After; after != nil {
		t.Errorf("a listed group comes after %v", after)
	}
	if after := parameters.resolve(group.Ref{Cluster: "prod", Name: "api"}).After; len(after) != 2 {
		t.Errorf("another group comes after %v; want both", after)
	}
}

func TestMisplacedAndMisspeltNames(t *testing.T) {
	const form = "expected a name of the form /nodetend/<cluster>/<group>/<setting>"
	prod := group.ClusterScope("prod")
	for name, want := range map[string]struct {
		owner group.Ref
		why   string
	}{
		"min":                      {group.Fleet, form},
		"_defaults/web/min":        {group.Fleet, form},
		"prod/min":                 {prod, form},
		"prod/web/scaling/min":     {web, form},
		"_defaults/max":            {group.Fleet, "expected under one group"},
		"prod/_defaults/desired":   {prod, "expected under one group"},
		"prod/web/concurrency":     {web, "expected at /nodetend/prod/_defaults/concurrency"},
		"prod/web/Min":             {web, `no setting "Min"; expected min`},
		"prod/web/desierd":         {web, "expected desired"},
		"prod/web/max_unavailable": {web, "expected max-unavailable"},
		"prod/web/maxUnavailable":  {web, "expected max-unavailable"},
		"prod/web/replicas":        {web, "expected one of min, desired, max"},
	} {
		parameters := tree{name: "7"}
		if got := parameters.resolve(want.owner).Rejections; len(got) != 1 || !strings.Contains(got[0].Why, want.why) {
			t.Errorf("%s: %v has the rejections %v; want one with %q", name, want.owner, got, want.why)
		}
		if s := parameters.resolve(web); s.Min != nil || s.Desired != nil || s.Max != nil || s.MaxUnavailable != nil || s.Concurrency == 7 {
			t.Errorf("%s took effect: %+v", name, s.Values)
		}
	}
}

func TestAMisspeltSafeguardFailsClosed(t *testing.T) {
	for name, want := range map[string]Name{
		"prod/web/windows": Window, "prod/web/pause": Paused, "_defaults/Freeze": Freeze, "prod/_defaults/dry_run": DryRun, "prod/web/mni": "",
	} {
		if got := (tree{name: "on"}).resolve(web).Unreadable(Window, Paused, Freeze, DryRun, Min); got != want {
			t.Errorf("%s makes %q unreadable; want %q", name, got, want)
		}
	}
}

func TestABadDryRunDoesNotEndTheFleets(t *testing.T) {
	if !(tree{"_defaults/dry-run": "on", "prod/web/dry-run": "no"}).resolve(web).DryRun {
		t.Error("dry-run is off")
	}
}

func TestReplaceCannotBeADefault(t *testing.T) {
	if s := (tree{"prod/_defaults/strategy": "Replace"}).resolve(web); s.Strategy != "" || s.Unreadable(Strategy) == "" {
		t.Errorf("the strategy is %q, and counts as readable", s.Strategy)
	}
}

func TestAParameterMadeAnewIsAnotherEdit(t *testing.T) {
	first := Parameter{Version: 1, Modified: monday}
	anew := Parameter{Version: 1, Modified: monday.Add(time.Second)}
	if first.Edit() == anew.Edit() {
		t.Errorf("both are %s", first.Edit())
	}
	// The form is stored in the table: another would make every settled size look new.
	if got, want := first.Edit(), "1@1772442000000"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}
