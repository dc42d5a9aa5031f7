package analysis

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestAPairIsInTroubleIfEKSUndoesOrMindsTheSwitch(t *testing.T) {
	inUse, empty := group.Sizes{Min: 2, Desired: 3, Max: 9}, group.Sizes{Max: 9}
	for _, c := range []struct {
		name    string
		change  func(*Experiment)
		trouble string
	}{
		{"all is well", func(*Experiment) {}, ""},
		{"the old half has its min again", func(e *Experiment) { e.Switch.Old.Sizes = inUse }, "keeps-sizes"},
		{"the new half has lost its min", func(e *Experiment) { e.Switch.New.Sizes.Min = 0 }, "keeps-sizes"},
		{"scalingConfig never follows", func(e *Experiment) { e.Switch.New.ConfigDesired = 0 }, "keeps-sizes"},
		{"EKS reports an issue", func(e *Experiment) { e.Issues = []string{"AutoScalingGroupInvalidConfiguration"} }, "healthy"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := Experiment{Name: SwitchThere, Samples: []Sample{{}}, Switch: Switch{
				Before: inUse, Ended: time.Unix(60, 0), Old: Half{Sizes: empty}, New: Half{Sizes: inUse, ConfigDesired: 3},
			}}
			c.change(&e)
			for _, a := range Analyze(Timeline{Pair: true, Experiments: []Experiment{e}}).Answers {
				if a.Trouble != (a.ID == c.trouble) {
					t.Errorf("%s: %s", a.ID, a.Detail)
				}
			}
		})
	}
}
