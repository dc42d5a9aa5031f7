package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
)

func at(seconds int) time.Time { return time.Date(2026, time.March, 2, 9, 0, seconds, 0, time.UTC) }

// seen builds an experiment from lines of "SECONDS MIN/DESIRED/MAX INSTANCE...". A pending instance ends in +, a terminating one in -.
// A protected one that terminates ends in !.
func seen(name Name, lines ...string) Experiment {
	e := Experiment{Name: name}
	for _, line := range lines {
		var seconds int
		s := Sample{Batch: group.Unavailable{Nodes: 1}}
		if _, err := fmt.Sscanf(line, "%d %d/%d/%d", &seconds, &s.Sizes.Min, &s.Sizes.Desired, &s.Sizes.Max); err != nil {
			panic(err)
		}
		s.At, s.Since, s.ConfigDesired, s.ConfigMax = at(seconds), at(seconds), s.Sizes.Desired, s.Sizes.Max
		for _, word := range strings.Fields(line)[2:] {
			lifecycle := map[string]string{"": "InService", "+": "Pending", "-": "Terminating", "!": "Terminating"}[word[1:]]
			s.Instances = append(s.Instances, Instance{ID: word[:1], Lifecycle: lifecycle, Protected: word[1:] == "!"})
		}
		e.Add(s)
	}
	return e
}

func (e Experiment) ending(seconds int) Experiment {
	e.Update = Update{Release: "r", Created: at(0), Ended: at(seconds)}
	return e
}

func (e Experiment) told(seconds int, kind notice.Type, message string) Experiment {
	e.Notices = append(slices.Clone(e.Notices), notice.Notice{Time: at(seconds), Type: kind, Message: message})
	return e
}

func (e Experiment) with(change func(*Experiment)) Experiment {
	e.Samples = slices.Clone(e.Samples)
	change(&e)
	return e
}

// single is an update of one node that surges by three and is left with a surplus of two at 400 s.
func single(name Name, ended int, rest ...string) Experiment {
	start := []string{"0 1/1/3 a", "100 1/4/6 a b+ c+ d+", "160 1/4/6 a b c d", "340 1/3/6 a- b c d", "400 1/3/6 b c d"}
	return seen(name, append(start, rest...)...).ending(ended)
}

// plain has steps of 200 s and a tail of 50 s.
var plain = single(OneNode, 850, "600 1/2/5 b c", "800 1/1/4 b", "850 1/1/3 b")

func shrunk(ended int, rest ...string) Experiment {
	return single(Shrink, ended, append([]string{"420 1/1/3 b"}, rest...)...).told(420, notice.SurplusRemoved, "")
}

func paced(ended int, rest ...string) Experiment {
	return single(PacedShrink, ended, append([]string{"420 1/1/3 b c d-"}, rest...)...).told(420, notice.SurplusRemoved, "")
}

func partial(ended int, rest ...string) Experiment {
	e := single(PartialShrink, ended, append([]string{"600 1/2/5 b c", "605 1/2/4 b c"}, rest...)...)
	e.ByHand = at(605)
	return e
}

// pair is an update of two nodes that surges by three.
func pair(activities []Activity, rest ...string) Experiment {
	e := seen(OneAtATime, append([]string{"0 2/2/4 a b", "100 2/5/7 a b c+ d+ e+", "160 2/5/7 a b c d e"}, rest...)...).ending(2000)
	e.Activities = activities
	return e
}

func timeline(experiments ...Experiment) Timeline {
	return Timeline{Zones: 3, Experiments: experiments}
}

