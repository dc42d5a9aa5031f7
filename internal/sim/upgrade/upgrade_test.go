package upgrade

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// replaySeed differs from the recorder's, so that no test can pass because two ids happen to be equal.
const replaySeed = 2

// sampleEvery thins the cases unless SOAK is set. It shares no factor with a checkpoint's two or three fates, or with the
// five of an order and its answer, so the sample has every sort.
const sampleEvery = 13

// fate is what becomes of the old execution when the functions are upgraded.
type fate string

const (
	idle      fate = "idle"      // None is running.
	continues fate = "continues" // It goes on from its state, with its payload.
	retries   fate = "retries"   // Its step made the call and died, so Step Functions runs the step again.
	dies      fate = "dies"      // It is aborted, its payload is lost, and a sweep takes over.
	unstarted fate = "unstarted" // It has the lease, and StartExecution was never called.
)

// resumption is one checkpoint with one fate.
type resumption struct {
	scenario string
	entries  []entry // The last is the checkpoint.
	step     string
	fate     fate
}

// name starts with the checkpoint's line in the recording.
func (r resumption) name() string {
	return fmt.Sprintf("%s/%d_%s/%s", r.scenario, len(r.entries), strings.ReplaceAll(r.step, " ", "_"), r.fate)
}

func resumptions(t *testing.T, scenario string) []resumption {
	t.Helper()
	var all []resumption
	entries := readRecording(t, scenario)
	for i, e := range entries {
		c := e.Checkpoint
		if c == nil {
			continue
		}
		step, fates := c.State, []fate{continues, dies}
		switch {
		case c.State == "":
			step, fates = "Done", []fate{idle}
		case c.State == "Plan":
			fates = append(fates, unstarted)
		case c.Ordered != nil:
			step, fates = "after "+readPayload(t, c.Ordered).Next, append(fates, retries)
		}
		for _, f := range fates {
			all = append(all, resumption{scenario, entries[:i+1], step, f})
		}
	}
	if len(all) == 0 {
		t.Fatalf("%s has no checkpoint", scenario)
	}
	return all
}

// play upgrades at the checkpoint and runs the scenario to its end. If damage is set, it gets the table first.
func (r resumption) play(t *testing.T, damage func(map[string]item)) *stage {
	t.Helper()
	s := newStage(t, r.scenario, replaySeed)
	table := s.replay(t, r.entries)
	if damage != nil {
		damage(table)
	}
	s.upgrade(t, table)
	last := r.entries[len(r.entries)-1]
	switch c := last.Checkpoint; r.fate {
	case continues:
		s.startOld(t, last.Execution, c.State, s.names.fill(c.Payload))
	case retries:
		s.startOld(t, last.Execution, readPayload(t, c.Ordered).Next, s.names.fill(c.Ordered))
	case dies:
		s.States.Abort(s.startOld(t, last.Execution, c.State, s.names.fill(c.Payload)))
	case idle, unstarted:
	}
	s.Visit(fmt.Sprintf("upgrade nodetend (%s, %s)", r.step, r.fate))
	simtest.Must(t, s.RunUntil(time.Duration(s.scenario.Run)))
	return s
}

func TestResume(t *testing.T) {
	t.Parallel()
	for _, scenario := range scenarioNames(t) {
		for i, r := range resumptions(t, scenario) {
			if i%sampleEvery != 0 && os.Getenv("SOAK") == "" {
				continue
			}
			t.Run(r.name(), func(t *testing.T) {
				t.Parallel()
				s := r.play(t, nil)
				if faults := s.faults(); len(faults) > 0 {
					t.Errorf("%s\n%s", strings.Join(faults, "\n"), s.timeline())
				}
			})
		}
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
			all := resumptions(t, c.scenario)
			i := slices.IndexFunc(all, func(r resumption) bool { return r.step == c.step && r.fate != continues })
			if i < 0 {
				t.Fatalf("there is no checkpoint at %s", c.step)
			}
			s := all[i].play(t, func(table map[string]item) {
				key := "groups " + subject + "/" + c.item
				body := string(table[key]["body"])
				if body == "" || !strings.Contains(body, c.from) {
					t.Fatalf("%s has no %s: %s", key, c.from, body)
				}
				if table[key]["body"] = []byte(strings.Replace(body, c.from, c.to, 1)); c.from == "" {
					delete(table, key)
				}
			})
			if faults := strings.Join(s.faults(), "\n"); !strings.Contains(faults, c.fault) {
				t.Errorf("no fault mentions %q:\n%s\n%s", c.fault, faults, s.timeline())
			}
		})
	}
}
