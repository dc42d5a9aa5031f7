package plan

import (
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// mostStrays is how many stray parameters get a notice each. An application's whole
// configuration under the root would flood the topic, and overflow the stored outbox.
const mostStrays = 10

// tellRejections tells of the parameters of this group or scope that can't be used.
func tellRejections(in decision.Input) {
	const topic = "rejected"
	defer in.ForgetOthers(topic)
	var strays []string
	for _, rejection := range in.Settings.Rejections {
		if rejection.Stray {
			strays = append(strays, rejection.Parameter.Name)
		}
	}
	flood := len(strays) > mostStrays
	if flood {
		in.NotifyOnce(topic, "", in.Notice(notice.SettingRejected,
			"%d parameters are no settings, and are ignored: %s. Move them out of nodetend's root.", len(strays), phrase.List(strays)))
	}
	for _, rejection := range in.Settings.Rejections {
		if !flood || !rejection.Stray {
			in.Reject(topic, rejection)
		}
	}
}
