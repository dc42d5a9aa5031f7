package target

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	day                 = 24 * time.Hour
	nodeA, nodeB, nodeC = "i-0000000a", "i-0000000b", "i-0000000c"
	freshSet, freshNode = "a fresh set of nodes", "a fresh node"
)

// aged gives the three nodes their ages, the oldest first.
func aged(ages ...time.Duration) setup {
	return func(r *gate.Request, f *decisiontest.Facts) {
		f.Instances = nil
		for n, id := range []string{nodeA, nodeB, nodeC} {
			r.ASG.Instances[n].ID = id
			f.Instances = append(f.Instances, group.Machine{ID: id, Launched: r.Now.Add(-ages[n])})
		}
	}
}

var monthOld = aged(31*day, 31*day, 31*day)

func all(setups ...setup) setup {
	return func(r *gate.Request, f *decisiontest.Facts) {
		for _, s := range setups {
			s(r, f)
		}
	}
}

func later(r *gate.Request, _ *decisiontest.Facts) { r.Now = r.Now.Add(10 * time.Minute) }

func launchesFailure(r *gate.Request, _ *decisiontest.Facts) {
	r.ASG.Template = r.History.Partial.Templates[0]
}

func protects(n int) setup {
	return func(r *gate.Request, _ *decisiontest.Facts) { r.ASG.Instances[n].Protected = true }
}

// editedTemplate is a self-managed group on imageB, in whose template someone has put imageA.
func editedTemplate(r *gate.Request, _ *decisiontest.Facts) {
	r.Group.SelfManaged, r.Group.AMIType, r.Group.Release, r.ASG.Template = true, "CUSTOM", imageB, ownTemplate
}

const restartAll, restartB, restartOther = "drain=on restart=all ", "drain=on restart=" + nodeB + " ", "drain=on restart=i-0000000f"

var renewalCases = map[string]nextCase{
	"a restart":                   {set: restartAll, setup: monthOld, next: freshSet},
	"only one is from before it":  {set: restartAll, setup: aged(day, time.Second, 0), next: freshNode},
	"none is, and drain is off":   {set: "enroll=on restart=all", setup: aged(time.Second, 0, 0)},
	"all wait for the window":     {set: restartAll + "window=02:00-05:00", setup: monthOld, next: freshSet, hold: condition.WindowClosed},
	"a named node does not":       {set: restartB + "window=02:00-05:00", setup: monthOld, next: freshNode},
	"but it waits for a freeze":   {set: restartB + "freeze=2026-03-09", setup: monthOld, next: freshNode, hold: condition.Frozen},
	"and for an alarm":            {set: restartB + "alarms=loud", setup: monthOld, next: freshNode, hold: condition.AlarmFiring},
	"a named node that has gone":  {set: restartOther, setup: all(monthOld, later, later)},
	"one that was never there":    {set: restartOther, setup: monthOld, told: rejected("restart", "no such node")},
	"a release goes first":        {set: restartB + "release=latest", setup: monthOld, next: newest},
	"unless it has not started":   {set: restartB + "release=latest", setup: all(monthOld, later), next: freshNode},
	"or has yet to ripen":         {set: restartAll + "release=latest min-age=9d", setup: monthOld, next: freshSet},
	"nodes of a failed update":    {set: restartAll, setup: all(monthOld, halfFailed), next: freshSet},
	"a denied release":            {set: restartAll + "deny=" + running, setup: monthOld, next: freshSet, hold: condition.LaunchUnwanted},
	"deny can't be read":          {set: restartAll + "deny=?", setup: monthOld, next: freshSet, hold: condition.SettingUnreadable},
	"too old":                     {set: "drain=on max-age=30d", setup: monthOld, next: freshSet},
	"young enough":                {set: "drain=on max-age=40d", setup: monthOld},
	"a default max-age, no drain": {set: "enroll=on fleet:max-age=30d", setup: monthOld},
	"its own max-age, no drain":   {set: "max-age=30d", setup: monthOld, hold: unsuitableSetting, told: rejected("max-age", "drain")},
	"a restart, no drain": {
		set: "enroll=on restart=all", setup: monthOld, next: freshSet, hold: unsuitableSetting, told: rejected("restart", "drain"),
	},
	"the template of a failed update": {
		set: restartAll, setup: all(monthOld, halfFailed, launchesFailure), next: freshSet, hold: condition.LaunchUnwanted,
	},
	"a denied image in the template": {
		set: restartAll + "deny=" + imageA, setup: all(monthOld, editedTemplate), next: freshSet, hold: condition.LaunchUnwanted,
	},
	"an unapproved one": {
		set: restartAll + "approval=required", setup: all(monthOld, editedTemplate), next: freshSet, hold: condition.Unapproved,
	},
	"no time to rest": {
		set: "drain=on max-age=1h deregistration-delay=5m", setup: monthOld, hold: unsuitableSetting,
		told: condition.SettingRejected.With("setting", "max-age", "rejection", "at least 1h6m"),
	},
	"too little window": {
		set: "drain=on max-age=2d window=02:00-02:05", setup: monthOld, hold: unsuitableSetting,
		told: condition.SettingRejected.With("setting", "max-age", "rejection", "only 10m"),
	},
}

