package bake

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const imageA, imageB = "ami-0aaaaaaaaaaaaaaaa", "ami-0bbbbbbbbbbbbbbbb"

var (
	update  = change.Change{From: decisiontest.OldRelease, To: decisiontest.NewRelease, Release: decisiontest.NewRelease}
	reimage = change.Change{From: imageA, To: imageB, Asked: change.Shape{Image: imageB}, Replaces: change.Shape{Image: imageA}}
	retype  = change.Change{
		From: "m5.large", To: "m6i.large", Asked: change.Shape{Types: []string{"m6i.large"}}, Replaces: change.Shape{Types: []string{"m5.large"}},
	}
)

var alarm = condition.AlarmAfterUpdate.With

func minutes(n int) time.Time { return decisiontest.Now.Add(time.Duration(n) * time.Minute) }

// watched is a look, three hours after the settings were written, at an update that ran from minute 0 to 20.
// Its alarm fired at a minute, and has long been quiet again.
func watched(c change.Change, fired int, assignments string) (decision.Input, *state.Baking, *decisiontest.Facts) {
	facts := &decisiontest.Facts{
		Alarms:  map[string]group.Alarm{"5xx": {Exists: true}},
		Changes: map[string][]group.AlarmChange{"5xx": {{At: minutes(fired), IsFiring: true}, {At: minutes(fired + 5), WasFiring: true}}},
	}
	in := decisiontest.Input(facts, group.Sizes{}, append(strings.Fields(assignments), "alarms=5xx")...)
	facts.Settings = map[group.Ref]settings.Settings{}
	for _, scope := range []group.Ref{group.ClusterScope("prod"), group.Fleet} {
		for _, assignment := range strings.Fields(assignments) {
			if strings.HasPrefix(assignment, map[bool]string{true: "fleet:", false: "cluster:"}[scope == group.Fleet]) {
				facts.Settings[scope] = decisiontest.Settings(scope, assignment)
			}
		}
	}
	in.Now = minutes(180)
	return in, &state.Baking{Watch: &state.Watch{Change: c, Began: minutes(0), Ended: minutes(20), Armed: true}}, facts
}

func TestOnlyAnAlarmFromTheUpdatesStartToTheEndOfItsBakeCounts(t *testing.T) {
	for name, test := range map[string]struct {
		fired int
		set   string
		told  *condition.Condition
	}{
		"firing already":     {-1, "", nil},
		"during the update":  {10, "", alarm("during", true)},
		"as the bake ends":   {80, "", alarm("after", time.Hour)},
		"after the bake":     {81, "", nil},
		"in a longer bake":   {81, "bake=2h", alarm()},
		"with no bake":       {21, "bake=0", nil},
		"bake can't be read": {170, "bake=?", alarm()},
		"not enrolled":       {10, "enroll=off", nil},
	} {
		t.Run(name, func(t *testing.T) {
			in, history, _ := watched(update, test.fired, test.set)
			for range 2 {
				Check(in, history, false)
			}
			decisiontest.Tells(t, in, test.told)
		})
	}
}

func TestAlarmsThatWereNotWatchingDuringTheBakeDoNotCount(t *testing.T) {
	in, history, _ := watched(update, 30, "on-alarm=rollback")
	history.Watch.Armed = false
	Check(in, history, false)
	decisiontest.Tells(t, in)
}

func TestAnAlarmThatIsNoticedADayLateRemovesNoNode(t *testing.T) {
	in, history, _ := watched(update, 30, "on-alarm=rollback")
	in.Now = minutes(24 * 60)
	Check(in, history, false)
	decisiontest.Tells(t, in, alarm("noRollback", "long ago"))
}

func TestAPinThatAnswersTheAlarmBeforeItIsNoticedStands(t *testing.T) {
	in, history, _ := watched(update, -5, "on-alarm=rollback release=1.33.8-20260311")
	history.Watch.Began = minutes(-10)
	Check(in, history, false)
	decisiontest.Tells(t, in, alarm("noRollback", "/nodetend/prod/web/release"))
}

func TestWhereAHaltHoldsOlderBuildsToo(t *testing.T) {
	api := group.Ref{Cluster: "prod", Name: "api"}
	to := func(name, version string) change.Change { return change.Change{Release: name, Kubernetes: version} }
	for name, test := range map[string]struct {
		leader  group.Ref
		version string
		change  change.Change
		want    bool
	}{
		"an older build":                    {api, "", to("1.34.1-20260201", ""), false},
		"an older one, for the group":       {decisiontest.Web, "", to("1.34.1-20260201", ""), true},
		"a newer one, for the group":        {decisiontest.Web, "", to("1.34.1-20260311", ""), false},
		"an older one, to the same version": {api, "1.34", to("1.34.1-20260201", "1.34"), true},
		"a newer one, to the same version":  {api, "1.34", to("1.34.1-20260311", "1.34"), true},
		"another family":                    {api, "1.34", to("1.52.0-29cc92cc", "1.34"), true},
	} {
		in, _, facts := watched(update, 30, "release=latest")
		facts.Stored = []release.Block{
			{Leader: test.leader, Build: "20260304", Release: "1.34.1-20260304", Kubernetes: test.version, Fired: minutes(0), Halts: group.Fleet},
		}
		if _, halted := Halted(in, test.change); halted != test.want {
			t.Errorf("%s: halted is %t", name, halted)
		}
	}
}