func TestAnswers(t *testing.T) {
	edit := seen(StaleDesired, "0 4/4/6", "1 4/5/6", "30 4/5/7").with(func(e *Experiment) {
		e.SizeCalls, e.Samples[1].ConfigDesired = []time.Time{at(10)}, 4
	})
	raise := seen(RaiseMin, "0 1/1/3", "30 4/4/6").with(func(e *Experiment) { e.SizeCalls = []time.Time{at(10)} })
	for _, c := range []struct {
		name, id      string
		timeline      Timeline
		value, detail string
		trouble       bool
	}{
		{"stops", "outside-shrink", timeline(plain, shrunk(650), partial(850, "800 1/1/3 b")), "stops", "stops its scale-down", false},
		{"exits", "outside-shrink", timeline(plain, shrunk(600), partial(800)), "exits", "ends the update", false},
		{"idles", "outside-shrink", timeline(plain, shrunk(850), partial(850)), "idles", "sits through", false},
		{"exits as late as it would idle", "outside-shrink", timeline(plain, shrunk(850), partial(1050)),
			"exits", "a further 4m10s", false},
		{"undershoots", "outside-shrink", timeline(plain, shrunk(850, "600 1/1/2 b", "610 1/1/3 b")), "undershoots", "", false},
		{"undershoots between looks", "outside-shrink", timeline(plain, shrunk(850).told(605, notice.CapacityRepaired, "")),
			"undershoots", "", false},
		{"relaunches", "outside-shrink", timeline(plain, shrunk(850, "600 1/2/5 b e+", "850 1/1/3 b")), "relaunches", "", false},
		{"a stale read is no reaction", "outside-shrink", timeline(plain, shrunk(650, "423 1/3/6 b", "428 1/1/3 b")),
			"", "left the sizes", false},
		{"no shrink", "outside-shrink", timeline(single(Shrink, 450).told(400, notice.ShrinkSkipped, "No surplus.")),
			"", "No surplus", false},

		{"at once", "shrink-at-once", timeline(shrunk(650)), "true",
			"2 nodes left together, and no protected one. EKS ended the update 3m50s", false},
		{"not at once", "shrink-at-once", timeline(paced(650, "520 1/1/3 b").with(func(e *Experiment) { e.Name = Shrink })),
			"false", "over 1m40s", false},
		{"paced past the end", "shrink-paced", timeline(paced(480, "520 1/1/3 b c-")), "true", "did not wait for the 1 node still held", false},
		{"paced before the end", "shrink-paced", timeline(paced(650, "520 1/1/3 b c-")), "true", "does not show whether EKS waits", false},
		{"batches too close", "shrink-paced", timeline(paced(650, "450 1/1/3 b c- d-")), "false", "as little as 30s apart", true},
		{"protection overridden", "shrink-paced", timeline(paced(650, "520 1/1/3 b c!")), "false", "1 node in spite of", true},
		{"update fails over held nodes", "shrink-paced", timeline(paced(650).with(func(e *Experiment) {
			e.Problem, e.Update.Failure = "it failed", "Unknown"
		})), "false", "failed with Unknown", true},
		{"update never ends", "shrink-paced", timeline(paced(650).with(func(e *Experiment) {
			e.Problem, e.Update.Ended = "it waited 4h", time.Time{}
		})), "false", "did not end the update: it waited 4h", true},
		{"one surplus node can't tell", "shrink-paced", timeline(paced(650)), "", "two nodes or more", false},
		{"a record without the experiment", "shrink-paced", timeline(plain, shrunk(650)), "", "the run ended before it", false},

		{"surge of the zones", "surge", timeline(plain), "zones", "3 for 1 node", false},
		{"surge of no rule", "surge", Timeline{Zones: 4, Experiments: []Experiment{plain}}, "random", "", false},
		{"surge above the ceiling", "surge", Timeline{Zones: 1, Experiments: []Experiment{plain}}, "", "More than AWS documents", true},
		{"no surge", "surge", timeline(seen(OneNode, "0 1/1/3 a", "90 1/1/3 a- b+").ending(300)), "", "no surge to measure", false},
		{"no node replaced", "surge", timeline(seen(OneNode, "0 1/1/3 a").ending(30)), "", "did not replace every node", false},

		{"replaced", "old-nodes", timeline(pair(nil, "300 2/5/7 a- b c d e f+", "500 2/5/7 b- c d e f g+")), "replaced", "", false},
		{"replaced if needed", "old-nodes", timeline(pair(nil, "300 2/4/7 a- b c d e", "500 2/3/7 b- c d e")),
			"replaced-if-needed", "", false},
		{"decremented between looks", "old-nodes", timeline(pair(
			[]Activity{{at(296), group.TerminateInstance, 5, 4}, {at(298), group.UpdateGroup, 4, 5}},
			"300 2/5/7 a- b c d e f+", "500 2/4/7 b- c d e f")), "decremented", "", false},
		{"one node can't tell", "old-nodes", timeline(plain), "", "one-at-a-time experiment gave no result", false},

		{"late scale-down", "early-scale-down", timeline(plain), "false", "", false},
		{"early scale-down", "early-scale-down", timeline(single(OneNode, 790, "540 1/2/5 b c", "740 1/1/4 b")), "true", "", false},
		{"one step can't tell", "early-scale-down", timeline(single(OneNode, 790, "540 1/2/5 b c")), "", "two steps", false},

		{"one call", "one-call", timeline(raise), "true", "1/1/3 to 4/4/6", false},
		{"call refused", "one-call", timeline(raise.told(10, notice.SettingRejected, "AWS rejected it.")),
			"false", "AWS rejected it", true},
		{"desired kept", "writes-stale-desired", timeline(edit), "false", "", false},
		{"desired repaired", "writes-stale-desired", timeline(edit.told(20, notice.CapacityRepaired, "")), "true", "", false},
		{"nothing was stale", "writes-stale-desired", timeline(edit.with(func(e *Experiment) { e.Samples[1].ConfigDesired = 5 })),
			"", "caught up", false},

		{"healthy", "healthy", timeline(plain), "true", "", false},
		{"health issue", "healthy", timeline(plain.with(func(e *Experiment) { e.Issues = []string{"Broken"} })), "false", "Broken", true},
		{"max left high", "healthy", timeline(single(OneNode, 450)), "false", "to 1/3/6", true},
		{"update unnoticed", "outside-update", timeline(plain), "false", "", true},
		{"no cluster access", "marks-new-nodes", timeline(plain.with(func(e *Experiment) { e.Annotation.Problem = "no access entry" })),
			"", "no access entry", false},
		{"no EC2 rights", "template-rights", Timeline{OwnTemplate: true, Experiments: []Experiment{shrunk(600)}}, "false", "", false},
		{"EC2 rights", "template-rights", Timeline{OwnTemplate: true, EC2Rights: true, Experiments: []Experiment{shrunk(600)}},
			"", "Allow", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			answers := Analyze(c.timeline).Answers
			got := answers[slices.IndexFunc(answers, func(a Answer) bool { return a.ID == c.id })]
			if got.Value != c.value || !strings.Contains(got.Detail, c.detail) || got.Trouble != c.trouble {
				t.Errorf("got %+v, want the value %q with %q, and trouble %v", got, c.value, c.detail, c.trouble)
			}
		})
	}
}

