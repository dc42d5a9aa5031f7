package upgrade

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// sampleEvery thins the cases unless SOAK is set. It shares no factor with a checkpoint's two or three fates, or with the
// five of an order and its answer, so the sample has every sort.
const sampleEvery = 19

// fate is what becomes of the old execution when the functions are upgraded.
type fate string

const (
	idle      fate = "idle"      // None is running, apart from timers.
	continues fate = "continues" // It goes on from its state, with its payload.
	retries   fate = "retries"   // Its step made the call and died, so Step Functions runs the step again.
	dies      fate = "dies"      // It is aborted, its payload is lost, and a sweep takes over.
	unstarted fate = "unstarted" // It has the lease, and StartExecution was never called.
)

// resumption is one checkpoint with one fate.
type resumption struct {
	release  release
	scenario string
	entries  []entry // The last is the checkpoint.
	sequel   *sequel
	step     string
	fate     fate
}

// name starts with the checkpoint's line in the recording.
func (r resumption) name() string {
	return fmt.Sprintf("%s/%s/%d_%s/%s", r.release, r.scenario, len(r.entries), strings.ReplaceAll(r.step, " ", "_"), r.fate)
}

func (r release) resumptions(t *testing.T, scenario string) []resumption {
	t.Helper()
	var all []resumption
	entries, old := r.recording(t, scenario)
	for i, e := range entries {
		c := e.Checkpoint
		if c == nil {
			continue
		}
		step, fates := c.State, []fate{continues, dies}
		switch {
		case c.State == "":
			step, fates = "Done", []fate{idle}
		case readPayload(t, c.Payload).WakeAt != "":
			step, fates = "timer "+c.State, []fate{continues}
		case c.State == "Plan":
			fates = append(fates, unstarted)
		case c.Ordered != nil:
			step, fates = "after "+readPayload(t, c.Ordered).Next, append(fates, retries)
		}
		for _, f := range fates {
			all = append(all, resumption{r, scenario, entries[:i+1], old, step, f})
		}
	}
	if len(all) == 0 {
		t.Fatalf("%s has no checkpoint", scenario)
	}
	return all
}

// play upgrades at the checkpoint with those items, and runs the scenario to its end. It returns the faults and the stage.
func (r resumption) play(t *testing.T, items map[string]item) (string, *stage) {
	t.Helper()
	s := newStage(t, r.release, r.scenario)
	s.replay(t, r.entries)
	s.upgrade(t, items)
	last := r.entries[len(r.entries)-1]
	switch c := last.Checkpoint; r.fate {
	case continues:
		s.startOld(t, last, c.State, c.Payload)
	case retries:
		s.startOld(t, last, readPayload(t, c.Ordered).Next, c.Ordered)
	case dies:
		s.Site(last.Site).States.Abort(s.startOld(t, last, c.State, c.Payload))
	case idle, unstarted:
	}
	s.Visit(fmt.Sprintf("upgrade nodetend (%s, %s)", r.step, r.fate))
	simtest.Must(t, s.RunUntil(time.Duration(s.scenario.Run)))

	result := s.Report()
	faults, now := s.faults(result), sequelOf(result)
	if r.sequel != nil {
		faults = append(faults, noticeFaults(now, r.sequel, r.fate == dies || r.fate == unstarted)...)
	}
	if r.sequel != nil && r.onTime() {
		faults = append(faults, s.lateness(last.At, now, r.sequel)...)
	}
	if excused := notTheUpgrades[r.name()]; excused != "" {
		faults = slices.DeleteFunc(faults, func(fault string) bool { return strings.Contains(fault, excused) })
	}
	return strings.Join(faults, "\n"), s
}

// notTheUpgrades has the one finding of a case that comes from the replay or from its fate, and not from the upgrade.
var notTheUpgrades = map[string]string{
	// An edit's event was still on its way to the old release, and the replay does not deliver it. The edit is applied.
	"917697a/sweep/2_Wait_for_more_edits/continues": "lab/web Edit Waiting notices",
	"917697a/sweep/3_Wait_for_more_edits/continues": "prod/web Edit Waiting notices",
	// The denied call that explains the failure was the old release's, and is not replayed.
	"917697a/rest-step-fails/2_Report_the_failure/continues": "no fault explains it",
	// EKS has removed the surplus itself by the time that a sweep takes over.
	"917697a/update-configured/17_Wait_for_the_last_batch/dies": "no Surplus Removed notice",
	// The cluster comes back just as a sweep begins, and the next try now has a timer of its own, 4 minutes after the last.
	"917697a/drain-unreachable/13_Done/idle": "the next write is late",
}

// onTime reports whether only timers, messages and sweeps stand between the upgrade and the next write.
func (r resumption) onTime() bool { return r.fate == idle || strings.HasPrefix(r.step, "timer") }

// sampled reports whether a case runs without SOAK. Some scenarios are about the time between executions, so those cases always do.
func (r resumption) sampled(position int) bool {
	family, _, _ := strings.Cut(r.scenario, "-")
	always := r.onTime() && slices.Contains([]string{"rest", "schedule", "sweep", "bake", "hub"}, family)
	return always || position%sampleEvery == 0
}

func TestResume(t *testing.T) {
	t.Parallel()
	var all []resumption
	for _, from := range releases {
		for _, scenario := range from.scenarios(t) {
			all = append(all, from.resumptions(t, scenario)...)
		}
	}
	for i, r := range all {
		if !r.sampled(i) && os.Getenv("SOAK") == "" {
			continue
		}
		t.Run(r.name(), func(t *testing.T) {
			t.Parallel()
			faults, s := r.play(t, tables(r.entries))
			if faults != "" {
				t.Errorf("%s\n%s", faults, s.timeline())
			}
		})
	}
}

