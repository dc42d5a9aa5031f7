package analysis

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Switch is one move of a pair from one half to the other.
type Switch struct {
	// Before are the sizes of the half in use, before the switch.
	Before group.Sizes `json:"before"`
	// Began, Ready and Ended are when the new half was started, when its nodes were Ready, and when the old half had no instance.
	Began time.Time `json:"began,omitzero"`
	Ready time.Time `json:"ready,omitzero"`
	Ended time.Time `json:"ended,omitzero"`
	// Old and New are the halves at the last look.
	Old Half `json:"old"`
	New Half `json:"new"`
}

// Half is the sizes of a half's Auto Scaling group, and the desired size in EKS's scalingConfig.
type Half struct {
	Sizes         group.Sizes `json:"sizes"`
	ConfigDesired int         `json:"configDesired"`
}

// Add records a look at both halves. booting is set while nodetend waits for the new half's nodes.
func (s *Switch) Add(now time.Time, old, fresh group.Live, booting bool) {
	s.Old, s.New = Half{old.ASG.Sizes, old.Nodegroup.LaggingDesired}, Half{fresh.ASG.Sizes, fresh.Nodegroup.LaggingDesired}
	if s.Began.IsZero() && fresh.ASG.Sizes.Desired > 0 {
		s.Began = now
	}
	if s.Ready.IsZero() && !s.Began.IsZero() && !booting {
		s.Ready = now
	}
	if s.Ended.IsZero() && !s.Ready.IsZero() && len(old.ASG.Instances) == 0 {
		s.Ended = now
	}
}

var pairQuestions = []struct {
	id, text string
	// needs is the experiment without which there is no answer.
	needs  Name
	answer func(e Experiment, t Timeline) Answer
}{
	{"empty-update", "How long does the update of an empty group take?", EmptyUpdate, emptyUpdateTime},
	{"switch", "How long does a switch take?", SwitchThere, switchTime},
	{"switch-back", "How long does the way back take?", SwitchBack, switchTime},
	{"keeps-sizes", "Does EKS keep the sizes that nodetend writes to each half's Auto Scaling group?", SwitchThere, keepsSizes},
	{"healthy", "Are both halves healthy during and after a switch?", SwitchThere, halvesHealthy},
}

func analyzePair(t Timeline) Findings {
	found := Findings{Phases: []Phases{}, Recommendations: []Recommendation{}}
	for _, q := range pairQuestions {
		e := t.Find(q.needs)
		a := unanswered(e.why())
		if e.Problem == "" {
			a = q.answer(e, t)
		}
		a.ID, a.Question = q.id, q.text
		found.Answers = append(found.Answers, a)
	}
	return found
}

func emptyUpdateTime(e Experiment, _ Timeline) Answer {
	took := span(e.Update.Ended.Sub(e.Update.Created))
	return answered(took, "%s. A switch waits that long if the standby has not taken the release beforehand.", took)
}

func switchTime(e Experiment, _ Timeline) Answer {
	s := e.Switch
	took := span(s.Ended.Sub(s.Began))
	return answered(took, "%s for %s: %s until the new half was Ready, and %s more until the old half was drained and its instances had gone.",
		took, phrase.Count(s.Before.Desired, "node"), span(s.Ready.Sub(s.Began)), span(s.Ended.Sub(s.Ready)))
}

func keepsSizes(first Experiment, t Timeline) Answer {
	for _, e := range t.Experiments {
		s := e.Switch
		kept := s.New.Sizes == s.Before && s.Old.Sizes.Min == 0 && s.Old.Sizes.Desired == 0
		if !s.Ended.IsZero() && !kept {
			return troubled("No. The %s experiment began at %v, and left the new half at %v and the old at %v.",
				e.Name, s.Before, s.New.Sizes, s.Old.Sizes)
		}
	}
	s := first.Switch
	detail := fmt.Sprintf("Yes. Minutes after the switch, the new half was %v and the old %v.", s.New.Sizes, s.Old.Sizes)
	if s.New.ConfigDesired != s.New.Sizes.Desired || s.Old.ConfigDesired != 0 {
		return troubled("%s But scalingConfig had not followed, so Terraform can't tell which half is in use.", detail)
	}
	return answered(true, "%s EKS's scalingConfig had followed.", detail)
}

func halvesHealthy(_ Experiment, t Timeline) Answer {
	for _, e := range t.Experiments {
		if len(e.Issues) > 0 {
			return troubled("No. In the %s experiment EKS reported: %s.", e.Name, phrase.Clauses(e.Issues))
		}
	}
	return answered(true, "Yes. EKS reported no health issue for either.")
}
