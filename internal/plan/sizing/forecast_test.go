package sizing

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

var (
	web = group.Ref{Cluster: "dev", Name: "web"}
	// noon is on a Friday.
	noon = time.Date(2026, time.March, 6, 12, 0, 0, 0, time.UTC)
)

func settingsOf(t *testing.T, assignments ...string) settings.Settings {
	t.Helper()
	var parameters []settings.Parameter
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		p, err := settings.New("", web, settings.Name(name), value)
		if err != nil {
			t.Fatal(err)
		}
		parameters = append(parameters, p)
	}
	return settings.Resolve("", web, parameters)
}

func TestWhatEntriesMakeOfAGroup(t *testing.T) {
	const night = "Mon-Fri 19:00-07:00 min=0 desired=0 max=1"
	for name, test := range map[string]struct {
		settings []string
		want     string
	}{
		"a night":                  {[]string{"schedule=" + night}, "Fri 19:00 0/0/1, Sat 07:00 2/5/10"},
		"min moves to fit desired": {[]string{"schedule=Fri 13:00-14:00 desired=1"}, "Fri 13:00 1/1/10, Fri 14:00 2/5/10"},
		"max moves to fit min":     {[]string{"schedule=Fri 13:00-14:00 min=12"}, "Fri 13:00 12/12/12, Fri 14:00 2/12/12"},
		"a cut by max comes back":  {[]string{"schedule=Fri 13:00-14:00 max=3"}, "Fri 13:00 2/3/3, Fri 14:00 2/5/10"},
		"a raise of desired stays": {[]string{"schedule=Fri 13:00-14:00 desired=8"}, "Fri 13:00 2/8/10"},
		"a gap of two minutes":     {[]string{"schedule=Fri 13:00-13:58 max=3; Fri 14:00-15:00 max=3"}, "Fri 13:00 2/3/3, Fri 15:00 2/5/10"},
		"but not of three": {
			[]string{"schedule=Fri 13:00-13:57 max=3; Fri 14:00-15:00 max=3"},
			"Fri 13:00 2/3/3, Fri 13:57 2/5/10, Fri 14:00 2/3/3, Fri 15:00 2/5/10",
		},
		"an override's nodes are not restored": {
			[]string{"schedule=" + night, "override=Fri 13:00-14:00 desired=9"}, "Fri 13:00 2/9/10, Fri 19:00 0/0/1, Sat 07:00 2/5/10",
		},
		"unless they have stayed for a day": {
			[]string{"schedule=Sat 19:00-07:00 desired=2", "override=Fri 13:00-14:00 desired=9"},
			"Fri 13:00 2/9/10, Sat 19:00 2/2/10, Sun 07:00 2/9/10",
		},
		"an override wins": {
			[]string{"schedule=Fri 13:00-14:00 min=7 max=20", "override=Fri 13:00-14:00 min=6"}, "Fri 13:00 6/6/20, Fri 14:00 2/6/10",
		},
		"a repeated entry is the last": {
			[]string{"schedule=Fri 13:00-14:00 min=7; Fri 13:00-14:00 min=6; Fri 13:00-14:00 min=7"}, "Fri 13:00 7/7/10, Fri 14:00 2/7/10",
		},
		"a night runs into the weekend": {
			[]string{"schedule=" + night + "; Sat-Sun 00:00-24:00 min=0 desired=0 max=1"}, "Fri 19:00 0/0/1, Mon 00:00 2/5/10",
		},
		"the same, listed the other way": {
			[]string{"schedule=Sat-Sun 00:00-24:00 desired=0; Mon-Fri 19:00-07:00 desired=0"},
			"Fri 19:00 0/0/10, Mon 00:00 2/5/10",
		},
		"an end brings the cut that it had hidden": {
			[]string{"schedule=Fri 14:00-16:00 desired=2", "override=Fri 13:00-15:00 desired=6"},
			"Fri 13:00 2/6/10, Fri 15:00 2/2/10, Fri 16:00 2/5/10",
		},
		"or the raise": {
			[]string{"schedule=Fri 14:00-16:00 desired=8", "override=Fri 13:00-15:00 desired=6"}, "Fri 13:00 2/6/10, Fri 15:00 2/8/10",
		},
		"one entry follows another": {
			[]string{"schedule=Fri 13:00-14:00 desired=3; Fri 14:00-15:00 desired=4"}, "Fri 13:00 2/3/10, Fri 14:00 2/4/10, Fri 15:00 2/5/10",
		},
		"a cut within a cut": {
			[]string{"schedule=Fri 13:00-16:00 desired=4; Fri 14:00-15:00 desired=2"},
			"Fri 13:00 2/4/10, Fri 14:00 2/2/10, Fri 15:00 2/4/10, Fri 16:00 2/5/10",
		},
		"a later max wins over an earlier min": {
			[]string{"schedule=Fri 13:00-16:00 min=8; Fri 14:00-15:00 max=3"},
			"Fri 13:00 8/8/10, Fri 14:00 3/3/3, Fri 15:00 8/8/10, Fri 16:00 2/8/10",
		},
	} {
		var got []string
		values, sizes := settingsOf(t, test.settings...), group.Sizes{Min: 2, Desired: 5, Max: 10}
		for _, c := range Forecast(state.State{}, values, sizes, noon, noon.AddDate(0, 0, 3), 9) {
			got = append(got, fmt.Sprint(c.At.Format("Mon 15:04 "), c.After))
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, ", "), test.want)
		}
	}
}

func TestAStaleReadDoesNotEndAnEntryThatHasJustStarted(t *testing.T) {
	in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(2, 5, 10))
	in.Now, in.Settings = noon, settingsOf(t, "schedule=Fri 11:00-14:00 min=7")
	s := New(&state.State{}, nil)
	if s.FollowEntries(in).HasStep() || len(s.Entries) != 1 {
		t.Fatalf("the entry has not started: %+v", s.Ledger)
	}
	in.Settings, in.Now = settingsOf(t), noon.Add(5*time.Second)
	if !s.FollowEntries(in).HasStep() || len(s.Entries) != 1 {
		t.Errorf("the entry has ended after 5s: %+v", s.Ledger)
	}
	in.Now = noon.Add(spacing)
	if s.FollowEntries(in).HasStep() || s.Scheduled() {
		t.Errorf("the entry has not ended: %+v", s.Ledger)
	}
}