func TestTheNextRenewal(t *testing.T) {
	for name, test := range renewalCases {
		t.Run(name, func(t *testing.T) { test.check(t, request(test.set, test.setup)) })
	}
}

func TestAPairSwitchesUnlessNodesAreNamed(t *testing.T) {
	for set, want := range map[string]change.Kind{
		restartAll: change.Switch, "drain=on max-age=30d": change.Switch, restartB: change.Recycle,
	} {
		r := request(set, monthOld)
		r.Settings.Strategy = settings.StrategyPair
		c := nextRestart(r).Change
		if r.Settings.MaxAge > 0 {
			c = nextByAge(r).Change
		}
		if c.Kind != want || c.Release != "" || !r.Now.Add(-31*day).Before(c.Renews.Before) {
			t.Errorf("%s gives %+v", set, c)
		}
	}
}

func TestOnlyTheProtectionOfANodeThatMustGoHoldsARestart(t *testing.T) {
	for node, want := range []*condition.Entry{nil, condition.Protected} {
		r := request(restartB, monthOld, protects(node))
		r.Change = Next(r).Change
		decisiontest.Is(t, gate.Check(r, gate.Admitting), decisiontest.Any(want))
	}
}

func TestLaunchTimesAreReadOnlyWhenTheyMayMatter(t *testing.T) {
	for set, want := range map[string]int{
		"drain=on": 0, "drain=on restart=i-0000000f": 0, "drain=on max-age=30d": 1, restartAll: 1,
	} {
		r := request(set, aged(time.Second, 0, 0))
		for range 3 {
			Next(r)
		}
		if reads := r.Facts.(*decisiontest.Facts).MachineReads; reads != want {
			t.Errorf("%s takes %d reads in three decisions; want %d", set, reads, want)
		}
	}
}

func TestWhatWithdrawsARenewal(t *testing.T) {
	for name, test := range map[string]struct{ began, set, want string }{
		"still all":             {began: restartAll, set: restartAll},
		"one more is named":     {began: restartB, set: "restart=" + nodeA + "," + nodeB},
		"restart can't be read": {began: restartAll, set: "restart=?"},
		"restart is deleted":    {began: restartAll, set: "drain=on", want: "no longer asks"},
		"another is named":      {began: restartB, set: "restart=" + nodeA, want: "no longer asks"},
		"its build is denied":   {began: restartB, set: restartB + "rollback=" + running, want: "denied"},
		"max-age is shorter":    {began: "drain=on max-age=30d", set: "max-age=20d"},
		"max-age is longer":     {began: "drain=on max-age=30d", set: "max-age=90d", want: "no longer 30d"},
		"max-age is off":        {began: "drain=on max-age=30d", set: "max-age=off", want: "no longer 30d"},
	} {
		t.Run(name, func(t *testing.T) {
			r := request(test.set, monthOld)
			r.Change = Next(request(test.began, monthOld)).Change
			decisiontest.Mentions(t, cmp.Or(WhyWithdrawn(r), &state.Reason{}).Message, test.want)
		})
	}
}

func TestWhatARenewalMakesWayFor(t *testing.T) {
	const byAge = "drain=on max-age=30d "
	for name, test := range map[string]struct {
		began, added string
		want         notice.Cause
	}{
		"not for itself":              {began: byAge},
		"not for another of its kind": {began: byAge, added: "restart=all"},
		"a named node":                {began: byAge, added: "restart=" + nodeB, want: notice.ByRestart},
		"a release":                   {began: restartAll, added: "release=latest", want: notice.ByRelease},
		"not one that is held":        {began: restartAll, added: "release=latest min-age=9d"},
		"a named node is finished":    {began: restartB, added: "release=latest"},
		"but not before a rollback":   {began: restartB, added: "release=" + oldest, want: notice.ByRollback},
	} {
		t.Run(name, func(t *testing.T) {
			r := request(test.began+test.added, monthOld)
			r.Change = Next(request(test.began, monthOld)).Change
			var got notice.Cause
			if other, found := Overtaking(r); found {
				got = other.Fields().Cause
			}
			if got != test.want || len(r.Standing())+len(r.News()) > 0 {
				t.Errorf("it makes way for %q, and concludes %v", got, r.News())
			}
		})
	}
}

