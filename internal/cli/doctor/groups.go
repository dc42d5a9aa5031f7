package doctor

import (
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// checkedElsewhere are the conditions that have a finding of their own.
var checkedElsewhere = []condition.Code{
	condition.Unhealthy.Code, condition.SettingRejected.Code, condition.EndOfLife.Code,
	condition.CordonsLeft.Code, condition.ProtectionLeft.Code,
}

// health lists the groups' standing problems. One that EKS reports is a problem of the installation. The others are notes,
// since status --check is the command that fails for them.
func (e *checker) health(ctx context.Context) ([]Finding, error) {
	var unhealthy, notes []Finding
	for _, s := range e.subjects {
		if _, exists := s.Subject(); !exists {
			continue
		}
		decided, err := e.decide(ctx, s)
		if err != nil {
			decided.Action = plan.Undecided(s) // The check of the parameters reports the error.
		}
		// Status lets a lack of nodes stand for EKS's issue about launches, so this one comes from the decision.
		i := slices.IndexFunc(decided.Conditions, func(c *condition.Condition) bool { return c.Is(condition.Unhealthy) })
		if i >= 0 {
			unhealthy = append(unhealthy, needsAttention(Problem, s.Ref, decided.Conditions[i].Explain()))
		}
		for _, p := range status.Of(s, decided.Action).Problems {
			if !slices.Contains(checkedElsewhere, p.Code) {
				notes = append(notes, needsAttention(Note, s.Ref, p))
			}
		}
	}
	return append(orElse(unhealthy, "EKS reports no issue with any group."), notes...), nil
}

func needsAttention(grade Status, ref group.Ref, p status.Problem) Finding {
	f := found(grade, "%v needs attention: %s", ref, phrase.Sentences(p.Cause, p.Detail))
	f.Code, f.Fix = p.Code, phrase.Sentences(p.Advice, "Run: "+p.Command)
	return f
}

func (e *checker) amiTypes(context.Context) ([]Finding, error) {
	var findings []Finding
	for _, s := range e.subjects {
		if live, _ := s.Subject(); release.ChannelOf(live.Nodegroup).EndOfLife() {
			findings = append(findings, found(Problem, "%v runs %s, for which AWS publishes no more releases.", s.Ref, live.Nodegroup.AMIType).
				fix("EKS can't change a group's AMI type, so give it a standby with AL2023 or Bottlerocket and strategy=pair, "+
					"and then run nodetend restart %v", s.Ref))
		}
	}
	return orElse(findings, "None has reached its end of life."), nil
}
