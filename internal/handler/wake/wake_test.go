package wake_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// The clock starts at 09:00, and the schedule's sweeps come in the first minute of each half hour.
const rareSweeps = "stack: {SweepMinutes: 30}\n"

const newRelease = "1.33.8-20260304"

func withinAMinute(t *testing.T, got report.Seconds, due time.Duration) {
	t.Helper()
	if late := time.Duration(got) - due; late < 0 || late > time.Minute {
		t.Errorf("it came at %v; expected it in the minute after %v", time.Duration(got), due)
	}
}

func update(t *testing.T, r *report.Report, name string, n int) report.Update {
	t.Helper()
	updates := r.Groups[name].Updates
	if len(updates) <= n {
		t.Fatalf("%s has had %d updates; expected %d", name, len(updates), n+1)
	}
	return updates[n]
}

func noticeAt(t *testing.T, r *report.Report, name, kind string) time.Duration {
	t.Helper()
	for _, n := range r.Notices {
		if n.Group == name && n.Type == kind {
			return time.Duration(n.At)
		}
	}
	t.Fatalf("%s has had no %s", name, kind)
	return 0
}

func TestATimeThatASettingNamesIsMet(t *testing.T) {
	t.Parallel()
	for setting, due := range map[string]time.Duration{
		`window: "09:12-09:15"`: 12 * time.Minute,
		`window: "11:42-11:45"`: 162 * time.Minute,
		"min-age: 43m":          43 * time.Minute,
	} {
		t.Run(setting, func(t *testing.T) {
			a := handlertest.Start(t, rareSweeps+`
groups: {prod/web: {size: 1/1/2}}
parameters: {/nodetend/prod/web/`+setting+`}
steps: [{at: 0s, publish: {release: `+newRelease+`}}, {at: 2m, put: {/nodetend/prod/web/release: latest}}]`)
			withinAMinute(t, update(t, a.Run(due+2*time.Minute), "prod/web", 0).StartedAt, due)
		})
	}
}

func TestAFailedUpdateIsTriedAgainOnTime(t *testing.T) {
	t.Parallel()
	r := handlertest.Start(t, rareSweeps+`
groups: {prod/web: {size: 1/1/2}}
steps:
  - {at: 0s, fail-updates: {group: prod/web, code: NodeCreationFailure}}
  - {at: 0s, publish: {release: `+newRelease+`}}
  - {at: 2m, put: {/nodetend/prod/web/release: latest}}`).Run(2 * time.Hour)
	// The notice goes out a moment after the failure is counted.
	withinAMinute(t, update(t, r, "prod/web", 1).StartedAt, noticeAt(t, r, "prod/web", "Update Failed")+time.Hour-5*time.Second)
}

func TestAFreeSlotIsTakenAtOnce(t *testing.T) {
	t.Parallel()
	r := handlertest.Start(t, rareSweeps+`
groups: {prod/api: {size: 1/1/2}, prod/web: {size: 1/1/2}}
parameters: {/nodetend/_defaults/enroll: on, /nodetend/_defaults/concurrency: 1}
steps: [{at: 0s, publish: {release: `+newRelease+`}}, {at: 2m, put: {/nodetend/_defaults/release: latest}}]`).Run(29 * time.Minute)
	withinAMinute(t, update(t, r, "prod/web", 0).StartedAt, noticeAt(t, r, "prod/api", "Update Finished")-5*time.Second)
}

func TestAFollowerStartsWhenItsLeaderHasSoaked(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		leader, after string
		soak          time.Duration
	}{
		{"dev/web", "dev/web", time.Minute},
		{"dev/web", "dev/*", time.Minute},
		{"prod/canary", "prod/canary", time.Minute},
		{"dev/web", "dev/web", 2 * time.Hour},
	} {
		t.Run(fmt.Sprint(c.after, " for ", c.soak), func(t *testing.T) {
			r := handlertest.Start(t, rareSweeps+fmt.Sprintf(`
groups: {%s: {size: 1/1/2}, prod/web: {size: 1/1/2}}
parameters: {/nodetend/_defaults/enroll: on, /nodetend/prod/web/after: %q, /nodetend/prod/web/soak: %dm}
steps: [{at: 0s, publish: {release: %s}}, {at: 2m, put: {/nodetend/_defaults/release: latest}}]`,
				c.leader, c.after, int(c.soak.Minutes()), newRelease)).Run(c.soak + 28*time.Minute)
			withinAMinute(t, update(t, r, "prod/web", 0).StartedAt, noticeAt(t, r, c.leader, "Update Finished")+c.soak-5*time.Second)
		})
	}
}

// refuseSizes has EKS refuse every size call, until the test clears the fault.
func refuseSizes(a handlertest.Account) {
	a.Network.Faults.Refuse = func(_ wire.Caller, call *wire.Call) *wire.Error {
		if strings.HasSuffix(call.Action, "UpdateNodegroupConfig") {
			return wire.Errorf("InvalidRequestException", "not now")
		}
		return nil
	}
}

func TestARefusedDesiredIsTriedAgainBeforeItLapsesAndWakesNoOtherGroup(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, rareSweeps+handlertest.Fleet(1, 30)+`
parameters: {/nodetend/_defaults/enroll: on}
steps: [{at: 2m, put: {/nodetend/c0/g7/desired: 1}}]`)
	refuseSizes(a)
	before := a.Run(11 * time.Minute).Usage.Calls["eks:DescribeNodegroup"]
	a.Network.Faults.Refuse = nil
	r := a.Run(14 * time.Minute)
	simtest.Equal(t, "the size", r.Groups["c0/g7"].Size, "0/1/2")
	withinAMinute(t, r.Writes[len(r.Writes)-1].At, 12*time.Minute)
	if described := r.Usage.Calls["eks:DescribeNodegroup"] - before; described >= 30 {
		t.Errorf("the retry made %d descriptions; expected fewer than the cluster has groups", described)
	}
}

func TestGroupsThatAreDueTogetherShareATimer(t *testing.T) {
	t.Parallel()
	text := rareSweeps + strings.ReplaceAll(handlertest.Fleet(1, 12), "0/0/2", "1/1/2") + `
parameters: {/nodetend/_defaults/window: "09:12-09:15", /nodetend/_defaults/concurrency: 12}
steps:
  - {at: 0s, publish: {release: ` + newRelease + "}}\n"
	for i := range 12 {
		text += fmt.Sprintf("  - {at: %ds, put: {/nodetend/c0/g%d/release: latest}}\n", 100+i, i)
	}
	a := handlertest.Start(t, text)
	timers := map[string]bool{}
	a.Network.Observe(func(x wire.Exchange) {
		if strings.Contains(x.Caller.Execution, "-timer-") {
			timers[x.Caller.Execution] = true
		}
	})
	r := a.Run(14 * time.Minute)
	simtest.Equal(t, "the timers", len(timers), 1)
	for name := range r.Groups {
		withinAMinute(t, update(t, r, name, 0).StartedAt, 12*time.Minute)
	}
}
