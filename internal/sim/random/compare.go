package random

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// Where a pod lands is a matter of luck. So the stack gets a few seeds, and each of its runs must be no worse than one of plain EKS's.
const stackSeeds, plainSeeds = 2, 50

// cost is what became of a world's one group and its pods.
type cost struct {
	*report.Report
	group report.Group
	// asked is the group's size by its autoscaler's moves alone, and start is what that was as the update began.
	start, asked int
	// together is set if the whole surplus was several nodes, and no more than the group's owner lets go at once.
	together bool
	// cut is set if a call of the stack's lowered desired, even one that gave only max.
	cut bool
}

// intervened reports whether the stack did anything to the nodes but start their update, and give back unused max.
func (c cost) intervened() bool {
	return c.cut || slices.ContainsFunc(c.Writes, func(w report.Write) bool {
		return w.Input.Desired != nil || w.Input.Protected != nil || w.Input.MaxUnavailable+w.Input.MaxUnavailablePercentage > 0
	})
}

// Compare plays a world of GenerateDefault's with the stack and without, and says where the stack cost it more pods or nodes.
// It knows nothing of what nodetend does or says. If it finds anything, it leaves s as the scenario that shows it.
func Compare(s *scenario.Scenario, stack world.Options) ([]string, error) {
	first := s.Seed
	var plain []cost
	for s.Seed = first; s.Seed < first+stackSeeds; s.Seed++ {
		ours, err := costOf(s, stack)
		if err != nil {
			return nil, err
		}
		// Such a run is one of plain EKS's itself, and has only had other luck.
		if !ours.intervened() {
			plain = append(plain, ours)
		}
		for len(plain) == 0 || len(plain) < plainSeeds && worse(ours, plain) != nil {
			other := *s
			other.Seed = first + uint64(len(plain))
			theirs, err := costOf(&other, world.Options{Without: true})
			if err != nil {
				return nil, err
			}
			plain = append(plain, theirs)
		}
		if findings := slices.Concat(ours.Failures, worse(ours, plain)); len(findings) > 0 {
			return findings, nil
		}
	}
	return nil, nil
}

// costOf plays a world until its update has ended and its nodes have been still for a while.
func costOf(s *scenario.Scenario, options world.Options) (cost, error) {
	w, err := world.New(s, options)
	if err != nil {
		return cost{}, err
	}
	defer w.Close()
	start, unavailable := s.Groups[0].Value.Size.Desired, s.Groups[0].Value.MaxUnavailable
	c, movedAt := cost{start: start, asked: start}, s.Start.Time
	w.AutoScaling.OnInstance(func(*autoscaling.Instance) { movedAt = w.Engine.Now() })
	w.EKS.OnPhase(func(_ *eks.Update, phase eks.Phase) {
		if phase == eks.Setup {
			c.start = max(c.start, c.asked)
		}
	})
	w.AutoScaling.OnResize(func(r autoscaling.Resize) {
		if r.By.Party == autoscaling.Autoscaler {
			c.asked += r.To.Desired - r.From.Desired
		}
		if surplus := r.From.Desired - r.To.Desired; r.By.Party == autoscaling.Client && surplus > 0 {
			c.cut, c.together = true, unavailable.Percent && surplus > 1 && surplus <= (r.To.Desired*unavailable.N+99)/100
		}
	})
	for t := 30 * time.Minute; t <= longestCalm; t += 10 * time.Minute {
		if err := w.RunUntil(t); err != nil {
			return cost{}, err
		}
		c.Report = w.Report()
		c.group = c.Groups[defaultGroup]
		ended := len(c.group.Updates) > 0 && c.group.Updates[0].EndedAt != nil
		if ended && w.Engine.Now().Sub(movedAt) >= atRest {
			s.Run = scenario.Duration(max(t, time.Duration(s.Run)))
			return c, nil
		}
	}
	return cost{}, fmt.Errorf("the update had not come to rest after %v", longestCalm)
}

// worse lists the ways in which a run is worse than every run of plain EKS.
func worse(ours cost, plain []cost) (findings []string) {
	span := func(count func(cost) int) (least, most int) {
		least, most = count(plain[0]), count(plain[0])
		for _, c := range plain {
			least, most = min(least, count(c)), max(most, count(c))
		}
		return least, most
	}
	for _, name := range slices.Sorted(maps.Keys(ours.Workloads)) {
		load := ours.Workloads[name]
		if least, _ := span(func(c cost) int { return c.Workloads[name].LowestReady }); load.LowestReady < least && !ours.together {
			findings = append(findings, fmt.Sprintf("%s fell to %d Ready pods, and with plain EKS only to %d", name, load.LowestReady, least))
		}
		if least, _ := span(func(c cost) int { return c.Workloads[name].Ready }); load.Ready < least {
			findings = append(findings, fmt.Sprintf("%s ends with %d Ready pods, and with plain EKS %d", name, load.Ready, least))
		}
	}
	// Plain EKS may keep a surplus by accident, or stop at a size that the autoscaler has since given up.
	if least, _ := span(func(c cost) int { return c.group.Lowest }); ours.group.Lowest < min(least, ours.asked) {
		findings = append(findings, fmt.Sprintf("the group fell to %d nodes, and with plain EKS only to %d", ours.group.Lowest, least))
	}
	least, most := span(func(c cost) int { return c.group.Nodes })
	if nodes := ours.group.Nodes; nodes < min(least, ours.asked) || nodes > max(most, ours.asked, ours.start) {
		findings = append(findings, fmt.Sprintf("the group ends with %d nodes, and with plain EKS %d to %d; its autoscaler wanted %d",
			nodes, least, most, ours.asked))
	}
	return findings
}
