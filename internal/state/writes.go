package state

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// readLag is how long a read is doubted for showing what a write has replaced.
// Auto Scaling does not promise that a read sees the write before it.
// https://docs.aws.amazon.com/ec2/latest/devguide/eventual-consistency.html
const readLag = 30 * time.Second

// RecentWrites has the last write to each part of an ASG: its sizes, its template, its tags and its instances' protection.
type RecentWrites map[string]Write

// Write is a call that changed one part of an ASG.
type Write struct {
	Token string    `json:"token"`
	ASG   string    `json:"asg"`
	At    time.Time `json:"at"`
	// Replaced is a hash of the part from before the call.
	Replaced string `json:"replaced"`
}

func parts(asg group.ASG) map[string]string {
	return map[string]string{
		"sizes":      group.ShortHash(asg.Sizes),
		"template":   group.ShortHash(asg.Template, asg.Types),
		"tags":       group.ShortHash(asg.Tags),
		"protection": group.ShortHash(group.IDs(asg.Where(func(i group.Instance) bool { return i.Protected }))),
	}
}

// Add notes a call that is about to be made to an ASG.
func (w *RecentWrites) Add(call PendingCall, asg group.ASG) {
	var part string
	switch {
	case call.Step == machine.UseVersion:
		part = "template"
	case call.Step == machine.Tag:
		part = "tags"
	case call.Step == machine.Protect, call.Step == machine.Unprotect:
		part = "protection"
	case !call.ViaEKS() && call.After() != call.Before:
		part = "sizes"
	default:
		return
	}
	if *w == nil {
		*w = RecentWrites{}
	}
	(*w)[part] = Write{Token: call.Token, ASG: asg.Name, At: call.At, Replaced: parts(asg)[part]}
}

// Unseen reports whether one of the groups was read too early to show a write.
func (w RecentWrites) Unseen(now time.Time, outcome machine.Outcome, groups []group.Live) bool {
	unseen := false
	for part, write := range w {
		if outcome.Token == write.Token && outcome.Result != machine.Accepted {
			delete(w, part)
		} else if now.Sub(write.At) < readLag && slices.ContainsFunc(groups, func(l group.Live) bool {
			return l.ASG.Name == write.ASG && parts(l.ASG)[part] == write.Replaced
		}) {
			unseen = true
		}
	}
	return unseen
}