func TestAnEmptyTimelineAnswersNothing(t *testing.T) {
	found := Analyze(Timeline{})
	for _, a := range found.Answers {
		if a.Value != "" || !strings.HasPrefix(a.Detail, "Not answered, because ") {
			t.Errorf("got %+v", a)
		}
	}
	if found.EKS != "" || len(found.Phases) > 0 {
		t.Errorf("got %q and %v", found.EKS, found.Phases)
	}
}

func TestTimes(t *testing.T) {
	found := Analyze(timeline(plain, shrunk(900), partial(1100)))
	want := Phases{OneNode, 1, 1, 100, 60, 180, 510, 850, 25, 0}
	if found.Phases[0] != want {
		t.Errorf("got %+v, want %+v", found.Phases[0], want)
	}
	for _, line := range []string{
		"setup: 1m40s", "surge-gap: 0s", "launch: 1m", "replace: 4m", "terminate: 1m", "scale-down-step: 3m20s",
		"tail: 50s", "shrink-tail: 5m",
		"# old-nodes was not measured, and keeps its default.",
	} {
		if !strings.Contains(found.EKS, "\n  "+line+"\n") {
			t.Errorf("the block lacks %q:\n%s", line, found.EKS)
		}
	}
}

func TestAnUpdateThatZoneBalancingShortenedIsLeftOutOfTheBatchsTime(t *testing.T) {
	byEKS := []Activity{{At: at(300), Call: group.TerminateInstance, From: 5, To: 4}}
	found := Analyze(timeline(plain, pair(byEKS, "300 2/4/7 a- b c d e", "320 2/4/7 a- b- c d e f")))
	if got := found.Phases[1].Rebalanced; got != 1 || !strings.Contains(found.EKS, "replace: 4m\n") {
		t.Errorf("%d old nodes count as rebalanced, and the block is:\n%s\nExpected one, and the time of the one-node update", got, found.EKS)
	}
}

