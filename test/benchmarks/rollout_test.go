package benchmarks

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// quickGroup takes about ten minutes to update.
func quickGroup() scenario.Group {
	g := scenario.NewGroup(scenario.Size{Min: 1, Desired: 1, Max: 3})
	g.Zones = 1
	return g
}

const soak = 30 * time.Minute

// stagedFleet has 80 clusters on three Kubernetes versions and three AMI types. Each stage follows two groups of the one before.
func stagedFleet() (s *scenario.Scenario, stages [3][]string) {
	s = scenario.New()
	preset(s, "_defaults", "release", "latest")
	preset(s, "_defaults", "soak", soak.String())
	for stage, clusters := range []int{2, 8, 70} {
		for i := range clusters {
			name, g := fmt.Sprintf("stage%d-%02d/web", stage+1, i), quickGroup()
			g.Kubernetes = []scenario.Version{"1.33", "1.32", "1.31"}[i%3]
			g.AMIType = []scenario.AMIType{"AL2023_x86_64_STANDARD", "AL2023_ARM_64_STANDARD", "AL2023_x86_64_NVIDIA"}[(i/3+stage)%3]
			g.Release = string(g.Kubernetes) + ".8-20260115"
			addGroup(s, name, g)
			stages[stage] = append(stages[stage], name)
			if stage == 0 {
				preset(s, name, "alarms", fmt.Sprint("canary-errors-", i))
			} else {
				preset(s, name, "after", strings.Join(stages[stage-1][:2], ","))
			}
		}
	}
	return s, stages
}

func TestThreeStagesTakeAGoodReleaseAndStopABadOne(t *testing.T) {
	onlyInSoak(t)
	t.Parallel()
	const good, bad, badAt = "20260304", "20260311", 150 * time.Minute
	s, stages := stagedFleet()
	for _, version := range []string{"1.31", "1.32", "1.33"} {
		at(s, time.Minute, publish(version+".8-"+good))
		at(s, badAt, publish(version+".8-"+bad))
	}
	// The alarm comes during the soak, and is over before the next sweep.
	at(s, badAt+32*time.Minute, scenario.Step{Alarm: &scenario.Alarm{Name: "canary-errors-1", State: "ALARM"}})
	at(s, badAt+33*time.Minute, scenario.Step{Alarm: &scenario.Alarm{Name: "canary-errors-1", State: "OK"}})
	r := runUntil(t, start(t, s, world.Options{}), badAt+2*time.Hour)

	blocked := told(r, "Release Blocked")
	for stage, names := range stages {
		build, updates, notices := good, 1, 1
		if stage == 0 {
			build, updates, notices = bad, 2, 0
		}
		for _, name := range names {
			seeded, _ := s.Groups.Get(name)
			g, want := r.Groups[name], string(seeded.Kubernetes)+".8-"+build
			if g.Release != want || g.Size != "1/1/3" || len(g.Updates) != updates || blocked[name] != notices {
				t.Fatalf("%s is %s on %s after %d updates and %d blocks; expected 1/1/3 on %s after %d and %d",
					name, g.Size, g.Release, len(g.Updates), blocked[name], want, updates, notices)
			}
			if stage == 0 {
				continue
			}
			for _, leader := range stages[stage-1][:2] {
				if soaked := time.Duration(g.Updates[0].StartedAt - *r.Groups[leader].Updates[0].EndedAt); soaked < soak {
					t.Errorf("%s began %v after %s had finished; expected at least %v", name, soaked, leader, soak)
				}
			}
		}
	}
}

func TestConcurrencyHoldsWhenManyGroupsFallDueAtOnce(t *testing.T) {
	t.Parallel()
	for limit := 1; limit <= 3; limit++ {
		t.Run(fmt.Sprint("concurrency=", limit), func(t *testing.T) {
			t.Parallel()
			s := scenario.New()
			s.Events.Repeat = 0.3
			preset(s, "prod/_defaults", "concurrency", fmt.Sprint(limit))
			at(s, 0, publish(newRelease))
			for i := range 10 {
				name := fmt.Sprint("prod/group-", i)
				addGroup(s, name, quickGroup())
				at(s, time.Minute, put(name, "release", "latest"))
			}
			// Someone else's update has a slot already.
			addGroup(s, "prod/terraform", quickGroup())
			at(s, time.Second, scenario.Step{Update: &scenario.Update{Group: "prod/terraform"}})
			r := runUntil(t, start(t, s, world.Options{}), 4*time.Hour)

			var updates []report.Update
			for name, g := range r.Groups {
				updates = append(updates, g.Updates...)
				if g.Release != newRelease {
					t.Fatalf("%s still runs %s", name, g.Release)
				}
			}
			if got := mostAtOnce(updates); got != limit {
				t.Errorf("%d updates ran at once; expected %d", got, limit)
			}
		})
	}
}

func mostAtOnce(updates []report.Update) (most int) {
	for _, u := range updates {
		running := 0
		for _, other := range updates {
			if other.StartedAt <= u.StartedAt && u.StartedAt < *other.EndedAt {
				running++
			}
		}
		most = max(most, running)
	}
	return most
}

func TestAnUpdateOfDaysIsHandedOverAndStillShrunk(t *testing.T) {
	onlyInSoak(t)
	t.Parallel()
	s := scenario.New()
	s.EKS.Replace = scenario.Duration(time.Hour)
	addGroup(s, "prod/web", scenario.NewGroup(scenario.Size{Min: 2, Desired: 50, Max: 60}))
	preset(s, "prod/web", "release", "latest")
	at(s, time.Minute, publish(newRelease))
	at(s, 20*time.Hour, scenario.Step{Autoscaler: &scenario.Autoscaler{Group: "prod/web", Add: new(3)}})
	at(s, 30*time.Hour, put("prod/web", "min", "4"))
	w := start(t, s, world.Options{})
	r := runUntil(t, w, 54*time.Hour)

	g := r.Groups["prod/web"]
	if g.Size != "4/53/60" || g.Release != newRelease || len(g.Updates) != 1 || time.Duration(*g.Updates[0].EndedAt) < 48*time.Hour {
		t.Errorf("the group is %s on %s after %+v; expected 4/53/60 on %s after one update of two days", g.Size, g.Release, g.Updates, newRelease)
	}
	for _, kind := range []string{"Update Started", "Surplus Removed", "Update Finished", "Scaled"} {
		if got := told(r, kind)["prod/web"]; got != 1 {
			t.Errorf("there were %d %s notices; expected one", got, kind)
		}
	}
	handedOver := 0
	for _, e := range w.States.Executions() {
		if e.Status != states.Succeeded {
			t.Errorf("the execution %s is %s", e.Name, e.Status)
		}
		if e.Stopped.Sub(e.Started) > time.Hour {
			handedOver++
		}
	}
	if handedOver < 3 {
		t.Errorf("%d executions shared the update; expected at least three", handedOver)
	}
}
