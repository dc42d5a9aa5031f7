package settingsfile

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

var web = group.Ref{Cluster: "prod", Name: "web"}

func ordered(f File, before []settings.Parameter, live group.Sizes) [][]Change {
	changes, _ := f.Diff(root, before, Prune{true, true})
	return Order(root, before, changes, map[group.Ref]group.Sizes{web: live})
}

func TestOrder(t *testing.T) {
	for name, test := range map[string]struct {
		before    []settings.Parameter
		web, want string
	}{
		"gates go in first":    {nil, "{release: latest, min: 2, after: a/b, enroll: on}", "after=a/b min=2 release=latest enroll=on"},
		"gates come out last":  {stored("prod/web/release=latest", "prod/web/after=a/b"), "{min: 2}", "release= min=2 after="},
		"one gate for another": {stored("prod/web/release=latest", "prod/web/after=a/b"), "{release: latest, min-age: 3d}", "min-age=3d after="},
		"a pause ends last": {
			stored("prod/web/paused=on", "prod/web/soak=2h"), "{paused: off, soak: 1h, max: 3}",
			"max=3 soak=1h paused=off",
		},
		"drain before a cut": {nil, "{max: 1, drain: on}", "drain=on max=1"},
		"a raise past max":   {nil, "{min: 40, desired: 50, max: 100}", "min=40 desired=50 max=100"},
		"a cut below min":    {nil, "{min: 0, desired: 0, max: 10}", "desired=0 min=0 max=10"},
		"bounds widen first": {nil, "{min: 3, desired: 4, max: 20}", "max=20 desired=4 min=3"},
		"a new group is held": {
			stored("_defaults/release=latest"), "{after: a/b, min-age: 3d}",
			"paused=applying min-age=3d after=a/b paused=",
		},
		"one gate needs none": {stored("_defaults/release=latest"), "{after: a/b, min: 2}", "after=a/b min=2"},
		"a hold is taken up":  {stored("_defaults/release=latest", "prod/web/paused=applying"), "{after: a/b}", "after=a/b paused="},
		"a group that goes too": {
			stored("_defaults/release=latest", "prod/web/after=a/b", "prod/web/min-age=3d"), "{}",
			"paused=applying min-age= after= paused=",
		},
		"a pause of updates needs no hold for gates": {
			stored("_defaults/release=latest", "prod/web/paused=updates"), "{after: a/b, min-age: 3d}", "min-age=3d after=a/b paused=",
		},
		"a pause of updates goes in first": {stored("_defaults/release=latest"), "{after: a/b, paused: updates}", "paused=updates after=a/b"},
		"a pause is eased last":            {stored("prod/web/paused=on"), "{paused: updates, max: 3}", "max=3 paused=updates"},
		"a pause of updates does not hold sizes": {
			stored("prod/web/paused=updates", "prod/web/override=19:00-07:00 min=9", "prod/_defaults/schedule=19:00-07:00 desired=0"),
			"{paused: updates}", "paused=applying+updates prod/_defaults/schedule= override= paused=updates",
		},
		"one gate is replaced": {
			stored("prod/web/release=latest", "prod/web/window=Sat 02:00-06:00"),
			"{release: latest, window: Mon 02:00-06:00, freeze: 2026-03-02}", "freeze=2026-03-02 window=Mon 02:00-06:00",
		},
		"a gate and its release are replaced": {
			stored("prod/web/release=latest", "prod/web/window=Sat 02:00-06:00", "prod/web/paused=off"),
			"{release: 1.33.8-20260304, window: Mon 02:00-06:00, paused: off}",
			"paused=applying release=1.33.8-20260304 window=Mon 02:00-06:00 paused=off",
		},
		"an exception outlasts its default": {
			stored("prod/_defaults/schedule=19:00-07:00 desired=0", "prod/web/schedule=none", "prod/web/min=1"),
			"{min: 2}", "min=2 prod/_defaults/schedule= schedule=",
		},
	} {
		batches := ordered(mustRead(t, "clusters: {prod: {groups: {web: "+test.web+"}}}"), test.before, group.Sizes{Min: 1, Desired: 2, Max: 10})
		if got := strings.ReplaceAll(summary(slices.Concat(batches...)), "prod/web/", ""); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAPauseOfUpdatesIsASafeguardEvenUnderAHold(t *testing.T) {
	for _, test := range []struct {
		was, web  string
		prune     Prune
		want      string
		safeguard bool
	}{
		{"applying+updates", "{}", Prune{}, "paused=updates", false},
		{"applying+updates", "{}", Prune{Settings: true}, "paused=updates", false},
		{"applying+updates", "{}", Prune{true, true}, "paused=", true},
		{"applying+updates", "{paused: updates}", Prune{}, "paused=updates", false},
		{"applying+updates", "{paused: off}", Prune{Safeguards: true}, "paused=off", true},
		{"applying+updates", "{paused: off}", Prune{}, "paused=updates", false},
		{"applying+updates", "{}", Prune{Safeguards: true}, "paused=updates", false},
		{"applying", "{paused: updates}", Prune{}, "paused=updates", false},
		{"updates", "{paused: off}", Prune{Safeguards: true}, "paused=off", true},
		{"updates", "{paused: on}", Prune{}, "paused=on", false},
		{"on", "{paused: updates}", Prune{Safeguards: true}, "paused=updates", true},
		{"off", "{paused: updates}", Prune{}, "paused=updates", false},
	} {
		changes, _ := mustRead(t, "clusters: {prod: {groups: {web: "+test.web+"}}}").Diff(root, stored("prod/web/paused="+test.was), test.prune)
		if got := summary(changes); got != "prod/web/"+test.want || changes[0].Safeguard != test.safeguard {
			t.Errorf("%+v: got %+v", test, changes)
		}
	}
	if f, _ := Of(root, stored("prod/web/paused=applying+updates", "prod/web/retry=now")); len(f.Levels[web]) != 1 ||
		f.Levels[web][settings.Paused].Text != settings.PausedUpdates {
		t.Errorf("the export has %v; want only paused=updates", f.Levels[web])
	}
}

func TestEverySettingHasItsStage(t *testing.T) {
	for _, d := range settings.Table {
		ruled := stops[d.Name] != nil || causes[d.Name] != nil || gates[d.Name] != nil
		if !ruled && !d.Name.IsRequest() && !slices.Contains(slices.Concat(settings.Sizes, settings.Schedules), d.Name) {
			t.Errorf("%s has no rule", d.Name)
		}
	}
}

var choices = []struct {
	name   settings.Name
	values []string
}{
	{settings.Release, []string{"off", "latest", "1.33.8-20260304"}}, {settings.Enroll, []string{"on", "off"}},
	{settings.Paused, []string{"on", "off", "updates"}}, {settings.MinAge, []string{"0", "1d", "7d"}},
	{settings.Window, []string{"always", "Sat 02:00-06:00", "Mon 02:00-06:00"}},
	{settings.After, []string{"none", "a/b", "a/c", "a/b,a/c"}}, {settings.Deny, []string{"none", "20260304", "20260305"}},
	{settings.Schedule, []string{"none", "00:00-23:00 min=0 max=1", "00:00-23:00 min=20 max=40"}}, {settings.Max, []string{"8", "30"}},
	{settings.Approval, []string{"off", "required"}}, {settings.Drain, []string{"on", "off"}}, {settings.Min, []string{"1", "2"}},
}

func randomParameters(r *rand.Rand) (parameters []settings.Parameter) {
	for _, level := range web.Levels() {
		share := []float64{0, 0.15, 0.5}[r.IntN(3)]
		for _, c := range choices {
			if p, err := settings.New(root, level, c.name, c.values[r.IntN(len(c.values))]); err == nil && r.Float64() < share {
				parameters = append(parameters, p)
			}
		}
	}
	return parameters
}

// asSafe reports whether a group can take no release that it could not under other settings, nor sooner, nor with less care.
func asSafe(s, other settings.Settings) bool {
	idle := func(s settings.Settings) bool { return s.UpdatesStopped() != "" || s.Release == settings.ReleaseOff }
	_, asks := s.Approver()
	_, otherAsks := other.Approver()
	return idle(s) || !idle(other) && s.Release == other.Release && s.MinAge >= other.MinAge &&
		(len(other.Windows) == 0 || s.Source(settings.Window).Value == other.Source(settings.Window).Value) &&
		hasAll(s.After, other.After) && hasAll(s.Deny, other.Deny) && (asks || !otherAsks) && (s.Drain || !other.Drain)
}

func hasAll[T comparable](list, wanted []T) bool {
	return !slices.ContainsFunc(wanted, func(item T) bool { return !slices.Contains(list, item) })
}

// mostNodes is the max that settings ask for in mid-period, for a group that would have 100 without them.
func mostNodes(s settings.Settings) int {
	if s.Enroll && len(s.Schedule) > 0 {
		return *s.Schedule[0].Sizes.Max
	} else if s.Enroll && s.Max != nil {
		return *s.Max
	}
	return 100
}

func TestNoMomentIsLessSafeThanBothTheStartAndTheEnd(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		before := randomParameters(r)
		file, _ := Of(root, randomParameters(r))
		for _, level := range web.Levels() {
			if file.Levels[level] == nil {
				file.Levels[level] = map[settings.Name]Value{}
			}
		}
		batches, start := ordered(file, before, group.Sizes{}), newTree(root, before)
		steps := slices.Concat(batches...)
		for i := range batches {
			s, first, last := start.after(slices.Concat(batches[:i+1]...)...).settings(web), start.settings(web), file.tree(root).settings(web)
			cuts := s.Stopped() == "" && mostNodes(s) < min(mostNodes(first), mostNodes(last))
			if cuts || !asSafe(s, first) && !asSafe(s, last) {
				was, _ := Of(root, before)
				t.Fatalf("seed %d: from %q, it is unsafe after %d batches of: %s", seed, values(was), i+1, summary(steps))
			}
		}
		end := start.after(steps...).levels
		if rest := ordered(file, slices.Concat(end[group.Fleet], end[group.ClusterScope(web.Cluster)], end[web]), group.Sizes{}); len(rest) > 0 {
			t.Fatalf("seed %d: a second apply would write %v", seed, rest)
		}
	}
}