// agesOf allows an hour for each node. The settings are separated by a bar, since their values have spaces.
func agesOf(set string, now time.Time, nodes int) ages {
	s := decisiontest.Settings(decisiontest.Web, strings.Split(set, "|")...)
	return newAges(s.Values, now, nodes, func(n int) time.Duration { return time.Duration(n) * time.Hour })
}

func TestWhenWorkMustStartForMaxAge(t *testing.T) {
	const layout, saturdays = "Jan 2 15:04 2006", "|window=Sat 02:00-06:00"
	at := func(text string) time.Time {
		moment, err := time.Parse(layout, text+" 2026")
		if err != nil {
			t.Fatal(err)
		}
		return moment
	}
	// It is Monday 9 March, at 09:00.
	for name, test := range map[string]struct {
		set, launched string
		nodes         int
		want          string
	}{
		"no window":                  {"max-age=30d", "Mar 1 12:00", 3, "Mar 30 09:00"},
		"a short max-age":            {"max-age=10h", "Mar 9 08:00", 1, "Mar 9 16:00"},
		"the last window":            {"max-age=30d" + saturdays, "Mar 1 12:00", 3, "Mar 28 02:00"},
		"the limit is in a window":   {"max-age=20d" + saturdays, "Mar 1 05:30", 3, "Mar 21 02:00"},
		"but too early in it":        {"max-age=20d" + saturdays, "Mar 1 04:30", 3, "Mar 14 02:00"},
		"work for three windows":     {"max-age=30d" + saturdays, "Mar 1 12:00", 9, "Mar 14 02:00"},
		"the last window is frozen":  {"max-age=30d|freeze=2026-03-25..2026-04-05" + saturdays, "Mar 1 12:00", 3, "Mar 21 02:00"},
		"a freeze, and no window":    {"max-age=30d|freeze=2026-03-25..2026-04-05", "Mar 1 12:00", 3, "Mar 23 21:00"},
		"too old already":            {"max-age=30d", "Jan 1 12:00", 3, "Jan 31 12:00"},
		"windows too far apart":      {"max-age=3d" + saturdays, "Mar 7 02:10", 1, "Mar 10 02:10"},
		"new just before the freeze": {"max-age=2d|freeze=2026-03-09 10:00..2026-03-20 10:00", "Mar 9 08:00", 1, "Mar 11 08:00"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := agesOf(test.set, decisiontest.Now, test.nodes).start(at(test.launched), test.nodes); !got.Equal(at(test.want)) {
				t.Errorf("work starts at %s; want %s", got.Format(layout), test.want)
			}
		})
	}
}

// The nodes are replaced one at a time, the oldest first, in half the time allowed.
func TestNoNodeGetsTooOldOrIsReplacedNeedlessly(t *testing.T) {
	for set, most := range map[string]int{
		"max-age=10d": 4, "max-age=3d|window=01:00-07:00": 20, "max-age=20d|window=Sat 02:00-05:00": 5,
		"max-age=10d|freeze=2026-03-15..2026-03-22": 5,
	} {
		const nodes, step = 5, 30 * time.Minute
		var machines []group.Machine
		for n := range nodes {
			machines = append(machines, group.Machine{Launched: decisiontest.Now.Add(time.Duration(n-nodes) * time.Hour)})
		}
		left, replaced := 0, 0
		for now := decisiontest.Now; now.Before(decisiontest.Now.Add(40 * day)); now = now.Add(step) {
			a := agesOf(set, now, nodes)
			if age := now.Sub(machines[0].Launched); age > a.settings.MaxAge {
				t.Fatalf("%s: at %v a node is %v old", set, now, age)
			}
			if !gate.Opening(settings.Settings{Values: a.settings}, now).Equal(now) {
				continue
			}
			if left == 0 {
				due, _ := a.due(machines)
				left = len(due)
			}
			if left > 0 {
				machines, left, replaced = slices.Concat(machines[1:], []group.Machine{{Launched: now}}), left-1, replaced+1
			}
		}
		if replaced > most*nodes {
			t.Errorf("%s: %d nodes were replaced in 40 days; want at most %d", set, replaced, most*nodes)
		}
	}
}