func TestWhatOnAlarmDoes(t *testing.T) {
	web, prod := decisiontest.Web, group.ClusterScope("prod")
	old, stays, everywhere := decisiontest.OldRelease, alarm("followersWait", true), alarm("halts", "every group")
	upgrade, template := update, update
	upgrade.FromKubernetes, upgrade.Kubernetes, template.From = "1.33", "1.34", update.Release
	for name, test := range map[string]struct {
		change change.Change
		set    string
		halts  group.Ref
		back   string
		told   *condition.Condition
	}{
		"the default":           {update, "", group.Ref{}, "", stays},
		"halt, for the group":   {update, "on-alarm=halt", web, "", alarm("halts", web)},
		"halt, for the cluster": {update, "cluster:on-alarm=halt", prod, "", alarm("halts", "every group in prod")},
		"the nearest wins":      {update, "fleet:on-alarm=rollback on-alarm=notify", group.Ref{}, "", stays},
		"a wider halt stands":   {update, "fleet:on-alarm=halt on-alarm=rollback", group.Fleet, old, everywhere},
		"but not past a notify": {update, "fleet:on-alarm=halt cluster:on-alarm=notify on-alarm=halt", web, "", alarm("halts", web)},
		"it can't be read":      {update, "fleet:on-alarm=undo", group.Fleet, "", everywhere},
		"a release":             {update, "fleet:on-alarm=rollback release=latest", group.Fleet, old, alarm("back", old)},
		"an image":              {reimage, "cluster:on-alarm=rollback image=" + imageB, prod, imageA, alarm("back", imageA)},
		"a type":                {retype, "cluster:on-alarm=rollback instance-type=m6i.large", web, "m5.large", alarm("back", "m5.large")},
		"a Kubernetes version":  {upgrade, "on-alarm=rollback", web, "", alarm("noRollback", "Kubernetes 1.34")},
		"to a denied release":   {update, "on-alarm=rollback deny=20260115", web, "", alarm("noRollback", "denied")},
		"bake can't be read":    {update, "on-alarm=rollback bake=?", web, "", alarm("noRollback", "bake")},
		"someone's template":    {template, "on-alarm=rollback", web, "", alarm("noRollback", "not know")},
		"a plain recycle":       {change.Change{Kind: change.Recycle}, "on-alarm=rollback", group.Ref{}, "", alarm("noRollback", "not know")},
	} {
		t.Run(name, func(t *testing.T) {
			in, history, _ := watched(test.change, 30, test.set)
			Check(in, history, false)
			decisiontest.Tells(t, in, test.told)
			if block, _ := Halted(in, test.change); block.Halts != test.halts {
				t.Errorf("it halts %v; want %v", block.Halts, test.halts)
			}
			if back := history.Rollback; (back != nil) != (test.back != "") || back != nil && back.From.From != test.back {
				t.Errorf("the rollback is %+v; want one to %q", back, test.back)
			}
		})
	}
}

func TestAGroupGoesBackOnceForEachBlock(t *testing.T) {
	for cleared, again := range map[time.Time]bool{{}: false, minutes(-5): true} {
		in, history, facts := watched(update, 30, "on-alarm=rollback")
		facts.Stored = []release.Block{{Leader: in.Ref, Build: update.Build(), Fired: minutes(-60), Halts: in.Ref, Cleared: cleared}}
		if Check(in, history, false); (history.Rollback != nil) != again {
			t.Errorf("with a block that was cleared at %v, the rollback is %+v", cleared, history.Rollback)
		}
	}
}

func TestAPersonCanCallARollbackOff(t *testing.T) {
	for name, test := range map[string]struct {
		set     string
		cleared time.Time
		stays   bool
	}{
		"latest, written again": {set: "on-alarm=rollback release=latest", stays: true},
		"a slip in a pin":       {set: "on-alarm=rollback release=1.33", stays: true},
		"a pin":                 {set: "on-alarm=rollback release=" + decisiontest.NewRelease},
		"on-alarm is now halt":  {set: "on-alarm=halt"},
		"unblocked":             {set: "on-alarm=rollback", cleared: minutes(0)},
	} {
		in, history, facts := watched(update, 30, test.set)
		history.Rollback = &state.Rollback{From: update, At: minutes(-10)}
		facts.Stored = []release.Block{{Leader: in.Ref, Build: update.Build(), Fired: minutes(-10), Halts: in.Ref, Cleared: test.cleared}}
		history.Watch.Closed = true
		if Check(in, history, false); (history.Rollback != nil) != test.stays {
			t.Errorf("%s: the rollback is %+v", name, history.Rollback)
		}
	}
}
