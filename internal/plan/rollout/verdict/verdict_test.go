package verdict

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

const ok, firing, noData = "OK", "ALARM", "INSUFFICIENT_DATA"

func minute(n int) time.Time { return decisiontest.Now.Add(time.Duration(n) * time.Minute) }

// story says at which minutes the alarm takes a state, and the group a number of nodes. It begins quiet, with nodes.
type story struct {
	alarm map[int]string
	nodes map[int]int
}

// play lets the group be seen at the minutes that looks picks, and judges it at the last.
func (s story) play(last int, onlyNew bool, looks func(minute int) bool) release.Evidence {
	facts := &decisiontest.Facts{
		Alarms: map[string]group.Alarm{"5xx": {Exists: true, Since: minute(-100)}}, Changes: map[string][]group.AlarmChange{},
	}
	w, e, nodes := Witness{Facts: facts, Alarms: []string{"5xx"}}, release.Evidence{Since: minute(0)}, 1
	for m := -10; m < last; m++ {
		if to, changes := s.alarm[m]; changes {
			was, is := facts.Alarms["5xx"], group.Alarm{Exists: true, Firing: to == firing, NoData: to == noData, Since: minute(m)}
			facts.Alarms["5xx"], facts.Changes["5xx"] = is, append(facts.Changes["5xx"], group.AlarmChange{
				At: minute(m), WasFiring: was.Firing, IsFiring: is.Firing, HadNoData: was.NoData, HasNoData: is.NoData,
			})
		}
		if to, changes := s.nodes[m]; changes {
			change := group.SizeChange{At: minute(m), From: nodes, To: group.Sizes{Desired: to}}
			nodes, facts.History = to, append([]group.Activity{{Changes: []group.SizeChange{change}}}, facts.History...)
		}
		if m >= 0 && looks(m) {
			asg := decisiontest.Group(decisiontest.Sizes(0, nodes, 1)).ASG
			e = w.Observe(e, Trial{From: minute(0), Until: minute(m), OnlyNew: onlyNew}, asg)
		}
	}
	return w.Judge(e, Trial{From: minute(0), Until: minute(last), OnlyNew: onlyNew})
}

func everyFive(m int) bool { return m%5 == 0 }

func TestOnlyEvidenceCounts(t *testing.T) {
	const never = -1
	type states = map[int]string
	night := map[int]int{20: 0, 60: 1}
	for name, test := range map[string]struct {
		story
		onlyNew     bool
		ran, blamed int
	}{
		"quiet":                        {ran: 100, blamed: never},
		"an alarm between two looks":   {story: story{alarm: states{11: firing, 12: ok}}, ran: 100, blamed: 11},
		"an alarm that was on already": {story: story{alarm: states{-5: firing, 12: ok}}, ran: 100, blamed: 0},
		"which a rollback is excused":  {story: story{alarm: states{-5: firing, 12: ok}}, onlyNew: true, ran: 100, blamed: never},
		"but not the next":             {story: story{alarm: states{-5: firing, 12: ok, 30: firing}}, onlyNew: true, ran: 100, blamed: 30},
		"no data for a while":          {story: story{alarm: states{10: noData, 40: ok}}, ran: 70, blamed: never},
		"no data all along":            {story: story{alarm: states{-5: noData}}, ran: 0, blamed: never},
		"a night":                      {story: story{nodes: night}, ran: 60, blamed: never},
		"a night with no data":         {story: story{states{25: noData, 60: ok}, night}, ran: 60, blamed: never},
		"a night's alarm":              {story: story{states{25: firing, 69: ok}, night}, ran: 60, blamed: never},
		"that outlasts the morning":    {story: story{states{25: firing, 75: ok}, night}, ran: 60, blamed: 70},
		"in a bake too":                {story: story{states{25: firing}, night}, onlyNew: true, ran: 60, blamed: 70},
		"an alarm as the nodes boot":   {story: story{states{62: firing, 63: ok}, night}, ran: 60, blamed: 62},
		"emptied since the last look":  {story: story{states{22: firing, 65: ok}, map[int]int{21: 0, 60: 1}}, ran: 65, blamed: never},
		"an alarm before the night":    {story: story{states{18: firing, 65: ok}, night}, ran: 60, blamed: 18},
	} {
		e := test.play(100, test.onlyNew, everyFive)
		blamed := never
		if alarm, at := e.Against([]string{"5xx"}, time.Time{}, minute(100)); alarm != "" {
			blamed = int(at.Sub(minute(0)).Minutes())
		}
		if ran := int(e.RanFor(minute(100)).Minutes()); ran != test.ran || blamed != test.blamed {
			t.Errorf("%s: it ran for %d minutes and is blamed from %d; want %d and %d", name, ran, blamed, test.ran, test.blamed)
		}
	}
}

func TestTheVerdictDoesNotDependOnWhenAGroupIsSeen(t *testing.T) {
	for seed := range uint64(300) {
		random, s, state := rand.New(rand.NewPCG(seed, 1)), story{alarm: map[int]string{}}, 0
		for m := random.IntN(30) - 10; m < 100; m += 1 + random.IntN(30) {
			state = (state + 1 + random.IntN(2)) % 3
			s.alarm[m] = []string{ok, firing, noData}[state]
		}
		onlyNew := seed%2 == 0
		once, often := s.play(100, onlyNew, func(int) bool { return false }), s.play(100, onlyNew, func(int) bool { return random.IntN(3) == 0 })
		cleared := minute(random.IntN(100))
		for _, from := range []time.Time{{}, cleared} {
			a, _ := once.Against([]string{"5xx"}, from, minute(100))
			b, _ := often.Against([]string{"5xx"}, from, minute(100))
			if a != b || !once.Since.Equal(often.Since) {
				t.Fatalf("seed %d, from %v: seen once it is %+v, and seen often %+v", seed, from, once, often)
			}
		}
	}
}

type countingFacts struct {
	decisiontest.Facts
	reads int
}

func (f *countingFacts) AlarmHistory(name string, since time.Time) []group.AlarmChange {
	f.reads++
	return f.Facts.AlarmHistory(name, since)
}

func TestStoredEvidenceSparesEveryLaterReadAndWrite(t *testing.T) {
	facts := &countingFacts{Facts: decisiontest.Facts{
		Alarms:  map[string]group.Alarm{"5xx": {Exists: true, Since: minute(41)}},
		Changes: map[string][]group.AlarmChange{"5xx": {{At: minute(10), IsFiring: true}, {At: minute(41), WasFiring: true}}},
	}}
	periods := state.ReleasePeriods{
		{Release: decisiontest.OldRelease, Began: minute(0)}, {Release: decisiontest.NewRelease, Began: minute(30)},
	}
	w, asg := Witness{Facts: facts, Alarms: []string{"5xx"}}, decisiontest.Group(decisiontest.Sizes(0, 1, 1)).ASG
	asg.ReadAt = minute(50)
	w.ObservePeriods(periods, asg)

	checked := periods[1].Checked
	facts.reads, facts.Changes, asg.ReadAt = 0, nil, minute(55)
	w.ObservePeriods(periods, asg)
	for i, period := range w.JudgePeriods(periods, minute(60)) {
		if alarm, _ := period.Against(w.Alarms, time.Time{}, minute(60)); alarm == "" {
			t.Errorf("period %d has forgotten its alarm", i)
		}
	}
	if facts.reads > 0 || !periods[1].Checked.Equal(checked) {
		t.Errorf("the history was read %d times, and Checked went from %v to %v", facts.reads, checked, periods[1].Checked)
	}
}