func TestRecommendations(t *testing.T) {
	slowly := pair(nil, "300 2/4/7 a- b c d e", "500 2/3/7 b- c d e")
	fast := func(ended int) Experiment {
		return slowly.ending(ended).with(func(e *Experiment) { e.Name = FastPace })
	}
	for _, c := range []struct {
		name     string
		timeline Timeline
		want     string
	}{
		{"the shrink saves time", timeline(plain, shrunk(600)), "shrink=own"},
		{"the shrink saves only nodes", timeline(plain, shrunk(850)), "shrink=own"},
		{"the shrink costs time", timeline(plain, shrunk(1200)), "shrink=after-update"},
		{"the paced shrink costs time", timeline(plain, shrunk(600), paced(1200, "520 1/1/3 b")), "shrink=after-update"},
		{"EKS overrides protection", timeline(plain, shrunk(600), paced(600, "520 1/1/3 b c!")), "shrink=after-update"},
		{"EKS moves the sizes", timeline(plain, shrunk(600, "590 1/1/2 b")), "shrink=after-update"},
		{"a large batch saves time", timeline(slowly, fast(900)), "shrink=after-update pace=fast"},
		{"a large batch saves nothing", timeline(slowly, fast(1990)), "shrink=after-update pace=group"},
	} {
		var got []string
		for _, r := range Analyze(c.timeline).Recommendations {
			got = append(got, r.Setting+"="+r.Value)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"User arn:aws:sts::111122223333:assumed-role/ops/ann is denied.":   "User arn-1 is denied.",
		"In 111122223333, twice 111122223333, and 444455556666":            "In account-1, twice account-1, and account-2",
		"Pods on ip-10-0-1-7.ec2.internal, 10.0.1.7 and 2600:1f18::9":      "Pods on host-1, address-1 and address-2",
		"dial https://AB12.gr7.us-east-1.eks.amazonaws.com/api: timeout":   "dial url-1 timeout",
		"lookup ab12.gr7.us-east-1.eks.amazonaws.com failed":               "lookup host-1 failed",
		"i-0123456789abcdef0 in subnet-0a1b2c3d, by ann@example.com":       "instance-2 in id-1, by email-1",
		`The alarm "pay 5xx" holds shop/cart-0 and /nodetend/lab/web/max.`: "The alarm quoted-1 holds path-1 and path-2.",
		"web in lab, with eks-web-4ac2, is no website":                     "name-1 in name-2, with name-3, is no website",
		"From 1/1/3 (min/desired/max) to 1.33.8-20260304 at 09:00:29":      "From 1/1/3 (min/desired/max) to 1.33.8-20260304 at 09:00:29",
	} {
		e := seen(OneNode, "0 1/1/3 a").told(0, notice.Scaled, text)
		e.Problem, e.Issues, e.Update.Failure, e.Annotation.Problem = text, []string{text}, text, text
		got := Redact(timeline(e), []string{"lab", "web", ""}).Experiments[0]
		for _, field := range []string{got.Problem, got.Issues[0], got.Update.Failure, got.Annotation.Problem, got.Notices[0].Message} {
			if field != want {
				t.Errorf("got %q, want %q", field, want)
			}
		}
		if got.Samples[0].Instances[0].ID != "instance-1" || e.Samples[0].Instances[0].ID != "a" || e.Notices[0].Message != text {
			t.Errorf("got %+v from %+v", got, e)
		}
	}
}
