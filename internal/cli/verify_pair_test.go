package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

const sandboxPair = `
eks: {profile: observed}
groups:
  lab/web: {size: 2/3/10, tags: {"nodetend:sandbox": "true"}, standby: {}}
workloads: {api: {group: lab/web, replicas: 6, budget: 2}}
parameters: {/nodetend/lab/web/strategy: pair, /nodetend/lab/web/drain: 'on', /nodetend/lab/_defaults/window: Sat 02:00-03:00}
` + publishNext

// halves gives the sizes and the release of each half, by its real name.
func (s *sandbox) halves() map[string]string {
	s.t.Helper()
	acct := s.account()
	snapshot, err := acct.Find(s.t.Context(), acct.NewView(), group.Ref{Cluster: "lab", Name: "web"})
	simtest.Must(s.t, err)
	halves := map[string]string{}
	for _, half := range snapshot.Groups {
		halves[half.Nodegroup.Name] = fmt.Sprint(half.ASG.Sizes, " on ", half.Nodegroup.Release)
	}
	return halves
}

func TestVerifySwitchesAPairThereAndBack(t *testing.T) {
	s := newSandbox(t, sandboxPair)
	before, halves := s.state(), s.halves()
	file := filepath.Join(t.TempDir(), "timeline.json")
	v := s.verify(exitOK, "--record", file)

	near := func(id string, want time.Duration) {
		got, err := time.ParseDuration(answerTo(t, v, id).Value)
		if err != nil || (got-want).Abs() > 30*time.Second {
			t.Errorf("%s took %v, and the answer is %+v", id, want, answerTo(t, v, id))
		}
	}
	switches := s.server.Report().Groups["lab/web"].Replacements
	if len(switches) != 2 {
		t.Fatalf("the switches are %+v", switches)
	}
	for i, id := range []string{"switch", "switch-back"} {
		near(id, time.Duration(*switches[i].EndedAt-switches[i].StartedAt))
	}
	for _, id := range []string{"keeps-sizes", "healthy"} {
		simtest.Equal(t, id, answerTo(t, v, id).Value, "true")
	}
	s.isAsBefore(before)
	simtest.Equal(t, "the halves", s.halves(), halves)

	record, err := os.ReadFile(file)
	simtest.Must(t, err)
	if leak := regexp.MustCompile(`\b(lab|web|\d{12}|i-[0-9a-f]{8,})\b`).Find(record); leak != nil {
		t.Errorf("the record has %q", leak)
	}
}

func TestVerifyPutsBackAPairThatItLeftInASwitch(t *testing.T) {
	s := newSandbox(t, sandboxPair)
	before, halves := s.state(), s.halves()
	s.interrupt(func(printed string) bool { return strings.Contains(printed, "Update Started") })
	s.verify(exitOK, "--restore")
	s.isAsBefore(before)
	simtest.Equal(t, "the halves", s.halves(), halves)
}
