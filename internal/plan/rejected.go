package plan

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/plan/decision"
)

// mostStrays is how many stray parameters get a notice each. An application's whole
// configuration under the root would flood the topic, and overflow the stored outbox.
const mostStrays = 10

// tellRejections tells of the parameters of this group or scope that can't be used.
func tellRejections(in decision.Input) {
	in.Checked(condition.SettingsArea)
	var strays []string
	for _, rejection := range in.Settings.Rejections {
		if rejection.Stray {
			strays = append(strays, rejection.Parameter.Name)
		}
	}
	flood := len(strays) > mostStrays
	if flood {
		in.Tell(condition.StrayParameters.With("count", len(strays), "names", strays))
	}
	for _, rejection := range in.Settings.Rejections {
		if !flood || !rejection.Stray {
			in.Tell(decision.Unusable(in.Settings, condition.SettingsArea, rejection))
		}
	}
}