// TestDamageIsNoticed shows that the outcome depends on the recorded items, so that TestResume can fail.
func TestDamageIsNoticed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		scenario, step string
		item, from, to string // With no text to replace, the item is dropped.
		fault          string
	}{
		{"edit", "Scale", "edits", `"min":{`, `"min":7,"unknown":{`, "size is 1/2/4"},
		{"drain", "after Protect", "removal", "", "", "protected nodes"},
		{"update", "Wait for the update", "surplus", `"baseline"`, `"renamed"`, "no Surplus Removed notice"},
		{"update-fails", "Done", "surplus", "", "", "size is 1/2/8"},
		{"update-raised", "after Add nodes", "rollout", `"run"`, `"renamed"`, "notices: "},
		{"recycle", "after Scale", "reshape", `"batch"`, `"renamed"`, "size is"},
		{"replace", "Wait for new nodes", "reshape", "", "", "Auto Scaling groups: 2"},
	} {
		t.Run(c.scenario+"/"+c.item, func(t *testing.T) {
			t.Parallel()
			all := release("d9e1471").resumptions(t, c.scenario)
			i := slices.IndexFunc(all, func(r resumption) bool { return r.step == c.step && r.fate != continues })
			if i < 0 {
				t.Fatalf("there is no checkpoint at %s", c.step)
			}
			items, key := tables(all[i].entries), "groups "+usualGroup+"/"+c.item
			body := string(items[key]["body"])
			if body == "" || !strings.Contains(body, c.from) {
				t.Fatalf("%s has no %s: %s", key, c.from, body)
			}
			items[key]["body"] = []byte(strings.Replace(body, c.from, c.to, 1))
			if c.from == "" {
				delete(items, key)
			}
			faults, s := all[i].play(t, items)
			if !strings.Contains(faults, c.fault) {
				t.Errorf("no fault mentions %q:\n%s\n%s", c.fault, faults, s.timeline())
			}
		})
	}
}

// lastAtRest returns the last of a scenario's idle checkpoints that suits.
func lastAtRest(t *testing.T, scenario string, suits func(entries []entry) bool) resumption {
	t.Helper()
	for _, r := range slices.Backward(release("917697a").resumptions(t, scenario)) {
		if r.fate == idle && suits(r.entries) {
			return r
		}
	}
	t.Fatalf("%s has no such checkpoint", scenario)
	return resumption{}
}

// TestRepeatIsNoticed forgets what the old release had told, and wants each standing condition to be found told twice.
func TestRepeatIsNoticed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		scenario string
		before   time.Duration
		repeats  []string
	}{
		{"rest-settings", 10 * time.Minute, []string{
			"prod/bad Setting Rejected", "prod/_defaults Setting Rejected", "prod/nowhere Setting Rejected",
			"prod/drifted Drift Detected", "prod/paused Edit Waiting", "prod/dry Dry Run",
		}},
		{"rest-gates", 30 * time.Minute, []string{
			"prod/approval Approval Needed", "prod/budget Drain Blocked", "lab/dry Dry Run", "lab/circle Setting Rejected",
			"lab/short Group Unhealthy", "lab/short Update Blocked",
		}},
		{"rest-unhealthy", time.Hour, []string{"prod/degraded Group Unhealthy", "prod/lost Group Unhealthy", "old/web Update Blocked"}},
		{"rest-blocked", time.Hour, []string{"prod/web Release Blocked"}},
		{"rest-leftover", 3 * time.Hour, []string{"prod/web Update Blocked"}},
		{"rest-step-fails", 10 * time.Minute, []string{"prod/web Step Failed"}},
		{"rest-hub-down", 2 * time.Hour, []string{"live:prod/web Update Blocked"}},
		{"schedule", 15 * time.Minute, []string{"prod/web Edit Waiting"}},
	} {
		t.Run(c.scenario, func(t *testing.T) {
			t.Parallel()
			r := lastAtRest(t, c.scenario, func(entries []entry) bool { return entries[len(entries)-1].time() < c.before })
			items := tables(r.entries)
			maps.DeleteFunc(items, func(key string, _ item) bool { return strings.HasSuffix(key, "/notified") })
			faults, _ := r.play(t, items)
			for _, repeat := range c.repeats {
				if !strings.Contains(faults, repeat+" notices, against no upgrade") {
					t.Errorf("no fault mentions %q:\n%s", repeat, faults)
				}
			}
		})
	}
}

// TestLossIsNoticed drops a waiting timer or the queue's messages, and wants the next write to be found late.
func TestLossIsNoticed(t *testing.T) {
	t.Parallel()
	isMessage := func(e entry) bool { return e.Call != nil && e.Call.Service == "sqs" }
	for scenario, suits := range map[string]func([]entry) bool{
		"schedule": func(entries []entry) bool {
			last := entries[len(entries)-1]
			return len(last.Checkpoint.Waiting) > 0 && last.time() < 3*time.Minute
		},
		"sweep": func(entries []entry) bool {
			before := entries[max(0, len(entries)-2)]
			return isMessage(before) && before.time() >= 2*time.Minute && strings.Contains(before.Call.Body, "ask")
		},
	} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			r := lastAtRest(t, scenario, suits)
			r.entries = slices.DeleteFunc(r.entries, isMessage)
			r.entries[len(r.entries)-1].Checkpoint.Waiting = nil
			faults, s := r.play(t, tables(r.entries))
			if !strings.Contains(faults, "the next write is late") {
				t.Errorf("no write is late:\n%s\n%s", faults, s.timeline())
			}
		})
	}
}
